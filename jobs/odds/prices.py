"""Prices as people write them, the checks on a pair of them, and their fair probabilities."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

NO_LINE = {"", "nl", "off", "-", "na", "n/a", "null"}
EVEN = {"pk", "pick", "ev", "even", "evs"}
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?")
MARKS = str.maketrans({"½": ".5", ",": ".", "−": "-", "–": "-", " ": "", "\xa0": ""})
TOTALS = (3, 30)
LONGEST_RUN_LINE = 10


class BadPriceError(ValueError):
    """Why a pair of prices cannot be used, as "kind: detail"."""


class Market(NamedTuple):
    """The columns of a pair of prices, of the line they are for, and of the first one's chance."""

    name: str
    first: str
    second: str
    chance: str
    line: str | None = None

    @property
    def quoted(self) -> list[str]:
        return [self.first, self.second, *([self.line] if self.line else [])]


OPENING = [
    Market("opening moneyline", "home_open", "away_open", "home_open_prob"),
    Market("opening total", "over_open", "under_open", "over_open_prob", "total_open"),
]
CLOSING = [
    Market("closing moneyline", "home_close", "away_close", "home_close_prob"),
    Market("closing total", "over_close", "under_close", "over_close_prob", "total_close"),
    Market("run line", "home_run_line", "away_run_line", "home_cover_prob", "run_line"),
]
MARKETS = OPENING + CLOSING
OTHER_SIDE = {
    f"{one}_{price}": f"{other}_{price}"
    for one, other in (("home", "away"), ("away", "home"))
    for price in ("open", "close", "run_line")
}


def number(cell: Any, even: float) -> float | None:
    """A cell's number: 7.5 for `7½`, None for `NL`, and `even` for `pk`."""
    if cell is None or isinstance(cell, float):
        return cell
    text = str(cell).lower().translate(MARKS)
    if text in NO_LINE:
        return None
    if text in EVEN:
        return even
    if not NUMBER.fullmatch(text):
        raise BadPriceError(f"unreadable price: '{str(cell)[:40]}'")
    return float(text)


def implied(price: float) -> float:
    """The chance at which an American price breaks even."""
    return 100 / (100 + price) if price > 0 else price / (price - 100)


def _line(market: Market, cell: Any, swapped: bool) -> float | None:
    line = number(cell, even=0.0)
    if line is None:
        return None
    handicap = market.line == "run_line"
    low, high = (-LONGEST_RUN_LINE, LONGEST_RUN_LINE) if handicap else TOTALS
    if not low <= line <= high:
        raise BadPriceError(f"impossible line: {line:g} runs")
    return 0.0 - line if handicap and swapped else line


def _chance(first: float, second: float, limits: Mapping[str, Any]) -> float:
    """The first side's chance, with the margin taken from both sides in proportion."""
    pair = f"{first:+g} against {second:+g}"
    if min(abs(first), abs(second)) < 100:
        raise BadPriceError(f"not American prices: {pair}")
    total = implied(first) + implied(second)
    if not 0 <= round(total - 1, 9) <= limits["largest_margin"]:
        raise BadPriceError(f"impossible margin: {pair} add up to {total:.1%}")
    chance = implied(first) / total
    # Judged without the closing line: a missing opening price must not hint at it.
    if max(chance, 1 - chance) > limits["strongest_favourite"]:
        raise BadPriceError(f"implausible favourite: {pair}")
    return chance


def quote(
    market: Market, cells: Mapping[str, Any], swapped: bool, limits: Mapping[str, Any]
) -> dict[str, float | None]:
    """One market's columns, from the true home side's view; empty if the cells do not quote it."""
    first, second = (
        number(cells.get(OTHER_SIDE.get(name, name) if swapped else name), even=100.0)
        for name in (market.first, market.second)
    )
    line = _line(market, cells.get(market.line), swapped) if market.line else None
    if first is None and second is None and line is None:
        return {}
    if (first is None) != (second is None):
        raise BadPriceError("one price of a pair: the other side has none")
    if market.line and line is None:
        raise BadPriceError("prices without a line: the number of runs is missing")
    chance = None if first is None or second is None else _chance(first, second, limits)
    values = {market.first: first, market.second: second, market.chance: chance}
    return values | ({market.line: line} if market.line else {})


def margins_and_moves(row: Mapping[str, Any]) -> dict[str, float | None]:
    def margin(moment: str) -> float | None:
        home, away = row.get(f"home_{moment}"), row.get(f"away_{moment}")
        return implied(home) + implied(away) - 1 if home and away else None

    def move(opening: str, closing: str) -> float | None:
        return row[closing] - row[opening] if row.get(opening) and row.get(closing) else None

    return {
        "open_margin": margin("open"),
        "close_margin": margin("close"),
        "line_move": move("home_open_prob", "home_close_prob"),
        "total_move": move("total_open", "total_close"),
    }

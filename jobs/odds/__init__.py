"""Betting lines, from SportsBookReviewsOnline's workbooks, users' own files and slates."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import Any

import pyarrow as pa

from sportlake.jobs.matching import MATCH_INPUTS, Listing, Matcher, latest_result
from sportlake.jobs.odds.plain import cut_plain, is_slate, read_plain
from sportlake.jobs.odds.prices import MARKETS, BadPriceError, margins_and_moves, quote
from sportlake.jobs.odds.table import ODDS
from sportlake.jobs.odds.workbook import cut_sheets, read_sheet, sheets_of, year_of
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.source import Source, Task
from sportlake.lake.table import Table


def _by_precedence(task: Task) -> list[tuple[RawFile, list[Listing]]]:
    """Workbooks from the least to the most complete, then the user's own prices, oldest first."""
    workbooks, own = [], []
    for file in task.files:
        if sheets := sheets_of(file):
            listings = [row for sheet in sheets for row in read_sheet(file, sheet, task.set_aside)]
            workbooks.append((file, listings))
        else:
            own.append((file, list(read_plain(file, task.set_aside))))
    return sorted(workbooks, key=lambda workbook: latest_result(workbook[1])) + own


def read_odds(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    """A later file replaces only the markets that it quotes."""
    matcher = Matcher(task, trust="starters")  # a price is for its listed pitchers
    games: dict[str, dict[str, Any]] = {}
    for file, listings in _by_precedence(task):
        for listing, game, swapped in matcher.match(file.name, listings):
            row = games.setdefault(game.game_id, game.key)
            for market in MARKETS:
                try:
                    row.update(quote(market, listing.values, swapped, task.settings))
                except BadPriceError as error:
                    matcher.set_aside(file.name, listing, f"{error} ({market.name}, {listing})")
    rows = [games[game_id] | margins_and_moves(games[game_id]) for game_id in sorted(games)]
    yield ODDS, pa.Table.from_pylist(rows, ODDS.schema)


def seasons_of(file: RawFile) -> set[int]:
    if sheets := sheets_of(file):
        return {year_of(file, sheet) for sheet in sheets}
    trial = Task([], [file])
    seasons = {listing.dates[0].year for listing in read_plain(file, trial.set_aside)}
    # A file of no season is never read, so its faults would go unreported.
    if trial.issues and not seasons and not is_slate(file):
        raise InputError(*trial.issues[0][:3])
    return seasons


def cut(file: RawFile, morning: date) -> bytes | None:
    """That day's games keep only their starters and opening prices."""
    sheets = sheets_of(file)
    return cut_sheets(file, sheets, morning) if sheets else cut_plain(file, morning)


ODDS_SOURCE = Source(
    "odds",
    tables=[ODDS],
    folders=["odds", "slate"],
    patterns=["*.xlsx", "*.xls", "*.ods", "*.csv"],
    read=read_odds,
    seasons_of=seasons_of,
    inputs=MATCH_INPUTS,
    cut=cut,
)

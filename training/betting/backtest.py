"""Walk forward through seasons, betting on each with a model that has seen only earlier games."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from sportlake.lake.errors import UsageError
from sportlake.lake.logs import noise_to
from sportlake.lake.output import show
from sportlake.lake.reader import Lake
from sportlake.lake.writer import save
from sportlake.training.betting import luck
from sportlake.training.betting.page import backtest_page
from sportlake.training.betting.settlement import results, settle
from sportlake.training.betting.strategies import Rules, place_bets
from sportlake.training.betting.tables import BETS, as_arrow
from sportlake.training.games.model import GameModel, game_model, home_rate
from sportlake.training.games.scores import compare, score_games, with_lines
from sportlake.training.model import settings_of
from sportlake.training.saved import LOG
from sportlake.training.stream import Stream
from sportlake.training.train import fit, pinned_rows, provenance, write_metrics


def backtest(
    name: str,
    lake: Lake | str | Path,
    out: str | Path,
    seasons: range,
    seed: int = 0,
    retrain_days: int | None = None,
    tried: int = 1,
    settings: Mapping[str, Any] | None = None,
    rules: Rules | None = None,
    progress: Callable[[str], object] = lambda line: None,
) -> dict[str, Any]:
    """Write metrics.json, report.html and forecasts.csv to `out`, and the bets to the lake.

    `tried` counts the backtests run on these seasons, with this one, for the test against luck.
    """
    lake, out = lake if isinstance(lake, Lake) else Lake(lake), Path(out)
    settings, rules = settings_of(name, settings), rules or Rules.load()
    with noise_to(out / LOG):
        model = game_model(name, seed, settings)
        rows = pinned_rows(model, lake, out)
        games = walk_forward(model, rows, seasons, retrain_days, progress)
    bets = settle(place_bets(games, name, model.price, rules), results(lake))
    strategies = luck.assess(bets, name, tried)
    metrics = provenance(model, lake) | {
        "seasons": list(seasons),
        "price": model.price,
        "retrain_days": retrain_days,
        "settings": settings,
        "rules": asdict(rules),
        **score_games(games),
        "by_season": {str(s): compare(with_lines(part)) for s, part in games.groupby("season")},
        "edge": luck.verdict(strategies, name, tried),
        "strategies": records(strategies),
    }
    folder = str(out.resolve())
    save(lake, BETS, as_arrow(BETS, bets.assign(backtest=folder)), {"backtest": folder})
    show(pa.Table.from_pandas(games, preserve_index=False), "csv", out / "forecasts.csv")
    write_metrics(metrics, out)
    backtest_page(metrics, games, bets).write(out / "report.html")
    return metrics


def walk_forward(
    model: GameModel,
    rows: Stream,
    seasons: range,
    retrain_days: int | None = None,
    progress: Callable[[str], object] = lambda line: None,
) -> pd.DataFrame:
    """A forecast for every finished game, ties and forfeits too, since they were bet on."""
    usable, finished = rows.where(*model.usable()), rows.where(("known_on", "is not", None))
    forecasts = []
    for first, last in list(_periods(usable, seasons, retrain_days)):
        split = fit(model, usable, first)
        period = finished.where(("game_date", ">=", first), ("game_date", "<=", last))
        forecasts.append(model.forecast(period).assign(home_rate=home_rate(split)))
        progress(f"{first} to {last}: {period.count:,} games, after {split.past.count:,} earlier")
    return pd.concat(forecasts, ignore_index=True)


def _periods(rows: Stream, seasons: range, length: int | None) -> Iterator[tuple[date, date]]:
    """The first and last day of each stretch that one fit serves."""
    games = rows.collect(["season", "game_date"]).to_pandas()
    played = sorted(set(games["season"]))
    if not played or set(seasons) - set(played[1:]):
        held = f"{played[0]}-{played[-1]}" if played else "no season"
        raise UsageError(
            f"game_features has results for {held}. Each season of a backtest must be among them "
            "and have an earlier one to learn from."
        )
    for season in seasons:
        days = sorted(set(games.loc[games["season"] == season, "game_date"]))
        starts = days[:1]
        for day in days:
            if length and (day - starts[-1]).days >= length:
                starts.append(day)
        ends = [start - timedelta(1) for start in starts[1:]] + days[-1:]
        yield from zip(starts, ends, strict=True)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows for JSON, which has no NaN."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")

"""The record of predictions: saving them, and grading them as results arrive."""

from __future__ import annotations

from datetime import date

import pandas as pd
import pyarrow as pa

from sportlake.lake import layout
from sportlake.lake.reader import Lake
from sportlake.lake.writer import save
from sportlake.training.betting.settlement import results, settle
from sportlake.training.betting.tables import PREDICTIONS, as_arrow
from sportlake.training.games.scores import log_losses

KEY = list(PREDICTIONS.key)


def graded(lake: Lake, predictions: pd.DataFrame) -> pd.DataFrame:
    games = results(lake)
    rows = settle(predictions.assign(market="moneyline", handicap=0.0), games)
    margin = rows["game_id"].map(games.set_index("game_id")["margin"]).astype(float)
    decided = margin.notna() & (margin != 0)
    # A game that has left `games` was postponed, but only later results can show that.
    [last] = lake.arrow("select max(known_on) from games")[0].to_pylist()
    awaited = ~rows["game_id"].isin(games["game_id"]) & (rows["game_date"] > (last or date.min))
    no_bet = awaited | ~(rows["stake"] > 0)
    return rows.assign(
        home_win=(margin > 0).astype("boolean").where(decided),
        log_loss=pd.Series(log_losses(margin > 0, rows["home_chance"]), rows.index).where(decided),
        outcome=rows["outcome"].mask(no_bet, None),
        profit=rows["profit"].mask(no_bet),
    )


def record(lake: Lake, fresh: pd.DataFrame | None = None) -> None:
    """Add predictions, and grade all of them again, since a result can be corrected.

    A new prediction replaces the model's last one for that game, unless only the last one was made
    ahead of the result.
    """
    with layout.lock(lake.path, "grading", wait=120):
        tables = [] if fresh is None else [as_arrow(PREDICTIONS, fresh)]
        if exists := PREDICTIONS.name in lake.tables():
            stored = lake.arrow("select * from predictions order by model_id, game_id")
            tables.insert(0, stored := stored.select(PREDICTIONS.names).cast(PREDICTIONS.schema))
        if not tables:
            return
        rows = pa.concat_tables(t.cast(PREDICTIONS.schema) for t in tables).to_pandas()
        rows = rows.sort_values("ahead", kind="stable").drop_duplicates(KEY, keep="last")
        updated = as_arrow(PREDICTIONS, graded(lake, rows.sort_values(KEY, ignore_index=True)))
        if not (exists and updated.equals(stored)):
            save(lake, PREDICTIONS, updated, replace={})


def grade(lake: Lake) -> pa.Table | None:
    """Grade the predictions, and sum up each model's; None if none were ever made."""
    record(lake)
    if PREDICTIONS.name not in lake.tables():
        return None
    return lake.arrow(
        """
        select model, model_id, ahead, count(*) as games, count(home_win) as graded,
            avg(log_loss) as log_loss,
            count(*) filter (outcome in ('won', 'lost')) as bets,
            sum(profit) as profit,
            sum(profit) / sum(stake) filter (outcome in ('won', 'lost')) as roi
        from predictions group by all order by all
        """
    )

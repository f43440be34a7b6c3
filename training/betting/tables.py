"""The `bets` and `predictions` tables."""

from __future__ import annotations

import pandas as pd
import pyarrow as pa

from sportlake.lake.table import DATE, FLAG, LONG, REAL, SEASON, TEXT, TIMESTAMP, Column, Table

GAME = [
    Column("game_id", TEXT, "The game."),
    SEASON,
    Column("game_date", DATE, "The day on which the game began."),
]
WAGER = [
    Column("side", TEXT, "The side: home or away."),
    Column("team", TEXT, "That side's team."),
    Column("line", REAL, "The American price offered on that side."),
    Column("chance", REAL, "The forecast chance of that side."),
    Column("edge", REAL, "The expected profit on each dollar, by the forecast."),
    Column("stake", REAL, "Dollars staked."),
    Column("outcome", TEXT, "won, lost, push or void; null until the game ends."),
    Column("profit", REAL, "Dollars won; negative when lost."),
]

BETS = Table(
    "bets",
    "Every bet of every backtest. Running again into the same folder replaces its rows.",
    key=["backtest", "forecaster", "market", "strategy", "staking", "game_id"],
    columns=[
        Column("backtest", TEXT, "The backtest's folder."),
        Column("forecaster", TEXT, "The model, or a comparison: fivethirtyeight or favourite."),
        Column("market", TEXT, "moneyline or run_line."),
        Column("strategy", TEXT, "every_pick, home_underdogs, underdogs or discrepancy."),
        Column("staking", TEXT, "flat or kelly."),
        *GAME,
        *WAGER,
        Column("handicap", REAL, "Runs added to the side's score; 0 on the moneyline."),
        Column("closing_line", REAL, "The side's closing price."),
        Column("closing_edge", REAL, "The expected profit on each dollar, by the closing line."),
    ],
    by_season=False,
)

PREDICTIONS = Table(
    "predictions",
    "What `predict` said of each game, graded once its result is in the lake.",
    key=["model_id", "game_id"],
    columns=[
        Column("model", TEXT, "The model's name."),
        Column("model_id", TEXT, "A digest of the saved model, which tells its versions apart."),
        Column("trained_on_version", LONG, "The version of game_features that it learned from."),
        Column("table_version", LONG, "The version of game_features that it predicted from."),
        Column("made_at", TIMESTAMP, "When the prediction was made."),
        Column("ahead", FLAG, "Whether the lake did not yet hold the result at that time."),
        *GAME,
        Column("home_chance", REAL, "The forecast chance of a home win."),
        *WAGER,
        Column("home_win", FLAG, "Whether the home team won; null until then, and for a tie."),
        Column("log_loss", REAL, "Minus the log of the chance given to the winner."),
    ],
    by_season=False,
)


def as_arrow(table: Table, rows: pd.DataFrame) -> pa.Table:
    """The declared columns, with NaN as null."""
    columns = {c.name: pa.array(rows[c.name], from_pandas=True).cast(c.type) for c in table.columns}
    return pa.table(columns)

"""Run expectancy, and the linear weights that it implies, measured from the plays."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features.league import daily_lines, topped_up
from sportlake.features.timeline import COMPETITIVE, MORNING, columns_of, each_morning, feature
from sportlake.lake.table import SEASON, between, table

# Chadwick's event codes. An out includes a strikeout and a fielder's choice.
OUTCOMES = {
    "out": ("a batter's out", "2, 3, 19"),
    "bb": ("an unintentional walk", "14"),
    "hbp": ("a hit batter", "16"),
    "1b": ("a single", "20"),
    "2b": ("a double", "21"),
    "3b": ("a triple", "22"),
    "hr": ("a home run", "23"),
}
# Later innings may stop when the game is won, and extra ones may start with a runner.
FULL_INNINGS = 8
STATES = range(24)  # 8 * outs + Chadwick's code for the bases, in which first base is 1


def _bases(state: int) -> str:
    return "".join(str(base + 1) for base in range(3) if state >> base & 1)


EXPECTED = [
    feature(
        f"on_{_bases(state) or 'none'}_outs_{state // 8}",
        f"Runs expected in the rest of an inning with {state // 8} out and runners on "
        f"{', '.join(_bases(state)) or 'no base'}.",
        f"max(if(state = {state}, expected, null))",
    )
    for state in STATES
]
# Each state's share is rounded to a whole number, so that their order in the sum cannot matter.
VALUES = [
    feature(
        f"runs_{name}",
        f"The linear weight of {words}: runs scored plus the change in run expectancy.",
        f"try_divide(sum(bigint(1e6 * (runs_{name} + moved_{name} * coalesce(expected, 0)))),"
        f" sum(bigint(1e6 * plays_{name})))",
    )
    for name, (words, _) in OUTCOMES.items()
]


@table(
    key=["date"],
    columns=[MORNING, SEASON, *columns_of(EXPECTED + VALUES)],
    checks=[between("on_none_outs_0", 0, 20)],
    last_season=["events"],
)
def run_expectancy(games: DataFrame, events: DataFrame) -> DataFrame:
    """The 24 base-out run expectancies and the measured linear weights entering each day, over
    the same games as `league_daily`. It needs Retrosheet's play-by-play."""
    before = "8 * outs_ct + start_bases_cd"
    after = "8 * (outs_ct + event_outs_ct) + end_bases_cd"
    # A play leaves one state and, unless it ends the inning, enters another.
    moves = (
        events.where(f"game_type = 'regular' and inn_ct <= {FULL_INNINGS}")
        .selectExpr(
            *("season", "known_on", "event_id", "event_cd", "event_runs_ct", "fate_runs_ct"),
            f"stack(2, {before}, 1, {after}, 0) as (state, leaves)",
        )
        .where(f"state < {len(STATES)}")
    )
    summed = {"plays": "sum(leaves)", "runs": "sum(leaves * (event_runs_ct + fate_runs_ct))"}
    for name, (_, codes) in OUTCOMES.items():
        for count, value in (
            ("plays", "leaves"),
            ("runs", "leaves * event_runs_ct"),
            ("moved", "1 - 2 * leaves"),
        ):
            summed[f"{count}_{name}"] = f"sum(if(event_cd in ({codes}), {value}, 0))"
    days = moves.groupBy("season", "known_on", "state").agg(
        *(F.expr(f"{sql} as {name}") for name, sql in summed.items()),
        F.expr("count_if(event_id = 1 and leaves = 1) as first_plays"),
    )
    lines = daily_lines(days).selectExpr(
        "*", "sum(first_plays) over (partition by known_on) as games"
    )
    listed = games.where(COMPETITIVE).selectExpr(
        f"explode(sequence(0, {STATES[-1]})) as state", "season", "game_date"
    )
    totals = [topped_up(name, games="games") for name in summed]
    return (
        each_morning(lines, listed, games, key="state", features=totals)
        .selectExpr("*", "try_divide(runs, plays) as expected")
        .groupBy("date", "season")
        .agg(*(F.expr(each.selected) for each in EXPECTED + VALUES))
    )

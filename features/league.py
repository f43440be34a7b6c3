"""The run environment: league rates, wOBA weights and the FIP constant."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features import stats
from sportlake.features.stats import FIP_RUNS, INNINGS, SINGLES, fill_in
from sportlake.features.timeline import (
    COMPETITIVE,
    LAST_SEASON,
    MORNING,
    THIS_SEASON,
    Feature,
    columns_of,
    each_morning,
    feature,
    total,
)
from sportlake.lake.table import SEASON, between, table

# Until a season has this many games, last season's make up the number.
SETTLED_GAMES = 600

LINE_COUNTS = (
    *stats.PITCHING_COUNTS,
    *("sb", "cs", "pitches", "strikes", "ground_balls", "fly_balls", "line_drives"),
)

# Tom Tango's run values, which FanGraphs uses too: all follow from the league's runs an out.
RUN_VALUES = {
    "bb": ("an unintentional walk", "(@bb - @ibb)", "(runs_per_out + 0.14D)"),
    "hbp": ("a hit batter", "@hbp", "(runs_per_out + 0.165D)"),
    "1b": ("a single", SINGLES, "(runs_per_out + 0.295D)"),
    "2b": ("a double", "@doubles", "(runs_per_out + 0.595D)"),
    "3b": ("a triple", "@triples", "(runs_per_out + 0.865D)"),
    "hr": ("a home run", "@hr", "1.4D"),
}
RUNS_GAINED = (
    " + ".join(f"{count} * {runs}" for _, count, runs in RUN_VALUES.values())
    + " + 0.2D * @sb - (2 * runs_per_out + 0.075D) * @cs"
)

WEIGHTS = [
    feature("runs_per_out", "Runs an out.", "try_divide(@r, @outs)"),
    feature(
        "out_cost",
        "Runs that a batter's out costs.",
        f"try_divide({RUNS_GAINED}, @ab - @h + @sf)",
    ),
    feature(
        "woba_scale",
        "What turns runs into wOBA points, putting wOBA on the scale of on-base percentage.",
        f"try_divide(1, try_divide({RUNS_GAINED}, @h + @bb - @ibb + @hbp) + out_cost)",
    ),
    *(
        feature(f"w_{event}", f"The wOBA weight of {words}.", f"({runs} + out_cost) * woba_scale")
        for event, (words, _, runs) in RUN_VALUES.items()
    ),
    feature(
        "cfip",
        "The constant that puts FIP on the scale of ERA.",
        f"try_divide(9 * @er - ({FIP_RUNS}), {INNINGS})",
    ),
]
RATES = [
    feature(stat.name, f"{stat.meaning}, across the league.", stat.formula)
    for stat in (
        *(stats.WOBA, stats.RUNS_PER_PA, stats.RUNS_PER_GAME, stats.BABIP, stats.ERA, stats.FIP),
        *(stats.WHIP, stats.K_PCT, stats.BB_PCT, stats.STRIKE_PCT, stats.GROUND_BALL_PCT),
        stats.INNINGS_PER_START,
    )
]


def topped_up(count: str, games: str) -> Feature:
    """This season's count, with as much of last season's as makes up `SETTLED_GAMES`."""
    shortfall = f"greatest({SETTLED_GAMES} - coalesce({total(games, THIS_SEASON)}, 0), 0)"
    borrowed = f"try_divide({total(count, LAST_SEASON)} * {shortfall}, {total(games, LAST_SEASON)})"
    sql = f"coalesce({total(count, THIS_SEASON)}, 0) + coalesce({borrowed}, 0)"
    return feature(count, "", sql)


def daily_lines(counts: DataFrame) -> DataFrame:
    """Counts summed by `known_on`, as lines: one a day needs nothing more to put it in order."""
    return counts.selectExpr("*", "known_on as game_date", "'' as game_id", "'' as team")


@table(
    key=["date"],
    columns=[MORNING, SEASON, *columns_of(WEIGHTS + RATES)],
    checks=[between("woba", 0, 2), between("k_pct", 0, 1)],
    last_season=["pitching_lines"],
)
def league_daily(games: DataFrame, pitching_lines: DataFrame) -> DataFrame:
    """The run environment entering each day, from this regular season's earlier games. Until
    there are 600 of them, last season's make up the number."""
    summed = {name: f"sum({name})" for name in LINE_COUNTS} | {
        "games": "count_if(started)",
        "starts": "count_if(started)",
        "start_outs": "sum(if(started, outs, 0))",
    }
    days = (
        pitching_lines.where("game_type = 'regular'")
        .groupBy("season", "known_on")
        .agg(*(F.expr(f"{sql} as {name}") for name, sql in summed.items()))
    )
    counts = each_morning(
        daily_lines(days).selectExpr("*", "'all' as league"),
        games.where(COMPETITIVE).selectExpr("'all' as league", "season", "game_date"),
        games,
        key="league",
        features=[topped_up(name, games="starts / 2") for name in summed],
    )
    return counts.selectExpr(
        "date", "season", *(fill_in(each.selected, str) for each in WEIGHTS + RATES)
    )


def league_context(league_daily: DataFrame, on: str = "date") -> DataFrame:
    """The table under the names that formulas use, for joining by the date column `on`."""
    return league_daily.selectExpr(
        f"date as {on}",
        *(column.name for column in columns_of(WEIGHTS)),
        *(f"{column.name} as league_{column.name}" for column in columns_of(RATES)),
    )


def in_context(lines: DataFrame, league_daily: DataFrame, park_factors: DataFrame) -> DataFrame:
    """Each line beside the league and its park as they stood on the morning of its game."""
    parks = park_factors.selectExpr("park_id", "date as game_date", "run_factor")
    return (
        lines.join(F.broadcast(league_context(league_daily, "game_date")), "game_date", "left")
        .join(F.broadcast(parks), ["park_id", "game_date"], "left")
        .selectExpr("*", "coalesce(run_factor, 1) as park_factor")
    )

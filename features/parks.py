"""How much each park raises or lowers scoring."""

from __future__ import annotations

from pyspark.sql import DataFrame

from sportlake.features.timeline import (
    CAREER,
    MORNING,
    Feature,
    columns_of,
    each_morning,
    faded_total,
    feature,
)
from sportlake.lake.table import SEASON, TEXT, Column, between, table

HALF_LIFE = 650  # two and a half seasons
NEUTRAL_GAMES = 80  # the weight of the prior, that a park changes nothing


def _factor(name: str, words: str, count: str) -> Feature:
    def games(side: str) -> str:
        return faded_total(f"if({side} and {count} is not null, 1, 0)", HALF_LIFE)

    def rate(side: str) -> str:
        return f"try_divide({faded_total(f'if({side}, {count}, 0)', HALF_LIFE)}, {games(side)})"

    here, away = rate("home"), rate("not home")
    evidence = f"least({games('home')}, {games('not home')})"
    # Shrinking both rates toward their mean keeps the ratio finite after one shutout.
    gap = f"try_divide({here} - {away}, {here} + {away})"
    lean = f"coalesce({gap}, 0) * {evidence} / ({evidence} + {NEUTRAL_GAMES})"
    return feature(
        name,
        f"{words} a game here over the same in the home team's road games; 1 is neutral.",
        f"(1 + {lean}) / (1 - {lean})",
    )


FACTORS = [
    _factor("run_factor", "Both teams' runs", "(r + runs_allowed)"),
    _factor("hr_factor", "Both teams' home runs", "(hr + starter_hr + bullpen_hr)"),
]


@table(
    key=["park_id", "date"],
    columns=[
        Column("park_id", TEXT, "Retrosheet's id of the park.", "morning"),
        MORNING,
        SEASON,
        *columns_of(FACTORS),
    ],
    checks=[between("run_factor", 0.25, 4)],
    history=["team_games"],
)
def park_factors(team_games: DataFrame) -> DataFrame:
    """Each park's effect on one game, entering each day: from all earlier games, faded with a
    half-life of two and a half seasons and shrunk toward neutral."""
    # A road game is the yardstick for the park in which the team last played at home.
    lines = (
        team_games.where("known_on is not null")
        .selectExpr("*", "team as subject")
        .selectExpr("*", f"last(if(home, park_id, null), true) over {CAREER} as home_park")
        .drop("subject", "park_id")
        .withColumnRenamed("home_park", "park_id")
        .where("park_id is not null")
    )
    listed = team_games.where("park_id is not null")
    return each_morning(lines, listed, team_games, key="park_id", features=FACTORS)

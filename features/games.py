"""One row a game, with everything that a model may use and when it becomes known.

Whatever is added to `INPUTS` in teams.py or pitchers.py appears here for both sides.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features import pitchers, teams
from sportlake.features.conditions import GAME, ODDS, RESULT, WEATHER
from sportlake.features.elo import RATINGS, SIDES, elo
from sportlake.features.league import league_context
from sportlake.features.lineups import STRENGTH, lineups
from sportlake.features.parks import FACTORS, park_factors
from sportlake.features.pitches.trend import TREND, pitcher_trend
from sportlake.features.team_games import TRIP, team_games
from sportlake.features.timeline import COMPETITIVE, Feature, columns_of, feature
from sportlake.lake.table import FLAG, Check, Column, Derived, between, not_null, table


def taken(source: Derived, columns: Sequence[Column], prefix: str = "") -> list[Feature]:
    """Columns of another table, with their descriptions and labels."""
    return [
        Feature(replace(column, name=prefix + column.name), f"{source.name}.{column.name}")
        for column in columns
    ]


# A debutant's own row already holds the prior; an unnamed starter has no row, and gets it here.
PRIORS = {f"starter_{talent.column}": talent.newcomer for talent in pitchers.TALENT}
STARTER = [
    replace(own, sql=f"coalesce({own.sql}, {PRIORS[own.column.name]})")
    if own.column.name in PRIORS
    else own
    for own in taken(pitchers.starters, columns_of(pitchers.INPUTS), prefix="starter_")
]
LISTED = "coalesce(starter_id, starter_name)"  # a slate may name a rookie who has no id yet
SIDE = [
    feature(
        "starter_unnamed",
        "No starter is listed: the shrunk figures are a newcomer's and the rest are null.",
        f"{LISTED} is null",
        FLAG,
    ),
    feature(
        "starter_debut",
        "The starter has no earlier game in the lake, so the shrunk figures are a newcomer's.",
        f"{LISTED} is not null and starters.days_since_pitched is null",
        FLAG,
    ),
    *taken(team_games, columns_of(TRIP)),
    *taken(teams.team_daily, columns_of(teams.INPUTS)),
    feature(
        "woba_vs_hand",
        "Weighted on-base average this regular season against the other starter's hand.",
        "case opposing_hand when 'L' then woba_vs_l when 'R' then woba_vs_r end",
    ),
    *taken(lineups, [STRENGTH]),
    *STARTER,
    *taken(pitcher_trend, TREND, prefix="starter_"),
]
BOTH_SIDES = [
    Feature(
        replace(column, name=f"{side}_{column.name}", description=f"{label}: {column.description}"),
        f"{side}_side.{column.name}",
    )
    for column in columns_of(SIDE)
    for side in SIDES
    for label in [f"{side.title()} {'starter' if column.name.startswith('starter_') else 'team'}"]
]

FEATURES = [
    *GAME,
    *taken(park_factors, columns_of(FACTORS), prefix="park_"),
    feature("park_altitude_m", "The park's height above sea level.", "altitude_m"),
    feature("league_runs_per_game", "A team's runs a game, league-wide.", "league_runs_per_game"),
    *WEATHER,
    *taken(elo, RATINGS),
    *BOTH_SIDES,
    *ODDS,
    *RESULT,
]


def _sides(team_games: DataFrame, lookups: Mapping[str, tuple[DataFrame, str]]) -> DataFrame:
    """Each game's `home_side` and `away_side`, as structs of the `SIDE` features."""
    sides = team_games.alias("team_games")
    for name, (rows, condition) in lookups.items():
        sides = sides.join(rows.alias(name), F.expr(condition.format(name)), "left")
    side = f"struct({', '.join(each.selected for each in SIDE)}) as side"
    return (
        sides.selectExpr("team_games.game_id", "home", side)
        .groupBy("game_id")
        .agg(
            F.expr("any_value(if(home, side, null), true) as home_side"),
            F.expr("any_value(if(home, null, side), true) as away_side"),
        )
    )


@table(
    key=["game_id"],
    columns=columns_of(FEATURES),
    checks=[
        not_null("elo_prob"),
        not_null("home_games"),
        not_null("away_games"),
        between("home_open_prob", 0, 1),
        Check("an unfinished game has no winner", "known_on is not null or home_win is null"),
    ],
)
def game_features(
    games: DataFrame,
    team_games: DataFrame,
    team_daily: DataFrame,
    starters: DataFrame,
    pitcher_trend: DataFrame,
    lineups: DataFrame,
    league_daily: DataFrame,
    park_factors: DataFrame,
    parks: DataFrame,
    elo: DataFrame,
    odds: DataFrame,
    weather: DataFrame,
) -> DataFrame:
    """One row a game, played or scheduled, with both teams, their starters, the park, the weather,
    the prices and the result. All-Star and exhibition games are left out."""
    that_day = "{0}.date = team_games.game_date"
    same_team = "{0}.team = team_games.team"
    his_day = f"{{0}}.player_id = starter_id and {that_day}"
    lookups = {
        "lineups": (F.broadcast(lineups), f"{same_team} and {{0}}.game_id = team_games.game_id"),
        "league": (F.broadcast(league_context(league_daily)), that_day),
        "team_daily": (team_daily, f"{same_team} and {that_day}"),
        "starters": (starters, his_day),
        "pitcher_trend": (pitcher_trend, his_day),
    }
    factors = park_factors.withColumnRenamed("date", "game_date").alias("park_factors")
    return (
        games.where(COMPETITIVE)
        .alias("games")
        .join(F.broadcast(parks.select("park_id", "altitude_m")), "park_id", "left")
        .join(F.broadcast(factors), ["park_id", "game_date"], "left")
        .join(F.broadcast(league_context(league_daily, "game_date")), "game_date", "left")
        .join(elo.alias("elo"), "game_id", "left")
        .join(odds.alias("odds"), "game_id", "left")
        .join(weather.alias("weather"), "game_id", "left")
        .join(_sides(team_games, lookups), "game_id", "left")
        .selectExpr(*(each.selected for each in FEATURES))
    )

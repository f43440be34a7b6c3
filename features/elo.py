"""Our own Elo ratings for every season, beside FiveThirtyEight's where its files are present."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
from pyspark.sql import DataFrame

from sportlake.features.market import MARKET, market_ratings
from sportlake.features.ratings import EloSettings, Schedule
from sportlake.features.team_games import GAME_DATE, GAME_ID
from sportlake.features.timeline import Feature, columns_of, feature
from sportlake.lake.table import REAL, SEASON, Column, between, table

SIDES = ("home", "away")

OURS = [
    *(
        Column(f"{side}_{name}", REAL, words.format(side), "morning")
        for name, words in {
            "elo": "The {} team's Elo rating, its starter aside; 1500 is average.",
            "pitcher_score": "The {} starter's rolling game score above the league's.",
            "pitcher_adjustment": "Elo points added for the {} starter.",
        }.items()
        for side in SIDES
    ),
    Column("elo_prob", REAL, "The chance of a home win by Elo and starters.", "morning"),
]
THEIRS: list[Feature] = [
    feature(f"{name}_538", f"FiveThirtyEight's {words}.", name)
    for name, words in {
        **{f"{side}_elo": f"plain Elo of the {side} team" for side in SIDES},
        **{f"{side}_rating": f"rating of the {side} team" for side in SIDES},
        **{f"{side}_pitcher_score": f"game score of the {side} starter" for side in SIDES},
        **{f"{side}_pitcher_adjustment": f"points for the {side} starter" for side in SIDES},
        "elo_prob": "chance of a home win by plain Elo",
        "rating_prob": "chance of a home win by rating, starters, rest and travel",
    }.items()
]
RATINGS = [*OURS, *MARKET, *columns_of(THEIRS)]

_COPIED = [
    *("franchise", "runs_allowed"),
    *(f"starter_{count}" for count in ("outs", "so", "bb", "h", "r", "hr")),
]
_SIDE_COLUMNS = [
    *(f"{side}.{name} as {side}_{name}" for side in SIDES for name in _COPIED),
    *(f"coalesce({side}.starter_id, {side}.starter_name) as {side}_starter_id" for side in SIDES),
]

# Both Spark and DuckDB run this, so that the fit replays exactly what the table does.
MATCHUPS = f"""
    select home.game_id, home.season, home.game_date, home.known_on, home.game_type, home.won,
        {", ".join(_SIDE_COLUMNS)}
    from {{team_games}} home inner join {{team_games}} away on away.game_id = home.game_id
    where home.home and not away.home
"""


@table(
    key=["game_id"],
    columns=[GAME_ID, SEASON, GAME_DATE, *RATINGS],
    checks=[between("elo_prob", 0, 1), between("home_elo", 500, 2500)],
    history=["team_games", "odds"],
)
def elo(
    team_games: DataFrame,
    odds: DataFrame,
    elo_538: DataFrame,
    settings: Mapping[str, float],
) -> DataFrame:
    """Team and starter ratings on the morning of each game: our Elo for every season, what earlier
    closing lines imply, and FiveThirtyEight's (ending in `_538`) where its files are present."""
    chosen = EloSettings(**settings)
    numbers = [column.name for column in OURS + MARKET]

    def replay(games: pd.DataFrame) -> pd.DataFrame:
        schedule = Schedule(games)
        rated = pd.concat([schedule.replay(chosen), market_ratings(schedule)], axis=1)
        return rated[["game_id", "season", "game_date", *numbers]]

    schema = "game_id string, season int, game_date date, " + " double, ".join(numbers) + " double"
    games = team_games.sparkSession.sql(MATCHUPS, team_games=team_games)
    games = games.join(odds.select("game_id", "home_close_prob"), "game_id", "left")
    theirs = elo_538.selectExpr("game_id", *(each.selected for each in THEIRS))
    # Each day's ratings follow from the day before, so one task replays them all.
    return games.groupBy().applyInPandas(replay, schema).join(theirs, "game_id", "left")

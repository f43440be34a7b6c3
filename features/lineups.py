"""How good each starting lineup is, from its batters' own earlier games."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features.league import in_context
from sportlake.features.stats import WOBA, Shrunk
from sportlake.features.team_games import GAME_DATE, GAME_ID, TEAM
from sportlake.features.timeline import entering_games, feature
from sportlake.lake.table import REAL, SEASON, Column, between, table

STRENGTH = Column(
    "lineup_strength",
    REAL,
    "The starting batters' mean shrunk wOBA above the league's, the pitcher aside.",
    "first_pitch",
)

BATTER = Shrunk(WOBA, half_life=400, weight=250, prior=-0.018, park=0.45)

# Whole numbers add up the same in any order; floats do not.
TALENT = feature("talent", "", f"cast(rint(1e9 * {BATTER.above_league}) as long)")


@table(
    key=["game_id", "team"],
    columns=[GAME_ID, TEAM, SEASON, GAME_DATE, STRENGTH],
    checks=[between("lineup_strength", -1, 1)],
    history=["batting_lines", "league_daily", "park_factors"],
)
def lineups(
    team_games: DataFrame,
    batting_lines: DataFrame,
    league_daily: DataFrame,
    park_factors: DataFrame,
) -> DataFrame:
    """The strength of each announced lineup, by what its batters had done up to that morning."""
    batters = (
        team_games.selectExpr("*", "explode(split(lineup, ',')) as player_id")
        .where("designated_hitter or not player_id <=> starter_id")
        .select("player_id", "season", "game_date", "game_id", "team")
    )
    names = F.broadcast(batters.select("player_id").distinct())
    careers = batting_lines.where("pa > 0").join(names, "player_id", "left_semi")
    lines = in_context(careers, league_daily, park_factors)
    return (
        entering_games(lines, batters, key="player_id", features=[TALENT])
        .groupBy("game_id", "team", "season", F.col("date").alias("game_date"))
        .agg(F.expr("sum(talent) / count(talent) / 1e9 as lineup_strength"))
    )

"""Each pitcher's season, career and recent form, morning by morning."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features import stats
from sportlake.features.league import in_context, league_context
from sportlake.features.stats import Sample, Shrunk
from sportlake.features.timeline import (
    CAREER,
    MORNING,
    columns_of,
    each_morning,
    feature,
    last_games,
)
from sportlake.lake.table import INT, SEASON, TEXT, Check, Column, between, table

SEASON_TO_DATE = Sample("this regular season")
CAREER_TO_DATE = Sample("in all earlier regular-season games", "career_{}", window=CAREER)
VS_LEFT = Sample("by left-handed batters in his career", "career_{}_vs_l", "{}_vs_l", CAREER)
VS_RIGHT = Sample("by right-handed batters in his career", "career_{}_vs_r", "{}_vs_r", CAREER)
RECENT = Sample("in his last five games", "recent_{}", window=last_games(5), where="true")

# Half-lives, weights and priors are those that best foretold the next start in 2008-2015.
TALENT = [
    Shrunk(stats.K_PCT, half_life=120, weight=75, prior=-0.03),
    Shrunk(stats.BB_PCT, half_life=220, weight=155),
    Shrunk(stats.STRIKE_PCT, half_life=120, weight=250, prior=-0.007),
    Shrunk(stats.GROUND_BALL_PCT, half_life=220, weight=50, prior=-0.01),
    Shrunk(stats.WOBA.against, half_life=220, weight=350, prior=0.019, park=0.45),
    Shrunk(stats.FIP, half_life=220, weight=50, prior=0.48, park=0.5),
    Shrunk(stats.ERA, half_life=220, weight=110, prior=0.52, park=1),
    Shrunk(stats.WHIP, half_life=220, weight=75, prior=0.08, park=0.4),
    Shrunk(stats.INNINGS_PER_START, half_life=120, weight=3, prior=-0.55),
]

# These go on into `game_features` for each starter; the counts behind them stay here.
INPUTS = [
    *SEASON_TO_DATE.counts("starts"),
    *SEASON_TO_DATE.stats(*stats.PITCHING_STATS, stats.INNINGS_PER_START),
    *CAREER_TO_DATE.counts("outs"),
    *CAREER_TO_DATE.stats(*stats.PITCHING_STATS, stats.INNINGS_PER_START),
    *VS_LEFT.stats(stats.WOBA.against),
    *VS_RIGHT.stats(stats.WOBA.against),
    *RECENT.stats(stats.ERA, stats.FIP),
    *(talent.feature("as an estimate of his talent") for talent in TALENT),
    feature(
        "days_since_pitched",
        "Days since his last game began; null before his debut.",
        f"datediff(date, <<max(game_date) over {CAREER}>>)",
        INT,
    ),
    feature(
        "last_pitches",
        "Pitches thrown in his latest game this season.",
        f"<<last(pitches) over {last_games(5)}>>",
        INT,
    ),
]
FEATURES = [
    *INPUTS,
    *SEASON_TO_DATE.counts("games", *stats.PITCHING_COUNTS),
    *CAREER_TO_DATE.counts("games"),
]


PLAYER = Column("player_id", TEXT, "Retrosheet's id of the pitcher.", "morning")
HISTORY = ["pitching_lines", "league_daily", "park_factors"]
RESTED = between("days_since_pitched", 1, 20000)


def _listed(team_games: DataFrame) -> DataFrame:
    return team_games.where("starter_id is not null").selectExpr(
        "starter_id as player_id", "season", "game_date"
    )


def _careers(pitching_lines: DataFrame, pitchers: DataFrame) -> DataFrame:
    """The lines of these pitchers alone, so that building one season adds up no retired ones."""
    names = F.broadcast(pitchers.select("player_id").distinct())
    return pitching_lines.join(names, "player_id", "left_semi").selectExpr(
        "*", "1 as games", "int(started) as starts", "if(started, outs, 0) as start_outs"
    )


@table(
    key=["player_id", "date"],
    columns=[PLAYER, MORNING, SEASON, *columns_of(FEATURES)],
    checks=[RESTED, Check("a career includes the season", "outs <= career_outs")],
    history=HISTORY,
)
def pitcher_daily(
    team_games: DataFrame,
    pitching_lines: DataFrame,
    league_daily: DataFrame,
    park_factors: DataFrame,
) -> DataFrame:
    """Each pitcher's season, career and form entering each day. His season's rows begin when he
    is first listed to start, or the morning after he first pitches."""
    listed, seasons = _listed(team_games), F.broadcast(team_games.select("season").distinct())
    appeared = pitching_lines.join(seasons, "season", "inner").select(listed.columns)
    return each_morning(
        in_context(_careers(pitching_lines, appeared.union(listed)), league_daily, park_factors),
        listed,
        team_games,
        key="player_id",
        features=FEATURES,
        league=league_context(league_daily),
    )


@table(
    key=["player_id", "date"],
    columns=[PLAYER, MORNING, SEASON, *columns_of(INPUTS)],
    checks=[RESTED],
    history=HISTORY,
)
def starters(
    team_games: DataFrame,
    pitching_lines: DataFrame,
    league_daily: DataFrame,
    park_factors: DataFrame,
) -> DataFrame:
    """The rates of `pitcher_daily` on the days when a pitcher is listed to start. That is one day
    in 25, and all that `game_features` needs."""
    listed = _listed(team_games)
    return each_morning(
        in_context(_careers(pitching_lines, listed), league_daily, park_factors),
        listed,
        team_games,
        key="player_id",
        features=INPUTS,
        league=league_context(league_daily),
        listed_days_only=True,
    )

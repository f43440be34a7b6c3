"""Each team's record, offence and staff, morning by morning."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features import stats
from sportlake.features.league import in_context, league_context
from sportlake.features.stats import Sample, Shrunk
from sportlake.features.team_games import TEAM
from sportlake.features.timeline import (
    MORNING,
    THIS_SEASON,
    Feature,
    columns_of,
    each_morning,
    feature,
    last_games,
    total,
)
from sportlake.lake.table import INT, SEASON, Check, between, table

SEASON_TO_DATE = Sample("this regular season")
BULLPEN = Sample("by the bullpen this regular season", "bullpen_{}", "bullpen_{}")
ROTATION = Sample("by the starters this regular season", "rotation_{}", "starter_{}")
VS_LEFT = Sample("against left-handers this regular season", "{}_vs_l", "{}_vs_l")
VS_RIGHT = Sample("against right-handers this regular season", "{}_vs_r", "{}_vs_r")
RECENT = Sample("in the last 15 games", "recent_{}", window=last_games(15), where="true")
RECENT_BULLPEN = Sample(
    "by the bullpen in the last 15 games",
    "recent_bullpen_{}",
    "bullpen_{}",
    window=last_games(15),
    where="true",
)
RESULTS = f"<<concat_ws('', collect_list(result) over {THIS_SEASON})>>"


def _net(name: str, words: str, value: str, window: str = THIS_SEASON) -> Feature:
    return feature(name, f"{words}.", f"coalesce({total(value, window)}, 0)", INT)


def _record(name: str, words: str, where: str) -> Feature:
    value = f"if(game_type = 'regular' and {where}, wins - losses, 0)"
    return _net(name, f"Wins less losses {words} this regular season", value)


def _workload(name: str, words: str, days: int) -> Feature:
    outings = f"<<collect_list(struct(known_on, bullpen_pitches)) over {last_games(3 * days)}>>"
    return feature(
        name,
        f"Pitches thrown by the bullpen {words}.",
        f"aggregate(filter({outings}, game -> game.known_on >= date - {days}),"
        " 0, (pitches, game) -> pitches + game.bullpen_pitches)",
        INT,
    )


MOMENTUM = [
    feature(
        "streak",
        "Consecutive wins this season, or minus consecutive losses.",
        f"length(substring_index({RESULTS}, 'L', -1))"
        f" - length(substring_index({RESULTS}, 'W', -1))",
        INT,
    ),
    _net("last_ten", "Wins less losses in the last ten games", "wins - losses", last_games(10)),
    _record("home_record", "at home", "home"),
    _record("road_record", "on the road", "not home"),
    _net(
        "run_differential",
        "Runs scored less runs allowed this regular season",
        "if(game_type = 'regular', r - runs_allowed, 0)",
    ),
]

# Half-lives, weights and priors are those that best foretold the next game in 2008-2015.
OFFENCE_TALENT = [
    Shrunk(stats.MARGIN, half_life=100, weight=40),
    Shrunk(stats.RUNS_PER_GAME, half_life=125, weight=55, park=1),
    Shrunk(stats.WOBA, half_life=125, weight=2000, park=0.45),
]
DEFENCE_TALENT = Shrunk(
    stats.BABIP.against, half_life=130, weight=3700, park=0.3, source="(starter_{0} + bullpen_{0})"
)
BULLPEN_TALENT = [
    Shrunk(stat, half_life, weight, prior, park, name="bullpen_{}", source="bullpen_{}")
    for stat, half_life, weight, prior, park in [
        (stats.WOBA.against, 110, 1850, -0.008, 0.45),
        (stats.FIP, 95, 280, -0.13, 0.5),
        (stats.ERA, 110, 500, -0.23, 1),
        (stats.K_PCT, 50, 310, 0.018, 0),
        (stats.BB_PCT, 85, 780, 0.011, 0),
    ]
]

# These go on into `game_features`; the counts behind them stay here.
INPUTS = [
    *SEASON_TO_DATE.counts("games"),
    *SEASON_TO_DATE.stats(stats.RUNS_PER_GAME, stats.HITS_PER_GAME, stats.MARGIN),
    *SEASON_TO_DATE.stats(stats.OBP, stats.SLG, stats.OPS),
    *SEASON_TO_DATE.stats(stats.WOBA, stats.WRAA, stats.WRC, stats.WRC_PLUS),
    *VS_LEFT.stats(stats.WOBA),
    *VS_RIGHT.stats(stats.WOBA),
    *BULLPEN.stats(*stats.PITCHING_STATS),
    *ROTATION.stats(stats.ERA, stats.FIP),
    *MOMENTUM,
    *RECENT.stats(stats.WOBA, stats.RUNS_PER_GAME, stats.MARGIN),
    *RECENT_BULLPEN.stats(stats.ERA, stats.FIP),
    _workload("bullpen_pitches_yesterday", "yesterday", 1),
    _workload("bullpen_pitches_3_days", "in the last three days", 3),
    *(talent.feature("by the team") for talent in [*OFFENCE_TALENT, DEFENCE_TALENT]),
    *(talent.feature("by the bullpen") for talent in BULLPEN_TALENT),
    feature(
        "recent_lineup_strength",
        "The mean `lineup_strength` of the last ten games, going back into last season if need be.",
        f"<<avg(lineup_strength) over {last_games(10, across_seasons=True)}>>",
    ),
]
FEATURES = [
    *INPUTS,
    *SEASON_TO_DATE.counts("wins", "losses", "r", "runs_allowed", *stats.BATTING_COUNTS),
    *BULLPEN.counts(*stats.PITCHING_COUNTS),
]


@table(
    key=["team", "date"],
    columns=[TEAM, MORNING, SEASON, *columns_of(FEATURES)],
    checks=[
        between("obp", 0, 1),
        between("last_ten", -10, 10),
        Check("every decision is a game", "wins + losses <= games"),
    ],
    history=["team_games", "lineups", "league_daily", "park_factors"],
)
def team_daily(
    team_games: DataFrame, lineups: DataFrame, league_daily: DataFrame, park_factors: DataFrame
) -> DataFrame:
    """Each team's record, offence and staff entering each day, from its first game of the season
    to the morning after the season's last."""
    strengths = lineups.select("game_id", "team", "lineup_strength")
    lines = in_context(
        team_games.join(strengths, ["game_id", "team"], "left"), league_daily, park_factors
    ).selectExpr(
        "*",
        "1 as games",
        "if(pa is null, 0, 1) as box_scores",
        "if(won, 1, 0) as wins",
        "if(not won, 1, 0) as losses",
        "case when won then 'W' when not won then 'L' end as result",
    )
    league = league_context(league_daily)
    # A club keeps its past when it moves or changes its name.
    names = team_games.select("franchise", "season", "team").distinct()
    return each_morning(
        lines, team_games, team_games, key="franchise", features=FEATURES, league=league
    ).join(F.broadcast(names), ["franchise", "season"], "inner")

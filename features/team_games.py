"""Each game from each team's side: the trip to it, and its box score."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.features.stats import BATTING_COUNTS, COUNTS, PITCHING_COUNTS, WOBA_COUNTS
from sportlake.features.timeline import COMPETITIVE, Feature, columns_of, feature
from sportlake.lake.table import DATE, FLAG, INT, SEASON, TEXT, Check, Column, between, table

GAME_ID = Column("game_id", TEXT, "Retrosheet's id of the game.", "morning")
GAME_DATE = Column("game_date", DATE, "The local date on which the game starts.", "morning")
TEAM = Column("team", TEXT, "Retrosheet's id of the team.", "morning")
HANDS = {"l": "left", "r": "right"}
EARTH_DIAMETER_KM = 12742

GAME = [
    Feature(GAME_ID, "game_id"),
    Feature(SEASON, "season"),
    Feature(GAME_DATE, "game_date"),
    feature("game_number", "0 for a single game, 1 or 2 in a double header.", "game_number", INT),
    feature("game_type", "`regular`, or the round of the postseason.", "game_type", TEXT),
    feature("park_id", "Retrosheet's id of the park.", "park_id", TEXT),
    feature("designated_hitter", "Whether the DH is in use.", "designated_hitter", FLAG),
    feature("known_on", "The day on which the game ended.", "known_on", DATE, "after"),
]


def _own(column: str) -> str:
    return f"if(home, home_{column}, away_{column})"


def _other(column: str) -> str:
    return f"if(home, away_{column}, home_{column})"


SIDE = [
    Feature(TEAM, _own("team")),
    feature("opponent", "The other team.", _other("team"), TEXT),
    feature("home", "Whether this is the home team.", "home", FLAG),
    feature("starter_id", "The listed starting pitcher.", _own("starter_id"), TEXT),
    feature("starter_name", "The listed starter's name.", _own("starter_name"), TEXT),
    feature("starter_hand", "The listed starter's hand: L or R.", _own("starter_hand"), TEXT),
    feature("opposing_hand", "The other listed starter's hand.", _other("starter_hand"), TEXT),
    feature("lineup", "The batting order: ids and commas.", _own("lineup"), TEXT, "first_pitch"),
    feature("r", "Runs scored.", _own("score"), INT, "after"),
    feature("runs_allowed", "Runs allowed.", _other("score"), INT, "after"),
    feature("won", "Null if tied or unplayed.", f"winner = {_own('team')}", FLAG, "after"),
]
FRANCHISE = feature(
    "franchise", "One id for the club, whatever it is called.", "coalesce(club, team)", TEXT
)


def _previous(value: str) -> str:
    order = "game_date, game_number, game_id"
    return f"lag({value}) over (partition by team, season order by {order})"


def _clock(zone: str) -> str:
    noon = "cast(game_date as timestamp) + interval 18 hours"
    return f"unix_seconds(from_utc_timestamp({noon}, {zone}))"


def _haversine(angle: str) -> str:
    return f"pow(sin(radians({angle} - {_previous(angle)}) / 2), 2)"


TRIP = [
    feature(
        "rest_days",
        "Days since the team's previous game this season: 1 after playing yesterday, 0 in the "
        "second game of a double header.",
        f"datediff(game_date, {_previous('game_date')})",
        INT,
    ),
    feature(
        "travel_km",
        "Great-circle distance from the park of the previous game this season.",
        f"{EARTH_DIAMETER_KM} * asin(sqrt({_haversine('latitude')} + {_haversine('longitude')}"
        f" * cos(radians(latitude)) * cos(radians({_previous('latitude')}))))",
    ),
    feature(
        "time_zone_change",
        "Hours by which the clock has moved since that game; positive after travelling east.",
        f"pmod(({_clock('time_zone')} - {_clock(_previous('time_zone'))}) / 3600 + 12, 24) - 12",
    ),
]


def _summed(name: str, words: str, count: str, where: str) -> Feature:
    sql = f"sum(double(if({where}, {count}, 0)))"
    if count == "pitches":  # often recorded for only some of a game's pitchers
        sql = f"if(bool_or({where} and pitches is null), null, {sql})"
    return feature(name, f"{COUNTS[count]}, {words}.", sql, INT, "after")


# A team's batting is what the other side's pitchers allowed, and there are fewer of them to read.
BATTING = [
    *(_summed(count, "by its batters", count, "true") for count in BATTING_COUNTS),
    *(
        _summed(f"{count}_vs_{hand}", f"against {word}-handers", count, f"hand = '{hand.upper()}'")
        for hand, word in HANDS.items()
        for count in WOBA_COUNTS
    ),
]
PITCHING = [
    _summed(f"{staff}_{count}", f"with its {staff} pitching", count, where)
    for staff, where in (("starter", "started"), ("bullpen", "not started"))
    for count in (*PITCHING_COUNTS, "pitches")
]


@table(
    key=["game_id", "team"],
    columns=columns_of([*GAME, *SIDE, FRANCHISE, *TRIP, *BATTING, *PITCHING]),
    checks=[between("travel_km", 0, 20040), Check("time runs forward", "rest_days >= 0")],
)
def team_games(
    games: DataFrame, pitching_lines: DataFrame, parks: DataFrame, team_aliases: DataFrame
) -> DataFrame:
    """Two rows a game, played or scheduled: each team's trip to it and its box score. All-Star
    and exhibition games are left out."""
    places = parks.select("park_id", "latitude", "longitude", "time_zone")
    clubs = team_aliases.groupBy("team").agg(F.expr("max(franchise) as club"))
    sides = (
        games.where(COMPETITIVE)
        .selectExpr("*", "explode(array(true, false)) as home")
        .selectExpr(*(each.selected for each in GAME + SIDE))
        .join(F.broadcast(places), "park_id", "left")
        .join(F.broadcast(clubs), "team", "left")
        .selectExpr("*", *(each.selected for each in [FRANCHISE, *TRIP]))
    )

    def box_scores(team: str, counts: list[Feature]) -> DataFrame:
        return pitching_lines.groupBy("game_id", F.col(team).alias("team")).agg(
            *(F.expr(each.selected) for each in counts)
        )

    return sides.join(box_scores("opponent", BATTING), ["game_id", "team"], "left").join(
        box_scores("team", PITCHING), ["game_id", "team"], "left"
    )

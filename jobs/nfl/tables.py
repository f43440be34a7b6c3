"""The two NFL tables."""

import pyarrow as pa

from sportlake.lake.table import (
    DATE,
    FLAG,
    INT,
    LONG,
    REAL,
    SEASON,
    TEXT,
    Column,
    Table,
    between,
    not_null,
)

BALL = 0
LONE_FRAME = 0
FLOATS = pa.list_(pa.float32())
TRACKED = ["jersey", "x", "y", "speed", "acceleration", "distance", "direction", "orientation"]

PLAY = [
    SEASON,
    Column("game_date", DATE, "The day in the game's id.", "morning"),
    Column("game_id", LONG, "The NFL's game id, such as 2017090700.", "morning"),
    Column("play_id", INT, "The NFL's play id within the game, such as 118.", "first_pitch"),
]

NFL_TRACKING = Table(
    "nfl_tracking",
    "Where each player and the ball were, ten times a second, with the offence facing right.",
    key=["game_id", "play_id", "frame", "player_id"],
    columns=[
        *PLAY,
        Column("frame", INT, "From 1; 0 is the lone handoff frame of the 2020 layout."),
        Column("player_id", INT, "The NFL's id, renumbered from the 2022 release; 0 is the ball."),
        Column("team", TEXT, "The player's team; null for the ball."),
        Column("on_offense", FLAG, "Whether his team has the ball."),
        Column("jersey", INT, "His number."),
        Column("x", REAL, "Yards from the back of the offence's end zone; it scores at 110."),
        Column("y", REAL, "Yards from the sideline on the offence's right, up to 53.3."),
        Column("speed", REAL, "Yards a second. For 2017, ten times `distance`."),
        Column("acceleration", REAL, "Yards a second squared."),
        Column("distance", REAL, "Yards covered since the previous frame."),
        Column("direction", REAL, "Of travel, in degrees: 0 to the offence's left, 90 downfield."),
        Column("orientation", REAL, "Where he faces, in the same degrees."),
        Column("event", TEXT, "What happened in this frame: ball_snap, handoff, tackle, ..."),
    ],
    checks=[between("direction", 0, 360), between("orientation", 0, 360)],
    group_rows=262_144,
)


def _at_handoff(name: str, kind: pa.DataType, description: str) -> Column:
    return Column(name, kind, description, "first_pitch")


NFL_RUSHES = Table(
    "nfl_rushes",
    "One row a rush, at the handoff. Each `player_` list holds 22 values: the rusher, then ten "
    "blockers, then eleven defenders, each group nearest to the rusher first.",
    key=["game_id", "play_id"],
    columns=[
        *PLAY,
        Column("week", INT, "Week of the season.", "morning"),
        Column("home_team", TEXT, "The home team.", "morning"),
        Column("away_team", TEXT, "The visiting team.", "morning"),
        Column("kickoff_slot", INT, "0 before 15:00 Eastern, 1 before 18:30, else 2.", "morning"),
        Column("stadium", TEXT, "The stadium, as the file spells it.", "morning"),
        Column("location", TEXT, "Its city, as the file spells it.", "morning"),
        Column("turf", TEXT, "grass or artificial.", "morning"),
        _at_handoff("roof", TEXT, "outdoor, open or closed."),
        _at_handoff("temperature", REAL, "Degrees Fahrenheit."),
        _at_handoff("wind_speed", REAL, "Miles an hour: the middle of a range, without gusts."),
        _at_handoff("offense", TEXT, "The team with the ball."),
        _at_handoff("defense", TEXT, "The other team."),
        _at_handoff("leftward", FLAG, "Whether the play ran to the left in the file."),
        _at_handoff("quarter", INT, "5 is overtime."),
        _at_handoff("clock_seconds", INT, "Seconds left in the quarter."),
        _at_handoff("down", INT, "The down."),
        _at_handoff("yards_to_go", INT, "Yards to a first down."),
        _at_handoff("yards_to_goal", INT, "Yards from the line of scrimmage to a touchdown."),
        _at_handoff("home_score", INT, "Before the play."),
        _at_handoff("away_score", INT, "Before the play."),
        _at_handoff("formation", TEXT, "The offence's formation."),
        _at_handoff("offense_personnel", TEXT, "Such as '1 RB, 1 TE, 3 WR'."),
        _at_handoff("defense_personnel", TEXT, "Such as '4 DL, 2 LB, 5 DB'."),
        _at_handoff("defenders_in_box", INT, "The NFL's count, at the snap."),
        _at_handoff("box_count", INT, "Defenders within 5 yards of the line and 6 of its middle."),
        _at_handoff("nearest_defender", REAL, "Yards from the rusher to the nearest defender."),
        _at_handoff("defenders_within_5", INT, "Defenders within 5 yards of the rusher."),
        _at_handoff("rusher_id", INT, "The ball carrier, as in nfl_tracking.player_id."),
        _at_handoff("rusher_name", TEXT, "His name."),
        _at_handoff("rusher_speed", REAL, "Yards a second."),
        _at_handoff("rusher_forward_speed", REAL, "The part of that which runs downfield."),
        _at_handoff("rusher_depth", REAL, "Yards behind the line of scrimmage."),
        _at_handoff("player_id", pa.list_(INT), "As in nfl_tracking."),
        *[_at_handoff(f"player_{name}", FLOATS, "As in nfl_tracking.") for name in TRACKED],
        _at_handoff("player_height", FLOATS, "Inches."),
        _at_handoff("player_weight", FLOATS, "Pounds."),
        _at_handoff("player_age", FLOATS, "Years, on the day of the game."),
        _at_handoff("player_position", pa.list_(TEXT), "Listed position; empty if unknown."),
        _at_handoff("player_college", pa.list_(TEXT), "College; empty if unknown."),
        _at_handoff(
            "grid",
            FLOATS,
            "11 defenders x 10 blockers x 4: blocker less defender in x, y and their rates.",
        ),
        _at_handoff(
            "pursuit",
            FLOATS,
            "11 defenders x 6: his x, y and their rates, less the rusher's; then his own rates.",
        ),
        Column("yards", INT, "Rushing yards credited; null where the files do not say.", "after"),
    ],
    checks=[not_null("rusher_id"), not_null("yards_to_goal"), between("yards", -99, 99)],
    group_rows=2_048,
)

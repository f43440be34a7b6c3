"""The declaration of `pitches`."""

from __future__ import annotations

import pyarrow as pa

from sportlake.lake.table import (
    DATE,
    FLAG,
    INT,
    LONG,
    REAL,
    SEASON,
    TEXT,
    Check,
    Column,
    Table,
    between,
    not_null,
)

KEY = ["game_pk", "at_bat_number", "pitch_number"]

PITCHES = Table(
    "pitches",
    "One row a thrown pitch, from Baseball Savant, Stats API feeds or Gameday XML.",
    key=KEY,
    columns=[
        Column("game_pk", LONG, "MLB's game id; negative if Gameday files lack it.", "morning"),
        Column("at_bat_number", INT, "The turn at bat, counting both teams.", "first_pitch"),
        Column("pitch_number", INT, "From 1; automatic calls use up a number.", "first_pitch"),
        SEASON,
        Column("game_id", TEXT, "The game in `games`; null if it has none.", "morning"),
        Column("game_date", DATE, "The date on which the game started.", "morning"),
        Column("known_on", DATE, "The date on which it ended; null while suspended.", "after"),
        Column("game_type", TEXT, "As in `games`, or spring.", "morning"),
        Column("day_night", TEXT, "day or night, from `games`.", "morning"),
        Column("home_team", TEXT, "Retrosheet's id, or else the source's code.", "morning"),
        Column("away_team", TEXT, "Retrosheet's id, or else the source's code.", "morning"),
        Column("inning", INT, "The inning.", "first_pitch"),
        Column("home_batting", FLAG, "True in the bottom of the inning.", "first_pitch"),
        Column("pitcher", INT, "MLB's id for the pitcher.", "first_pitch"),
        Column("batter", INT, "MLB's id for the batter.", "first_pitch"),
        Column("catcher", INT, "MLB's id for the catcher. Not in Gameday.", "first_pitch"),
        Column("pitcher_id", TEXT, "The pitcher's `player_id`.", "first_pitch"),
        Column("batter_id", TEXT, "The batter's `player_id`.", "first_pitch"),
        Column("p_throws", TEXT, "The pitcher's hand: L or R.", "first_pitch"),
        Column("stand", TEXT, "The side that the batter hits from: L or R.", "first_pitch"),
        Column("balls", INT, "Balls before the pitch.", "first_pitch"),
        Column("strikes", INT, "Strikes before the pitch.", "first_pitch"),
        Column("outs", INT, "Outs before the pitch.", "first_pitch"),
        Column("on_1b", FLAG, "A runner is on first.", "first_pitch"),
        Column("on_2b", FLAG, "A runner is on second.", "first_pitch"),
        Column("on_3b", FLAG, "A runner is on third.", "first_pitch"),
        Column("home_score", INT, "The home score before the pitch.", "first_pitch"),
        Column("away_score", INT, "The away score before the pitch.", "first_pitch"),
        Column("pitch_type", TEXT, "MLB's two-letter class: FF, SL, CH, ...", "after"),
        Column("description", TEXT, "The call, in Savant's words: ball, foul, ...", "after"),
        Column("event", TEXT, "On an at-bat's last pitch, its result: single, ...", "after"),
        Column("release_speed", REAL, "Miles an hour, out of the hand.", "after"),
        Column("release_pos_x", REAL, "Feet to the catcher's right at release.", "after"),
        Column("release_pos_z", REAL, "Feet above the ground at release.", "after"),
        Column("release_spin_rate", REAL, "Measured turns a minute, from 2015.", "after"),
        Column("release_extension", REAL, "Feet in front of the rubber at release.", "after"),
        Column("pfx_x", REAL, "Movement to the catcher's right, in feet.", "after"),
        Column("pfx_z", REAL, "Movement upwards, gravity aside, in feet.", "after"),
        Column("plate_x", REAL, "Feet to the catcher's right at the plate's front.", "after"),
        Column("plate_z", REAL, "Feet above the ground at the plate's front.", "after"),
        Column("sz_top", REAL, "Top of the zone in feet, set after release.", "after"),
        Column("sz_bot", REAL, "Bottom of the zone in feet, set after release.", "after"),
        Column("launch_speed", REAL, "Miles an hour off the bat.", "after"),
        Column("launch_angle", REAL, "Degrees above level off the bat.", "after"),
        Column("source", TEXT, "savant, statsapi or gameday.", "after"),
    ],
    checks=[
        between("balls", 0, 3),
        between("strikes", 0, 2),
        not_null("pitcher"),
        not_null("game_date"),
        Check("pitch_type is a two-letter code", "length(pitch_type) = 2"),
    ],
    group_rows=131_072,
)

LINKED = ("season", "game_id", "known_on", "day_night", "pitcher_id", "batter_id", "source")

# What each format's reader gives: MLB's own team and game type codes, and where the row was.
AS_READ = pa.schema(
    [(column.name, column.type) for column in PITCHES.columns if column.name not in LINKED]
    + [("line", LONG)]
)

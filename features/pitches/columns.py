"""The columns of `pitch_features`. Here `first_pitch` means known as the pitch is about to come."""

from __future__ import annotations

import pyarrow as pa

from sportlake.lake.table import DATE, FLAG, INT, LONG, REAL, SEASON, TEXT, Column

KEY = ["game_pk", "at_bat_number", "pitch_number"]
OPTIONS = 6
PREVIOUS_PITCHES = 5
FOLDS = 100
# Half the bytes of REAL, in the widest table there is.
ESTIMATE = pa.float32()


def _before(name: str, kind: pa.DataType, description: str) -> Column:
    return Column(name, kind, description, "first_pitch")


COPIED = [
    Column("game_pk", LONG, "MLB's game id.", "morning"),
    _before("at_bat_number", INT, "The turn at bat, counting both teams."),
    _before("pitch_number", INT, "The pitch of the at-bat, from 1."),
    SEASON,
    Column("game_id", TEXT, "The game in `games`; null if it has none.", "morning"),
    Column("game_date", DATE, "The date on which the game started.", "morning"),
    Column("game_type", TEXT, "As in `games`, or spring.", "morning"),
    Column("day_night", TEXT, "day or night.", "morning"),
    Column("home_team", TEXT, "The home team.", "morning"),
    Column("away_team", TEXT, "The visiting team.", "morning"),
    Column("pitch_type", TEXT, "What was thrown: the label of the type models.", "after"),
    Column("plate_x", REAL, "Where it went, in feet to the catcher's right.", "after"),
    Column("plate_z", REAL, "Where it went, in feet above the ground.", "after"),
    _before("pitcher", INT, "MLB's id for the pitcher."),
    _before("batter", INT, "MLB's id for the batter."),
    _before("pitcher_id", TEXT, "The pitcher's `player_id`."),
    _before("batter_id", TEXT, "The batter's `player_id`."),
    _before("p_throws", TEXT, "The pitcher's hand: L or R."),
    _before("stand", TEXT, "The side that the batter hits from: L or R."),
    _before("inning", INT, "The inning."),
    _before("home_batting", FLAG, "True in the bottom of the inning."),
    *(_before(name, INT, f"The {name} so far.") for name in ("balls", "strikes", "outs")),
    *(_before(f"on_{base}b", FLAG, f"A runner is on base {base}.") for base in (1, 2, 3)),
]

SITUATION = [
    _before("fold", INT, f"0 to {FOLDS - 1}, a hash of the key: for a random split."),
    _before("pitcher_team", TEXT, "The team in the field."),
    _before("batter_team", TEXT, "The team at bat."),
    Column("weekday", INT, "1 for Monday to 7 for Sunday.", "morning"),
    Column("month", INT, "1 to 12.", "morning"),
    _before("same_hand", FLAG, "The batter hits from the side that the pitcher throws from."),
    _before("lead", INT, "Runs by which the pitcher's team leads."),
    _before("lineup_slot", INT, "The batter's place in the order; null if at-bats are missing."),
    _before("pitch_count", INT, "The pitcher's pitches so far in the game."),
    _before("at_bat_pitches", INT, "His pitches so far in the at-bat."),
    _before("times_through_order", INT, "1 for his first nine batters, 2 for the next nine, ..."),
    _before("entry_inning", INT, "The inning in which he entered."),
    _before("pitches_seen", ESTIMATE, "His pitches to this side behind the shares, as weighted."),
    _before("zone_top", ESTIMATE, "The batter's mean sz_top on earlier pitches."),
    _before("zone_bottom", ESTIMATE, "The batter's mean sz_bot on earlier pitches."),
    _before("release_side", ESTIMATE, "The pitcher's mean release_pos_x on earlier pitches."),
    _before("release_height", ESTIMATE, "The pitcher's mean release_pos_z on earlier pitches."),
]

PREVIOUS = [
    _before(f"previous{back}_{name}", kind, f"The {what} of his pitch {back} back in this game.")
    for back in range(1, PREVIOUS_PITCHES + 1)
    for name, kind, what in [
        ("type", TEXT, "type"),
        ("x", ESTIMATE, "plate_x"),
        ("z", ESTIMATE, "plate_z"),
        ("result", TEXT, "event, or else the call,"),
    ]
]

_PRIORS = {
    "share": "its recent share of his pitches to this side",
    "count_lift": "log ratio of thrown to expected, in this count",
    "sequence_lift": "the same, after the previous pitch's type and call",
    "habit_lift": "the same, for this time through the order, these runners and this catcher",
    "batter_lift": "the same, for all pitchers of his hand against this batter",
    "team_lift": "the same, for his team against this batter lately",
    "recent_lift": "the same, in his last few outings",
    "game_lift": "the same, in this game",
    "matchup_share": "its share of his pitches to this batter, shrunk",
    "to_batter": "times thrown to this batter in this game",
    "game_success": "how well it has worked in this game",
    "batter_success": "how well it has worked against this batter",
    "speed": "its mean speed",
    "x": "its expected plate_x",
    "z": "its expected plate_z",
    "spread_x": "the standard deviation of its plate_x",
    "spread_z": "the standard deviation of its plate_z",
    "tilt": "the correlation of the two",
    "side_tilt": "the same, to this side and shrunk towards zero",
    "drift_x": "its summed misses of x in this game, fading by half every six pitches",
    "drift_z": "the same for z",
    "run": "its mean movement towards his arm's side, in feet",
    "rise": "its mean pfx_z",
    "catcher_lift": "log ratio of thrown to expected, for this catcher with any pitcher",
    "pattern_lift": "the same, after these two pitches, their call and their place",
    "plan_lift": "the same, at this point of an at-bat today and lately, and early in an outing",
    "lifted_share": "its share, once every lift is applied",
    "game_share": "its share to this side in this game, shrunk",
    "stage_share": "its share to this side in counts like this one, shrunk",
    "recent_share": "its share in his last outing or two, shrunk",
    "latest_share": "its share of his last few pitches",
    "latest_success": "how well it has worked in those",
    "meeting_success": "how well it has worked against this batter in this game",
    "meeting_contact": "his launch speed against it in this game, less the usual, shrunk",
    "whiffs": "the share of it that is swung at and missed, shrunk",
    "in_zone": "the share of it that is in the zone, shrunk",
}
BY_OPTION = [
    column
    for option in range(1, OPTIONS + 1)
    for column in (
        _before(f"option{option}_type", TEXT, f"His number {option} type to this side, by share."),
        *(
            _before(f"option{option}_{name}", ESTIMATE, f"Option {option}: {meaning}.")
            for name, meaning in _PRIORS.items()
        ),
    )
]

TRAITS = [
    _before(name, ESTIMATE, meaning)
    for name, meaning in {
        "previous_speed": "The speed of the pitcher's last pitch in this game.",
        "batter_power": "The batter's mean launch speed, taking any under 88 as 88, shrunk.",
        "batter_swings": "The share of pitches that he swings at, shrunk.",
        "batter_first_swings": "The same, of first pitches.",
        "scatter_x": "The pitcher's mean squared miss of an option's x, in spreads, less 1.",
        "scatter_z": "The same for z.",
        "scatter_tilt": "The mean product of the two misses, in spreads.",
        "game_miss_x": "His mean miss of an option's x in this game, shrunk.",
        "game_miss_z": "The same for z.",
    }.items()
]

COLUMNS = [*COPIED, *SITUATION, *PREVIOUS, *BY_OPTION, *TRAITS]

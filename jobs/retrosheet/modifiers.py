"""The modifiers of a play: how and where the ball was hit, sacrifices and double plays."""

from __future__ import annotations

import re

from sportlake.jobs.retrosheet.play import Kind, Play

# The zones of Retrosheet's diagram. Any other text after a slash is commentary.
LOCATIONS = """
    1 1S 13 13S 15 15S 2 2F 2L 2LF 2R 2RF 23 23F 25 25F 3 3D 3DF 3F 3L 3S 3SF 34 34D 34S
    4 4D 4M 4MD 4MS 4S 46 5 5D 5DF 5F 5L 5S 5SF 56 56D 56S 6 6D 6M 6MD 6MS 6S
    7 7D 7DW 7L 7LD 7LDF 7LDW 7LF 7LM 7LMF 7LS 7LSF 7M 7S 78 78D 78M 78S 78XD 78XDW
    8 8D 8LD 8LM 8LS 8LXD 8LXDW 8M 8RD 8RM 8RS 8RXD 8RXDW 8S 8XD 8XDW 89 89D 89M 89S 89XD 89XDW
    9 9D 9DW 9L 9LD 9LDF 9LDW 9LF 9LM 9LMF 9LS 9LSF 9M 9S
""".split()  # noqa: SIM905
ZONES = {"", *LOCATIONS}
CONTACT = re.compile(r"(B?)([GLFP]?)(\w*)[+-]*")
INTERFERER = re.compile(r"([1-9]*)E([1-9])")

# A modifier's flags, and the trajectory that it states.
STATED = {
    "DP": (("dp",), ""),
    "TP": (("tp",), ""),
    "GDP": (("dp", "gdp", "force"), "G"),
    "BGDP": (("dp", "gdp", "bunt"), "G"),
    "BPDP": (("dp", "bunt"), "P"),
    "BFDP": (("dp", "bunt", "foul"), "P"),
    "LDP": (("dp",), "L"),
    "FDP": (("dp",), "F"),
    "GTP": (("tp",), "G"),
    "LTP": (("tp",), "L"),
    "SH": (("sh", "bunt"), ""),
    "FL": (("foul",), ""),
}
# The same, for trajectories that hold only if no other modifier states one.
IMPLIED = {"SF": (("sf",), "F"), "FO": (("force",), "G"), "IF": ((), "P"), "B": (("bunt",), "")}

# What a modifier may say of a play in which the ball was not hit.
WITHOUT_CONTACT = {
    Kind.STRIKEOUT: {"DP", "TP", "FL", "B", "BF", "BG", "BP"},
    Kind.WALK: {"DP", "TP"},
    Kind.INTENTIONAL_WALK: {"DP", "TP"},
    Kind.CAUGHT_STEALING: {"DP"},
    Kind.WILD_PITCH: {"DP"},
    Kind.PASSED_BALL: {"DP"},
    Kind.OTHER_ADVANCE: {"DP", "TP"},
    Kind.STOLEN_BASE: set(),
    Kind.INDIFFERENCE: set(),
    Kind.BALK: set(),
    Kind.HIT_BY_PITCH: set(),
}


def apply_modifiers(play: Play, modifiers: list[str]) -> None:
    stated = implied = ""
    kind = Kind.CAUGHT_STEALING if play.kind == Kind.PICKOFF and play.caught else play.kind
    for modifier in modifiers:
        if modifier.startswith("TH"):
            _wild_throw(play)
        elif kind in WITHOUT_CONTACT:
            if modifier in WITHOUT_CONTACT[kind]:
                play.flags.update(STATED[modifier][0] if modifier in STATED else ["bunt"])
        elif modifier in STATED:
            flags, trajectory = STATED[modifier]
            play.flags.update(flags)
            stated = trajectory or stated
        elif modifier in IMPLIED:
            flags, trajectory = IMPLIED[modifier]
            play.flags.update(flags)
            implied = trajectory or implied
        elif play.kind == Kind.INTERFERENCE and (error := INTERFERER.fullmatch(modifier)):
            play.add_assists(error[1])
            play.add_error(error[2], "F")
        elif (contact := CONTACT.fullmatch(modifier)) and contact[3] in ZONES:
            bunt, trajectory, location = contact.groups()
            stated = trajectory or stated
            play.location = location or play.location
            if bunt:
                play.flags.add("bunt")
            if location.endswith("F"):
                play.flags.add("foul")
    if stated:
        play.flags.add("described")
    play.trajectory = "G" if "sh" in play.flags else stated or implied or play.trajectory
    if play.kind == Kind.SINGLE and "B" in modifiers and not play.trajectory:
        play.trajectory = "G"


def _wild_throw(play: Play) -> None:
    """/TH makes a throwing error of an error that is the play's first touch of the ball."""
    dropped_pickoff = play.kind == Kind.PICKOFF and not play.assists and not play.caught
    fumbled = play.error_types == "F" and play.kind not in (Kind.FOUL_ERROR, Kind.INTERFERENCE)
    if play.errors and (dropped_pickoff or fumbled):
        play.error_types = "T" + play.error_types[1:]

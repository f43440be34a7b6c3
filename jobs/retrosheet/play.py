"""What the text of a play says, before anything is known about the game around it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum


class Kind(IntEnum):
    """The primary event, numbered as in `event_cd`."""

    OUT = 2
    STRIKEOUT = 3
    STOLEN_BASE = 4
    INDIFFERENCE = 5
    CAUGHT_STEALING = 6
    PICKOFF = 8
    WILD_PITCH = 9
    PASSED_BALL = 10
    BALK = 11
    OTHER_ADVANCE = 12
    FOUL_ERROR = 13
    WALK = 14
    INTENTIONAL_WALK = 15
    HIT_BY_PITCH = 16
    INTERFERENCE = 17
    ERROR = 18
    FIELDERS_CHOICE = 19
    SINGLE = 20
    DOUBLE = 21
    TRIPLE = 22
    HOME_RUN = 23


# Runners are indexed by the base they start from, the batter by 0. Destinations are 1-3 or:
BATTER = 0
STAYS, OUT, HOME, UNEARNED, TEAM_UNEARNED = -1, 0, 4, 5, 6

# Whether a run is batted in: the scorer's own word, or left to the rules.
NO_RBI, RBI_BY_RULE, RBI_STATED = 0, 1, 2


class BadPlay(ValueError):
    """Text that the scoring grammar does not allow."""


@dataclass(slots=True)
class Play:
    kind: Kind = Kind.OUT
    destination: list[int] = field(default_factory=lambda: [STAYS] * 4)
    rbi: list[int] = field(default_factory=lambda: [RBI_BY_RULE] * 4)
    fielding: list[str] = field(default_factory=lambda: [""] * 4)
    # Sets of runners, a bit for each.
    stole: int = 0
    caught: int = 0
    picked_off: int = 0
    forced: int = 0
    retired_by_batter: int = 0

    putouts: str = ""
    assists: str = ""
    errors: str = ""
    error_types: str = ""
    fielded_by: int = 0
    trajectory: str = ""
    location: str = ""
    flags: set[str] = field(default_factory=set)

    @property
    def ends_turn(self) -> bool:
        """Whether the batter's plate appearance is over."""
        return self.kind <= Kind.STRIKEOUT or self.kind >= Kind.WALK

    def add_error(self, fielder: str, error_type: str) -> None:
        self.errors += fielder
        self.error_types += error_type

    def add_assists(self, fielders: str) -> None:
        """A fielder gets one assist for an out, however often he handles the ball."""
        self.assists += "".join(dict.fromkeys(fielders))

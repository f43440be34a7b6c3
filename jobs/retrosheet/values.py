"""Ids, dates, times and game types, spelled one way whichever file they come from."""

from __future__ import annotations

import re
from datetime import date
from functools import lru_cache
from typing import Any

# A row of `games`, or as much of one as a file knows.
Game = dict[str, Any]

CLOCK = re.compile(r"(\d{1,2})[:.](\d\d)(?::\d\d)? ?(?:([AP?])\.?M\.?)?")
SUSPENSION = re.compile(r'com,"?suspend(?:ed,|=)(\d{8})', re.IGNORECASE)
SAME_TYPE = {"playoff": "regular", "preseason": "exhibition"}
UNOFFICIAL_TYPES = ("allstar", "exhibition")
# Postseason files are named for their round: 2019ALCS.EVE, 2019NLD1.EVE, glws.txt.
ROUNDS = {
    "worldseries": re.compile(r"(\d{4}|gl)ws\b"),
    "allstar": re.compile(r"(\d{4}|gl)as\d?\b"),
    "lcs": re.compile(r"\d{4}[an]lcs|gllc"),
    "divisionseries": re.compile(r"\d{4}[an]ld|gldv"),
    "wildcard": re.compile(r"\d{4}[an]lw|glwc"),
}
GAME_TYPES = {"regular", "championship", *ROUNDS, *UNOFFICIAL_TYPES}


def game_id_of(home_team: str, day: date, number: int) -> str:
    return f"{home_team}{day.isoformat().replace('-', '')}{number}"


def year_in(file_name: str) -> int | None:
    found = re.search(r"(18|19|20)\d\d(?!\d)", file_name)
    return int(found[0]) if found else None


def to_date(text: str) -> date | None:
    """A date written as 20190409, or None."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def clock_time(text: str | None, day_night: str | None = None) -> str | None:
    """A time on the 24-hour clock. With no AM or PM, 7:05 is in the evening and 11:05 is not."""
    if not (found := CLOCK.fullmatch((text or "").upper())):
        return None
    hour, minute = int(found[1]), int(found[2])
    if not 0 < hour < 24 or minute > 59:
        return None
    morning = found[3] == "A" or (found[3] != "P" and 9 <= hour < 12 and day_night != "night")
    return f"{hour % 12 + (0 if morning else 12):02}:{minute:02}"


@lru_cache(maxsize=4096)
def game_type_of(stated: str | None, file_name: str) -> str:
    if stated:
        return SAME_TYPE.get(stated.lower(), stated.lower())
    return next((name for name, files in ROUNDS.items() if files.match(file_name)), "regular")

"""What the NFL's free-text columns mean. Each reader gives None for text that says nothing."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pyarrow as pa

# Play-by-play codes, which the possession and yard-line columns use and the others do not.
TEAM_CODES = {"ARZ": "ARI", "BLT": "BAL", "CLV": "CLE", "HST": "HOU", "JAC": "JAX", "LAR": "LA"}
SPREADSHEET_FEET = {"may": "5", "jun": "6", "jul": "7"}


def respell(column: pa.ChunkedArray, read: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    """Apply `read` to a text column, once for each distinct value."""
    coded = column.dictionary_encode().combine_chunks()
    return pa.array(map(read, coded.dictionary.to_pylist()), kind).take(coded.indices)


def team(code: str) -> str:
    return TEAM_CODES.get(code.upper(), code.upper())


def leftward(direction: str) -> bool | None:
    return {"left": True, "right": False}.get(direction.lower())


def event(name: str) -> str | None:
    return None if name.lower() == "none" else name.lower()


@lru_cache(maxsize=4096)  # every batch holds most of a quarter's 900 readings
def sixtieths(clock: str) -> int | None:
    """A game clock in seconds, or a time of day in minutes: '14:53', '14:53:00', '2:53:00 PM'."""
    if not (found := re.fullmatch(r"(\d*):(\d\d)(?::\d\d)? ?([AP]M)?", clock.upper())):
        return None
    whole = int(found[1] or 0)
    if found[3]:
        whole = whole % 12 + (12 if found[3] == "PM" else 0)
    return whole * 60 + int(found[2])


def inches(height: str) -> float | None:
    """From 6-4, 6'04" or 76, or from the date that a spreadsheet makes of 6-4."""
    numbers = re.findall(r"\d+(?:\.\d+)?", height)
    if month := re.search("|".join(SPREADSHEET_FEET), height.lower()):
        numbers.insert(0, SPREADSHEET_FEET[month[0]])
    if len(numbers) == 2:
        return 12 * float(numbers[0]) + float(numbers[1])
    return float(numbers[0]) if len(numbers) == 1 and float(numbers[0]) > 48 else None


def wind_speed(text: str) -> float | None:
    """A compass point in this column is a direction typed in the wrong place."""
    if "calm" in text.lower():
        return 0.0
    steady = text.lower().replace(",", ".").split("gust")[0]
    speeds = [float(speed) for speed in re.findall(r"\d+(?:\.\d+)?", steady)]
    return sum(speeds) / len(speeds) if speeds else None


def roof(stadium_type: str) -> str | None:
    text = stadium_type.lower()
    if "open" in text:
        return "open"
    if re.search("closed|indoor|dome", text):
        return "closed"
    # The files have Outdoor, Outside, Oudoor, Ourdoor, Outdor and Outddors.
    return "outdoor" if text.startswith("ou") else None


def turf(surface: str) -> str:
    return "grass" if re.search("grass|natur", surface.lower()) else "artificial"

"""The Stats API's two kinds of JSON document, and what a game's status and dates mean."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from typing import Any

from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile

Json = dict[str, Any]

# The first word of a detailed state. MLB calls postponed and cancelled games "Final" too.
STATES = {
    "Postponed": "postponed",
    "Cancelled": "postponed",
    "Suspended": "suspended",
    "Forfeit": "forfeit",
}
# A game that ends after midnight is still known by the morning.
MORNING = timedelta(hours=6)


def load(file: RawFile) -> Json:
    """A game feed, which has `gameData`, or a schedule, which has `dates`."""
    try:
        document = json.loads(file.read_text())
    except json.JSONDecodeError as error:
        raise InputError(file.name, error.lineno, f"it is not whole JSON ({error.msg})") from error
    except RecursionError as error:
        raise InputError(file.name, None, "its JSON is nested too deeply") from error
    if not isinstance(document, dict) or not ("gameData" in document or "dates" in document):
        raise InputError(file.name, None, "it is neither a game feed nor a schedule")
    return document


@contextmanager
def expecting_fields(file: RawFile) -> Iterator[None]:
    """Turns a field that is absent or of the wrong type into an error that names the file."""
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise InputError(file.name, None, f"a field is missing or wrong ({error!r})") from error


def is_feed(document: Json) -> bool:
    return "gameData" in document


def status_of(game: Json) -> str:
    """final, forfeit, postponed, suspended, or scheduled, which includes a game in progress."""
    status = game["status"]
    state = status.get("detailedState", "").partition(":")[0]
    return STATES.get(state, "final" if status["abstractGameState"] == "Final" else "scheduled")


def game_date(feed: Json) -> date:
    times = feed["gameData"]["datetime"]
    return date.fromisoformat(times.get("officialDate") or times["originalDate"])


def known_on(feed: Json) -> date | None:
    """The day on which the game ended, or None if it has not."""
    game = feed["gameData"]
    if status_of(game) not in ("final", "forfeit"):
        return None
    days = [game_date(feed)]
    if resumed := game["datetime"].get("resumeDate"):
        days.append(date.fromisoformat(resumed))
    plays = feed["liveData"]["plays"]["allPlays"]
    if plays and (ended := plays[-1]["about"].get("endTime")):
        offset = game.get("venue", {}).get("timeZone", {}).get("offset", -5)
        days.append((datetime.fromisoformat(ended) + timedelta(hours=offset) - MORNING).date())
    return max(days)


def seasons_of(file: RawFile) -> set[int]:
    document = load(file)
    with expecting_fields(file):
        if is_feed(document):
            return {game_date(document).year}
        return {date.fromisoformat(day["date"]).year for day in document["dates"]}


def cut(file: RawFile, morning: date) -> bytes | None:
    """A feed exists once its game has ended. No result is ever read from a schedule."""
    document = load(file)
    with expecting_fields(file):
        if is_feed(document) and (known_on(document) or morning) >= morning:
            return None
    return file.read_bytes()

"""MLB's own services: Baseball Savant's pitches by day, and the Stats API's schedule and feeds."""

from __future__ import annotations

import csv
import io
import json
from datetime import date, timedelta
from functools import partial
from typing import Any
from urllib.parse import urlencode

from sportlake.jobs.downloads.client import BadReplyError, Client, Wanted

FIRST_TRACKED_SEASON = 2008
# Savant cuts a search off here without saying so. A full day has about 5,000 pitches.
SAVANT_ROW_CAP = 25_000
# Pitch types and scoring decisions are revised for a few days after a game.
REVISED_FOR = timedelta(days=4)
POSTPONED, CANCELLED = "D", "C"


def _has_pitches(content: bytes) -> bool:
    text = content.decode("utf-8-sig", "replace")
    try:
        rows = [row for row in csv.reader(io.StringIO(text.strip())) if row]
    except csv.Error as error:
        raise BadReplyError(f"the reply is not CSV ({error})") from error
    # A query that times out is answered with status 200 and one column, named "error".
    if rows and "game_pk" not in rows[0]:
        raise BadReplyError(f"the reply is not a table of pitches: {text[:100]!r}")
    if len(rows) > SAVANT_ROW_CAP or (rows and len(rows[-1]) != len(rows[0])):
        raise BadReplyError("the reply is cut off")
    return len(rows) > 1


def savant(client: Client, seasons: range) -> list[Wanted]:
    def one_day(day: date) -> Wanted:
        search = {
            "all": "true",
            "type": "details",
            "player_type": "pitcher",
            "hfGT": "R|PO|",
            "hfSea": f"{day.year}|",
            "game_date_gt": day,  # both ends are inclusive, despite their names
            "game_date_lt": day,
        }
        path = f"statcast_search/csv?{urlencode(search)}"
        return Wanted(
            path, f"pitches/savant/statcast_{day}.csv.gz", _has_pitches, day + REVISED_FOR
        )

    days = (
        date(season, 3, 15) + timedelta(offset)
        for season in seasons
        if season >= FIRST_TRACKED_SEASON
        for offset in range(241)  # to 10 November
    )
    return [one_day(day) for day in days if day < client.today]


def _is_json_with(key: str, content: bytes) -> bool:
    try:
        reply = json.loads(content)
    except (RecursionError, ValueError) as error:
        raise BadReplyError("the reply is not whole JSON") from error
    if not isinstance(reply, dict) or key not in reply:
        raise BadReplyError(f"the reply has no {key}: {content[:100]!r}")
    return True


def _feeds(schedule: dict[str, Any], season: int) -> list[Wanted]:
    """The games that have begun. A suspended one is listed on two days, and the later counts."""
    feeds = {}
    for day in sorted(schedule["dates"], key=lambda day: day["date"]):
        for game in day["games"]:
            status, number = game["status"], int(game["gamePk"])
            if status.get("codedGameState") in (POSTPONED, CANCELLED):
                continue
            if status["abstractGameState"] != "Preview":
                over = status["abstractGameState"] == "Final"
                feeds[number] = Wanted(
                    f"v1.1/game/{number}/feed/live",
                    f"statsapi/{season}/{number}.json.gz",
                    partial(_is_json_with, "liveData"),
                    settled=date.fromisoformat(day["date"]) + REVISED_FOR if over else None,
                )
    return list(feeds.values())


def statsapi(client: Client, seasons: range) -> list[Wanted]:
    wanted = []
    for season in seasons:
        search = {
            "sportId": 1,
            "startDate": f"{season}-01-01",
            "endDate": f"{season}-12-31",
            "gameTypes": "R,F,D,L,W",
            "hydrate": "probablePitcher,team",
        }
        name = f"statsapi/{season}/schedule.json.gz"
        is_schedule = partial(_is_json_with, "dates")
        next_year = date(season + 1, 1, 1)
        client.fetch(Wanted(f"v1/schedule?{urlencode(search)}", name, is_schedule, next_year))
        wanted += _feeds(json.loads(client.file(name).read_bytes()), season)
    return wanted

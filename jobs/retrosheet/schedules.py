"""Retrosheet's schedules, for games that are still to be played."""

from __future__ import annotations

from sportlake.jobs.retrosheet.text import lines_of, split
from sportlake.jobs.retrosheet.values import Game, game_id_of, to_date
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task

# Newer files have a header, and a column for the park after the time of day.
FIELDS, FIELDS_WITH_PARK = 12, 13
TIMES = {"d": "day", "a": "day", "n": "night", "e": "night"}


def read_schedule(file: RawFile, task: Task) -> list[Game]:
    """The games that the schedule does not mark as moved."""
    games = []
    for number, line in lines_of(file):
        fields = split(line)
        if fields and fields[0].lower() == "date":
            continue
        day = to_date(fields[0]) if len(fields) in (FIELDS, FIELDS_WITH_PARK) else None
        if not day or fields[1] not in ("0", "1", "2") or fields[3] == fields[6]:
            task.set_aside(file.name, number, "unreadable schedule line: " + line[:60])
        elif day.year == task.seasons[0] and not any(fields[-2:]):
            game = {
                "game_id": game_id_of(fields[6], day, int(fields[1])),
                "game_date": day,
                "game_number": int(fields[1]),
                "away_team": fields[3],
                "away_league": fields[4],
                "home_team": fields[6],
                "home_league": fields[7],
                "day_night": TIMES.get(fields[9].lower()),
                "park_id": fields[10] or None if len(fields) == FIELDS_WITH_PARK else None,
                "status": "scheduled",
                "source": "schedule",
            }
            games.append(game)
    return games

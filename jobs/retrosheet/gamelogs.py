"""Retrosheet's game logs: one line of 161 fields for each major-league game."""

from __future__ import annotations

import re
from collections.abc import Container
from datetime import date

from sportlake.jobs.retrosheet.text import lines_of, split
from sportlake.jobs.retrosheet.values import Game, game_id_of, game_type_of
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task

FIELDS = 161
COMPLETION, FORFEIT, NOTES = 13, 14, 159
NAMES = {
    "away_league": 4,
    "home_league": 7,
    "park_id": 16,
    "plate_umpire_id": 77,
    "winning_pitcher_id": 93,
    "losing_pitcher_id": 95,
    "save_pitcher_id": 97,
}
STARTERS = {
    "away_starter_id": 101,
    "away_starter_name": 102,
    "home_starter_id": 103,
    "home_starter_name": 104,
}
TOTALS = {
    "outs": 11,
    "away_hits": 22,
    "away_left_on_base": 37,
    "away_errors": 45,
    "home_hits": 50,
    "home_left_on_base": 65,
    "home_errors": 73,
}
LINE_SCORES = {"away": 19, "home": 20}
LINEUPS = {"away": 105, "home": 132}
# In a line score, ten or more runs stand in brackets, and x is a half that was not played.
INNING = re.compile(r"(?<=\()\d+(?=\))|\d")
DOUBLE_HEADERS = {"A": "1", "B": "2"}
TIMES = {"D": "day", "N": "night"}
YEAR = re.compile(r'"?(\d{4})')


def last_day(line: str) -> str:
    """The date on which a line's game ended, as written; nothing if the line is unreadable."""
    fields = split(line)
    return fields[COMPLETION][:8] or fields[0] if len(fields) == FIELDS else ""


def _names(fields: list[str], places: dict[str, int]) -> Game:
    return {name: fields[at] for name, at in places.items() if fields[at] not in ("", "(none)")}


def _count(text: str) -> int | None:
    """Old logs write an unknown figure as nothing or as -1."""
    if len(text) > 6:
        raise ValueError(f"{text[:20]} is too large")
    return None if text[:1] in "-" else int(text)


def _summary(fields: list[str], file_name: str) -> Game:
    if len(fields) != FIELDS:
        raise ValueError(f"it has {len(fields)} fields, not {FIELDS}")
    day, away, home = date.fromisoformat(fields[0]), fields[3], fields[6]
    number = int(DOUBLE_HEADERS.get(fields[1], fields[1][:2]))
    away_score, home_score = _count(fields[9]), _count(fields[10])
    if not away or not home or away == home or away_score is None or home_score is None:
        raise ValueError("it needs two teams and two scores")
    game = _names(fields, NAMES) | {
        "game_id": game_id_of(home, day, number),
        "game_date": day,
        "game_number": number,
        "game_type": game_type_of(None, file_name),
        "away_team": away,
        "home_team": home,
        "away_score": away_score,
        "home_score": home_score,
        "known_on": max(day, date.fromisoformat(fields[COMPLETION][:8] or fields[0])),
        "day_night": TIMES.get(fields[12]),
        "attendance": _count(fields[17]) or None,
        "minutes": _count(fields[18]) or None,
        "status": "final",
        "source": "gamelog",
    }
    if awarded := fields[FORFEIT].upper():
        game["status"] = "no_decision" if awarded == "T" else "forfeit"
        game["winner"] = {"V": away, "H": home}.get(awarded)
        if not _count(fields[TOTALS["outs"]]):
            game["away_score"] = game["home_score"] = None
    return game


def _box_score(fields: list[str]) -> Game:
    game = _names(fields, STARTERS) | {name: _count(fields[at]) for name, at in TOTALS.items()}
    game["home_bats_first"] = "HTBF" in fields[NOTES]
    game["designated_hitter"] = "10" in fields[LINEUPS["away"] + 2 : NOTES : 3]
    for side, at in LINEUPS.items():
        innings = INNING.findall(fields[LINE_SCORES[side]])
        game[f"{side}_line_score"] = ",".join(innings) or None
        game[f"{side}_lineup"] = ",".join(fields[at : at + 27 : 3]) if fields[at] else None
        game["innings"] = max(game.get("innings") or 0, len(innings)) or None
    return game


def read_game_log(file: RawFile, task: Task, replayed: Container[str]) -> list[Game]:
    """The games of the task's season. Those `replayed` from event files need no box score."""
    games, name, season = [], file.basename, str(task.seasons[0])
    for number, line in lines_of(file):
        if (year := YEAR.match(line)) and year[1] != season:
            continue
        try:
            game = _summary(fields := split(line), name)
            game["place"] = (file.name, number)
            games.append(game if game["game_id"] in replayed else game | _box_score(fields))
        except ValueError as error:
            task.set_aside(file.name, number, f"unreadable game log line: {error}", task.seasons[0])
    return games

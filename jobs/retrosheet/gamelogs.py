"""Retrosheet's game logs: one line of 161 fields for each major-league game."""

from __future__ import annotations

import re
from datetime import date

from sportlake.jobs.retrosheet.text import lines_of, split
from sportlake.jobs.retrosheet.values import Game, game_id_of, game_type_of
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task

FIELDS = 161
COMPLETION, FORFEIT, NOTES = 13, 14, 159
TEXTS = {
    "away_team": 3,
    "away_league": 4,
    "home_team": 6,
    "home_league": 7,
    "park_id": 16,
    "plate_umpire_id": 77,
    "winning_pitcher_id": 93,
    "losing_pitcher_id": 95,
    "save_pitcher_id": 97,
    "away_starter_id": 101,
    "away_starter_name": 102,
    "home_starter_id": 103,
    "home_starter_name": 104,
}
# Old logs write an unknown figure as nothing or as -1.
NUMBERS = {
    "away_score": 9,
    "home_score": 10,
    "outs": 11,
    "attendance": 17,
    "minutes": 18,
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
YEAR = re.compile(r'"?(\d{4})')


def last_day(line: str) -> str:
    """The date on which a line's game ended, as written; nothing if the line is unreadable."""
    fields = split(line)
    return fields[COMPLETION][:8] or fields[0] if len(fields) == FIELDS else ""


def _game(fields: list[str], file_name: str) -> Game:
    if len(fields) != FIELDS:
        raise ValueError(f"it has {len(fields)} fields, not {FIELDS}")
    day = date.fromisoformat(fields[0])
    number = int({"A": "1", "B": "2"}.get(fields[1], fields[1]))
    game: Game = {
        name: fields[at] for name, at in TEXTS.items() if fields[at] not in ("", "(none)")
    }
    game |= {name: int(fields[at]) for name, at in NUMBERS.items() if fields[at][:1] not in "-"}
    if game.get("home_team") in (None, game.get("away_team")) or "away_team" not in game:
        raise ValueError("it needs two teams")
    if not all(0 <= game.get(f"{side}_score", -1) < 100 for side in LINEUPS):
        raise ValueError("it needs two scores")
    if any(game.get(name, 0) > 10**6 for name in NUMBERS):
        raise ValueError("a figure is too large")
    game |= {
        "game_id": game_id_of(game["home_team"], day, number),
        "game_date": day,
        "game_number": number,
        "game_type": game_type_of(None, file_name),
        "known_on": max(day, date.fromisoformat(fields[COMPLETION][:8] or fields[0])),
        "day_night": {"D": "day", "N": "night"}.get(fields[12].upper()),
        "home_bats_first": "HTBF" in fields[NOTES],
        "designated_hitter": "10" in fields[LINEUPS["away"] + 2 : NOTES : 3],
        "attendance": game.get("attendance") or None,
        "minutes": game.get("minutes") or None,
        "status": "final",
        "source": "gamelog",
    }
    for side, at in LINEUPS.items():
        innings = INNING.findall(fields[LINE_SCORES[side]])
        game[f"{side}_line_score"] = ",".join(innings) or None
        game[f"{side}_lineup"] = ",".join(fields[at : at + 27 : 3]) if fields[at] else None
        game["innings"] = max(game.get("innings") or 0, len(innings)) or None
    if awarded := fields[FORFEIT].upper():
        game["status"] = "no_decision" if awarded == "T" else "forfeit"
        game["winner"] = {"V": game["away_team"], "H": game["home_team"]}.get(awarded)
        if not game.get("outs"):
            game["away_score"] = game["home_score"] = None
    return game


def read_game_log(file: RawFile, task: Task) -> list[Game]:
    """The games of the task's season. A postseason log holds every year."""
    games, name, season = [], file.basename, str(task.seasons[0])
    for number, line in lines_of(file):
        if (year := YEAR.match(line)) and year[1] != season:
            continue
        try:
            games.append(_game(split(line), name) | {"place": (file.name, number)})
        except ValueError as error:
            task.set_aside(file.name, number, f"unreadable game log line: {error}", task.seasons[0])
    return games

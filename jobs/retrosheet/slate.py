"""A slate: the user's own CSV of coming games and their starters."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from sportlake.jobs.reference.players import PlayerIds
from sportlake.jobs.reference.teams import Teams
from sportlake.jobs.retrosheet.tables import SIDES
from sportlake.jobs.retrosheet.values import GAME_TYPES, Game, clock_time, game_id_of, game_type_of
from sportlake.lake.files import RawFile
from sportlake.lake.names import Names
from sportlake.lake.source import Task
from sportlake.lake.table import DATE, FLAG, INT, TEXT
from sportlake.lake.tabular import read_rows

REQUIRED = {"game_date": DATE, "home_team": TEXT, "away_team": TEXT}
OPTIONAL = {
    "game_number": INT,
    "scheduled_innings": INT,
    **dict.fromkeys(["designated_hitter", "home_bats_first", "suspended"], FLAG),
    **dict.fromkeys(["start_time", "park_id", "game_type", "day_night"], TEXT),
    **{
        f"{side}_{name}": TEXT
        for side in SIDES
        for name in ("league", "starter", "starter_id", "starter_name", "starter_hand")
    },
}
ALIASES = {
    "date": "game_date",
    "home": "home_team",
    "away": "away_team",
    "visitor": "away_team",
    "game": "game_number",
    "time": "start_time",
    "park": "park_id",
    "home_pitcher": "home_starter",
    "away_pitcher": "away_starter",
}
PLAYER_ID = re.compile(r"[a-z][a-z-]{4}\d{3}|mlbam\d+")
UNNAMED = ("tbd", "tba", "undecided", "unknown", "?", "-")
RECENT_SEASONS = 3


def slate_seasons(file: RawFile) -> set[int]:
    rows = read_rows(file, REQUIRED, aliases=ALIASES, set_aside=lambda *_: None)
    return {day.year for day in rows["game_date"].to_pylist() if day}


class Slates:
    """Reads slates, given the ids of the season's teams and the names of its pitchers."""

    def __init__(self, task: Task, teams: set[str], pitchers: Mapping[str, str]) -> None:
        self.task, self.season = task, task.seasons[0]
        self.teams, self.pitchers = teams, pitchers
        self.aliases = Teams(task.inputs["team_aliases"])
        self.ids = PlayerIds(task.inputs["players"])
        self.register = {row["player_id"]: row for row in task.inputs["players"].to_pylist()}
        parks = task.inputs["parks"].to_pylist()
        self.parks = {park["park_id"] for park in parks}
        self.park_names = Names("park", {park["park_id"]: [park["name"]] for park in parks})

    @cached_property
    def _circles(self) -> list[Names[str]]:
        """This season's pitchers are tried before everyone who has played lately."""
        recent = {
            player_id: [row["name"]]
            for player_id, row in self.register.items()
            if (row["last_season"] or 0) >= self.season - RECENT_SEASONS
            and (row["first_season"] or 0) <= self.season
        }
        own = {player_id: [name] for player_id, name in self.pitchers.items()}
        return [Names("pitcher", own), Names("pitcher", recent)]

    def read(self, file: RawFile) -> list[Game]:
        games: dict[str, Game] = {}
        for row in read_rows(file, REQUIRED, OPTIONAL, ALIASES, self.task.set_aside).to_pylist():
            if row["game_date"] and row["game_date"].year != self.season:
                continue
            place = (file.name, row["line"])
            try:
                game = self._game(row, place)
                if game["game_id"] in games:
                    raise ValueError("repeated game: number a double header 1 and 2 in game_number")
                games[game["game_id"]] = game
            except ValueError as error:
                self.task.set_aside(*place, str(error), self.season)
        return list(games.values())

    def _game(self, row: dict[str, Any], place: tuple[str, int]) -> Game:
        if missing := [name for name in REQUIRED if row[name] is None]:
            raise ValueError(f"missing value: {missing[0]}")
        away, home = (self._team(row[f"{side}_team"]) for side in SIDES)
        number, game_type = row["game_number"] or 0, game_type_of(row["game_type"], "")
        if away == home:
            raise ValueError(f"impossible game: {home} cannot play itself")
        if number not in range(4) or game_type not in GAME_TYPES:
            raise ValueError(f"impossible game: number {number} of type {game_type}")
        day_night = {"d": "day", "n": "night"}.get((row["day_night"] or "")[:1].lower())
        game = row | {
            "game_id": game_id_of(home, row["game_date"], number),
            "game_number": number,
            "game_type": game_type if row["game_type"] else None,
            "away_team": away,
            "home_team": home,
            "park_id": self._park(row["park_id"], place),
            "day_night": day_night,
            "start_time": clock_time(row["start_time"], day_night),
            "status": "suspended" if row["suspended"] else "scheduled",
            "source": "slate",
            "place": place,
        }
        for side in SIDES:
            typed = row[f"{side}_starter_id"] or row[f"{side}_starter"]
            name, hand = (
                row[f"{side}_starter_name"],
                (row[f"{side}_starter_hand"] or "")[:1].upper(),
            )
            player_id, known_as = self._starter(typed or name, place)
            game[f"{side}_starter_id"], game[f"{side}_starter_name"] = player_id, name or known_as
            game[f"{side}_starter_hand"] = hand if hand in ("L", "R") else None
        return game

    def _team(self, typed: str) -> str:
        team = typed if typed in self.teams else self.aliases.resolve(typed, self.season)
        if team is None:
            raise ValueError(f"unknown team: {typed}")
        return team

    def _park(self, typed: str | None, place: tuple[str, int]) -> str | None:
        if typed is None or typed in self.parks or re.fullmatch(r"[A-Z]{3}\d\d", typed):
            return typed
        if len(found := self.park_names.matches(typed, slips=False)) == 1:
            return found[0]
        reason = f"unknown park: {typed}; the home team's usual park is used"
        self.task.set_aside(*place, reason, self.season)
        return None

    def _starter(self, typed: str | None, place: tuple[str, int]) -> tuple[str | None, str | None]:
        """His id and name. A name that fits nobody, or several, is kept without an id."""
        if typed is None or typed.lower() in UNNAMED:
            return None, None
        if typed.isdecimal():
            found = [self.ids[int(typed)]]
        elif PLAYER_ID.fullmatch(typed) or typed in self.pitchers or typed in self.register:
            found = [typed]
        else:
            matches = (names.matches(typed, slips=False) for names in self._circles)
            found = next(filter(None, matches), [])
        if len(found) == 1:
            return found[0], self.pitchers.get(found[0]) or self.register.get(found[0], {}).get(
                "name"
            )
        problem = f"fits {', '.join(found[:5])}; give his id" if found else "is taken as a debut"
        self.task.set_aside(*place, f"unknown starter: {typed} {problem}", self.season)
        return None, typed

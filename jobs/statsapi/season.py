"""A season of Stats API files, reduced to the latest word on each game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property

import pyarrow as pa

from sportlake.jobs.retrosheet.tables import BATTING_LINES, PITCHING_LINES
from sportlake.jobs.retrosheet.values import Game
from sportlake.jobs.statsapi.documents import Json, expecting_fields, is_feed, load
from sportlake.jobs.statsapi.games import GAME_TYPES, Games, UnknownTeam
from sportlake.jobs.statsapi.lines import Line, lines_of, throwing_hands
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task


class LiveSeason:
    """`plans` are unfinished games, `postponed` the ids under which none is played after all."""

    def __init__(self, files: Sequence[RawFile], task: Task) -> None:
        self.task, self.season = task, task.seasons[0]
        self.hands: dict[str, str] = {}
        self._listings: list[Game] = []
        self._results: dict[int, tuple[Game, tuple[list[Line], list[Line]]]] = {}
        for file in files:
            document = load(file)
            try:
                with expecting_fields(file):
                    (self._read_feed if is_feed(document) else self._read_schedule)(file, document)
            except UnknownTeam as team:
                task.set_aside(file.name, None, f"unknown team: {team}", self.season)
            except InputError as error:
                task.set_aside(file.name, None, f"unreadable game: {error.reason}", self.season)

        called_off = [game for game in self._listings if game["status"] == "postponed"]
        dropped = {(game["game_pk"], game["game_date"]) for game in called_off}
        latest = {
            game["game_pk"]: game
            for game in self._listings
            if (game["game_pk"], game["game_date"]) not in dropped
        }
        self.plans = [game for key, game in sorted(latest.items()) if key not in self._results]
        self.postponed = {game["game_id"] for game in called_off}
        self.postponed -= {game["game_id"] for game in latest.values()}

    @cached_property
    def _games(self) -> Games:
        return Games(self.task)

    def _read_feed(self, file: RawFile, feed: Json) -> None:
        if feed["gameData"]["game"]["type"] not in GAME_TYPES:
            return
        game = self._games.from_feed(feed)
        game["place"] = (file.name, None)
        self.hands |= throwing_hands(feed, self._games.ids)
        if game["known_on"]:
            self._results[game["game_pk"]] = game, lines_of(feed, self._games.ids)
        else:
            self._listings.append(game)

    def _read_schedule(self, file: RawFile, schedule: Json) -> None:
        for day in schedule["dates"]:
            listed_on = date.fromisoformat(day["date"])
            for entry in day["games"]:
                if listed_on.year == self.season and entry["gameType"] in GAME_TYPES:
                    try:
                        self._listings.append(self._games.from_schedule(entry, listed_on))
                    except UnknownTeam as team:
                        # Postseason games are listed before their teams are known.
                        self.task.set_aside(file.name, None, f"unknown team: {team}", self.season)

    def lines(self, admit: Callable[[Game], Game | None]) -> list[pa.Table]:
        """Offer each result to `admit`, and keep its lines if that answers with a row."""
        batting: list[Line] = []
        pitching: list[Line] = []
        for _, (game, lines) in sorted(self._results.items()):
            if row := admit(game):
                swapped = row["home_team"] != game["home_team"]
                for kept, own in zip((batting, pitching), lines, strict=True):
                    kept += [
                        line | {"game_id": row["game_id"], "home": line["home"] != swapped}
                        for line in own
                    ]
        return [
            pa.Table.from_pylist(batting, BATTING_LINES.schema),
            pa.Table.from_pylist(pitching, PITCHING_LINES.schema),
        ]

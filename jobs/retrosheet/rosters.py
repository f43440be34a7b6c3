"""Roster files, for the hands that players bat and throw with; TEAM files, for leagues."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sportlake.jobs.retrosheet.text import lines_of, split
from sportlake.lake.files import RawFile

LEAGUES = {"A": "AL", "N": "NL", "F": "FL"}


class Player(NamedTuple):
    bats: str
    throws: str


def folder_of(file: RawFile) -> str:
    return file.name.rpartition("/")[0]


class Rosters:
    def __init__(self, rosters: Sequence[RawFile], team_files: Sequence[RawFile]) -> None:
        self.players: dict[str, Player] = {}
        self.pitchers: dict[str, str] = {}
        self._teams: dict[tuple[str | None, str], dict[str, Player]] = {}
        for file in rosters:
            rows = [row for _, line in lines_of(file) if len(row := split(line)) >= 5]
            roster = {row[0]: Player(row[3].upper(), row[4].upper()) for row in rows}
            self.pitchers |= {row[0]: f"{row[2]} {row[1]}" for row in rows if row[-1] == "P"}
            team = file.basename[:3].upper()
            self._teams[folder_of(file), team] = roster
            self._teams[None, team] = self._teams.get((None, team), {}) | roster
            self.players |= roster
        self.leagues = {
            row[0]: LEAGUES.get(row[1], row[1])
            for file in team_files
            for _, line in lines_of(file)
            if len(row := split(line)) >= 2 and row[1]
        }

    def of(self, team: str, beside: RawFile) -> dict[str, Player]:
        """A team's roster: the one published with an event file, or else any of that season."""
        return self._teams.get((folder_of(beside), team)) or self._teams.get((None, team), {})

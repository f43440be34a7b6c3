"""Every source's codes and names for a team, and the resolver that gives its Retrosheet id."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from sportlake.lake.source import Source, Task
from sportlake.lake.table import INT, TEXT, Column, Table
from sportlake.lake.tabular import read_rows

FIRST_SEASON, LAST_SEASON = 1871, 9999

TEAM_ALIASES = Table(
    "team_aliases",
    "The codes and names that sources use for each team, with the seasons in which they apply.",
    key=["alias", "first_season"],
    columns=[
        Column("alias", TEXT, "A code, a name or MLB's team number."),
        Column("first_season", INT, "The first season in which the alias names this team."),
        Column("last_season", INT, f"The last such season; {LAST_SEASON} while it is in use."),
        Column("team", TEXT, "Retrosheet's id for the team in those seasons."),
        Column("franchise", TEXT, "One id for the club through every move and change of name."),
        Column("name", TEXT, "The team's name in those seasons."),
    ],
)


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


class Teams:
    """Resolves any code or name of a team to Retrosheet's id for it in a given season."""

    def __init__(self, team_aliases: pa.Table) -> None:
        self._aliases = sorted(team_aliases.to_pylist(), key=lambda row: row["first_season"])
        self._by_season: dict[int, dict[str, str]] = {}

    def resolve(self, name: str, season: int) -> str | None:
        """The team's id, or None if no team of that season goes by `name`."""
        if season not in self._by_season:
            self._by_season[season] = self._names_in(season)
        return self._by_season[season].get(_spelling(name))

    def _names_in(self, season: int) -> dict[str, str]:
        current = [
            row for row in self._aliases if row["first_season"] <= season <= row["last_season"]
        ]
        team_of = {row["franchise"]: row["team"] for row in current}
        # Sources carry a club's code back and forth in time: MIA for the 2010 Florida Marlins.
        borrowed = {
            _spelling(row["alias"]): team_of[row["franchise"]]
            for row in self._aliases
            if row["franchise"] in team_of
        }
        return borrowed | {_spelling(row["alias"]): row["team"] for row in current}


def _eras(task: Task) -> Iterator[dict[str, Any]]:
    """Each line, completed from the team's line before it: a user's may give only a new alias."""
    latest: dict[str, dict[str, Any]] = {}
    details = {"aliases": TEXT, "franchise": TEXT, "name": TEXT}
    seasons = {"first_season": FIRST_SEASON, "last_season": LAST_SEASON}
    optional = details | dict.fromkeys(seasons, INT)
    for file in task.files:
        rows = read_rows(file, {"team": TEXT}, optional, {"alias": "aliases"}, task.set_aside)
        for row in rows.to_pylist():
            if row["team"] is None:
                task.set_aside(file.name, row["line"], "missing value: team")
                continue
            team = row["team"].upper()
            stated = {column: value for column, value in row.items() if value is not None}
            inherited = latest.get(team, {"franchise": team, "name": team} | seasons)
            if "first_season" in stated:
                inherited = inherited | {"last_season": LAST_SEASON}
            era = inherited | stated | {"team": team, "aliases": row["aliases"] or ""}
            if era["first_season"] > era["last_season"]:
                task.set_aside(file.name, row["line"], f"seasons out of order: {team}")
            else:
                latest[team] = era
                yield era


def _overlap(one: dict[str, Any], other: dict[str, Any]) -> bool:
    start = max(one["first_season"], other["first_season"])
    return bool(start <= min(one["last_season"], other["last_season"]))


def read_team_aliases(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    """A later line takes an alias from any earlier one whose seasons it overlaps."""
    meanings: dict[str, list[dict[str, Any]]] = {}
    for era in _eras(task):
        for alias in (era["team"], era["name"], *era["aliases"].split("|")):
            if spelling := _spelling(alias):
                kept = [other for other in meanings.get(spelling, []) if not _overlap(era, other)]
                meanings[spelling] = [*kept, era | {"alias": alias.strip()}]
    rows = [row for spelling in sorted(meanings) for row in meanings[spelling]]
    yield TEAM_ALIASES, pa.Table.from_pylist(rows, TEAM_ALIASES.schema)


TEAM_ALIASES_SOURCE = Source(
    "team_aliases",
    tables=[TEAM_ALIASES],
    folders=["reference"],
    patterns=["team_aliases.csv"],
    read=read_team_aliases,
    bundled=["team_aliases.csv"],
)

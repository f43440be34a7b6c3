"""Every source's codes and names for a team, and the resolver that gives its Retrosheet id."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from sportlake.lake.source import Source, Task
from sportlake.lake.table import INT, TEXT, Check, Column, Table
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
    checks=[Check("seasons are in order", "first_season <= last_season")],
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


def read_team_aliases(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    aliases: dict[tuple[str, int], dict[str, Any]] = {}
    latest_era: dict[str, dict[str, Any]] = {}
    for file in task.files:
        rows = read_rows(
            file,
            required={"team": TEXT},
            optional={
                "aliases": TEXT,
                "franchise": TEXT,
                "name": TEXT,
                "first_season": INT,
                "last_season": INT,
            },
            aliases={"alias": "aliases"},
            set_aside=task.set_aside,
        )
        for row in rows.to_pylist():
            stated = {column: value for column, value in row.items() if value is not None}
            if "team" not in stated:
                task.set_aside(file.name, row["line"], "missing value: team")
                continue
            team = row["team"].upper()
            # A user's line may give only a team and another name for it.
            new_team = {
                "franchise": team,
                "name": team,
                "first_season": FIRST_SEASON,
                "last_season": LAST_SEASON,
            }
            inherited = latest_era.get(team, new_team)
            if "first_season" in stated:
                inherited = inherited | {"last_season": LAST_SEASON}
            era = latest_era[team] = inherited | stated | {"team": team}
            for alias in (team, era["name"], *(row["aliases"] or "").split("|")):
                if _spelling(alias):
                    aliases[_spelling(alias), era["first_season"]] = era | {"alias": alias.strip()}
    yield TEAM_ALIASES, pa.Table.from_pylist(list(aliases.values()), TEAM_ALIASES.schema)


TEAM_ALIASES_SOURCE = Source(
    "team_aliases",
    tables=[TEAM_ALIASES],
    folders=["reference"],
    patterns=["team_aliases.csv"],
    read=read_team_aliases,
    bundled=["team_aliases.csv"],
)

"""The Chadwick register: one id for a player across Retrosheet and MLB's own data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.source import Source, Task
from sportlake.lake.table import INT, TEXT, Column, Table
from sportlake.lake.tabular import read_batches

PLAYERS = Table(
    "players",
    "Everyone in the Chadwick register who has a Retrosheet id or has played in the majors.",
    key=["player_id"],
    columns=[
        Column("player_id", TEXT, "Retrosheet's id; until there is one, `mlbam` and MLB's id."),
        Column("mlbam_id", INT, "MLB's id, as in Savant, Gameday and the Stats API."),
        Column("name", TEXT, "First and last name."),
        Column("first_name", TEXT, "The first name that he goes by."),
        Column("last_name", TEXT, "Last name."),
        Column("birth_year", INT, "Year of birth."),
        Column("first_season", INT, "His first season in the majors.", "after"),
        Column("last_season", INT, "His latest season in the majors.", "after"),
    ],
)

REGISTER_NAMES = {
    "name_first": "first_name",
    "name_last": "last_name",
    "mlb_played_first": "first_season",
    "mlb_played_last": "last_season",
}


def provisional_id(mlbam_id: int) -> str:
    """The id of a player to whom the register gives no Retrosheet id yet."""
    return f"mlbam{mlbam_id}"


class PlayerIds(dict[int, str]):
    """`ids[mlbam_id]` is a player's id: Retrosheet's if he has one, else provisional."""

    def __init__(self, players: pa.Table) -> None:
        known = players.filter(pc.is_valid(players["mlbam_id"]))
        super().__init__(
            zip(known["mlbam_id"].to_pylist(), known["player_id"].to_pylist(), strict=True)
        )

    def __missing__(self, mlbam_id: int) -> str:
        return provisional_id(mlbam_id)


def _major_leaguers(task: Task) -> Iterator[dict[str, Any]]:
    for file in task.files:
        for people in read_batches(
            file,
            required={"key_retro": TEXT, "key_mlbam": INT, "last_name": TEXT},
            optional={
                "first_name": TEXT,
                "birth_year": INT,
                "first_season": INT,
                "last_season": INT,
            },
            aliases=REGISTER_NAMES,
            set_aside=task.set_aside,
        ):
            # The whole register is half a million people, most of them minor leaguers.
            debuted = pc.and_(pc.is_valid(people["first_season"]), pc.is_valid(people["key_mlbam"]))
            yield from people.filter(pc.or_(pc.is_valid(people["key_retro"]), debuted)).to_pylist()


def read_players(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    players: dict[str, dict[str, Any]] = {}
    for person in _major_leaguers(task):
        player_id = person["key_retro"] or provisional_id(person["key_mlbam"])
        name = " ".join(filter(None, (person["first_name"], person["last_name"])))
        players[player_id] = person | {
            "player_id": player_id,
            "mlbam_id": person["key_mlbam"],
            "name": name,
        }
    # An older copy of the register may still list a rookie without his Retrosheet id.
    for player in [player for player in players.values() if player["key_retro"]]:
        players.pop(provisional_id(player["mlbam_id"]), None)
    yield PLAYERS, pa.Table.from_pylist(list(players.values()), PLAYERS.schema).sort_by("player_id")


PLAYERS_SOURCE = Source(
    "register",
    tables=[PLAYERS],
    folders=["register"],
    patterns=["people*.csv"],
    read=read_players,
)

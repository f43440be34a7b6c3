"""What the games, plays and players files add to frame-by-frame tracking."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.nfl.layouts import GAMES, PLAYERS, PLAYS, Layout
from sportlake.jobs.nfl.tracking import PLAYS_A_GAME, Screen, missing, play_keys, with_columns
from sportlake.lake.files import RawFile
from sportlake.lake.names import Names
from sportlake.lake.source import Task
from sportlake.lake.table import INT

# "J.White left guard", "A.St. Brown up the middle"
CARRY = re.compile(
    r"([A-Z][a-z]*\.(?:St\. )?[A-Z][\w'-]*(?: [A-Z][\w.]*)*) "
    r"(?:(?:left|right) (?:end|tackle|guard)|up the middle)"
)
NOT_A_RUSH = r" pass (short|deep|incomplete|to)| sacked|No Play"


class Playbook:
    """Every play, game and player in the files. Where files overlap, the newest value stands."""

    def __init__(self, task: Task, files: Sequence[tuple[Layout | None, RawFile]]) -> None:
        def merged(layout: Layout, *key: str) -> pa.Table:
            parts = [
                rows
                for kind, file in files
                if kind is layout
                for rows in layout.batches(file, task.set_aside)
            ]
            rows = pa.concat_tables([layout.schema.empty_table(), *parts]).drop(["line"])
            others = [name for name in rows.column_names if name not in key]
            latest = rows.group_by(key, use_threads=False).aggregate([(n, "last") for n in others])
            return latest.rename_columns([n.removesuffix("_last") for n in latest.column_names])

        self.players = merged(PLAYERS, "player_id")
        plays = _joined(merged(PLAYS, "game_id", "play_id"), merged(GAMES, "game_id"), "game_id")
        key = pc.add(pc.multiply(plays["game_id"], PLAYS_A_GAME), plays["play_id"])
        # The 2019 layout leaves both the side and the yard line empty at midfield.
        midfield = missing(plays, "field_side") & missing(plays, "yard_line")
        yard_line = pc.if_else(midfield, 50, plays["yard_line"])
        plays = with_columns(plays, key=key, yard_line=yard_line, yards=_rushing_yards(plays))
        self.plays = plays.drop(["game_id", "play_id"])
        self.teams = self.plays.select(["key", "offense", "home_team", "away_team"])

    def with_matchup(self, rows: pa.Table) -> pa.Table:
        return _joined(with_columns(rows, key=play_keys(rows)), self.teams, "key")

    def rushing(self, handoffs: pa.Table, screen: Screen) -> pa.Table:
        """Of the players' rows at handoffs, those of rushes, with all that is known of each."""
        rows = _joined(handoffs, self.plays.drop(["offense", "home_team", "away_team"]), "key")
        rows = screen.without(rows, missing(rows, "description"), "no such play: not in plays.csv")
        # A flea flicker has a handoff too, and a play wiped out by a penalty has no result.
        rows = rows.filter(pc.invert(pc.match_substring_regex(rows["description"], NOT_A_RUSH)))
        rows = with_columns(rows, rusher_id=pc.coalesce(rows["rusher_id"], _named_rushers(rows)))
        rows = screen.without(
            rows, missing(rows, "rusher_id"), "no rusher: the description names none on the field"
        )
        return _joined(rows, self.players, "player_id")


def _joined(rows: pa.Table, other: pa.Table, key: str) -> pa.Table:
    """A left join that keeps the order of `rows`."""
    found = other.drop([key]).take(pc.index_in(rows[key], other[key].combine_chunks()))
    return with_columns(rows, **dict(zip(found.column_names, found.columns, strict=True)))


def _rushing_yards(plays: pa.Table) -> pa.ChunkedArray:
    """The 2019 layout gives only the net result, which penalties and fumble returns distort."""
    distorted = pc.match_substring_regex(plays["description"], "penalty|fumbles", ignore_case=True)
    return pc.coalesce(plays["yards"], pc.if_else(distorted, None, plays["net_yards"]))


def _named_rushers(rows: pa.Table) -> pa.Array:
    """For each row, the player of its play's offence whom the description has carrying the ball."""
    offense = rows.filter(pc.and_(rows["on_offense"], rows["rusher_id"].is_null()))
    offense = offense.select(["key", "description", "player_id", "name"]).to_pandas()
    rushers = {}
    for (key, description), side in offense.groupby(["key", "description"]):
        # After a replay review the play is described again, as it finally stood.
        if carriers := CARRY.findall(description):
            names = Names(
                "rusher", {id_: [name] for id_, name in zip(side.player_id, side.name, strict=True)}
            )
            found = names.matches(carriers[-1]) or names.matches(carriers[-1].partition(".")[2])
            if len(found) == 1:
                rushers[key] = found[0]
    return pa.array(map(rushers.get, np.asarray(rows["key"])), INT)

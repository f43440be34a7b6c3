"""The frame-by-frame layouts of 2019 and 2021 to 2025, streamed a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.features.rush_geometry import PLAYERS
from sportlake.jobs.nfl import tracking
from sportlake.jobs.nfl.layouts import FRAMES
from sportlake.jobs.nfl.plays import Playbook
from sportlake.jobs.nfl.rushes import full_frames, rushes, whole_plays
from sportlake.jobs.nfl.spellings import event, respell
from sportlake.jobs.nfl.tables import BALL, LONE_FRAME, NFL_RUSHES, NFL_TRACKING
from sportlake.jobs.nfl.tracking import Screen, among, missing, numbers, play_keys, with_columns
from sportlake.lake.files import RawFile
from sportlake.lake.headers import plain
from sportlake.lake.source import Task
from sportlake.lake.table import FLAG, TEXT, Table
from sportlake.lake.tabular import header


def read_frames(
    task: Task, file: RawFile, playbook: Playbook, tracked: set[int], rushed: set[int]
) -> Iterator[tuple[Table, pa.Table]]:
    """The frames of plays not in `tracked`, then the rushes not in `rushed`; both sets grow.

    A play comes whole from one file, because editions number the same play's frames differently.
    """
    screen = Screen(task, file.name)
    inferred = None if plain("playDirection") in header(file) else _leftward_plays(file, playbook)
    sightings: dict[int, np.ndarray] = {}
    handoffs = []
    for rows in _sightings(file, playbook, screen):
        rows = screen.without(rows, among(play_keys(rows), tracked), "repeated play: already read")
        if inferred is None:
            leftward = tracking.stated_leftward(rows)
        else:
            leftward = inferred["leftward"].take(pc.index_in(rows["key"], inferred["key"]))
        rows = tracking.standardised(with_columns(rows, leftward=leftward), screen)
        handoffs.append(
            rows.filter(pc.and_not(pc.equal(rows["event"], "handoff"), rows["is_ball"]))
        )
        rows = screen.without(
            rows, _seen_before(rows, sightings), "repeated frame: the first stands"
        )
        yield NFL_TRACKING, rows.select(NFL_TRACKING.names)
    tracked.update(sightings)
    if handoffs:
        rows = pa.concat_tables(handoffs)
        rows = full_frames(rows.filter(~among(play_keys(rows), rushed)), screen)
        if len(rows := whole_plays(playbook.rushing(rows, screen), screen)):
            rushed.update(play_keys(rows)[::PLAYERS].tolist())
            yield NFL_RUSHES, rushes(rows, screen)


def _sightings(file: RawFile, playbook: Playbook, screen: Screen) -> Iterator[pa.Table]:
    """Batches of rows that each have a whole key, with their teams."""
    for rows in FRAMES.batches(file, screen.task.set_aside):
        rows = tracking.with_teams(playbook.with_matchup(screen.identified(rows)))
        rows = with_columns(
            rows,
            player_id=pc.if_else(rows["is_ball"], pa.scalar(BALL, pa.int32()), rows["player_id"]),
            event=respell(rows["event"], event, TEXT),
        )
        keyless = missing(rows, "player_id") | ~(numbers(rows, "frame") > LONE_FRAME)
        yield screen.without(rows, keyless, "bad frame: it needs a player and a number from 1")


def _seen_before(rows: pa.Table, sightings: dict[int, np.ndarray]) -> np.ndarray:
    """Which rows repeat a frame and player of their play. Remembers the rest, at 8 bytes a row."""
    keys = play_keys(rows)
    codes = numbers(rows, "frame").astype(np.int64) << 32 | numbers(rows, "player_id")
    order = np.argsort(keys, kind="stable")
    plays, starts = np.unique(keys[order], return_index=True)
    repeated = np.ones(len(rows), bool)
    for play, positions in zip(plays.tolist(), np.split(order, starts[1:]), strict=False):
        earlier = sightings.get(play, codes[:0])
        sightings[play], first = np.unique(np.append(earlier, codes[positions]), return_index=True)
        repeated[positions[first[first >= len(earlier)] - len(earlier)]] = False
    return repeated


def _leftward_plays(file: RawFile, playbook: Playbook) -> pa.Table | None:
    """2019's files give no direction, but each team opens a play on its own side of the ball."""
    batches = _sightings(file, playbook, Screen(Task([], []), file.name))
    columns = ["key", "frame", "on_offense", "x"]
    if not (parts := [rows.select(columns).drop_null() for rows in batches]):
        return None
    players = pa.concat_tables(parts).to_pandas()
    opening = players[players.frame == players.groupby("key").frame.transform("min")]
    offense, defense = (
        opening[opening.on_offense == side].groupby("key").x.median() for side in (True, False)
    )
    lead = (offense - defense).dropna()
    return pa.table({"key": lead.index.to_numpy(), "leftward": pa.array(lead > 0, FLAG)})

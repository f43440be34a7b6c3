"""The Big Data Bowl 2020 layout: one file, 22 rows a rush, with the play repeated on each."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.features.rush_geometry import PLAYERS
from sportlake.jobs.nfl import tracking
from sportlake.jobs.nfl.layouts import HANDOFFS
from sportlake.jobs.nfl.rushes import full_frames, rushes, whole_plays
from sportlake.jobs.nfl.tables import LONE_FRAME, NFL_RUSHES, NFL_TRACKING
from sportlake.jobs.nfl.tracking import PLAYS_A_GAME, Screen, among, play_keys, with_columns
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task
from sportlake.lake.table import INT, Table


def read_handoffs(task: Task, file: RawFile, taken: set[int]) -> Iterator[tuple[Table, pa.Table]]:
    """Both tables' rows for the rushes that are not yet in `taken`, to which they are added."""
    screen = Screen(task, file.name)
    for rows in _batches_of_plays(file, screen):
        rows = screen.without(rows, among(play_keys(rows), taken), "repeated play: already read")
        rows = with_columns(tracking.with_teams(rows), leftward=tracking.stated_leftward(rows))
        rows = whole_plays(full_frames(tracking.standardised(rows, screen), screen), screen)
        if not len(rows):
            continue
        taken.update(play_keys(rows)[::PLAYERS].tolist())
        frame, event = (
            pa.repeat(pa.scalar(LONE_FRAME, INT), len(rows)),
            pa.repeat("handoff", len(rows)),
        )
        yield NFL_TRACKING, with_columns(rows, frame=frame, event=event).select(NFL_TRACKING.names)
        yield NFL_RUSHES, rushes(rows, screen)


def _batches_of_plays(file: RawFile, screen: Screen) -> Iterator[pa.Table]:
    """The file in batches, with each play held back until all its rows have come."""
    waiting = None
    for rows in HANDOFFS.batches(file, screen.task.set_aside):
        play_id = pc.subtract(rows["play_id"], pc.multiply(rows["game_id"], PLAYS_A_GAME))
        rows = screen.identified(with_columns(rows, play_id=play_id))
        if waiting is not None:
            rows, waiting = pa.concat_tables([waiting, rows]).combine_chunks(), None
        keys = play_keys(rows)
        if not len(keys):
            continue
        _, play, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        unfinished = (sizes[play] < PLAYERS) | (keys == keys[-1])
        ready = int((~unfinished).sum())
        if unfinished[:ready].any():
            rows = rows.take(np.argsort(unfinished, kind="stable"))
        waiting = rows.slice(ready)
        yield rows.slice(0, ready)
    if waiting is not None:
        yield waiting

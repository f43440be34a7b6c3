"""NFL Big Data Bowl player tracking, in the layouts of 2019 to 2025."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.nfl.frames import read_frames
from sportlake.jobs.nfl.handoffs import read_handoffs
from sportlake.jobs.nfl.layouts import FRAMES, GAME_ID, HANDOFFS, Layout, layout_of
from sportlake.jobs.nfl.plays import Playbook
from sportlake.jobs.nfl.tables import NFL_RUSHES, NFL_TRACKING
from sportlake.jobs.nfl.tracking import game_dates, season_of
from sportlake.lake.files import RawFile
from sportlake.lake.source import Source, Task
from sportlake.lake.table import Table


def read(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    files = [(layout_of(file), file) for file in task.files]
    rushed: set[int] = set()
    tracked: set[int] = set()
    # The 2020 layout goes first: it has the official yards, and orientation for every season.
    for layout, file in reversed(files):
        if layout is HANDOFFS:
            yield from read_handoffs(task, file, rushed)
        elif layout is None:
            task.set_aside(
                file.name, None, "not read: it is no tracking, games, plays or players file"
            )
    playbook = Playbook(task, files)
    for layout, file in reversed(files):
        if layout is FRAMES:
            yield from read_frames(task, file, playbook, tracked, rushed)


def seasons_of(file: RawFile) -> set[int] | None:
    layout = layout_of(file)
    if layout is None or "game_id" not in layout.required:
        return None
    seasons: set[int] = set()
    for rows in Layout("", GAME_ID, {}).batches(file, Task([], []).set_aside):
        games = pa.chunked_array([rows["game_id"].unique()])
        seasons.update(season_of(games.filter(pc.is_valid(game_dates(games))).to_numpy()).tolist())
    return seasons or None


NFL = Source(
    name="nfl",
    tables=[NFL_TRACKING, NFL_RUSHES],
    folders=["nfl"],
    patterns=["*.csv", "*.parquet"],
    read=read,
    seasons_of=seasons_of,
    together=True,
)

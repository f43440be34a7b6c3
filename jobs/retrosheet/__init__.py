"""Games, events and player lines, from Retrosheet and, until it publishes, other sources."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa

from sportlake.jobs.retrosheet import files
from sportlake.jobs.retrosheet.event_table import EVENTS
from sportlake.jobs.retrosheet.tables import BATTING_LINES, GAMES, PITCHING_LINES
from sportlake.lake.source import Source, Task
from sportlake.lake.table import Table


def read(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    from sportlake.jobs.retrosheet.reader import read_season

    return read_season(task)


RETROSHEET = Source(
    "retrosheet",
    tables=[EVENTS, GAMES, BATTING_LINES, PITCHING_LINES],
    folders=["retrosheet", "statsapi", "slate"],
    patterns=files.PATTERNS,
    read=read,
    seasons_of=files.seasons_of,
    inputs=["players", "team_aliases", "parks"],
    cut=files.cut,
)

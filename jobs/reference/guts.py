"""FanGraphs' Guts page: each season's wOBA weights and FIP constant."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.files import RawFile
from sportlake.lake.source import Source, Task
from sportlake.lake.table import INT, REAL, Column, Table, between
from sportlake.lake.tabular import read_rows, rewrite

# FanGraphs' heading, our name and the meaning.
CONSTANTS = [
    ("wOBA", "woba", "League wOBA."),
    ("wOBAScale", "woba_scale", "What turns runs into wOBA points."),
    ("wBB", "w_bb", "The wOBA weight of an unintentional walk."),
    ("wHBP", "w_hbp", "The wOBA weight of a hit batter."),
    ("w1B", "w_1b", "The wOBA weight of a single."),
    ("w2B", "w_2b", "The wOBA weight of a double."),
    ("w3B", "w_3b", "The wOBA weight of a triple."),
    ("wHR", "w_hr", "The wOBA weight of a home run."),
    ("runSB", "run_sb", "The run value of a stolen base."),
    ("runCS", "run_cs", "The run value of being caught stealing."),
    ("R/PA", "runs_per_pa", "League runs a plate appearance."),
    ("R/W", "runs_per_win", "Runs a win."),
    ("cFIP", "cfip", "The constant that puts FIP on the scale of ERA."),
]

GUTS = Table(
    "guts",
    "FanGraphs' constants for each season, which are known only once that season is over.",
    key=["year"],
    columns=[
        Column("year", INT, "The season that the constants describe.", "morning"),
        *(Column(name, REAL, meaning, "after") for _, name, meaning in CONSTANTS),
    ],
    checks=[between("woba", 0, 1)],
)


def _read(file: RawFile, task: Task) -> pa.Table:
    return read_rows(
        file,
        required=GUTS.types,
        aliases={"Season": "year"} | {heading: name for heading, name, _ in CONSTANTS},
        set_aside=task.set_aside,
    )


def read_guts(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    seasons = {}
    for file in task.files:
        for row in _read(file, task).to_pylist():
            if row["year"] is None:
                task.set_aside(file.name, row["line"], "missing value: Season")
            else:
                seasons[row["year"]] = row
    yield GUTS, pa.Table.from_pylist(list(seasons.values()), GUTS.schema).sort_by("year")


def cut_guts(file: RawFile, morning: date) -> bytes:
    rows = _read(file, Task([], [file]))
    return rewrite(file, rows.filter(pc.less(rows["year"], morning.year)))


GUTS_SOURCE = Source(
    "guts",
    tables=[GUTS],
    folders=["fangraphs"],
    patterns=["*guts*.csv"],
    read=read_guts,
    cut=cut_guts,
)

"""Baseball Savant's search results, as CSV, a workbook or Parquet."""

from __future__ import annotations

from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.pitches.flight import MOTION, PLATE_FRONT, PLATE_MIDDLE, travel
from sportlake.jobs.pitches.table import AS_READ
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task
from sportlake.lake.table import DATE, INT, LONG, REAL, TEXT
from sportlake.lake.tabular import read_rows, rewrite

# From this season on, Savant gives the location at the middle of the plate.
MIDDLE_OF_PLATE_FROM = 2026
BASES = ("on_1b", "on_2b", "on_3b")

REQUIRED = {
    "game_pk": LONG,
    "game_date": DATE,
    **dict.fromkeys(["at_bat_number", "pitch_number", "inning", "pitcher", "batter"], INT),
    **dict.fromkeys(["balls", "strikes"], INT),
    **dict.fromkeys(["game_type", "home_team", "away_team", "inning_topbot"], TEXT),
    **dict.fromkeys(["p_throws", "stand", "pitch_type", "description"], TEXT),
    **dict.fromkeys(["plate_x", "plate_z"], REAL),
    # An empty base is null, so a file without these would read as bases empty throughout.
    **dict.fromkeys(BASES, TEXT),
}
OPTIONAL = {
    "events": TEXT,
    **dict.fromkeys(["outs_when_up", "fielder_2", "home_score", "away_score"], INT),
    **{field.name: REAL for field in AS_READ if field.type == REAL and field.name not in REQUIRED},
}
FLIGHT = dict.fromkeys(MOTION, REAL)
RENAMED = {"event": "events", "outs": "outs_when_up", "catcher": "fielder_2"}
OLDER_HEADERS = {"pos2_person_id": "fielder_2"}


def _ignore(*_: object) -> None:
    """Unreadable rows are reported once, by `read`."""


def _dates(file: RawFile) -> pa.ChunkedArray:
    faults: list[tuple[str, int | None, str]] = []
    dates = read_rows(file, {"game_date": DATE}, set_aside=lambda *fault: faults.append(fault))
    if faults and not len(dates):
        # With no season, the file would never reach `read` and nobody would hear of it.
        raise InputError(*faults[0])
    return dates["game_date"]


def seasons_of(file: RawFile) -> list[int]:
    return sorted({day.year for day in _dates(file).unique().drop_null().to_pylist()})


def cut(file: RawFile, morning: date) -> bytes | None:
    earlier = pc.less(_dates(file), morning)
    if not pc.any(earlier).as_py():
        return None
    if pc.all(earlier).as_py():
        return file.read_bytes()
    rows = read_rows(file, REQUIRED, OPTIONAL | FLIGHT, OLDER_HEADERS, _ignore)
    return rewrite(file, rows.filter(pc.less(rows["game_date"], morning)))


def read(file: RawFile, task: Task) -> pa.Table:
    moved = max(task.seasons) >= MIDDLE_OF_PLATE_FROM
    required = REQUIRED | (FLIGHT if moved else {})
    rows = read_rows(file, required, OPTIONAL, OLDER_HEADERS, task.set_aside)
    columns = {name: rows[name] for name in rows.column_names}
    columns |= {ours: rows[theirs] for ours, theirs in RENAMED.items()}
    columns |= {base: rows[base].is_valid() for base in BASES}
    columns["home_batting"] = pc.starts_with(pc.ascii_lower(rows["inning_topbot"]), "b")
    if moved:
        columns |= _at_front_of_plate(rows)
    return pa.table([columns[name] for name in AS_READ.names], schema=AS_READ)


def _at_front_of_plate(rows: pa.Table) -> dict[str, pa.ChunkedArray]:
    flight = {name: rows[name].to_numpy() for name in MOTION}
    at_middle = pc.greater_equal(pc.year(rows["game_date"]), MIDDLE_OF_PLATE_FROM)
    located = {}
    for axis in "xz":
        given = rows[f"plate_{axis}"]
        front = given.to_numpy() + travel(flight, axis, PLATE_MIDDLE, PLATE_FRONT)
        located[f"plate_{axis}"] = pc.if_else(
            at_middle, pa.array(front.round(2), from_pandas=True), given
        )
    return located

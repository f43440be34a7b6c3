"""Where each park is: for weather, travel and time zones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from zoneinfo import available_timezones

import pyarrow as pa

from sportlake.lake.source import Source, Task
from sportlake.lake.table import INT, REAL, TEXT, Column, Table
from sportlake.lake.tabular import read_rows

ROOFS = ("open", "retractable", "dome")

PARKS = Table(
    "parks",
    "Each ballpark's position, roof and time zone.",
    key=["park_id"],
    columns=[
        Column("park_id", TEXT, "Retrosheet's id for the park.", "morning"),
        Column("name", TEXT, "The park's name.", "morning"),
        Column("city", TEXT, "The city in which it stands.", "morning"),
        Column("latitude", REAL, "Degrees north.", "morning"),
        Column("longitude", REAL, "Degrees east.", "morning"),
        Column("altitude_m", REAL, "Metres above sea level, approximately.", "morning"),
        Column("roof", TEXT, "`open`, `retractable` or `dome`.", "morning"),
        Column("time_zone", TEXT, "The IANA time zone, such as America/Chicago.", "morning"),
        Column("mlbam_id", INT, "MLB's number for the venue.", "morning"),
        Column("first_season", INT, "The first season with a major-league game there.", "morning"),
        Column("last_season", INT, "The last such season; null while it is in use.", "after"),
    ],
)


def _fault(park: dict[str, Any], zones: set[str]) -> str | None:
    if park["park_id"] is None:
        return "missing value: park_id"
    if abs(park["latitude"] or 0) > 90 or abs(park["longitude"] or 0) > 180:
        return f"impossible position: {park['latitude']}, {park['longitude']}"
    if park["roof"] not in (None, *ROOFS):
        return f"unknown roof: {park['roof']} is not one of {', '.join(ROOFS)}"
    if park["time_zone"] is not None and park["time_zone"] not in zones:
        return f"unknown time zone: {park['time_zone']}"
    return None


def read_parks(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    """A later line for the same park replaces only the values that it gives."""
    parks: dict[str, dict[str, Any]] = {}
    zones = available_timezones()
    details = {column.name: column.type for column in PARKS.columns[1:]}
    for file in task.files:
        rows = read_rows(
            file, required={"park_id": TEXT}, optional=details, set_aside=task.set_aside
        )
        for park in rows.to_pylist():
            park["park_id"] = park["park_id"] and park["park_id"].upper()
            park["roof"] = park["roof"] and park["roof"].lower()
            if fault := _fault(park, zones):
                task.set_aside(file.name, park["line"], fault)
                continue
            stated = {column: value for column, value in park.items() if value is not None}
            parks.setdefault(park["park_id"], {}).update(stated)
    yield PARKS, pa.Table.from_pylist(list(parks.values()), PARKS.schema)


PARKS_SOURCE = Source(
    "parks",
    tables=[PARKS],
    folders=["reference"],
    patterns=["parks.csv"],
    read=read_parks,
    bundled=["parks.csv"],
)

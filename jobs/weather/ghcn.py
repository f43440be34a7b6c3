"""The files of NOAA's GHCN-Daily: the station list, `.dly` files, and CSV by station or year."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.table import DATE, INT, TEXT
from sportlake.lake.tabular import SetAside, header, read_batches, rewrite

# What turns NOAA's tenths of a degree, a millimetre and a metre a second into our units.
ELEMENTS = {
    "TMAX": ("high_c", 0.1),
    "TMIN": ("low_c", 0.1),
    "PRCP": ("precipitation_mm", 0.1),
    "SNOW": ("snow_mm", 1.0),
    "AWND": ("wind_kmh", 0.36),
}
MISSING = -9999
EARTH_RADIUS_KM = 6371.0
CSV_HEADINGS = ["id", "date", "element", "data_value", "m_flag", "q_flag", "s_flag", "obs_time"]
# A `.dly` line is a station's month of one element: 31 values, each with three flags.
DLY_START, DLY_CELL, DLY_WIDTH = 21, 8, 269
DLY_LABEL = re.compile(r"[\w-]{11}\d{4}(?:0[1-9]|1[0-2])[\w*]{4}", re.ASCII)
DLY_NUMBER = r"(?:[-\d]\d{4}| [-\d]\d{3}| {2}[-\d]\d{2}| {3}[-\d]\d| {4}\d)"
DLY_VALUES = re.compile(f"(?:{DLY_NUMBER}[ -~]{{3}}){{31}}", re.ASCII)


def is_station_list(file: RawFile) -> bool:
    return file.basename.endswith(".txt")


def year_in_name(file: RawFile) -> int | None:
    found = re.fullmatch(r"(\d{4})\.csv", file.basename)
    return int(found[1]) if found else None


def read_stations(file: RawFile, set_aside: SetAside) -> pd.DataFrame:
    """Each station's `id`, `latitude` and `longitude`, from ghcnd-stations.txt."""
    stations = []
    for number, line in enumerate(file.read_text().splitlines(), 1):
        try:
            stations.append((line[:11], float(line[12:20]), float(line[21:30])))
        except ValueError:
            if line.strip():
                set_aside(file.name, number, "unreadable station: no position in columns 13-30")
    return pd.DataFrame(stations, columns=["id", "latitude", "longitude"])


def stations_near(parks: pd.DataFrame, stations: pd.DataFrame, limit_km: float) -> pd.DataFrame:
    """Each park and station within the limit of each other, with the great-circle `km`."""
    north, east = (np.radians(stations[axis].to_numpy(float)) for axis in ("latitude", "longitude"))
    ids, pairs = stations["id"].to_numpy(), list[tuple[str, str, float]]()
    for park_id, *position in parks[["park_id", "latitude", "longitude"]].itertuples(index=False):
        park_north, park_east = np.radians(position)
        band = np.flatnonzero(np.abs(north - park_north) <= limit_km / EARTH_RADIUS_KM)
        haversine = (
            np.sin((north[band] - park_north) / 2) ** 2
            + np.cos(north[band]) * np.cos(park_north) * np.sin((east[band] - park_east) / 2) ** 2
        )
        km = 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine))
        near = km <= limit_km
        pairs += [(park_id, *pair) for pair in zip(ids[band[near]], km[near], strict=True)]
    return pd.DataFrame(pairs, columns=["park_id", "id", "km"]).astype({"km": float})


def _read_dly(file: RawFile, years: Collection[int], set_aside: SetAside) -> pa.Table:
    kept = []
    for number, line in enumerate(file.read_text().upper().splitlines(), 1):
        if not DLY_LABEL.match(line):
            if line.strip():
                set_aside(file.name, number, "unreadable line: no station, month and element")
        elif line[17:21] in ELEMENTS and int(line[11:15]) in years:
            line = line.rstrip().ljust(DLY_WIDTH)
            if DLY_VALUES.fullmatch(line, DLY_START):
                kept.append(line)
            else:
                set_aside(file.name, number, "unreadable line: it does not hold 31 values")
    cell = np.dtype([("value", "S5"), ("measured", "S1"), ("quality", "S1"), ("source", "S1")])
    layout = [("id", "S11"), ("year", "S4"), ("month", "S2"), ("element", "S4"), ("day", cell, 31)]
    lines = np.frombuffer("".join(kept).encode(), np.dtype(layout))
    months = (lines["year"].astype(int) - 1970) * 12 + lines["month"].astype(int) - 1
    first, following = ((months + n).astype("M8[M]").astype("M8[D]")[:, None] for n in (0, 1))
    days = first + np.arange(31)
    row, day = np.nonzero((days < following) & (lines["day"]["quality"] == b" "))
    return pa.table(
        {
            "id": pa.array(lines["id"].astype(str), TEXT).take(row),
            "date": pa.array(days[row, day], DATE),
            "element": pa.array(lines["element"].astype(str), TEXT).take(row),
            "data_value": pa.array(lines["day"]["value"][row, day].astype(np.int32), INT),
        }
    )


def _read_csv(file: RawFile, set_aside: SetAside) -> Iterator[pa.Table]:
    names = header(file)
    if "date" in names and "element" not in names:
        raise InputError(
            file.name,
            1,
            "it has a column for each element, in units that it does not state; "
            "use NOAA's .dly, by_station or by_year files",
        )
    for rows in read_batches(
        file,
        required={"id": TEXT, "date": DATE, "element": TEXT, "data_value": INT},
        optional={"q_flag": TEXT},
        aliases={"station": "id", "value": "data_value"},
        set_aside=set_aside,
        headings=() if "element" in names else CSV_HEADINGS,
    ):
        for code in ("id", "element"):
            rows = rows.set_column(rows.column_names.index(code), code, pc.ascii_upper(rows[code]))
        yield rows


def read_observations(
    file: RawFile, years: Collection[int], set_aside: SetAside
) -> Iterator[pa.Table]:
    """The `id`, `date`, `element` and `data_value` of each reading that passed NOAA's checks."""
    if file.basename.endswith(".dly"):
        batches = iter([_read_dly(file, years, set_aside)])
    else:
        wanted = (
            pc.field("element").isin(list(ELEMENTS))
            & pc.field("q_flag").is_null()
            & pc.year(pc.field("date")).isin(list(years))
        )
        batches = (
            rows.filter(wanted).select(CSV_HEADINGS[:4]) for rows in _read_csv(file, set_aside)
        )
    for rows in batches:
        yield rows.filter(pc.not_equal(rows["data_value"], MISSING))


def _dly_before(line: str, morning: date) -> str:
    if line[11:17] < f"{morning:%Y%m}":
        return line
    known = morning.day - 1 if line[11:17] == f"{morning:%Y%m}" else 0
    return line.ljust(DLY_WIDTH)[: DLY_START + DLY_CELL * known] + f"{MISSING}   " * (31 - known)


def cut(file: RawFile, morning: date) -> bytes | None:
    """Only the readings of earlier days."""
    year = year_in_name(file)
    if is_station_list(file) or (year and year < morning.year):
        return file.read_bytes()
    if year and year > morning.year:
        return None
    if file.basename.endswith(".dly"):
        lines = file.read_text().splitlines()
        return "\n".join(_dly_before(line, morning) for line in lines).encode()
    earlier = (pc.field("date") < morning) & pc.field("element").isin(list(ELEMENTS))
    batches = [rows.filter(earlier) for rows in _read_csv(file, lambda *_: None)]
    return rewrite(file, pa.concat_tables(batches)) if batches else None

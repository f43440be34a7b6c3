"""GHCN-Daily, for only the stations that the parks need."""

from __future__ import annotations

import re
from datetime import date, timedelta

import pandas as pd

from sportlake.jobs.downloads.client import BadReplyError, Client, Wanted
from sportlake.jobs.reference.parks import PARKS_SOURCE
from sportlake.jobs.weather.ghcn import DLY_LABEL, DLY_START, DLY_VALUES, stations_near
from sportlake.lake.files import RawFile, list_files
from sportlake.lake.settings import bundled, table_settings
from sportlake.lake.source import Task

LISTS_KEPT_FOR = timedelta(days=30)
# The second thermometer fills the first one's gaps; few stations but airports measure wind.
STATIONS_A_PARK = {"TMAX": 2, "AWND": 1}
STATION_LINE = re.compile(rb"[\w-]{11} +-?\d+\.\d+ +-?\d+\.\d+ ")
INVENTORY_LINE = re.compile(
    rf"^([\w-]{{11}}) +(-?[\d.]+) +(-?[\d.]+) ({'|'.join(STATIONS_A_PARK)}) (\d{{4}}) (\d{{4}})",
    re.ASCII | re.MULTILINE,
)


def _is_list(content: bytes) -> bool:
    if not STATION_LINE.match(content):
        raise BadReplyError("the reply is not a list of stations")
    return True


def _is_station(content: bytes) -> bool:
    last_line = content.rstrip(b"\r\n").rpartition(b"\n")[2].decode("ascii", "replace")
    if not DLY_LABEL.match(last_line) or not DLY_VALUES.match(last_line, DLY_START):
        raise BadReplyError("the reply is not a whole .dly file")
    return True


def _parks(raw: str) -> pd.DataFrame:
    own = [file for file in list_files(raw, "reference") if file.basename == "parks.csv"]
    task = Task([], [RawFile.holding("parks.csv", bundled("parks.csv")), *own])
    [(_, parks)] = PARKS_SOURCE.read(task)
    return parks.to_pandas()


def _inventory(file: RawFile) -> pd.DataFrame:
    numbers = {"latitude": float, "longitude": float, "first_year": int, "last_year": int}
    columns = ["id", "latitude", "longitude", "element", "first_year", "last_year"]
    return pd.DataFrame(INVENTORY_LINE.findall(file.read_text()), columns=columns).astype(numbers)


def needed_stations(parks: pd.DataFrame, inventory: pd.DataFrame, seasons: range) -> list[str]:
    """For each season and park then in use, the nearest stations that were reporting."""
    limit_km = table_settings("weather")["station_within_km"]
    near = (
        stations_near(parks, inventory.drop_duplicates("id"), limit_km)
        .merge(inventory, on="id")
        .merge(parks[["park_id", "first_season", "last_season"]], on="park_id")
        .sort_values(["km", "id"])
    )
    needed: set[str] = set()
    for season in seasons:
        year = min(season, inventory["last_year"].max())
        out_of_use = (near["first_season"] > season) | (near["last_season"] < season)
        active = near[~out_of_use & (near["first_year"] <= year) & (near["last_year"] >= year)]
        for element, count in STATIONS_A_PARK.items():
            needed.update(active[active["element"] == element].groupby("park_id").head(count)["id"])
    return sorted(needed)


def weather(client: Client, seasons: range) -> list[Wanted]:
    for name in ("ghcnd-stations.txt", "ghcnd-inventory.txt"):
        client.fetch(Wanted(name, f"weather/{name}.gz", _is_list, client.today - LISTS_KEPT_FOR))
    inventory = _inventory(client.file("weather/ghcnd-inventory.txt.gz"))
    complete = date(seasons[-1] + 1, 1, 1)
    # A build can skip the unwanted years of a .dly file without parsing them, unlike a CSV's.
    return [
        Wanted(f"all/{station}.dly", f"weather/{station}.dly.gz", _is_station, complete)
        for station in needed_stations(_parks(client.raw), inventory, seasons)
    ]

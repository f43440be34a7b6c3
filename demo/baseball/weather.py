"""Simulated weather, and its files in the layouts of NOAA's GHCN-Daily."""

from __future__ import annotations

import math
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from sportlake.demo.baseball.league import SEASONS, Park

ELEMENTS = ("TMAX", "TMIN", "PRCP", "AWND")


class Day(NamedTuple):
    high_c: float
    low_c: float
    rain_mm: float
    wind_ms: float


Weather = dict[Park, dict[date, Day]]


def make_weather(park: Park, random: Random) -> dict[date, Day]:
    days, spell = {}, 0.0
    for season in SEASONS:
        for offset in range(153):  # March to July
            spell = 0.7 * spell + random.gauss(0, 2.5)
            high = 44 - 0.8 * park.latitude + 16 * math.sin(offset / 100) + spell
            rain = random.expovariate(0.2) if random.random() < 0.25 else 0
            day = Day(high, high - random.uniform(6, 13), rain, random.uniform(1, 7))
            days[date(season, 3, 1) + timedelta(offset)] = day
    return days


def _fixed_width(station: str, days: dict[date, Day]) -> Iterator[str]:
    for month, dates in groupby(days, key=lambda day: f"{day:%Y%m}"):
        readings = [days[day] for day in dates]
        for place, element in enumerate(ELEMENTS):
            values = [round(10 * reading[place]) for reading in readings]
            cells = (f"{value:5}   " for value in values + [-9999] * (31 - len(values)))
            yield f"{station}{month}{element}{''.join(cells)}\n"


def _comma_separated(station: str, days: dict[date, Day]) -> Iterator[str]:
    for day, reading in days.items():
        for element, value in zip(ELEMENTS, reading, strict=True):
            yield f"{station},{day:%Y%m%d},{element},{round(10 * value)},,,,\n"


def write_weather(raw: Path, weather: Weather) -> None:
    """A station 5 km from each park, half of them in each layout."""
    folder = raw / "weather"
    folder.mkdir(parents=True, exist_ok=True)
    stations = []
    for number, (park, days) in enumerate(weather.items()):
        station = f"ZZ0000{park.id}"
        place = f"{park.latitude + 0.045:8.4f} {park.longitude:9.4f} {park.altitude_m:6.1f}"
        stations.append(f"{station} {place}    {park.name.upper():44}\n")
        suffix, lines = ("csv", _comma_separated) if number % 2 else ("dly", _fixed_width)
        (folder / f"{station}.{suffix}").write_text("".join(lines(station, days)))
    (folder / "ghcnd-stations.txt").write_text("".join(stations))

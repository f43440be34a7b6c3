"""Weather at each game: NOAA's nearest reporting station, beside what the scorer noted."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.weather import ghcn
from sportlake.lake.errors import InputError
from sportlake.lake.source import Source, Task
from sportlake.lake.table import DATE, FLAG, REAL, SEASON, TEXT, Column, Table

KM_PER_MILE = 1.609344
READINGS = {
    "high_c": "highest temperature, in Celsius",
    "low_c": "lowest temperature, in Celsius",
    "precipitation_mm": "rain and melted snow, in millimetres",
    "snow_mm": "snowfall, in millimetres",
    "wind_kmh": "mean wind speed, in kilometres an hour",
}

WEATHER = Table(
    "weather",
    "The weather at each game. Each daily reading is from the nearest station that reported it, "
    "and is of the open air whatever the roof.",
    key=["game_id"],
    columns=[
        Column("game_id", TEXT, "The game.", "morning"),
        SEASON,
        Column("game_date", DATE, "The day on which the game began.", "morning"),
        Column("roof", TEXT, "The park's roof: `open`, `retractable` or `dome`.", "morning"),
        *(
            Column(f"yesterday_{name}", REAL, f"The previous day's {meaning}.", "morning")
            for name, meaning in READINGS.items()
        ),
        Column("indoors", FLAG, "Whether it was played under a closed roof.", "first_pitch"),
        Column("game_temperature_c", REAL, "Celsius at game time, by the scorer.", "first_pitch"),
        Column("game_wind_kmh", REAL, "Wind speed at game time, by the scorer.", "first_pitch"),
        Column("game_wind_direction", TEXT, "As `wind_direction` in `games`.", "first_pitch"),
        *(
            Column(name, REAL, f"The day's {meaning}.", "after")
            for name, meaning in READINGS.items()
        ),
        Column("station_id", TEXT, "The GHCN station that gave `high_c`.", "after"),
        Column("station_km", REAL, "That station's distance from the park.", "after"),
    ],
)


def _stations(task: Task) -> pd.DataFrame:
    lists = [
        ghcn.read_stations(file, task.set_aside)
        for file in task.files
        if ghcn.is_station_list(file)
    ]
    if not lists:
        reason = "its station cannot be placed; put NOAA's ghcnd-stations.txt beside it"
        raise InputError(task.files[0].name, None, reason)
    return pd.concat(lists).drop_duplicates("id", keep="last")


def _observations(task: Task, listed: pd.Series, near: pd.Series) -> Iterator[pa.Table]:
    known, wanted = set(listed), pa.array(near.unique(), TEXT)
    for file in task.files:
        if ghcn.is_station_list(file) or ghcn.year_in_name(file) not in (None, *task.seasons):
            continue
        unknown: set[str] = set()
        for rows in ghcn.read_observations(file, task.seasons, task.set_aside):
            unknown |= set(rows["id"].unique().drop_null().to_pylist()) - known
            yield rows.filter(pc.is_in(rows["id"], wanted))
        if unknown:
            others = f" and {len(unknown) - 1} more" if len(unknown) > 1 else ""
            reason = f"unknown station: the station list lacks {min(unknown)}{others}"
            task.set_aside(file.name, None, reason)


def _nearest_readings(task: Task, parks: pd.DataFrame) -> pd.DataFrame:
    """For each park, date and element, the reading of the nearest station that has one."""
    stations = _stations(task)
    near = ghcn.stations_near(parks, stations, task.settings["station_within_km"])
    none = pa.schema({"id": TEXT, "date": DATE, "element": TEXT, "data_value": "int32"})
    batches = [none.empty_table(), *_observations(task, stations["id"], near["id"])]
    return (
        pa.concat_tables(batches)
        .to_pandas(date_as_object=False)
        .drop_duplicates(["id", "date", "element"], keep="last")  # the newer file wins
        .merge(near, on="id")
        .sort_values(["km", "id"])
        .drop_duplicates(["park_id", "date", "element"])
    )


def _at_game_time(games: pd.DataFrame) -> dict[str, pd.Series]:
    # Only the scorer knows whether a retractable roof was closed.
    closed = (games["sky"] == "dome").astype("boolean").where(games["sky"].notna())
    return {
        "indoors": closed.fillna(
            games["roof"].map({"dome": True, "open": False}).astype("boolean")
        ),
        "game_temperature_c": ((games["temperature_f"] - 32) / 1.8).round(1),
        "game_wind_kmh": (games["wind_mph"] * KM_PER_MILE).round(1),
        "game_wind_direction": games["wind_direction"],
    }


def read_weather(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    noted = ["park_id", "sky", "temperature_f", "wind_mph", "wind_direction"]
    games = task.inputs["games"].select(["game_id", "season", "game_date", *noted])
    parks = task.inputs["parks"].select(["park_id", "latitude", "longitude", "roof"]).to_pandas()
    rows = games.to_pandas(date_as_object=False).merge(parks, on="park_id", how="left")
    unplaced = rows[rows["latitude"].isna() | rows["longitude"].isna()]
    for (season, park_id), count in unplaced.groupby(["season", "park_id"]).size().items():
        reason = f"park without a position: {park_id} ({count} games); add it to this file"
        task.set_aside("reference/parks.csv", None, reason, season)
    readings = _nearest_readings(task, parks[parks["park_id"].isin(rows["park_id"])])
    today, yesterday = (
        pd.MultiIndex.from_arrays([rows["park_id"], rows["game_date"] - pd.Timedelta(days=back)])
        for back in (0, 1)
    )
    columns = _at_game_time(rows)
    for element, (name, unit) in ghcn.ELEMENTS.items():
        daily = readings[readings["element"] == element].set_index(["park_id", "date"])
        values = (daily["data_value"] * unit).round(2)
        columns[name] = values.reindex(today).to_numpy()
        columns[f"yesterday_{name}"] = values.reindex(yesterday).to_numpy()
        if name == "high_c":
            columns["station_id"] = daily["id"].reindex(today).to_numpy()
            columns["station_km"] = daily["km"].round(1).reindex(today).to_numpy()
    rows = rows.assign(**columns).sort_values("game_id")
    arrays = [pa.array(rows[name], from_pandas=True) for name in WEATHER.names]
    yield WEATHER, pa.table(arrays, WEATHER.names).cast(WEATHER.schema)


GHCN = Source(
    "weather",
    tables=[WEATHER],
    folders=["weather"],
    patterns=["*.dly", "*.csv", "*stations*.txt"],
    read=read_weather,
    inputs=["games", "parks"],
    together=True,
    cut=ghcn.cut,
)

"""The alternative to `nfl_rushes`: the same table from train.csv in vectorised pandas and NumPy.

It trusts its input, shares our geometry, and does not write `nfl_tracking`.
"""

import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sportlake.features import rush_geometry as geometry

CODES = {"ARZ": "ARI", "BLT": "BAL", "CLV": "CLE", "HST": "HOU"}
UNUSED = {"GameWeather", "Humidity", "WindDirection", "TimeHandoff"}


def standardise(rows: pd.DataFrame) -> None:
    left, first_season = rows.PlayDirection == "left", rows.Season == 2017
    rows["PossessionTeam"] = rows.PossessionTeam.replace(CODES)
    rows["offense"] = (rows.Team == "home") == (rows.PossessionTeam == rows.HomeTeamAbbr)
    rows["X"] = rows.X.mask(left, 120 - rows.X).round(2)
    rows["Y"] = rows.Y.mask(left, 53.3 - rows.Y).round(2)
    rows["S"] = rows.S.mask(first_season, 10 * rows.Dis)
    rows["Dir"] = (rows.Dir + 180 * left) % 360
    rows["Orientation"] = (rows.Orientation + 180 * left + 90 * first_season) % 360
    rows["date"] = pd.to_datetime(rows.GameId // 100, format="%Y%m%d")
    born = pd.to_datetime(rows.PlayerBirthDate, format="%m/%d/%Y")
    rows["age"] = (rows.date - born).dt.days / 365.25
    heights = {
        text: 12 * int(text[0]) + int(text[2:]) for text in rows.PlayerHeight.dropna().unique()
    }
    rows["height"] = rows.PlayerHeight.map(heights)


def situations(plays: pd.DataFrame) -> pd.DataFrame:
    own_half = plays.FieldPosition.replace(CODES) == plays.PossessionTeam
    clock = plays.GameClock.str[:2].astype(int) * 60 + plays.GameClock.str[3:5].astype(int)
    played = pd.to_timedelta(3.1 * (900 * plays.Quarter - clock), unit="s")
    kickoff = (pd.to_datetime(plays.TimeSnap) - played).dt.tz_convert("America/New_York")
    wind = plays.WindSpeed.astype(str).str.extract(r"(\d+)(?:-(\d+))?").astype(float)
    return plays.assign(
        yards_to_goal=plays.YardLine.mask(own_half, 100 - plays.YardLine),
        GameClock=clock,
        TimeSnap=np.digitize(kickoff.dt.hour + kickoff.dt.minute / 60, [15, 18.5]),
        WindSpeed=wind.mean(axis=1),
        Turf=plays.Turf.str.contains("grass", case=False),
        StadiumType=plays.StadiumType.str.contains("closed|indoor|dome", case=False),
    )


def rushes(path: str) -> pa.Table:
    rows = pd.read_csv(path, usecols=lambda name: name not in UNUSED, dtype={"WindSpeed": str})
    standardise(rows)

    def by_play(values: pd.Series) -> np.ndarray:
        return values.to_numpy().reshape(-1, 22)

    place = by_play(rows.X + 1j * rows.Y)
    order = geometry.player_order(
        place, by_play(rows.NflId == rows.NflIdRusher), by_play(rows.offense), by_play(rows.NflId)
    )
    slots = order + 22 * np.arange(len(order))[:, None]
    place = place.ravel()[slots]
    motion = geometry.velocity(rows.S.to_numpy(), rows.Dir.to_numpy())[slots]
    plays = situations(rows.iloc[slots[:, 0]])
    plays = plays.assign(**geometry.summary(place, motion, 110 - plays.yards_to_goal.to_numpy()))
    measured = ["JerseyNumber", "X", "Y", "S", "A", "Dis", "Dir", "Orientation", "PlayerWeight"]
    lists = {name: rows[name].to_numpy(np.float32)[slots] for name in [*measured, "height", "age"]}
    lists |= {n: rows[n].to_numpy()[slots] for n in ("NflId", "Position", "PlayerCollegeName")}
    table = pa.Table.from_pandas(plays.drop(columns=list(lists)), preserve_index=False)
    lists["grid"] = geometry.defender_by_blocker(place, motion)
    lists["pursuit"] = geometry.defender_to_rusher(place, motion)
    for name, values in lists.items():
        column = pa.FixedSizeListArray.from_arrays(pa.array(values.ravel()), values[0].size)
        table = table.append_column(name, column)
    return table


if __name__ == "__main__":
    pq.write_table(rushes(sys.argv[1]), sys.argv[2])

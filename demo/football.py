"""Simulated rushes in the layout of the Big Data Bowl 2020's train.csv.

A run ends where the first defender can meet it. A blocker standing between a defender and the
rusher delays him, so gains depend on the geometry of all 22 players and on nothing else.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

OPENING_SUNDAYS = [date(2017, 9, 10), date(2018, 9, 9), date(2019, 9, 8)]
WEEKS = 16
TEAMS = np.array(
    [
        "ARI",
        "BAL",
        "CLE",
        "HOU",
        "ATL",
        "BUF",
        "CHI",
        "DAL",
        "DEN",
        "GB",
        "KC",
        "MIA",
        "NE",
        "PHI",
        "SEA",
        "TB",
    ]
)
# The real file spells four teams another way in its possession and field position columns.
PLAY_BY_PLAY = np.array(["ARZ", "BLT", "CLV", "HST", *TEAMS[4:]])
KICKOFFS_UTC = np.array([17 * 60, 20 * 60 + 25, 24 * 60 + 20])
LENGTH, WIDTH = 120.0, 53.3

# Position, yards past the line, yards from the ball, how far each strays, and weight.
LINEUP = [
    ("RB", -4.6, 0.0, 0.7, 1.2, 215),
    ("QB", -4.2, 0.0, 0.7, 1.0, 222),
    ("C", 0.2, 0.0, 0.6, 0.8, 305),
    ("G", 0.1, -1.5, 0.7, 0.9, 315),
    ("G", 0.1, 1.5, 0.7, 0.9, 315),
    ("T", 0.0, -3.1, 0.7, 0.9, 318),
    ("T", 0.0, 3.1, 0.7, 0.9, 318),
    ("TE", 0.2, 4.7, 0.9, 1.2, 255),
    ("WR", 0.6, -8.0, 1.1, 2.2, 200),
    ("WR", 1.2, -14.0, 1.1, 2.4, 200),
    ("WR", 1.2, 13.0, 1.1, 2.4, 200),
    ("DT", 0.9, -0.9, 0.7, 1.0, 308),
    ("DT", 0.9, 1.1, 0.7, 1.0, 308),
    ("DE", 0.5, -3.7, 0.8, 1.1, 275),
    ("DE", 0.6, 4.2, 0.8, 1.1, 275),
    ("ILB", 3.6, -1.6, 1.0, 1.6, 240),
    ("OLB", 3.4, 2.4, 1.0, 1.6, 240),
    ("CB", 3.5, -8.0, 1.6, 2.4, 193),
    ("CB", 5.0, -14.0, 2.0, 2.4, 193),
    ("CB", 5.0, 13.0, 2.0, 2.4, 193),
    ("SS", 8.0, 4.0, 3.0, 3.5, 207),
    ("FS", 13.5, -2.0, 3.0, 4.5, 203),
]
POSITIONS, DEPTHS, SPLITS, DEPTH_SPREADS, SPLIT_SPREADS, WEIGHTS = map(
    np.array, zip(*LINEUP, strict=True)
)
PLAYERS = len(LINEUP)
ON_OFFENSE = np.arange(PLAYERS) < 11


def write(raw: Path, seed: int, plays: int = 4_000) -> None:
    """Write about `plays` rushes over three seasons to raw/nfl/simulated/train.csv."""
    path = raw / "nfl" / "simulated" / "train.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for number, rows in enumerate(weeks(seed, plays)):
            csv.write_csv(rows, file, csv.WriteOptions(include_header=number == 0))


def weeks(seed: int, plays: int) -> Iterator[pa.Table]:
    rng = np.random.default_rng(seed)
    roster = _roster(rng)
    shares = np.array_split(np.arange(plays), len(OPENING_SUNDAYS) * WEEKS)
    for number, share in enumerate(shares):
        season, week = divmod(number, WEEKS)
        if len(share):
            yield _week(rng, roster, OPENING_SUNDAYS[season], week, len(share))


def _roster(rng: np.random.Generator) -> pa.Table:
    """Each team's 22 players, in the order of LINEUP."""
    count = len(TEAMS) * PLAYERS
    born = [date(1987, 1, 1) + timedelta(days=int(days)) for days in rng.integers(0, 3300, count)]
    return pa.table(
        {
            "NflId": 9_000_001 + np.arange(count),
            "DisplayName": [f"Sim Player {number:03}" for number in range(1, count + 1)],
            "JerseyNumber": np.tile(4 * np.arange(1, PLAYERS + 1), len(TEAMS)),
            "PlayerHeight": [f"{n // 12}-{n % 12}" for n in rng.integers(69, 79, count)],
            "PlayerWeight": np.tile(WEIGHTS, len(TEAMS)) + rng.integers(-12, 13, count),
            "PlayerBirthDate": [f"{day:%m/%d/%Y}" for day in born],
            "PlayerCollegeName": [f"Sim College {n}" for n in rng.integers(1, 60, count)],
            "Position": np.tile(POSITIONS, len(TEAMS)),
        }
    )


def _handoffs(rng: np.random.Generator, plays: int) -> tuple[np.ndarray, np.ndarray]:
    """Places relative to the ball's spot, and velocities, as downfield + 1j * sideways."""
    size = (plays, PLAYERS)
    strong_side = rng.choice([-1, 1], (plays, 1))
    place = rng.normal(DEPTHS, DEPTH_SPREADS, size) + 1j * strong_side * rng.normal(
        SPLITS, SPLIT_SPREADS, size
    )
    aim = rng.normal(0, 0.6, (plays, 1))
    flow = np.where(ON_OFFENSE, 1.0, -0.6) + 2j * np.sin(aim)
    motion = flow + rng.normal(0, 1.2, size) + 1j * rng.normal(0, 1.2, size)
    motion[:, :1] = rng.normal(4.4, 1.0, (plays, 1)).clip(0.5) * np.exp(1j * aim)
    return place, motion


def _gains(rng: np.random.Generator, place: np.ndarray, motion: np.ndarray) -> np.ndarray:
    soon = place + 0.5 * motion
    rusher, blockers, defenders = soon[:, :1], soon[:, 2:11], soon[:, 11:]
    gap = defenders - rusher
    shield = defenders - 0.8 * gap / np.abs(gap)
    hold = np.exp(-(np.abs(blockers[:, None] - shield[..., None]) ** 2) / 3).max(axis=2)
    meeting = rusher.real + 0.6 * gap.real.clip(0) + 0.8 * np.abs(gap.imag) + 5.5 * hold
    meeting = np.sort(meeting + rng.normal(0, 1.3, meeting.shape), axis=1)
    tackles_broken = (rng.geometric(0.62, len(place)) - 1).clip(max=10)
    stopped = np.take_along_axis(meeting, tackles_broken[:, None], axis=1)[:, 0]
    breaks_away = rng.random(len(place)) < 0.012 * stopped.clip(0) ** 1.5
    return stopped + rng.gamma(1, 1.2, len(place)) + breaks_away * rng.exponential(12, len(place))


def _week(
    rng: np.random.Generator, roster: pa.Table, opener: date, week: int, plays: int
) -> pa.Table:
    sunday = opener + timedelta(weeks=week)
    game = np.arange(plays) * (len(TEAMS) // 2) // plays
    in_game = np.arange(plays) - np.searchsorted(game, game)
    home, away = rng.permutation(len(TEAMS)).reshape(2, -1)[:, game]
    home_ball, leftward = rng.random((2, plays)) < 0.5
    offense, defense = np.where(home_ball, [home, away], [away, home])
    to_goal = np.rint(1 + 98 * rng.beta(1.5, 1.4, plays)).astype(int)
    place, motion = _handoffs(rng, plays)
    yards = np.rint(_gains(rng, place, motion)).astype(int).clip(to_goal - 100, to_goal)
    box = (place[:, 11:].real < 5) & (np.abs(place[:, 11:].imag) < 6)
    place += (110 - to_goal + 1j * rng.choice([23.6, WIDTH / 2, 29.7], plays))[:, None]
    player = PLAYERS * np.where(ON_OFFENSE, offense[:, None], defense[:, None]) + np.arange(PLAYERS)

    game_id = int(f"{sunday:%Y%m%d}") * 100 + game
    played = (3600 * (in_game + rng.random(plays)) / np.bincount(game)[game]).astype(int)
    snap = np.datetime64(sunday, "s") + 60 * KICKOFFS_UTC[game % 3] + 3 * played
    situation: dict[str, Any] = {
        "GameId": game_id,
        "PlayId": game_id * 10_000 + 40 + 7 * in_game,
        "Season": np.full(plays, opener.year),
        "YardLine": np.minimum(to_goal, 100 - to_goal),
        "Quarter": played // 900 + 1,
        "GameClock": [f"{left // 60:02}:{left % 60:02}:00" for left in 900 - played % 900],
        "PossessionTeam": PLAY_BY_PLAY[offense],
        "Down": rng.choice([1, 2, 3, 4], plays, p=[0.56, 0.34, 0.09, 0.01]),
        "Distance": np.minimum(to_goal, rng.integers(1, 16, plays).clip(max=10)),
        "FieldPosition": pa.array(
            PLAY_BY_PLAY[np.where(to_goal > 50, offense, defense)], mask=to_goal == 50
        ),
        "HomeScoreBeforePlay": 7 * (played // 1000),
        "VisitorScoreBeforePlay": 3 * (played // 550),
        "NflIdRusher": roster["NflId"].take(player[:, 0]),
        "OffenseFormation": rng.choice(["SINGLEBACK", "SHOTGUN", "I_FORM", "PISTOL"], plays),
        "OffensePersonnel": np.full(plays, "1 RB, 1 TE, 3 WR"),
        "DefendersInTheBox": box.sum(axis=1),
        "DefensePersonnel": np.full(plays, "4 DL, 2 LB, 5 DB"),
        "PlayDirection": np.where(leftward, "left", "right"),
        "TimeHandoff": np.datetime_as_string(snap + 1, "ms", "UTC"),
        "TimeSnap": np.datetime_as_string(snap, "ms", "UTC"),
        "Yards": yards,
        "HomeTeamAbbr": TEAMS[home],
        "VisitorTeamAbbr": TEAMS[away],
        "Week": np.full(plays, week + 1),
        **_venues(rng, home),
    }
    # Like the real file, it lists a play's rows in no order that a model could lean on.
    order = rng.permuted(np.arange(plays * PLAYERS).reshape(plays, PLAYERS), axis=1).ravel()
    sensors = _sensors(rng, place, motion, leftward[:, None], opener.year)
    sensors["Team"] = np.where(home_ball[:, None] == ON_OFFENSE, "home", "away")
    parts = [
        pa.table(situation).take(order // PLAYERS),
        pa.table({name: values.ravel()[order] for name, values in sensors.items()}),
        roster.take(player.ravel()[order]),
    ]
    return pa.table({name: part[name] for part in parts for name in part.column_names})


def _venues(rng: np.random.Generator, home: np.ndarray) -> dict[str, np.ndarray]:
    def by_venue(choices: list[Any]) -> np.ndarray:
        return rng.choice(choices, len(TEAMS))[home]

    return {
        "Stadium": np.char.add("Simulated Stadium ", TEAMS[home]),
        "Location": np.char.add("Sim City, ", TEAMS[home]),
        "StadiumType": np.array(["Outdoor", "Oudoor", "Dome", "Retr. Roof - Open"])[home % 4],
        "Turf": np.array(["Grass", "Field Turf", "Natural grass"])[home % 3],
        "GameWeather": by_venue(["Sunny", "Cloudy", "Rain"]),
        "Temperature": by_venue([*range(30, 90)]),
        "Humidity": by_venue([*range(20, 95)]),
        "WindSpeed": by_venue(["3", "8", "12", "10-20", "E", "15 gusts up to 25"]),
        "WindDirection": by_venue(["N", "SW", "E"]),
    }


def _sensors(
    rng: np.random.Generator,
    place: np.ndarray,
    motion: np.ndarray,
    leftward: np.ndarray,
    season: int,
) -> dict[str, np.ndarray]:
    """What the NFL's chips would record, with the faults that they had in 2017."""
    place = np.where(leftward, LENGTH + 1j * WIDTH - place, place)
    direction = 90 - np.angle(motion, deg=True) + 180 * leftward
    facing = direction + rng.normal(0, 35, place.shape) - (90 if season == 2017 else 0)
    readings = {
        "X": place.real,
        "Y": place.imag,
        "S": np.abs(motion) * (rng.uniform(0.5, 1.2, place.shape) if season == 2017 else 1),
        "A": rng.gamma(3, 0.55, place.shape),
        "Dis": np.abs(motion) / 10,
        "Orientation": facing % 360,
        "Dir": direction % 360,
    }
    return {name: values.round(2) for name, values in readings.items()}

"""The rushing study's input: 22 players by 38 numbers, with the play repeated on every row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.training.encode import Standard, codes, lists, numbers

PLAYERS, WIDTH = 22, 38
PLAYER_NUMBERS = [
    "player_x",
    "player_y",
    "player_speed",
    "player_acceleration",
    "player_distance",
    "player_orientation",
    "player_direction",
    "player_jersey",
    "player_height",
    "player_weight",
    "player_age",
]
PLAY_NUMBERS = [
    "season",
    "week",
    "quarter",
    "clock_seconds",
    "down",
    "yards_to_go",
    "home_score",
    "away_score",
    "defenders_in_box",
    "leftward",
    # The study turns both the time of the snap and that of the handoff into the slot.
    "kickoff_slot",
    "kickoff_slot",
]
CATEGORIES = [
    "player_id",
    "player_college",
    "player_position",
    "offense",
    "formation",
    "offense_personnel",
    "defense_personnel",
    "home_team",
    "away_team",
    "stadium",
    "location",
    "turf",
]
COLUMNS = list(dict.fromkeys([*PLAYER_NUMBERS, *PLAY_NUMBERS, *CATEGORIES, "yards_to_goal"]))


def _values(rows: pa.Table, name: str) -> pa.ChunkedArray:
    return pc.list_flatten(rows[name]) if name.startswith("player_") else rows[name]


def _commonest_first(values: pa.ChunkedArray) -> list[Any]:
    counts = {found["values"]: found["counts"] for found in pc.value_counts(values).to_pylist()}
    return sorted(counts.keys() - {None, ""}, key=lambda value: (-counts[value], value))


def _unscaled(rows: pa.Table, vocabularies: dict[str, list[Any]]) -> np.ndarray:
    to_goal = numbers(rows, ["yards_to_goal"])
    home_ball = pc.equal(rows["offense"], rows["home_team"]).fill_null(False).to_numpy()
    columns = [
        *(lists(rows, name, PLAYERS) for name in PLAYER_NUMBERS),
        *numbers(rows, PLAY_NUMBERS).T,
        # An unknown or missing value shares the code of the commonest one.
        *(codes(_values(rows, name), known).clip(1) for name, known in vocabularies.items()),
        home_ball[:, None] == (np.arange(PLAYERS) < PLAYERS // 2),
        np.minimum(to_goal, 100 - to_goal),
        to_goal > 50,
    ]
    matrix = np.empty((len(rows), PLAYERS, WIDTH), np.float32)
    for index, values in zip(range(WIDTH), columns, strict=True):
        matrix[..., index] = values.reshape(len(rows), -1)
    return matrix


@dataclass
class Matrix:
    """Gaps take the training rows' mean or mode, and each column is standardised on them."""

    vocabularies: dict[str, list[Any]]
    scaler: Standard

    @classmethod
    def fit(cls, rows: pa.Table) -> Matrix:
        vocabularies = {name: _commonest_first(_values(rows, name)) for name in CATEGORIES}
        return cls(vocabularies, Standard.fit(_unscaled(rows, vocabularies).reshape(-1, WIDTH)))

    def __call__(self, rows: pa.Table) -> np.ndarray:
        return self.scaler(_unscaled(rows, self.vocabularies))

"""Sums over earlier pitches: the one place where the time rule for pitches is applied.

A pitch sees the games completed before its date, and its own game so far. It never sees another
game of the same day, nor a suspended game that has yet to be finished.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numba
import numpy as np
import pandas as pd

NEVER = np.iinfo(np.int32).max


def group_of(*columns: np.ndarray | pd.Series) -> np.ndarray:
    """A small number for each distinct combination of values. Null is a value like any other."""
    group = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        group = group * len(values) + codes
    return pd.factorize(group)[0]


@dataclass(frozen=True)
class Timeline:
    """One season's pitches, in order of date, game, at-bat and pitch."""

    game: np.ndarray
    day: np.ndarray
    known_day: np.ndarray
    by_known_day: np.ndarray

    @classmethod
    def of(cls, pitches: pd.DataFrame) -> Timeline:
        new_year = pd.Timestamp(int(pitches["season"].iloc[0]), 1, 1)
        day, known_day = (
            (pitches[date] - new_year).dt.days.fillna(NEVER).to_numpy(np.int64)
            for date in ("game_date", "known_on")
        )
        return cls(group_of(pitches["game_pk"]), day, known_day, known_day.argsort(kind="stable"))

    def sums(
        self,
        group: np.ndarray,
        values: np.ndarray,
        under: np.ndarray,
        wanted: np.ndarray,
        half_life: float = math.inf,
    ) -> np.ndarray:
        """For each pitch, what the earlier pitches of its group add up to, by pitch type.

        Pitch i adds `values[:, i, j]` to type `under[i, j]`, and is given the sums of the types
        `wanted[i]`, shaped (value, pitch, wanted). Type -1 takes and holds nothing. A pitch's
        weight halves every `half_life` days.
        """
        types = max(under.max(), wanted.max(), 0) + 1
        state = np.zeros((2, group.max() + 1, types, len(values)))
        sums = np.zeros((len(values), *wanted.shape), np.float32)
        _accumulate(
            self.game,
            self.day,
            self.known_day,
            self.by_known_day,
            np.exp2(self.day / half_life),
            group,
            np.ascontiguousarray(values, np.float32),
            np.ascontiguousarray(under, np.int16),
            np.ascontiguousarray(wanted, np.int16),
            state[0],
            state[1],
            sums,
        )
        return sums

    def mean(
        self, group: np.ndarray, values: pd.Series, usual: float = 0, doubt: float = 0
    ) -> np.ndarray:
        """The mean of the group's earlier values and `doubt` usual ones; NaN if there are none."""
        known = values.notna().to_numpy()
        one_type = np.zeros((len(group), 1), np.int16)
        added = np.stack([values.to_numpy(float, na_value=0), known])[:, :, None]
        total, count = self.sums(group, added, one_type, one_type)[:, :, 0]
        return (total + doubt * usual) / np.where(count + doubt > 0, count + doubt, np.nan)


@numba.njit(cache=True)
def _accumulate(
    game: np.ndarray,
    day: np.ndarray,
    known_day: np.ndarray,
    by_known_day: np.ndarray,
    weight: np.ndarray,
    group: np.ndarray,
    values: np.ndarray,
    under: np.ndarray,
    wanted: np.ndarray,
    finished: np.ndarray,
    this_game: np.ndarray,
    sums: np.ndarray,
) -> None:
    # Later days weigh more and each answer is scaled back, so nothing stored has to be decayed.
    last_game = np.full(len(finished), -1)
    released = 0
    for pitch in range(len(game)):
        while released < len(game) and known_day[by_known_day[released]] < day[pitch]:
            past = by_known_day[released]
            released += 1
            for j in range(under.shape[1]):
                if under[past, j] >= 0:
                    for k in range(len(values)):
                        finished[group[past], under[past, j], k] += (
                            weight[past] * values[k, past, j]
                        )
        own = group[pitch]
        if last_game[own] != game[pitch]:
            last_game[own] = game[pitch]
            this_game[own] = 0
        scale = 1 / weight[pitch]
        for j in range(wanted.shape[1]):
            kind = wanted[pitch, j]
            if kind >= 0:
                for k in range(len(values)):
                    sums[k, pitch, j] = finished[own, kind, k] * scale + this_game[own, kind, k]
        for j in range(under.shape[1]):
            if under[pitch, j] >= 0:
                for k in range(len(values)):
                    this_game[own, under[pitch, j], k] += values[k, pitch, j]

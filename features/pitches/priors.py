"""What earlier pitches say of the next one's type and location.

Each pitch has a few options: the types that the pitcher is likeliest to throw to this side. Priors
are kept by option, so that no list of pitch types is fixed anywhere. Every estimate is shrunk by
some pitches of `doubt`, and old pitches fade with a half-life in days.
"""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from sportlake.features.pitches.columns import OPTIONS
from sportlake.features.pitches.earlier import Timeline, group_of

MIX_HALF_LIFE = 40
# On 1 April, last season's mix is worth at most this many new pitches to one side.
LAST_SEASON_PITCHES, APRIL = 40, 91
# No real outing is this long. It keeps the weights of `latest` within a float's range.
MOST_PITCHES = 300


class Priors:
    """One season's options, and sums by option over earlier pitches, shaped (pitch, option).

    The values to be summed are shaped (value, pitch, 1).
    """

    def __init__(self, pitches: pd.DataFrame, timeline: Timeline, last_season: pd.DataFrame):
        self.pitches, self.timeline = pitches, timeline
        # Sorted, so that ties between options break the same way whatever is thrown later.
        self.types = sorted({*pitches["pitch_type"].dropna().unique(), *last_season["pitch_type"]})
        self.thrown = self.codes("pitch_type")
        self.ones = np.ones((1, len(pitches), 1), np.float32)
        self.hands = group_of(pitches["p_throws"], pitches["stand"])
        self.pitcher = group_of(pitches["pitcher"])
        self.split = group_of(self.pitcher, pitches["stand"])
        self.outing = group_of(self.pitcher, pitches["game_pk"])
        self.batter = group_of(pitches["batter"], pitches["p_throws"])
        self.meeting = group_of(self.outing, pitches["batter"])
        balls, strikes = pitches["balls"], pitches["strikes"]
        self.count = group_of(balls, strikes)
        # Pitchers work much alike within each of: first pitch, two strikes, behind, the rest.
        self.stage = np.select([balls + strikes == 0, strikes == 2, balls > strikes], [0, 1, 2], 3)
        self.options, self.share, self.seen = self._likeliest(last_season)
        self.chosen = (self.options == self.thrown) & (self.thrown >= 0)
        self._thrown_places = np.arange(len(pitches)) * OPTIONS + self.chosen.argmax(axis=1)

    def codes(self, column: str) -> np.ndarray:
        return pd.Categorical(self.pitches[column], self.types).codes[:, None]

    def of_thrown(self, values: np.ndarray) -> np.ndarray:
        """From (value, pitch, option), those of the option that was thrown."""
        return values.reshape(len(values), -1).take(self._thrown_places, axis=1)[:, :, None]

    def sum(self, group: np.ndarray, values: np.ndarray, half_life: float = math.inf) -> np.ndarray:
        return self.timeline.sums(group, values, self.thrown, self.options, half_life)

    def average(
        self, group: np.ndarray, values: np.ndarray, doubt: float, half_life: float = 90
    ) -> np.ndarray:
        """Each option's mean of the values that are known, shrunk towards zero."""
        under = np.where(np.isfinite(values).all(axis=0), self.thrown, -1)
        added = np.concatenate([values, self.ones])
        sums = self.timeline.sums(group, added, under, self.options, half_life)
        with np.errstate(invalid="ignore"):
            return sums[:-1] / (sums[-1] + doubt)

    def latest(self, values: np.ndarray, half_life: int) -> np.ndarray:
        """Each option's sum in this game, where a weight halves every `half_life` pitches."""
        so_far = self.pitches["pitch_count"].clip(upper=MOST_PITCHES)
        weight = np.exp2(one_value(so_far) / half_life)
        return self.sum(self.outing, values * weight) / weight

    def columns(self, found: dict[str, np.ndarray]) -> dict[str, np.ndarray | pd.Categorical]:
        """A column for each option of the arrays that have options, and one for each other."""
        by_option = {name: values for name, values in found.items() if values.ndim == 2}
        columns: dict[str, np.ndarray | pd.Categorical] = {
            name: values for name, values in found.items() if values.ndim == 1
        }
        for option in range(OPTIONS):
            codes, prefix = self.options[:, option], f"option{option + 1}"
            columns[f"{prefix}_type"] = pd.Categorical.from_codes(codes, pd.Index(self.types, str))
            for name, values in by_option.items():
                columns[f"{prefix}_{name}"] = np.where(codes >= 0, values[:, option], np.nan)
        return columns

    def _likeliest(self, last_season: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The options, each one's share, and the pitches behind the shares."""
        width = max(len(self.types), OPTIONS)
        every = np.tile(np.arange(width, dtype=np.int16), (len(self.thrown), 1))

        def counts(group: np.ndarray, half_life: float) -> np.ndarray:
            return self.timeline.sums(group, self.ones, self.thrown, every, half_life)[0]

        league = shrunk(counts(self.hands, math.inf), 0, 1)
        carried = self._carried(last_season, width)
        either_side = shrunk(counts(self.pitcher, MIX_HALF_LIFE) + carried, league, 3)
        this_side = counts(self.split, MIX_HALF_LIFE) + carried
        share = shrunk(this_side, either_side, 8)
        options = np.argsort(-share, axis=1, kind="stable")[:, :OPTIONS]
        share = np.take_along_axis(share, options, axis=1)
        return np.where(share > 0, options, -1).astype(np.int16), share, total(this_side)[:, 0]

    def _carried(self, last_season: pd.DataFrame, width: int) -> np.ndarray:
        """Last season's mix to this side, as a number of pitches that fades through the year."""
        splits = self.pitches.loc[~pd.Series(self.split).duplicated(), ["pitcher", "stand"]]
        known = splits.assign(split=np.arange(len(splits))).merge(last_season)
        counts = np.zeros((len(splits), width), np.float32)
        kinds = pd.Categorical(known["pitch_type"], self.types).codes
        counts[known["split"], kinds] = known["pitches"]
        counts *= LAST_SEASON_PITCHES / np.maximum(total(counts), LAST_SEASON_PITCHES)
        fading = np.exp2(np.minimum(APRIL - self.timeline.day, 0) / MIX_HALF_LIFE)
        return counts[self.split] * fading.astype(np.float32)[:, None]


def one_value(values: pd.Series) -> np.ndarray:
    return values.to_numpy(np.float32, na_value=np.nan)[None, :, None]


def total(counts: np.ndarray) -> np.ndarray:
    # Column by column: NumPy's own order of addition would depend on how many types there are.
    summed = np.zeros(len(counts), np.float32)
    for column in counts.T:
        summed += column
    return summed[:, None]


def shrunk(counts: np.ndarray, prior: np.ndarray | float, doubt: float) -> np.ndarray:
    """Shares of `counts`, after adding `doubt` pitches thrown in the proportions of `prior`."""
    return (counts + doubt * prior) / (total(counts) + doubt)

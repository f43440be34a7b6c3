"""The study's baselines: each pitcher's own habits, shrunk towards the league's."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from sportlake.training.encode import codes, numbers
from sportlake.training.model import State
from sportlake.training.pitches import mixture
from sportlake.training.pitches.base import PLACE, LocationModel, TypeModel

if TYPE_CHECKING:
    from sportlake.training.split import Split

EM_ROUNDS = 25
# Each component starts with this many round pitches of its own, so that none can collapse.
PRIOR_PITCHES, PRIOR_VARIANCE = 3.0, 0.5


def dirichlet_shares(
    pitcher: np.ndarray, kind: np.ndarray, classes: int, alpha: float
) -> np.ndarray:
    """[pitcher, class], from codes that start at 1. Row 0, for a stranger, is the league's mix."""
    counts = np.zeros((pitcher.max() + 1, classes))
    np.add.at(counts, (pitcher, kind - 1), 1)
    league = counts.sum(axis=0) / len(kind)
    return np.asarray((counts + alpha * league) / (counts.sum(axis=1, keepdims=True) + alpha))


class Dirichlet(TypeModel):
    @property
    def columns(self) -> list[str]:
        return ["pitcher"]

    def learn(self, split: Split) -> None:
        rows = split.past.collect(["pitcher", "pitch_type"])
        self.pitchers = np.unique(rows["pitcher"])
        self.shares = dirichlet_shares(
            codes(rows["pitcher"], self.pitchers.tolist()),
            self.thrown(rows),
            len(self.classes),
            self.settings["alpha"],
        )

    def probabilities(self, rows: pa.Table) -> np.ndarray:
        return self.shares[codes(rows["pitcher"], self.pitchers.tolist())]

    def state(self) -> State:
        return super().state() | {"pitchers": self.pitchers, "shares": self.shares}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.pitchers, self.shares = state["pitchers"], state["shares"]


class GaussianMixtures(LocationModel):
    """For each type, a pitcher's own mixture joined to the league's, weighted N to alpha."""

    @property
    def columns(self) -> list[str]:
        return ["pitcher"]

    def learn(self, split: Split) -> None:
        rows = split.past.collect(["pitcher", *self.labels])
        self.pitchers = np.unique(rows["pitcher"])
        places, kind, kinds = numbers(rows, PLACE), self.thrown(rows), len(self.classes) + 1
        own = codes(rows["pitcher"], self.pitchers.tolist()) * kinds + kind
        size = self.settings["components"]
        league = fit_mixtures(places, kind, _spread_out(kinds, size))
        league[0] = fit_mixtures(places[::10], np.zeros_like(kind[::10]), _spread_out(1, size))[0]
        league = np.tile(league, (len(self.pitchers) + 1, 1, 1))
        personal = fit_mixtures(places, own, league)
        thrown = np.bincount(own, minlength=len(league))[:, None]
        trust = thrown / (thrown + self.settings["alpha"])
        personal[:, :, 0] += np.log(np.maximum(trust, 1e-30))
        league[:, :, 0] += np.log1p(-trust)
        joined = np.concatenate([personal, league], axis=1).astype(np.float32)
        self.fitted = joined.reshape(-1, kinds, *joined.shape[1:])

    def mixtures(self, rows: pa.Table, thrown: np.ndarray) -> np.ndarray:
        return np.asarray(self.fitted[codes(rows["pitcher"], self.pitchers.tolist()), thrown])

    def state(self) -> State:
        return super().state() | {"pitchers": self.pitchers, "fitted": self.fitted}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.pitchers, self.fitted = state["pitchers"], state["fitted"]


def _spread_out(groups: int, size: int) -> np.ndarray:
    start = mixture.ring(size) + np.array([-np.log(size), 0, mixture.MIDDLE_HEIGHT, 0, 0, 0])
    return np.tile(start, (groups, 1, 1))


def fit_mixtures(places: np.ndarray, group: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Expectation-maximisation for every group at once. A group without pitches keeps its start.

    One scikit-learn fit for each of some 4,000 pitchers' types would take a minute.
    """
    fitted, size = start.astype(np.float32), start.shape[1]
    cell = (group[:, None] * size + np.arange(size)).ravel()
    x, z = np.repeat(places.astype(np.float64), size, axis=0).T
    powers = [1, x, z, x * x, x * z, z * z]
    for _ in range(EM_ROUNDS):
        log_each = mixture.log_components(fitted[group], places[:, :1], places[:, 1:])
        each = np.exp(log_each.clip(-60))
        share = (each / (each @ np.ones((size, 1), np.float32))).ravel()
        count, *sums = (np.bincount(cell, share * power, fitted[..., 0].size) for power in powers)
        mean_x, mean_z, xx, xz, zz = sums / np.maximum(count, 1e-30)
        own = count / (count + PRIOR_PITCHES)
        covariance = np.stack([xx - mean_x**2, xz - mean_x * mean_z, zz - mean_z**2]) * own
        covariance[[0, 2]] += PRIOR_VARIANCE * (1 - own)
        counts = count.reshape(-1, size)
        weights = (counts + 1) / (counts + 1).sum(axis=1, keepdims=True)
        fitted = mixture.from_moments(weights.ravel(), mean_x, mean_z, *covariance)
        fitted = np.where(counts.any(axis=1)[:, None, None], fitted.reshape(start.shape), start)
        fitted = fitted.astype(np.float32)
    return fitted

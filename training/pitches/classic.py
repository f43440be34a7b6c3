"""The study's scikit-learn classifiers, on its two feature sets, standardised or not."""

from __future__ import annotations

import itertools
import warnings
from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, SGDClassifier

from sportlake.lake.errors import unknown
from sportlake.training.encode import numbers
from sportlake.training.model import State
from sportlake.training.pitches.base import TypeModel
from sportlake.training.pitches.inputs import COMPUTED, OPTIONS, ORIGINAL, Encoder, Layout, each

if TYPE_CHECKING:
    from sportlake.training.split import Split

FEATURE_SETS = {"original": ORIGINAL, "computed": COMPUTED}
MATCHUP = each(OPTIONS, "matchup_share")
# A forest or an SVM can give a type no chance at all, which would score infinitely badly.
LEAST_CHANCE = 1e-4


class Classifier(TypeModel):
    """Holds its training rows in memory, as scikit-learn needs. What it learns is plain arrays."""

    learned: dict[str, np.ndarray]

    @property
    def layout(self) -> Layout:
        if self.settings["features"] not in FEATURE_SETS:
            raise unknown("feature set", self.settings["features"], list(FEATURE_SETS))
        return FEATURE_SETS[self.settings["features"]]

    @property
    def columns(self) -> list[str]:
        return self.layout.columns + (MATCHUP if self.layout is COMPUTED else [])

    @abstractmethod
    def estimate(self, features: sparse.csr_matrix, kind: np.ndarray) -> dict[str, np.ndarray]: ...

    @abstractmethod
    def chances(self, features: sparse.csr_matrix) -> np.ndarray: ...

    def learn(self, split: Split) -> None:
        self.encoder = Encoder.fit(self.layout, split.past, self.classes)
        rows = split.past.collect([*self.columns, "pitch_type"])
        values = self._numbers(rows)
        self.mean, spread = values.mean(axis=0), values.std(axis=0)
        self.spread = np.where(spread > 0, spread, 1)
        with warnings.catch_warnings():
            # The number of passes is a setting, and not a failure.
            warnings.simplefilter("ignore", ConvergenceWarning)
            self.learned = self.estimate(self._features(rows), self.thrown(rows) - 1)

    def _numbers(self, rows: pa.Table) -> np.ndarray:
        values = numbers(rows, self.layout.numbers["context"][0])
        values = np.where(np.isnan(values), self.encoder.scalers["context"].mean, values)
        if self.layout is not COMPUTED:
            return values
        by_class = np.zeros((len(rows), len(self.classes) + 1), np.float32)
        shares = np.nan_to_num(numbers(rows, MATCHUP))
        np.put_along_axis(by_class, self.encoder(rows)["option_types"], shares, axis=1)
        return np.hstack([values, by_class[:, 1:]])

    def _features(self, rows: pa.Table) -> sparse.csr_matrix:
        values, arrays = self._numbers(rows), self.encoder(rows)
        if self.settings["standardize"]:
            values = (values - self.mean) / self.spread
        one_hot = [
            sparse.identity(self.encoder.size(name), np.float32, "csr")[arrays[name][:, 0]]
            for name in self.layout.categories
        ]
        return sparse.hstack([sparse.csr_matrix(values), *one_hot], "csr", np.float32)

    def probabilities(self, rows: pa.Table) -> np.ndarray:
        chances = np.maximum(self.chances(self._features(rows)), LEAST_CHANCE, dtype=np.float64)
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def _scores(self, features: sparse.csr_matrix) -> np.ndarray:
        return np.asarray(features @ self.learned["weights"].T + self.learned["intercepts"])

    def _sgd(self, loss: str) -> SGDClassifier:
        return SGDClassifier(
            loss,
            alpha=self.settings["penalty"],
            learning_rate="invscaling",
            eta0=self.settings["learning_rate"],
            power_t=0.2,
            average=True,
            max_iter=self.settings["epochs"],
            tol=None,
            random_state=self.seed,
        )

    def state(self) -> State:
        learned = {"mean": self.mean, "spread": self.spread, "learned": self.learned}
        return super().state() | self.encoder.state() | learned

    def restore(self, state: State) -> None:
        super().restore(state)
        self.encoder = Encoder.restore(self.layout, state)
        self.mean, self.spread, self.learned = state["mean"], state["spread"], state["learned"]


def _linear(fitted: LogisticRegression | SGDClassifier) -> dict[str, np.ndarray]:
    return {"weights": fitted.coef_, "intercepts": fitted.intercept_}


def _both_sides(chances: np.ndarray) -> np.ndarray:
    """With two classes scikit-learn keeps one score, for the second."""
    return np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances


class LogisticSgd(Classifier):
    """One type against the rest, by stochastic gradient descent."""

    def estimate(self, features: sparse.csr_matrix, kind: np.ndarray) -> dict[str, np.ndarray]:
        return _linear(self._sgd("log_loss").fit(features, kind))

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        return _both_sides(expit(self._scores(features)))


class LogisticSag(Classifier):
    """Multinomial, by stochastic average gradient."""

    def estimate(self, features: sparse.csr_matrix, kind: np.ndarray) -> dict[str, np.ndarray]:
        passes = self.settings["epochs"]
        model = LogisticRegression(solver="sag", max_iter=passes, random_state=self.seed)
        return _linear(model.fit(features, kind))

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        scores = self._scores(features)
        return softmax(scores, axis=1) if scores.shape[1] > 1 else _both_sides(expit(scores))


class Svm(Classifier):
    """A linear SVM for each pair of types, with Platt scaling and pairwise coupling."""

    HELD_OUT = 10

    def _pairs(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(len(self.classes)), 2))

    def estimate(self, features: sparse.csr_matrix, kind: np.ndarray) -> dict[str, np.ndarray]:
        # Platt's sigmoid is fitted to rows that the SVM has not seen: a tenth of each type.
        places = [np.flatnonzero(kind == index) for index in range(len(self.classes))]
        held = [rows[:: self.HELD_OUT] for rows in places]
        used = [
            np.setdiff1d(rows, out) if len(rows) > 1 else rows
            for rows, out in zip(places, held, strict=True)
        ]
        weights, intercepts = [], []
        for first, second in self._pairs():
            fit, check = (np.concatenate([rows[first], rows[second]]) for rows in (used, held))
            svm = self._sgd("hinge").fit(features[fit], kind[fit] == first)
            margins = svm.decision_function(features[check])[:, None]
            platt = LogisticRegression().fit(margins, kind[check] == first)
            weights.append(svm.coef_[0] * platt.coef_[0, 0])
            intercepts.append(svm.intercept_[0] * platt.coef_[0, 0] + platt.intercept_[0])
        return {"weights": np.array(weights), "intercepts": np.array(intercepts)}

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        first, second = np.transpose(self._pairs())
        beats = np.zeros((features.shape[0], len(self.classes), len(self.classes)))
        beats[:, first, second] = expit(self._scores(features)).clip(1e-7, 1 - 1e-7)
        beats[:, second, first] = 1 - beats[:, first, second]
        return coupled(beats)


def coupled(beats: np.ndarray) -> np.ndarray:
    """Class chances from `beats[row, i, j]`, that of i given i or j (Wu, Lin and Weng, 2004).

    They minimise the sum of (beats[j, i] p[i] - beats[i, j] p[j]) squared, and add up to 1.
    """
    classes = beats.shape[1]
    squares = -beats * beats.transpose(0, 2, 1)
    squares[:, range(classes), range(classes)] = (beats**2).sum(axis=1)
    # Adding a constant keeps the minimum where it is, and makes the matrix invertible.
    solved = np.linalg.solve(squares + 1, np.ones((len(beats), classes, 1)))[:, :, 0]
    return np.asarray(solved / solved.sum(axis=1, keepdims=True))


class Forest(Classifier):
    def estimate(self, features: sparse.csr_matrix, kind: np.ndarray) -> dict[str, np.ndarray]:
        forest = RandomForestClassifier(
            self.settings["trees"],
            min_samples_leaf=self.settings["leaf_pitches"],
            max_samples=min(len(kind), self.settings["tree_pitches"]),
            random_state=self.seed,
            n_jobs=-1,
        )
        dense = features.toarray() if self.layout is COMPUTED else features
        trees = [tree.tree_ for tree in forest.fit(dense, kind).estimators_]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = [
            np.stack([tree.children_left, tree.children_right], axis=1) + root
            for tree, root in zip(trees, roots, strict=True)
        ]
        return {
            "roots": roots,
            "children": np.concatenate(children).astype(np.int32),
            "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int32),
            "threshold": np.concatenate([tree.threshold for tree in trees]),
            "shares": np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32),
        }

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        """Walks the trees here, since scikit-learn's own can be saved only as a pickle."""
        forest, found = self.learned, []
        for start in range(0, features.shape[0], 4096):
            values, trees = features[start : start + 4096].toarray(), len(forest["roots"])
            nodes = np.tile(forest["roots"], len(values))
            moving = np.arange(len(nodes))
            while len(moving := moving[forest["feature"][nodes[moving]] >= 0]):
                at = nodes[moving]
                right = values[moving // trees, forest["feature"][at]] > forest["threshold"][at]
                nodes[moving] = forest["children"][at, right.astype(np.int8)]
            found.append(forest["shares"][nodes.reshape(-1, trees)].mean(axis=1))
        return np.concatenate(found)

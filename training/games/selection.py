"""The study's feature tools: recursive selection, validated over time, and variance inflation."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, RFECV
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sportlake.lake.errors import UsageError
from sportlake.lake.reader import Lake
from sportlake.training.encode import numbers
from sportlake.training.games.model import LABEL, GameModel, labels

FOLDS = 4
STEP = 0.05  # The share of the inputs dropped in each round.


def variance_inflation(values: np.ndarray) -> np.ndarray:
    """1 / (1 - R squared) of each column on the others; a million or so if they determine it."""
    correlation = np.atleast_2d(np.corrcoef(SimpleImputer().fit_transform(values), rowvar=False))
    return np.diag(np.linalg.inv(correlation + 1e-7 * np.eye(len(correlation))))


def _estimator(kind: str, seed: int) -> tuple[Any, str]:
    """The estimator, and where to find the importance of its inputs."""
    if kind == "linear":
        steps = [StandardScaler(), LogisticRegression(C=0.01, max_iter=500)]
        return make_pipeline(SimpleImputer(keep_empty_features=True), *steps), (
            "named_steps.logisticregression.coef_"
        )
    forest = RandomForestClassifier(
        60, min_samples_leaf=100, max_samples=0.3, n_jobs=-1, random_state=seed
    )
    return forest, "feature_importances_"


def folds_by_day(days: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each fold trains on earlier days and tests on later ones."""
    distinct, place = np.unique(days, return_inverse=True)
    if len(distinct) <= FOLDS:
        raise UsageError(f"Selection needs games from more than {FOLDS} days.")
    return [
        (np.flatnonzero(np.isin(place, past)), np.flatnonzero(np.isin(place, later)))
        for past, later in TimeSeriesSplit(FOLDS).split(distinct)
    ]


def rank_inputs(
    rows: pa.Table, inputs: Sequence[str], estimator: str = "linear", seed: int = 0
) -> pa.Table:
    """Each input's place in the order of elimination (1 lasts longest), and its inflation.

    `log_loss` is the cross-validated score of the smallest set tried that holds the input, and
    `kept` marks the set that scored best. Inputs that never vary come last.
    """
    values, won = numbers(rows, inputs, np.float64), labels(rows)[:, 0]
    varies = np.ma.masked_invalid(values).std(axis=0).filled(0) > 0
    if varies.sum() < 2:
        raise UsageError("Selection needs two inputs or more that vary in these games.")
    values, names = values[:, varies], np.array(inputs)[varies]
    learner, importance = _estimator(estimator, seed)
    options = {"step": max(1, int(STEP * len(names))), "importance_getter": importance}
    folds = folds_by_day(numbers(rows, ["game_date"])[:, 0])
    scored = RFECV(learner, cv=folds, scoring="neg_log_loss", **options).fit(values, won)
    rank = RFE(learner, n_features_to_select=1, **options).fit(values, won).ranking_
    losses = -scored.cv_results_["mean_test_score"]
    inflation = variance_inflation(values)
    ranked = [
        {
            "input": names[index],
            "rank": rank[index],
            "kept": rank[index] <= losses.argmin() + 1,
            "log_loss": losses[rank[index] - 1],
            "inflation": inflation[index],
        }
        for index in np.argsort(rank, kind="stable")
    ]
    constant = [{"input": name, "kept": False} for name in np.array(inputs)[~varies]]
    return pa.Table.from_pylist(ranked + constant)


def select(model: GameModel, lake: Lake, before: date, estimator: str = "linear") -> pa.Table:
    """Rank a model's inputs on the games settled before a day."""
    rows = model.rows(lake).where(*model.usable(), ("known_on", "<", before))
    table = rows.collect([*model.inputs, LABEL, "game_date"])
    if not len(table):
        raise UsageError(f"The lake has no results before {before}.")
    return rank_inputs(table, model.inputs, estimator, model.seed)

"""Logistic regression and gradient-boosted trees. Both hold their inputs in memory."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from scipy.special import expit

from sportlake.training.encode import Standard
from sportlake.training.games.model import LABEL, GameModel, labels, matchup
from sportlake.training.model import State
from sportlake.training.split import Split
from sportlake.training.stream import Stream


def arrays(rows: Stream, inputs: list[str]) -> tuple[np.ndarray, np.ndarray]:
    table = rows.collect([*inputs, LABEL])
    return matchup(table, inputs), labels(table)[:, 0]


class Linear(GameModel):
    def fit(self, split: Split) -> None:
        from sklearn.linear_model import LogisticRegression

        values, won = arrays(split.past, self.inputs)
        self.scaler = Standard.fit(values)
        fitted = LogisticRegression(C=1 / self.settings["penalty"], max_iter=1000)
        fitted.fit(self.scaler(values).astype(float), won)
        self.weights, self.bias = fitted.coef_[0], fitted.intercept_[0]

    def chances(self, rows: pa.Table) -> np.ndarray:
        return expit(self.scaler(matchup(rows, self.inputs)) @ self.weights + self.bias)

    def state(self) -> State:
        return {"scaler": vars(self.scaler), "weights": self.weights, "bias": self.bias}

    def restore(self, state: State) -> None:
        self.scaler = Standard(**state["scaler"])
        self.weights, self.bias = state["weights"], state["bias"]


class BoostedTrees(GameModel):
    def fit(self, split: Split) -> None:
        import xgboost

        train, valid = (
            xgboost.DMatrix(*arrays(rows, self.inputs)) for rows in (split.train, split.valid)
        )
        curves: dict = {}
        booster = xgboost.train(
            self.settings["trees"] | {"objective": "binary:logistic", "seed": self.seed},
            train,
            self.settings["rounds"],
            evals=[(train, "loss"), (valid, "val_loss")],
            early_stopping_rounds=self.settings["patience"],
            evals_result=curves,
            verbose_eval=False,
        )
        self.booster = booster[: booster.best_iteration + 1]
        self.history = {name: curve["logloss"] for name, curve in curves.items()}

    def chances(self, rows: pa.Table) -> np.ndarray:
        return self.booster.inplace_predict(matchup(rows, self.inputs))

    def state(self) -> State:
        return {"trees": np.frombuffer(self.booster.save_raw("ubj"), np.uint8)}

    def restore(self, state: State) -> None:
        import xgboost

        self.booster = xgboost.Booster(model_file=bytearray(state["trees"]))

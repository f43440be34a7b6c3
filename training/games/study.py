"""The betting study's two networks: GaussRank inputs with log loss, and a loss of profit itself."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import keras
import numpy as np
import pyarrow as pa
from keras import layers, ops

from sportlake.lake.errors import UsageError
from sportlake.training import network
from sportlake.training.betting.prices import decimal_odds
from sportlake.training.encode import GaussRank, Standard, numbers
from sportlake.training.games.model import LABEL, GameModel, labels
from sportlake.training.model import State
from sportlake.training.split import Split
from sportlake.training.stream import Stream


class StudyNetwork(GameModel):
    scaler_class: ClassVar[type[GaussRank] | type[Standard]]

    @abstractmethod
    def hidden_layers(self) -> list[layers.Layer]: ...

    def build(self) -> keras.Model:
        output = layers.Dense(1, "sigmoid")
        return keras.Sequential([keras.Input((len(self.inputs),)), *self.hidden_layers(), output])

    def learn(
        self,
        train: Stream,
        valid: Stream,
        columns: list[str],
        targets: Callable[[pa.Table], np.ndarray],
        loss: Any,
    ) -> None:
        settings, columns = self.settings, [*self.inputs, *columns]
        self.scaler = self.scaler_class.fit(numbers(train.sample(self.inputs), self.inputs))
        network.seed_everything(self.seed)
        self.network = self.build()

        def prepare(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
            return self.scaler(numbers(rows, self.inputs)), targets(rows)

        self.history = network.fit(
            self.network,
            train.dataset(columns, prepare, settings["batch_size"], self.seed),
            valid.dataset(columns, prepare, 4096),
            loss=loss,
            optimizer=keras.optimizers.Adam(settings["learning_rate"], beta_2=settings["beta_2"]),
            epochs=settings["epochs"],
            patience=settings["patience"],
        )

    def chances(self, rows: pa.Table) -> np.ndarray:
        return network.run(self.network, self.scaler(numbers(rows, self.inputs)))[:, 0]

    def state(self) -> State:
        return {"scaler": vars(self.scaler), "weights": self.network.get_weights()}

    def restore(self, state: State) -> None:
        self.scaler, self.network = self.scaler_class(**state["scaler"]), self.build()
        self.network.set_weights(state["weights"])


class GaussRankNetwork(StudyNetwork):
    scaler_class = GaussRank

    def hidden_layers(self) -> list[layers.Layer]:
        return [
            layer
            for units in self.settings["layers"]
            for layer in (
                layers.Dense(units, "relu"),
                layers.BatchNormalization(momentum=self.settings["momentum"]),
                layers.Dropout(self.settings["dropout"]),
            )
        ]

    def fit(self, split: Split) -> None:
        self.learn(split.train, split.valid, [LABEL], labels, "binary_crossentropy")


class ProfitNetwork(StudyNetwork):
    """Its outputs are stakes in disguise, and make poor chances."""

    scaler_class = Standard

    def hidden_layers(self) -> list[layers.Layer]:
        first, *rest = (layers.Dense(units, "relu") for units in self.settings["layers"])
        return [first, layers.BatchNormalization(), *rest]

    def fit(self, split: Split) -> None:
        lines = [f"home_{self.price}", f"away_{self.price}"]
        priced = [(line, "is not", None) for line in lines]
        train, valid = split.train.where(*priced), split.valid.where(*priced)
        if not (train.count and valid.count):
            raise UsageError(
                f"{self.name} learns from prices, and needs games with odds both before "
                f"{split.valid_from} and between then and {split.test_from}."
            )

        def results_and_odds(rows: pa.Table) -> np.ndarray:
            return np.hstack([labels(rows), decimal_odds(numbers(rows, lines))], dtype=np.float32)

        self.learn(train, valid, [LABEL, *lines], results_and_odds, profit_loss)


def profit_loss(targets: Any, home_chance: Any) -> Any:
    """Minus the profit of staking each side's edge. A target is (home win, home and away odds)."""
    home_won, odds = targets[:, :1], targets[:, 1:]
    won = ops.concatenate([home_won, 1 - home_won], axis=1)
    chances = ops.concatenate([home_chance, 1 - home_chance], axis=1)
    return -ops.sum(ops.relu(odds * chances - 1) * (odds * won - 1), axis=1)

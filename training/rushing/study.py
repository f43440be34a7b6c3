"""The rushing study's four networks. Each forecasts one number of yards, by squared error."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import pyarrow as pa
from keras import layers

from sportlake.training import network
from sportlake.training.encode import Standard, numbers
from sportlake.training.model import State
from sportlake.training.rushing.base import RushModel
from sportlake.training.rushing.crps import YARDS, certain
from sportlake.training.rushing.matrix import COLUMNS, PLAYERS, WIDTH, Matrix
from sportlake.training.split import Split

SLOPE = 0.3
SCALER_ROWS = 25_000


def _leaky(units: int) -> list[layers.Layer]:
    return [layers.Dense(units), layers.LeakyReLU(SLOPE)]


def _feed_forward(inputs: int) -> list[layers.Layer]:
    return [layer for _ in range(2) for layer in (*_leaky(2 * inputs), layers.BatchNormalization())]


class StudyNetwork(RushModel):
    reads = COLUMNS

    @abstractmethod
    def hidden(self) -> list[layers.Layer]:
        """The layers between the matrix and the one output."""

    def _build(self) -> None:
        self.net = keras.Sequential([keras.Input((PLAYERS, WIDTH)), *self.hidden(), *_leaky(1)])

    def fit(self, split: Split) -> None:
        network.seed_everything(self.seed)
        self.matrix = Matrix.fit(split.train.sample(self.inputs, SCALER_ROWS))
        self._build()
        self.pretrain(split)
        self.history = self._learn(
            self.net, split, lambda rows, _: numbers(rows, ["yards"]), self.settings["epochs"]
        )

    def pretrain(self, split: Split) -> None:
        """Learn whatever comes before the yards."""

    def _learn(
        self,
        net: keras.Model,
        split: Split,
        target: Callable[[pa.Table, np.ndarray], np.ndarray],
        epochs: int,
    ) -> dict[str, list[float]]:
        def prepare(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
            matrix = self.matrix(rows)
            return matrix, target(rows, matrix)

        columns, batch = [*self.inputs, "yards"], self.settings["batch_size"]
        return network.fit(
            net,
            split.train.dataset(columns, prepare, batch, self.seed),
            split.valid.dataset(columns, prepare, 512),
            loss="mse",
            optimizer=keras.optimizers.Adam(self.settings["learning_rate"]),
            epochs=epochs,
            patience=self.settings["patience"],
        )

    def forecast(self, rows: pa.Table) -> np.ndarray:
        yards = network.run(self.net, self.matrix(rows), batch_size=512)[:, 0]
        return certain(yards.round().clip(YARDS[0], YARDS[-1]))

    def state(self) -> State:
        return {
            "vocabularies": self.matrix.vocabularies,
            "scaler": vars(self.matrix.scaler),
            "weights": self.net.get_weights(),
        }

    def restore(self, state: State) -> None:
        self.matrix = Matrix(state["vocabularies"], Standard(**state["scaler"]))
        self._build()
        self.net.set_weights(state["weights"])


class FeedForward(StudyNetwork):
    def hidden(self) -> list[layers.Layer]:
        return [layers.Flatten(), *_feed_forward(PLAYERS * WIDTH)]


class Recurrent(StudyNetwork):
    def hidden(self) -> list[layers.Layer]:
        return [layers.LSTM(self.settings["units"]), layers.Dropout(self.settings["dropout"])]


class Convolutional(StudyNetwork):
    def hidden(self) -> list[layers.Layer]:
        decay = keras.regularizers.L2(self.settings["l2"])
        stack = [layers.Reshape((PLAYERS, WIDTH, 1))]
        for filters in self.settings["filters"]:
            stack += [
                layers.Conv2D(filters, 3, kernel_regularizer=decay),
                layers.MaxPooling2D(),
                layers.LeakyReLU(SLOPE),
                layers.BatchNormalization(),
                layers.Dropout(self.settings["dropout"]),
            ]
        return [*stack, layers.Flatten()]


class Autoencoder(StudyNetwork):
    """The feed-forward network, on the frozen code of a three-layer autoencoder."""

    def hidden(self) -> list[layers.Layer]:
        widths = self.settings["encoder"]
        narrowing = [layer for width in widths for layer in _leaky(width)]
        self.encoder = keras.Sequential([layers.Flatten(), *narrowing])
        return [self.encoder, *_feed_forward(widths[-1])]

    def pretrain(self, split: Split) -> None:
        widths = self.settings["encoder"][-2::-1]
        decoder: list[Any] = [layer for width in widths for layer in _leaky(width)]
        decoder += [*_leaky(PLAYERS * WIDTH), layers.Reshape((PLAYERS, WIDTH))]
        whole = keras.Sequential([keras.Input((PLAYERS, WIDTH)), self.encoder, *decoder])
        self._learn(whole, split, lambda _, matrix: matrix, self.settings["encoder_epochs"])
        self.encoder.trainable = False

"""`rush`: shared layers over every pair of defender and blocker, pooled so that order is moot.

The design follows the published solution of The Zoo, who won the 2020 Big Data Bowl.
"""

from __future__ import annotations

from typing import Any

import keras
import numpy as np
import pyarrow as pa
import tensorflow as tf
from keras import layers, ops

from sportlake.training import network
from sportlake.training.encode import lists, numbers
from sportlake.training.model import State
from sportlake.training.rushing.base import RushModel
from sportlake.training.rushing.charts import FIELD_WIDTH
from sportlake.training.rushing.crps import YARDS, certain, crps
from sportlake.training.rushing.empirical import gains
from sportlake.training.split import Split

DEFENDERS, BLOCKERS = 11, 10
USUAL_SIZE = 4.0  # of the yards and yards a second that matter, so inputs are near one
MAX_SHARE = 0.3

Inputs = dict[str, Any]


def inputs(rows: pa.Table) -> Inputs:
    """All but `to_goal` are runs of (along, across) pairs."""
    grid = lists(rows, "grid", DEFENDERS * BLOCKERS * 4).reshape(-1, DEFENDERS, BLOCKERS, 4)
    pursuit = lists(rows, "pursuit", DEFENDERS * 6).reshape(-1, DEFENDERS, 6)
    depth, to_goal = numbers(rows, ["rusher_depth", "yards_to_goal"]).T
    off_centre = lists(rows, "player_y", 22)[:, 0] - FIELD_WIDTH / 2
    return {
        "grid": grid / USUAL_SIZE,
        "pursuit": pursuit / USUAL_SIZE,
        "rusher": np.stack([depth - USUAL_SIZE, off_centre / 4], axis=1) / USUAL_SIZE,
        "to_goal": to_goal[:, None],
    }


def mirrored(plays: Inputs, across: Any) -> Inputs:
    """The plays with the field's width reversed where `across` is -1, and as they are where 1."""
    flipped = {"to_goal": tf.convert_to_tensor(plays["to_goal"])}
    pair = tf.stack([tf.ones_like(across), across], axis=1)
    for name in ("grid", "pursuit", "rusher"):
        *axes, width = plays[name].shape[1:]
        signs = tf.reshape(tf.tile(pair, [1, width // 2]), [-1, *[1] * len(axes), width])
        flipped[name] = plays[name] * signs
    return flipped


def _pooled(values: Any, axis: int) -> Any:
    return (1 - MAX_SHARE) * ops.mean(values, axis) + MAX_SHARE * ops.max(values, axis)


def build(width: int, dropout: float, prior: np.ndarray) -> keras.Model:
    """`prior` is the log chance of each of YARDS, from which the network starts."""
    given = {
        "grid": keras.Input((DEFENDERS, BLOCKERS, 4), name="grid"),
        "pursuit": keras.Input((DEFENDERS, 6), name="pursuit"),
        "rusher": keras.Input((2,), name="rusher"),
        "to_goal": keras.Input((1,), name="to_goal"),
    }
    rusher, to_goal = given["rusher"], given["to_goal"]
    defenders = ops.concatenate([given["pursuit"], layers.RepeatVector(DEFENDERS)(rusher)], -1)
    # One layer over [pair, defender], without copying each defender ten times.
    pairs = layers.Dense(width)(given["grid"]) + ops.expand_dims(layers.Dense(width)(defenders), 2)
    pairs = layers.Dense(width, "relu")(ops.relu(pairs))
    defenders = ops.concatenate([_pooled(pairs, 2), defenders], -1)
    for _ in range(2):
        defenders = layers.Dense(2 * width, "relu")(
            layers.BatchNormalization(momentum=0.9)(defenders)
        )
    play = layers.BatchNormalization(momentum=0.9)(_pooled(defenders, 1))
    play = ops.concatenate([play, rusher, ops.exp(-to_goal / 10)], -1)
    play = layers.Dropout(dropout)(layers.Dense(4 * width, "relu")(play))
    shift = layers.Dense(len(YARDS), kernel_initializer="zeros", use_bias=False)(play)
    at_most = ops.minimum(ops.cumsum(ops.softmax(shift + prior), axis=1), 1.0)
    # Whatever would carry past a goal line stops on it.
    at_most = ops.where(ops.less_equal(to_goal, YARDS), 1.0, at_most)
    return keras.Model(given, ops.where(ops.greater(to_goal - 100, YARDS), 0.0, at_most))


class Rush(RushModel):
    reads = ("grid", "pursuit", "player_y", "rusher_depth", "yards_to_goal")

    def fit(self, split: Split) -> None:
        network.seed_everything(self.seed)
        counts = gains(split.train) + 0.1
        self._build(np.log(counts / counts.sum()).astype(np.float32))
        columns, batch = [*self.inputs, "yards"], self.settings["batch_size"]

        def prepare(rows: pa.Table) -> tuple[Inputs, np.ndarray]:
            return inputs(rows), certain(rows["yards"].to_numpy())

        def mirror_half(plays: Inputs, outcome: Any) -> tuple[Inputs, Any]:
            # The stream shuffles, so every other row is a fresh random half in each epoch.
            across = tf.cast(1 - 2 * (tf.range(tf.shape(outcome)[0]) % 2), tf.float32)
            return mirrored(plays, across), outcome

        train = split.train.dataset(columns, prepare, batch, self.seed).map(mirror_half)
        steps = self.settings["epochs"] * len(train)
        warmup = steps // 10
        rate = keras.optimizers.schedules.CosineDecay(
            0.0, steps - warmup, warmup_target=self.settings["learning_rate"], warmup_steps=warmup
        )
        self.history = network.fit(
            self.net,
            train,
            split.valid.dataset(columns, prepare, 512),
            loss=crps,
            optimizer=keras.optimizers.AdamW(rate, self.settings["weight_decay"]),
            epochs=self.settings["epochs"],
            patience=self.settings["epochs"],  # the whole schedule runs; its best epoch is kept
        )

    def _build(self, prior: np.ndarray) -> None:
        self.prior = prior
        self.net = build(self.settings["width"], self.settings["dropout"], prior)

    def forecast(self, rows: pa.Table) -> np.ndarray:
        plays = inputs(rows)
        both = plays, mirrored(plays, -np.ones(len(rows), np.float32))
        return np.mean([network.run(self.net, view) for view in both], axis=0)

    def state(self) -> State:
        return {"prior": self.prior, "weights": self.net.get_weights()}

    def restore(self, state: State) -> None:
        self._build(state["prior"])
        self.net.set_weights(state["weights"])

"""Seeding, fitting and running Keras networks, the same way for every model."""

from __future__ import annotations

import math
import sys
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tqdm import tqdm

from sportlake.lake.errors import SportlakeError

# Python's cost for one call is that of several steps of a small network.
STEPS_PER_CALL = 256


def seed_everything(seed: int) -> None:
    """Call before building a network: the same seed then gives the same weights."""
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()


def fit(
    network: keras.Model,
    train: tf.data.Dataset,
    valid: tf.data.Dataset | None,
    *,
    loss: Any,
    optimizer: keras.optimizers.Optimizer,
    epochs: int,
    patience: int | None = None,
) -> dict[str, list[float]]:
    """Fit on (inputs, targets) batches and return the `loss` and `val_loss` of each epoch.

    With `patience`, stop after that many epochs without a better validation loss, and keep the
    best epoch's weights.
    """
    network.compile(optimizer, loss, steps_per_execution=STEPS_PER_CALL, jit_compile=False)
    # Otherwise the optimizer makes its variables in the first trace, which forces a second.
    optimizer.build(network.trainable_variables)
    with tqdm(total=epochs, unit="epoch", leave=False, disable=None, file=sys.stdout) as bar:
        callbacks = [keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: bar.update())]
        if patience is not None and valid is not None:
            callbacks.append(
                keras.callbacks.EarlyStopping(patience=patience, restore_best_weights=True)
            )
        history = network.fit(
            train,
            validation_data=valid,
            epochs=epochs,
            callbacks=callbacks,
            shuffle=False,
            verbose=0,
        ).history
    if not all(map(math.isfinite, history["loss"])):
        raise SportlakeError("Training diverged. Try a lower learning rate.")
    return history


def run(network: keras.Model, inputs: Any, batch_size: int = 8192) -> Any:
    """The network's outputs for arrays in memory. Eager, since a trace costs more than it saves."""
    rows = len(tf.nest.flatten(inputs)[0])
    batches = (
        tf.nest.map_structure(lambda a, at=start: a[at : at + batch_size], inputs)
        for start in range(0, max(rows, 1), batch_size)
    )
    outputs = [network(batch, training=False) for batch in batches]
    return tf.nest.map_structure(lambda *parts: np.concatenate(parts), *outputs)

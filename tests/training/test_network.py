import keras
import numpy as np
import pytest
import tensorflow as tf

from sportlake.lake.errors import SportlakeError
from sportlake.training.network import fit, run, seed_everything

X = np.linspace(-1, 1, 64, dtype=np.float32)[:, None]


def line(train_slope, valid_slope, rate):
    seed_everything(0)
    network = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, None, False, "zeros")])
    train, valid = (
        tf.data.Dataset.from_tensor_slices((X, slope * X)).batch(16)
        for slope in (train_slope, valid_slope)
    )
    optimizer = keras.optimizers.SGD(rate)
    return network, fit(
        network, train, valid, loss="mse", optimizer=optimizer, epochs=30, patience=2
    )


def test_fitting_stops_early_and_keeps_the_best_epoch():
    network, history = line(train_slope=2, valid_slope=1, rate=0.05)
    assert len(history["loss"]) == np.argmin(history["val_loss"]) + 3 < 30
    error = np.mean((run(network, X, batch_size=10) - X) ** 2)
    assert error == pytest.approx(min(history["val_loss"]), rel=1e-3)


def test_a_diverged_network_is_not_returned():
    with pytest.raises(SportlakeError, match="diverged"):
        line(train_slope=2, valid_slope=2, rate=1e9)

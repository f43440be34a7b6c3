"""The four pitch networks. Type networks give logits; location networks give a mixture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from sportlake.training.pitches.inputs import Encoder
from sportlake.training.pitches.mixture import MIDDLE_HEIGHT, log_components, ring

Tensors = dict[str, Any]
Settings = Mapping[str, Any]

PLAYERS = ("pitcher", "batter")
# No component may shrink onto one spot, since locations are rounded to a hundredth of a foot.
LEAST_LOG_SPREAD = -3.0


def mixture_loss(places: Any, mixture: Any) -> Any:
    return -ops.logsumexp(log_components(mixture, places[:, :1], places[:, 1:], ops), axis=1)


def _dense(hidden: Any, widths: Sequence[int], settings: Settings) -> Any:
    for width in widths:
        hidden = layers.Dense(width, settings["activation"])(hidden)
        if settings["dropout"]:
            hidden = layers.Dropout(settings["dropout"])(hidden)
    return hidden


def _flat(*tensors: Any) -> Any:
    return layers.Concatenate()([layers.Flatten()(tensor) for tensor in tensors])


def _paper_hidden(inputs: Tensors, encoder: Encoder, settings: Settings) -> Any:
    parts = [
        layers.Embedding(encoder.size(name), settings["embedding"])(inputs[name])
        if name in PLAYERS
        else ops.one_hot(inputs[name], encoder.size(name))
        for name in encoder.layout.categories
    ]
    given = [inputs["thrown"]] if "thrown" in inputs else []
    return _dense(_flat(inputs["context"], *parts, *given), settings["layers"], settings)


def embedding_network(inputs: Tensors, encoder: Encoder, classes: int, settings: Settings) -> Any:
    return layers.Dense(classes)(_paper_hidden(inputs, encoder, settings))


def mixture_density_network(inputs: Tensors, encoder: Encoder, settings: Settings) -> Any:
    hidden = _paper_hidden(inputs, encoder, settings)
    middle = np.array([0, 0, MIDDLE_HEIGHT, 0, 0, 0], np.float32)
    diagonal = np.array([1, 1, 1, 1, 1, 0], np.float32)
    return _mixture(ops.add(ops.multiply(_components(hidden, settings), diagonal), middle))


def _components(hidden: Any, settings: Settings) -> Any:
    start = ring(settings["components"])
    small = keras.initializers.RandomNormal(stddev=0.01)
    learned = layers.Dense(start.size, kernel_initializer=small)(hidden)
    return ops.add(layers.Reshape(start.shape)(learned), start)


def _mixture(raw: Any) -> Any:
    weights, means, spreads, slope = ops.split(raw, [1, 3, 5], axis=2)
    spreads = ops.maximum(spreads, LEAST_LOG_SPREAD)
    return ops.concatenate([ops.log_softmax(weights, axis=1), means, spreads, slope], axis=2)


def _situation(inputs: Tensors, encoder: Encoder, settings: Settings, *marks: Any) -> Any:
    """The count, the context and the pitcher, with a GRU's reading of his last few pitches."""
    steps = [
        ops.one_hot(inputs["previous_types"], encoder.size("previous_types")),
        layers.Embedding(encoder.size("results"), 6)(inputs["results"]),
        inputs["places"],
        inputs["in_at_bat"],
        *marks,
    ]
    sequence = layers.Concatenate()(steps)
    # Pitchers are hidden at random, so that the network does as well for one it has not met.
    pitcher = layers.Embedding(encoder.size("pitcher"), settings["embedding"])(inputs["pitcher"])
    count = inputs["balls"] * encoder.size("strikes") + inputs["strikes"]
    return _flat(
        layers.GRU(settings["memory"], unroll=True)(sequence),
        sequence[:, -1],
        layers.Dropout(0.3, noise_shape=(None, 1, 1))(pitcher),
        ops.one_hot(count, encoder.size("balls") * encoder.size("strikes")),
        *(ops.one_hot(inputs[hand], encoder.size(hand)) for hand in ("stand", "p_throws")),
        inputs["context"],
    )


def type_network(inputs: Tensors, encoder: Encoder, classes: int, settings: Settings) -> Any:
    """One small network corrects the prior of each of the pitcher's options in turn."""
    kinds = ops.one_hot(inputs["option_types"], classes + 1)[:, :, 1:]
    mix = ops.sum(kinds * ops.exp(inputs["log_prior"]), axis=1)
    situation = _dense(
        _flat(_situation(inputs, encoder, settings), mix), settings["layers"], settings
    )
    first, *rest = settings["option_layers"]
    own = layers.Concatenate()([inputs["options"], inputs["log_prior"], kinds, inputs["repeats"]])
    hidden = layers.Dense(first)(own) + ops.expand_dims(layers.Dense(first)(situation), 1)
    hidden = layers.Activation(settings["activation"])(hidden)
    for width in rest:
        hidden = layers.Dense(width, settings["activation"])(hidden)
    correction = layers.Dense(1, kernel_initializer="zeros")(layers.Concatenate()([hidden, own]))
    rare = layers.Dense(classes, bias_initializer=keras.initializers.Constant(-8))(situation)
    return ops.sum(kinds * (inputs["log_prior"] + correction), axis=1) + rare * (
        1 - ops.sum(kinds, axis=1)
    )


def location_network(inputs: Tensors, encoder: Encoder, settings: Settings) -> Any:
    """Full-covariance components, placed about the running prior for the type thrown."""
    situation = _situation(inputs, encoder, settings, inputs["repeats"])
    hidden = _flat(situation, inputs["thrown"], inputs["option"])
    hidden = _dense(hidden, settings["layers"], settings)
    return _mixture(_components(hidden, settings) + inputs["prior"])

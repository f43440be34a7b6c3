"""Mixtures of Gaussians over the front of the plate, one mixture a row."""

from __future__ import annotations

import math
from types import ModuleType
from typing import Any

import numpy as np
from scipy.special import logsumexp

# A mixture is an array [row, component, parameter], with these parameters. Height is Gaussian
# about a line through the mean, which gives any covariance: a slope of 0 makes it diagonal.
PARAMETERS = ("log_weight", "x", "z", "log_spread_x", "log_spread_z", "slope")
MIDDLE_HEIGHT = 2.3


def log_components(mixture: Any, x: Any, z: Any, maths: ModuleType = np) -> Any:
    """Each weighted component's log density, computed with NumPy or with `keras.ops`."""
    log_weight, mean_x, mean_z, log_spread_x, log_spread_z, slope = (
        mixture[..., index] for index in range(len(PARAMETERS))
    )
    across = (x - mean_x) * maths.exp(-log_spread_x)
    up = (z - mean_z - slope * (x - mean_x)) * maths.exp(-log_spread_z)
    log_peak = -log_spread_x - log_spread_z - math.log(2 * math.pi)
    return log_weight + log_peak - (across * across + up * up) / 2


def log_density(mixture: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Of each row's mixture at that row's (x, z), per square foot."""
    return np.asarray(logsumexp(log_components(mixture, places[:, :1], places[:, 1:]), axis=1))


def density_on_grid(mixture: np.ndarray, x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """[row, z, x]."""
    each = log_components(mixture[:, None, None], x[:, None], z[:, None, None])
    return np.asarray(np.exp(each).sum(axis=-1))


def from_moments(
    weight: np.ndarray, x: np.ndarray, z: np.ndarray, xx: np.ndarray, xz: np.ndarray, zz: np.ndarray
) -> np.ndarray:
    """[component, parameter], from each component's weight, mean and covariance."""
    spreads = np.log([xx, zz - xz * xz / xx]) / 2
    return np.stack([np.log(weight), x, z, *spreads, xz / xx], axis=1)


def ring(components: int) -> np.ndarray:
    """Offsets that start components apart from each other, or they would all learn the same."""
    start = np.zeros((components, len(PARAMETERS)), np.float32)
    turns = 2 * np.pi * np.arange(components) / components
    start[:, 1], start[:, 2], start[:, 3:5] = 0.5 * np.cos(turns), 0.5 * np.sin(turns), -0.1
    return start


def mean(mixture: np.ndarray) -> np.ndarray:
    """[row, (x, z)]."""
    return np.asarray((np.exp(mixture[..., :1]) * mixture[..., 1:3]).sum(axis=1))

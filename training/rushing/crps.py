"""The Big Data Bowl's score. A forecast is P(gain <= n) for each n of YARDS, a row a play."""

from __future__ import annotations

from typing import Any

import numpy as np

YARDS = np.arange(-99, 100, dtype=np.float32)
_EVENLY = np.full((len(YARDS), 1), 1 / len(YARDS), np.float32)


def certain(yards: np.ndarray) -> np.ndarray:
    """The forecast that is sure of these gains, as an outcome is."""
    return (yards[:, None] <= YARDS).astype(np.float32)


def crps(outcome: Any, forecast: Any) -> Any:
    """Each play's score. Arrays or tensors will do, so it is also the training loss."""
    return (((forecast - outcome) ** 2) @ _EVENLY)[:, 0]


def expected_yards(forecast: np.ndarray) -> np.ndarray:
    return np.diff(forecast, prepend=0, axis=1) @ YARDS


def at_most(forecast: np.ndarray, yards: np.ndarray | int) -> np.ndarray:
    """Each play's chance of gaining no more than its `yards`."""
    column = np.clip(yards - YARDS[0], 0, len(YARDS) - 1).astype(int)
    return forecast[np.arange(len(forecast)), column]

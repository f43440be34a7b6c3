"""Platt scaling that leaves a forecast alone until the results give reason to change it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


@dataclass
class Calibration:
    shift: float
    stretch: float

    @classmethod
    def fit(cls, log_odds: np.ndarray, won: np.ndarray, doubt: float) -> Calibration:
        """`doubt` is the standard deviation of a prior around no shift and no stretch."""
        terms = np.column_stack([np.ones(len(log_odds)), log_odds])

        def cost(change: np.ndarray) -> tuple[float, np.ndarray]:
            moved = log_odds + terms @ change
            loss = np.sum(np.logaddexp(0, moved) - won * moved) + change @ change / doubt**2 / 2
            return loss, (expit(moved) - won) @ terms + change / doubt**2

        return cls(*map(float, minimize(cost, np.zeros(2), jac=True).x))

    def __call__(self, log_odds: np.ndarray) -> np.ndarray:
        return self.shift + (1 + self.stretch) * log_odds

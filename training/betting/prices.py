"""American moneylines, decimal odds and chances. A missing price is NaN throughout."""

import numpy as np
from numpy.typing import ArrayLike


def decimal_odds(line: ArrayLike) -> np.ndarray:
    """What a winning dollar returns, with the dollar: -150 gives 1.667 and +150 gives 2.5."""
    line = np.asarray(line, float)
    return 1 + np.where(line > 0, line / 100, -100 / line)


def fair_line(chance: ArrayLike) -> np.ndarray:
    """The moneyline at which a bet with this chance breaks even."""
    chance = np.clip(np.asarray(chance, float), 1e-4, 1 - 1e-4)
    return np.where(chance > 0.5, -100 * chance / (1 - chance), 100 * (1 - chance) / chance)


def edge(chance: ArrayLike, line: ArrayLike) -> np.ndarray:
    """The expected profit on each dollar staked."""
    return np.asarray(chance, float) * decimal_odds(line) - 1


def kelly_share(chance: ArrayLike, line: ArrayLike) -> np.ndarray:
    """The share of a bankroll that makes it grow fastest; zero without an edge."""
    return np.maximum(edge(chance, line) / (decimal_odds(line) - 1), 0)

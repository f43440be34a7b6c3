"""Fitting the settings of our Elo."""

from __future__ import annotations

from dataclasses import asdict

import numpy as np
import pandas as pd

from sportlake.features.elo import MATCHUPS
from sportlake.features.ratings import EloSettings, Schedule
from sportlake.lake.errors import UsageError
from sportlake.lake.reader import Lake

WARM_UP_SEASONS = 2  # ratings start level, so the first seasons are replayed but not scored

# The search starts from the middle of these, never from an earlier fit.
BOUNDS = {
    "step": (0.1, 1.5),
    "home_advantage": (0, 60),
    "points_per_run": (30, 150),
    "carry_over": (0.3, 1),
    "pitcher_rate": (0.01, 0.15),
    "pitcher_points": (0, 10),
    "debut_score": (-10, 5),
    "strikeout_share": (0, 1),
}


def log_loss(games: pd.DataFrame) -> float:
    return float(-np.log(np.where(games["won"], games["elo_prob"], 1 - games["elo_prob"])).mean())


def fit_elo(lake: Lake, seasons: range) -> tuple[dict[str, float], float]:
    """The settings with the least log loss on the regular games of `seasons`, and that loss."""
    from scipy.optimize import minimize

    matchups = MATCHUPS.format(team_games="team_games")
    sql = f"select * from ({matchups}) where season between ? and ?"
    schedule = Schedule(lake.query(sql, [seasons[0], seasons[-1]]))
    games = schedule.games
    scored = (
        (games["season"] >= games["season"].min() + WARM_UP_SEASONS)
        & (games["game_type"] == "regular")
        & games["won"].notna()
    )
    if not scored.any():
        raise UsageError(
            f"The fit needs more than {WARM_UP_SEASONS} seasons of results, and the lake has "
            f"{games['season'].nunique()} in {seasons[0]}-{seasons[-1]}."
        )
    low, high = np.array(list(BOUNDS.values()), float).T

    def settings_at(shares: np.ndarray) -> EloSettings:
        values = (low + shares * (high - low)).tolist()
        return EloSettings(**dict(zip(BOUNDS, values, strict=True)))

    def loss(shares: np.ndarray) -> float:
        return log_loss(schedule.replay(settings_at(shares))[scored])

    # Settings differ in the fourth decimal of the loss; scaling it suits the optimiser's steps.
    best = minimize(
        lambda shares: 1000 * loss(shares),
        np.full(len(BOUNDS), 0.5),
        method="L-BFGS-B",
        bounds=[(0, 1)] * len(BOUNDS),
        options={"ftol": 1e-6},
    )
    fitted = asdict(settings_at(best.x))
    return {name: float(f"{value:.3g}") for name, value in fitted.items()}, loss(best.x)

"""Where each option is expected to go, and how widely it scatters."""

from __future__ import annotations

import numpy as np
import pandas as pd

from sportlake.features.pitches.earlier import group_of
from sportlake.features.pitches.priors import Priors, total

ZONE_CENTRE = np.array([0, 2.4], np.float32)[:, None, None]
USUAL_VARIANCE = 0.65
DRIFT_PITCHES = 6


def places(priors: Priors) -> dict[str, np.ndarray]:
    """Arrays by pitch and option, and a few of the pitcher as a whole by pitch alone."""
    place = priors.pitches[["plate_x", "plate_z"]].to_numpy(np.float32).T[:, :, None]
    place = np.where(total(priors.chosen) > 0, place, np.nan)
    mean = _mean(priors, place)
    x, z = miss = place - priors.of_thrown(mean)
    moments = np.stack([x * x - USUAL_VARIANCE, z * z - USUAL_VARIANCE, x * z])
    league = priors.average(priors.hands, moments, 30)
    xx, zz, xz = league + priors.average(priors.pitcher, moments - priors.of_thrown(league), 80)
    spread = np.sqrt(np.maximum(np.stack([xx, zz]) + USUAL_VARIANCE, 0.01))
    # Clipped, so that one pitch to the backstop does not make a pitcher wild.
    across, up = (miss / priors.of_thrown(spread)).clip(-2.5, 2.5)
    drift_x, drift_z = priors.latest(np.nan_to_num(miss), DRIFT_PITCHES)

    def overall(group: np.ndarray, values: np.ndarray, doubt: float) -> np.ndarray:
        return priors.timeline.mean(group, pd.Series(values[:, 0]), doubt=doubt)

    return {
        "x": mean[0],
        "z": mean[1],
        "spread_x": spread[0],
        "spread_z": spread[1],
        "tilt": xz / (spread[0] * spread[1]),
        "side_tilt": priors.average(priors.split, (across * up)[None], 60)[0],
        "drift_x": drift_x,
        "drift_z": drift_z,
        "scatter_x": overall(priors.pitcher, across * across - 1, 150),
        "scatter_z": overall(priors.pitcher, up * up - 1, 150),
        "scatter_tilt": overall(priors.pitcher, across * up, 150),
        "game_miss_x": overall(priors.outing, x, 20),
        "game_miss_z": overall(priors.outing, z, 20),
    }


def _mean(priors: Priors, place: np.ndarray) -> np.ndarray:
    """Built up from the league's, each step correcting what those before it missed."""
    mean = np.broadcast_to(ZONE_CENTRE, (2, *priors.options.shape)).copy()
    for group, half_life, doubt in [
        (priors.hands, 90, 1),
        (group_of(priors.hands, priors.count), 90, 30),
        (priors.pitcher, 90, 25),
        (priors.split, 90, 30),
        (group_of(priors.pitcher, priors.stage), 90, 80),
        (group_of(priors.split, priors.stage), 90, 80),
        (priors.batter, 90, 100),
        (group_of(priors.batter, priors.stage), 90, 200),
        (priors.pitcher, 8, 80),
        (priors.outing, 90, 60),
    ]:
        mean += priors.average(group, place - priors.of_thrown(mean), doubt, half_life)
    return mean

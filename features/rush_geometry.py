"""The shape of a rush at the handoff, from arrays with a row a play and a column a player.

Places and velocities are complex: the real part runs toward the offence's goal and the imaginary
part across the field. Viewed as floats, every array is therefore a run of (along, across) pairs.
"""

from __future__ import annotations

import numpy as np

PLAYERS = 22
RUSHER, BLOCKERS, DEFENDERS = slice(0, 1), slice(1, 11), slice(11, PLAYERS)
BOX_DEPTH, BOX_HALF_WIDTH = 5.0, 6.0
WITHIN_REACH = 5.0


def velocity(speed: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Yards a second. A player whose speed or direction is missing stands still."""
    angle = np.radians(direction, dtype=np.float32)
    moving = np.stack([np.sin(angle), np.cos(angle)], -1) * speed.astype(np.float32)[..., None]
    return np.nan_to_num(moving, copy=False).view(np.complex64)[..., 0]


def player_order(
    place: np.ndarray, is_rusher: np.ndarray, on_offense: np.ndarray, player_id: np.ndarray
) -> np.ndarray:
    """Columns of the rusher, then the blockers, then the defenders, each nearest to him first."""
    gap = np.abs(place - place[is_rusher][:, None])
    return np.lexsort((player_id, gap, ~is_rusher, ~on_offense), axis=1)


def defender_by_blocker(place: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """Each blocker's place and velocity less each defender's: plays x 11 x 10 x 4."""
    state = np.stack([place, motion], -1).astype(np.complex64)
    return (state[:, None, BLOCKERS] - state[:, DEFENDERS, None]).view(np.float32)


def defender_to_rusher(place: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """Each defender's place and velocity less the rusher's, then his velocity: plays x 11 x 6."""
    apart, closing = (of[:, DEFENDERS] - of[:, RUSHER] for of in (place, motion))
    stacked = np.stack([apart, closing, motion[:, DEFENDERS]], -1)
    return stacked.astype(np.complex64).view(np.float32)


def summary(place: np.ndarray, motion: np.ndarray, scrimmage: np.ndarray) -> dict[str, np.ndarray]:
    """The figures that people query, given the x of each line of scrimmage."""
    defenders = place[:, DEFENDERS]
    gaps = np.abs(defenders - place[:, RUSHER])
    # The ball's spot is not in every layout; the middle of the blockers stands in for it.
    middle = np.median(place[:, BLOCKERS].imag, axis=1, keepdims=True)
    near_the_line = np.abs(defenders.real - scrimmage[:, None]) <= BOX_DEPTH
    inside = np.abs(defenders.imag - middle) <= BOX_HALF_WIDTH
    return {
        "rusher_depth": (scrimmage - place[:, 0].real).round(2),
        "rusher_forward_speed": motion[:, 0].real.astype(float).round(2),
        "nearest_defender": gaps.min(axis=1).round(2),
        "defenders_within_5": (gaps <= WITHIN_REACH).sum(axis=1),
        "box_count": (near_the_line & inside).sum(axis=1),
    }

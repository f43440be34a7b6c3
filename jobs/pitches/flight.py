"""A pitch's flight under constant acceleration, which all three formats give at 50 feet.

Distances are feet from the back tip of the plate.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

MEASURED_AT = 50.0
RELEASE = 54.5
RUBBER = 60.5
PLATE_FRONT = 17 / 12
PLATE_MIDDLE = PLATE_FRONT / 2
GRAVITY = 32.174
MPH = 3600 / 5280
MOTION = ("vx0", "vy0", "vz0", "ax", "ay", "az")

Flight = Mapping[str, Any]


def _seconds_to(flight: Flight, distance: float) -> Any:
    speed, drag = flight["vy0"], flight["ay"]
    gone = MEASURED_AT - distance
    return 2 * gone / (abs(speed**2 - 2 * drag * gone) ** 0.5 - speed)


def travel(flight: Flight, axis: str, start: float, end: float) -> Any:
    """How far one ball, or an array of them, moves along x or z between two distances."""
    first, last = _seconds_to(flight, start), _seconds_to(flight, end)
    return flight[f"v{axis}0"] * (last - first) + flight[f"a{axis}"] * (last**2 - first**2) / 2


def as_savant(flight: Flight, release: float = RELEASE) -> dict[str, float]:
    """Speed, release point, movement and location as Savant had them up to 2025, if tracked."""
    if any(flight.get(name) is None for name in (*MOTION, "x0", "z0")) or flight["vy0"] >= 0:
        return {}
    released = _seconds_to(flight, release)
    in_air = _seconds_to(flight, PLATE_FRONT) - released
    velocity = {axis: flight[f"v{axis}0"] + flight[f"a{axis}"] * released for axis in "xyz"}
    # Movement is what gravity and drag leave unexplained. Drag acts against the velocity.
    drag = flight["ay"] / velocity["y"]
    measures = {
        "pfx_x": (flight["ax"] - drag * velocity["x"]) * in_air**2 / 2,
        "pfx_z": (flight["az"] - drag * velocity["z"] + GRAVITY) * in_air**2 / 2,
    }
    for axis in "xz":
        for name, distance in (("release_pos", release), ("plate", PLATE_FRONT)):
            moved = travel(flight, axis, MEASURED_AT, distance)
            measures[f"{name}_{axis}"] = flight[f"{axis}0"] + moved
    rounded = {name: round(value, 2) for name, value in measures.items()}
    return rounded | {"release_speed": round(math.hypot(*velocity.values()) * MPH, 1)}

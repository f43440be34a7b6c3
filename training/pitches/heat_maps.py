"""Densities drawn over the strike zone, as the catcher sees it."""

from __future__ import annotations

import numpy as np
from matplotlib.patches import Polygon, Rectangle

from sportlake.training.report import Report

STEP = 0.08
GRID_X = np.arange(-2.2, 2.21, STEP, dtype=np.float32)
GRID_Z = np.arange(-0.2, 4.81, STEP, dtype=np.float32)
HALF_PLATE = 17 / 24
BALL_RADIUS = 0.12
MAPS_A_ROW = 4
PLATE = np.array([(-1, 0.15), (1, 0.15), (1, 0.03), (0, -0.12), (-1, 0.03)]) * (HALF_PLATE, 1)


def share_in_zone(density: np.ndarray, zone: tuple[float, float]) -> float:
    """The mass of a [z, x] density in which the ball touches the zone, with part cells."""
    across = (HALF_PLATE + BALL_RADIUS - abs(GRID_X)) / STEP + 0.5
    up = (np.minimum(GRID_Z - zone[0], zone[1] - GRID_Z) + BALL_RADIUS) / STEP + 0.5
    return float(up.clip(0, 1) @ density @ across.clip(0, 1) * STEP**2)


def draw(page: Report, maps: dict[str, np.ndarray], zone: tuple[float, float], stand: str) -> None:
    caption = (
        "Where each type goes, from the catcher's view, in feet. Each map has its own scale; "
        "the line holds half of its pitches."
    )
    rows = -(-len(maps) // MAPS_A_ROW)
    with page.chart(caption, height=2.7 * rows) as figure:
        grid = figure.subplots(rows, MAPS_A_ROW, sharex=True, sharey=True, squeeze=False).ravel()
        for axes in grid[len(maps) :]:
            axes.set_visible(False)
        for axes, (title, density) in zip(grid, maps.items(), strict=False):
            densest = np.sort(density, axis=None)[::-1]
            half = densest[np.searchsorted(densest.cumsum(), densest.sum() / 2)]
            levels = np.linspace(0.05, 1, 12) * densest[0]
            axes.contourf(GRID_X, GRID_Z, density, levels, cmap="Oranges", extend="max")
            axes.contour(GRID_X, GRID_Z, density, [half], colors="#7f2704", linewidths=0.8)
            size = 2 * HALF_PLATE, zone[1] - zone[0]
            axes.add_patch(Rectangle((-HALF_PLATE, zone[0]), *size, fill=False, zorder=3))
            axes.add_patch(Polygon(PLATE, facecolor="white", edgecolor="#555555", zorder=3))
            side = 1.95 if stand == "L" else -1.95
            axes.text(side, 2.5, "batter", rotation=90, ha="center", va="center", color="#555555")
            axes.set(title=title, aspect="equal")
            axes.grid(False)

"""The sections of a rushing model's report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from sportlake.training.report import COLOURS, Report
from sportlake.training.rushing.crps import YARDS, at_most, expected_yards

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FIELD_WIDTH, FAR_GOAL = 53.3, 110
DRAWN = ["yards_to_goal", "player_x", "player_y", "player_speed", "player_direction"]
SIDES = {"defence": slice(11, 22), "blockers": slice(1, 11), "rusher": slice(0, 1)}
GROUPS = 10


def comparison(
    report: Report, name: str, losses: Mapping[str, np.ndarray], game_id: np.ndarray
) -> None:
    """Each rival's CRPS less the model's, with an interval that takes whole games as the draws."""
    game = np.unique(game_id, return_inverse=True)[1]
    rows: list[dict[str, Any]] = []
    for rival, loss in losses.items():
        gap = (loss - losses[name]).astype(float)
        games = np.bincount(game, gap - gap.mean())
        margin = 1.96 * np.sqrt((games**2).sum()) / len(gap) if len(games) > 1 else np.nan
        rows.append({"forecast": rival, "crps": loss.mean(dtype=float)})
        if rival != name:
            rows[-1] |= {f"behind {name} by": gap.mean(), "95% margin": margin}
    report.verdict = f"{name} scores a CRPS of {rows[0]['crps']:.5f} on {len(game):,} later rushes."
    if rivals := rows[1:]:
        best = min(rivals, key=lambda row: row["crps"])
        report.verdict += f" Lower is better; {best['forecast']} scores {best['crps']:.5f}."
        report.heading("Against other models, on the same plays")
        report.table(rows, dict.fromkeys(best, "{:.5f}"))


def _reliability(axes: Axes, forecast: np.ndarray, actual: np.ndarray, label: str) -> None:
    group = np.digitize(forecast, np.quantile(forecast, np.arange(1, GROUPS) / GROUPS))
    groups = [group == number for number in np.unique(group)]
    means = [[values[chosen].mean() for chosen in groups] for values in (forecast, actual)]
    axes.plot(*means, marker="o", markersize=4, label=label)


def calibration(report: Report, forecast: np.ndarray, yards: np.ndarray) -> None:
    report.heading("Calibration")
    caption = "Test plays in tenths by forecast. A calibrated model lies on the diagonal."
    with report.chart(caption) as figure:
        chances, gains = figure.subplots(1, 2)
        for limit in (0, 3, 9):
            _reliability(
                chances, at_most(forecast, limit), yards <= limit, f"{limit} yards or less"
            )
        chances.set(xlabel="forecast chance", ylabel="share of plays", xlim=(0, 1), ylim=(0, 1))
        chances.legend()
        _reliability(gains, expected_yards(forecast), yards, "")
        gains.set(xlabel="expected yards", ylabel="mean yards gained")
        for axes in (chances, gains):
            axes.axline((1, 1), slope=1, color="grey", linestyle=":", linewidth=1)


def play(report: Report, plays: pa.Table, forecasts: Mapping[str, np.ndarray], name: str) -> None:
    """Draw a promising play, chosen by its forecast alone and never by its result."""
    expected = expected_yards(forecasts[name])
    index = int(np.argsort(expected, kind="stable")[len(plays) * 9 // 10])
    [shown] = plays.slice(index, 1).to_pylist()
    report.heading("One play")
    caption = (
        f"{shown['rusher_name'] or shown['offense']} against {shown['defense']} on "
        f"{shown['game_date']}, play {shown['play_id']}: {expected[index]:.1f} yards expected, "
        f"{shown['yards']} gained. Arrows show the next half second. Nine test plays in ten "
        "have a lower forecast."
    )
    with report.chart(caption, height=4.6) as figure:
        field, chances = figure.subplots(1, 2, width_ratios=[1, 1.15])
        _field(field, shown, expected[index])
        chances.bar(YARDS, np.diff(forecasts[name][index], prepend=0), label=name)
        if (usual := forecasts.get("rush-empirical")) is not None and name != "rush-empirical":
            chances.step(YARDS, np.diff(usual[0], prepend=0), "grey", where="mid", label="any rush")
        chances.axvline(shown["yards"], color="black", linestyle=":", label="gained")
        chances.set(xlim=(-8, max(25, shown["yards"] + 2)), xlabel="yards", ylabel="chance")
        chances.legend()


def _field(axes: Axes, shown: Mapping[str, Any], expected: float) -> None:
    x, y, speed, direction = (np.array(shown[name], float) for name in DRAWN[1:])
    x -= FAR_GOAL - shown["yards_to_goal"]
    stride = 0.5 * speed * np.array([np.sin(np.radians(direction)), np.cos(np.radians(direction))])
    for (side, players), colour in zip(
        SIDES.items(), [COLOURS[1], COLOURS[0], "black"], strict=True
    ):
        axes.scatter(x[players], y[players], s=28, color=colour, label=side, zorder=3)
        arrows: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.004}
        axes.quiver(x[players], y[players], *stride[:, players], color=colour, **arrows)
    axes.axvline(0, color="grey", linewidth=1)
    axes.axvline(expected, color=COLOURS[2], label="expected")
    axes.axvline(shown["yards"], color="black", linestyle=":", label="gained")
    axes.set(xlim=(-10, max(25, x.max() + 3)), xlabel="yards past the line", facecolor="#f3f8f1")
    axes.set(ylim=(max(0, y.min() - 4), min(FIELD_WIDTH, y.max() + 4)), aspect="equal", yticks=[])
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 1.14), ncols=3)

"""How much more often than his share a pitcher throws each option, by circumstance."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

import numpy as np

from sportlake.features.pitches.earlier import group_of
from sportlake.features.pitches.priors import Priors, shrunk, total


class Step(NamedTuple):
    lift: str
    group: np.ndarray
    half_life: float
    doubt: float
    # Tallied by whether an option repeats the last pitches, whatever its type.
    by_repeats: bool = False


def lifts(priors: Priors) -> dict[str, np.ndarray]:
    """Each lift is the log of thrown over expected, given the share and the steps before it."""
    expected, counted, repeats = priors.share, total(priors.chosen), _repeats(priors)
    found: dict[str, np.ndarray] = {}
    for step in _steps(priors):
        under = repeats if step.by_repeats else priors.options
        added = np.stack([priors.chosen, expected * counted])
        did, due = priors.timeline.sums(step.group, added, under, under, step.half_life)
        ratio = (did + step.doubt) / (due + step.doubt)
        found[step.lift] = found.get(step.lift, 0) + np.log(ratio)
        expected = shrunk(expected * ratio, 0, 1e-9)
    return found | {"lifted_share": expected}


def _repeats(priors: Priors) -> np.ndarray:
    """How many of the at-bat's latest pitches, up to two, each option repeats; -1 on its first."""
    so_far = priors.pitches["at_bat_pitches"].to_numpy()[:, None]
    once, twice = (
        (priors.options == priors.codes(f"previous{back}_type")) & (so_far >= back)
        for back in (1, 2)
    )
    return np.where((priors.options >= 0) & (so_far > 0), once * (1 + twice), -1).astype(np.int16)


def _steps(priors: Priors) -> list[Step]:
    pitches, pitcher, split, stage = priors.pitches, priors.pitcher, priors.split, priors.stage
    under_way, catcher = pitches["at_bat_pitches"] > 0, group_of(pitches["catcher"])
    kind, call = (
        group_of(pitches[f"previous1_{name}"].where(under_way)) for name in ("type", "result")
    )
    kind_before = pitches["previous2_type"].where(pitches["at_bat_pitches"] > 1)
    away = pitches["previous1_x"] * np.where(pitches["stand"] == "R", 1, -1)
    ninth = 3 * np.digitize(away, [-0.6, 0.6]) + np.digitize(pitches["previous1_z"], [1.7, 3.1])
    after_type = group_of(pitcher, kind)
    runners = group_of(pitches["on_1b"], pitches["on_2b"].eq(True) | pitches["on_3b"].eq(True))
    return [
        Step("count_lift", group_of(priors.hands, priors.count), inf, 10),
        Step("count_lift", group_of(pitcher, stage), 120, 5),
        Step("count_lift", group_of(pitcher, priors.count), 120, 10),
        Step("count_lift", group_of(split, stage), 120, 10),
        Step("count_lift", group_of(split, priors.count), 120, 15),
        Step("sequence_lift", after_type, 120, 12),
        Step("sequence_lift", group_of(after_type, call), 120, 15),
        Step("habit_lift", group_of(pitcher, pitches["times_through_order"] > 1), 120, 25),
        Step("habit_lift", group_of(pitcher, runners), 120, 25),
        Step("habit_lift", group_of(pitcher, catcher), 120, 40),
        Step("batter_lift", priors.batter, 90, 25),
        Step("batter_lift", group_of(priors.batter, stage), 90, 40),
        Step("team_lift", group_of(pitches["pitcher_team"], pitches["batter"]), 10, 20),
        Step("recent_lift", pitcher, 8, 20),
        Step("recent_lift", split, 8, 40),
        Step("game_lift", priors.outing, inf, 20),
        Step("game_lift", group_of(priors.outing, split), inf, 40),
        Step("catcher_lift", group_of(catcher, stage), 90, 80),
        Step("catcher_lift", group_of(catcher, kind, priors.hands), 90, 80),
        Step("catcher_lift", catcher, 120, 40, by_repeats=True),
        Step("catcher_lift", group_of(catcher, call), 120, 40, by_repeats=True),
        Step("pattern_lift", group_of(after_type, kind_before), 120, 30),
        Step("pattern_lift", group_of(after_type, stage), 120, 30),
        Step("pattern_lift", group_of(after_type, ninth * under_way), 120, 30),
        Step("pattern_lift", group_of(pitcher, call), 120, 30, by_repeats=True),
        Step("pattern_lift", group_of(pitcher, stage), 120, 30, by_repeats=True),
        Step("plan_lift", group_of(priors.outing, stage), inf, 20),
        Step("plan_lift", group_of(split, stage), 10, 30),
        Step("plan_lift", group_of(priors.outing, kind), inf, 20),
        Step("plan_lift", group_of(pitcher, pitches["pitch_count"] < 4), 120, 20),
    ]

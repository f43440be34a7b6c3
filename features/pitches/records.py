"""What each option is like, what it has been used for, and what came of it."""

from __future__ import annotations

from math import inf

import numpy as np

from sportlake.features.pitches import calls
from sportlake.features.pitches.earlier import group_of
from sportlake.features.pitches.priors import MIX_HALF_LIFE, Priors, one_value, shrunk

# A rough worth of a pitch to the pitcher, by its call or else by its event.
SUCCESS = {
    **dict.fromkeys(["called_strike", "swinging_strike", "swinging_strike_blocked"], 1.0),
    **dict.fromkeys(["ball", "blocked_ball"], -0.8),
    **dict.fromkeys(["single", "double", "triple", "home_run"], -2.0),
}
LATEST_PITCHES = 3


def usage(priors: Priors) -> dict[str, np.ndarray]:
    def counts(group: np.ndarray, half_life: float = inf) -> np.ndarray:
        return priors.sum(group, priors.ones, half_life)[0]

    share, split = priors.share, priors.split
    return {
        "matchup_share": shrunk(counts(group_of(priors.pitcher, priors.batter)), share, 5),
        "to_batter": counts(priors.meeting),
        "game_share": shrunk(counts(group_of(priors.outing, split)), share, 3),
        "stage_share": shrunk(counts(group_of(split, priors.stage), MIX_HALF_LIFE), share, 3),
        "recent_share": shrunk(counts(priors.pitcher, 3), share, 3),
        "latest_share": shrunk(priors.latest(priors.ones, LATEST_PITCHES)[0], share, 0.1),
    }


def results(priors: Priors) -> dict[str, np.ndarray]:
    pitches, pitcher = priors.pitches, priors.pitcher
    by_call, by_event = (
        one_value(pitches[name].map(SUCCESS, na_action="ignore"))
        for name in ("description", "event")
    )
    success = np.nan_to_num(by_call) + np.nan_to_num(by_event)
    whiff = one_value(pitches["description"].isin(calls.WHIFFS))
    contact = one_value(pitches["launch_speed"]) - calls.USUAL_LAUNCH_SPEED
    beyond = np.maximum(
        pitches["sz_bot"] - pitches["plate_z"], pitches["plate_z"] - pitches["sz_top"]
    )
    in_zone = (pitches["plate_x"].abs() <= calls.HALF_WIDTH) & (beyond <= calls.BALL_RADIUS)

    def share(happened: np.ndarray, usual: float) -> np.ndarray:
        return usual + priors.average(pitcher, happened - usual, 30)[0]

    return {
        "game_success": priors.average(priors.outing, success, 5)[0],
        "batter_success": priors.average(priors.batter, success, 60)[0],
        "latest_success": priors.latest(success, LATEST_PITCHES)[0],
        "meeting_success": priors.sum(priors.meeting, success)[0],
        "meeting_contact": priors.average(priors.meeting, contact, 1)[0],
        "whiffs": share(whiff, calls.USUAL_WHIFF_SHARE),
        "in_zone": share(one_value(in_zone.where(beyond.notna())), calls.USUAL_ZONE_SHARE),
    }


def flight(priors: Priors) -> dict[str, np.ndarray]:
    pitches = priors.pitches
    measured = {
        "speed": pitches["release_speed"],
        "run": pitches["pfx_x"] * np.where(pitches["p_throws"] == "R", -1, 1),
        "rise": pitches["pfx_z"],
    }
    return {
        name: priors.average(priors.pitcher, one_value(values), 0, MIX_HALF_LIFE)[0]
        for name, values in measured.items()
    }

"""The inputs of `pitch-type` and `pitch-location`, beyond what the encoder gives."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from sportlake.training.encode import numbers
from sportlake.training.pitches.inputs import OPTIONS, PREVIOUS, Arrays, Encoder, each
from sportlake.training.pitches.mixture import PARAMETERS

# Where a pitch goes when nothing is known of its type: x, z and the two spreads, in feet.
USUAL_PLACE = {"x": 0.0, "z": 2.2, "spread_x": 0.85, "spread_z": 0.9}


def _with_at_bat(rows: pa.Table, encoder: Encoder) -> Arrays:
    back = np.arange(len(PREVIOUS), 0, -1)
    in_at_bat = back <= numbers(rows, ["at_bat_pitches"])
    return encoder(rows) | {"in_at_bat": in_at_bat[:, :, None].astype(np.float32)}


def type_inputs(rows: pa.Table, encoder: Encoder) -> Arrays:
    arrays = _with_at_bat(rows, encoder)
    share = np.nan_to_num(numbers(rows, each(OPTIONS, "share")))
    lift = np.nan_to_num(numbers(rows, each(OPTIONS, "count_lift")))
    same = arrays["option_types"][:, :, None] == arrays["previous_types"][:, None, :]
    # +1 where an option repeats a pitch of this at-bat, and -1 one to an earlier batter.
    side = 2 * arrays["in_at_bat"].transpose(0, 2, 1) - 1
    return arrays | {
        "log_prior": (np.log(share + np.float32(1e-4)) + lift)[:, :, None],
        "repeats": same * side,
    }


def location_inputs(rows: pa.Table, encoder: Encoder, thrown: np.ndarray) -> Arrays:
    """`thrown` is each row's class, from 1: the one really thrown, or a supposed one."""
    arrays = _with_at_bat(rows, encoder)
    is_thrown = (arrays.pop("option_types") == thrown[:, None]) & (thrown[:, None] > 0)
    at, found = (np.arange(len(rows)), is_thrown.argmax(axis=1)), is_thrown.any(axis=1)
    x, z, spread_x, spread_z = (
        np.where(found, numbers(rows, each(OPTIONS, name))[at], np.float32(usual))
        for name, usual in USUAL_PLACE.items()
    )
    prior = np.zeros((len(rows), 1, len(PARAMETERS)), np.float32)
    prior[:, 0, 1:5] = np.stack([x, z, np.log(spread_x), np.log(spread_z)], axis=1)
    option = arrays.pop("options")[at] * found[:, None]
    return arrays | {
        "option": np.concatenate([option, ~found[:, None]], axis=1),
        "prior": prior,
        "repeats": (arrays["previous_types"] == thrown[:, None])[:, :, None].astype(np.float32),
    }

"""From the 22 rows of each handoff, in any layout, to its one row of `nfl_rushes`."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.features import rush_geometry as geometry
from sportlake.features.rush_geometry import PLAYERS
from sportlake.jobs.nfl import spellings
from sportlake.jobs.nfl.spellings import respell
from sportlake.jobs.nfl.tables import NFL_RUSHES, TRACKED
from sportlake.jobs.nfl.tracking import END_ZONE, Screen, numbers, play_keys, with_columns
from sportlake.lake.table import INT, REAL, TEXT

QUARTER_SECONDS = 900
REAL_SECONDS_A_CLOCK_SECOND = 3.1  # a game's sixty minutes take a little over three hours
SLOT_ENDS = [15 * 60, 18 * 60 + 30]
MEASURED = [
    *TRACKED,
    "height",
    "weight",
    "age",
]


def full_frames(rows: pa.Table, screen: Screen) -> pa.Table:
    """The plays that have 22 rows, with each one's rows together."""
    keys = play_keys(rows)
    if (np.diff(keys) < 0).any():
        rows = rows.take(np.argsort(keys, kind="stable"))
    sizes = np.unique(keys, return_counts=True)[1]
    return screen.without(
        rows, np.repeat(sizes != PLAYERS, sizes), f"handoff frame: it needs {PLAYERS} rows"
    )


def whole_plays(rows: pa.Table, screen: Screen) -> pa.Table:
    """Of `full_frames`, those with eleven located players a side and one rusher."""
    players = np.sort(_by_play(rows, "player_id"), axis=1)
    offense = pc.fill_null(rows["on_offense"], False).to_numpy().reshape(-1, PLAYERS)
    carries = _by_play(rows, "player_id") == _by_play(rows, "rusher_id")
    faults = {
        "a player is unnamed or listed twice": ~(np.diff(players) > 0).all(axis=1),
        "the team with the ball does not have 11 players": offense.sum(axis=1) != PLAYERS // 2,
        "the rusher is not among the offence": (carries & offense).sum(axis=1) != 1,
        "a player has no position": np.isnan(_by_play(rows, "x") + _by_play(rows, "y")).any(axis=1),
    }
    unusable = np.zeros(len(players), bool)
    for reason, found in faults.items():
        if (new := found & ~unusable).any():
            screen.report(rows.filter(np.repeat(new, PLAYERS)), f"handoff frame: {reason}")
        unusable |= found
    return rows.filter(np.repeat(~unusable, PLAYERS)) if unusable.any() else rows


def rushes(rows: pa.Table, screen: Screen) -> pa.Table:
    """One row for each play of `whole_plays`."""
    place = _by_play(rows, "x") + 1j * _by_play(rows, "y")
    player_id = _by_play(rows, "player_id")
    order = geometry.player_order(
        place, player_id == _by_play(rows, "rusher_id"), _by_play(rows, "on_offense"), player_id
    )
    slots = (order + PLAYERS * np.arange(len(order))[:, None]).ravel()
    place = place.ravel()[slots].reshape(-1, PLAYERS)
    motion = geometry.velocity(numbers(rows, "speed"), numbers(rows, "direction"))
    motion = motion[slots].reshape(-1, PLAYERS)
    plays = _situations(rows.take(slots[::PLAYERS]))
    scrimmage = END_ZONE + 100 - numbers(plays, "yards_to_goal")
    plays = with_columns(
        plays,
        defense=rows["team"].take(slots[PLAYERS - 1 :: PLAYERS]),
        **geometry.summary(place, motion, scrimmage),
        **_player_lists(rows, slots),
        grid=_lists(pa.array(geometry.defender_by_blocker(place, motion).ravel()), len(plays)),
        pursuit=_lists(pa.array(geometry.defender_to_rusher(place, motion).ravel()), len(plays)),
    )
    to_goal = numbers(plays, "yards_to_goal")
    plays = screen.without(
        plays,
        ~((to_goal > 0) & (to_goal < 100)),
        "line of scrimmage: it is missing or off the field",
    )
    plays = screen.without(
        plays, np.abs(numbers(plays, "yards")) > 99, "yards: no rush gains or loses more than 99"
    )
    return plays.select(NFL_RUSHES.names)


def _by_play(rows: pa.Table, name: str) -> np.ndarray:
    return numbers(rows, name).reshape(-1, PLAYERS)


def _lists(values: pa.Array, plays: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(plays + 1) * (len(values) // plays), values)


def _player_lists(rows: pa.Table, slots: np.ndarray) -> dict[str, pa.Array]:
    days_old = pc.days_between(rows["birth_date"], rows["game_date"]).to_numpy()
    height = respell(rows["height"], spellings.inches, REAL)
    rows = with_columns(rows, height=height, age=days_old / 365.25)
    values = {name: rows[name].cast(pa.float32(), safe=False) for name in MEASURED}
    values["id"] = rows["player_id"].cast(INT)
    values |= {name: pc.fill_null(rows[name], "") for name in ("position", "college")}
    return {
        f"player_{name}": _lists(column.combine_chunks().take(slots), len(slots) // PLAYERS)
        for name, column in values.items()
    }


def _situations(rushers: pa.Table) -> pa.Table:
    """The columns that describe the whole play, cleaned, from each rusher's row."""
    yard_line = numbers(rushers, "yard_line")
    own_half = pc.equal(respell(rushers["field_side"], spellings.team, TEXT), rushers["offense"])
    # Midfield belongs to neither team, so it alone may come without a side.
    own_half = pc.coalesce(own_half, pc.if_else(pa.array(yard_line == 50), True, None))
    rushers = with_columns(
        rushers,
        yards_to_goal=pc.if_else(
            own_half, pc.subtract(100, rushers["yard_line"]), rushers["yard_line"]
        ),
        clock_seconds=respell(rushers["clock"], spellings.sixtieths, INT),
        turf=respell(rushers["turf"], spellings.turf, TEXT),
        roof=respell(rushers["stadium_type"], spellings.roof, TEXT),
        wind_speed=respell(rushers["wind_speed"], spellings.wind_speed, REAL),
        formation=pc.utf8_upper(rushers["formation"]),
        rusher_name=rushers["name"],
        rusher_speed=rushers["speed"],
    )
    kickoff = _kickoff_minute(rushers)
    slot = pa.array(np.digitize(kickoff, SLOT_ENDS), mask=np.isnan(kickoff))
    return with_columns(rushers, kickoff_slot=slot)


def _kickoff_minute(plays: pa.Table) -> np.ndarray:
    """Minutes after midnight Eastern: as scheduled, or else worked back from the snap."""
    if "kickoff" in plays.column_names:
        return respell(plays["kickoff"], spellings.sixtieths, REAL).to_numpy(zero_copy_only=False)
    snap = pd.to_datetime(numbers(plays, "snap"), format="ISO8601", utc=True, errors="coerce")
    played = numbers(plays, "quarter") * QUARTER_SECONDS - numbers(plays, "clock_seconds")
    kickoff = snap - pd.to_timedelta(np.round(played * REAL_SECONDS_A_CLOCK_SECOND), unit="s")
    eastern = kickoff.tz_convert("America/New_York")
    return np.asarray(eastern.hour * 60 + eastern.minute, float)

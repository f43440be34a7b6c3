"""The state of the game as each pitch is about to be thrown."""

from __future__ import annotations

import numpy as np
import pandas as pd

from sportlake.features.pitches.calls import SWINGS
from sportlake.features.pitches.columns import FOLDS, KEY, PREVIOUS_PITCHES
from sportlake.features.pitches.earlier import Timeline, group_of

UNFINISHED = "truncated_pa"


def situation(pitches: pd.DataFrame, timeline: Timeline) -> dict[str, np.ndarray | pd.Series]:
    """The context columns of `pitch_features` that `pitches` does not hold already."""
    home_batting = pitches["home_batting"].to_numpy(bool)
    home, away = pitches["home_team"].astype(object), pitches["away_team"].astype(object)
    outing = group_of(pitches["game_pk"], pitches["pitcher"])
    at_bat = group_of(outing, pitches["at_bat_number"])
    opens_at_bat = ~pd.Series(at_bat).duplicated()
    batters_faced = opens_at_bat.groupby(outing).cumsum() - 1
    pitcher, batter = group_of(pitches["pitcher"]), group_of(pitches["batter"])
    swung = pitches["description"].isin(SWINGS).astype(float)
    return {
        "fold": pd.util.hash_pandas_object(pitches[KEY], index=False) % FOLDS,
        "pitcher_team": away.where(home_batting, home),
        "batter_team": home.where(home_batting, away),
        "weekday": pitches["game_date"].dt.weekday + 1,
        "month": pitches["game_date"].dt.month,
        "same_hand": pitches["stand"].astype(object) == pitches["p_throws"].astype(object),
        "lead": (pitches["home_score"] - pitches["away_score"]) * np.where(home_batting, -1, 1),
        "lineup_slot": _lineup_slots(pitches),
        "pitch_count": pitches.groupby(outing).cumcount(),
        "at_bat_pitches": pitches.groupby(at_bat).cumcount(),
        "times_through_order": batters_faced // 9 + 1,
        "entry_inning": pitches["inning"].groupby(outing).transform("first"),
        # A pitch's own sz_top and sz_bot are set after release, and give a swing away.
        "zone_top": timeline.mean(batter, pitches["sz_top"]),
        "zone_bottom": timeline.mean(batter, pitches["sz_bot"]),
        "release_side": timeline.mean(pitcher, pitches["release_pos_x"]),
        "release_height": timeline.mean(pitcher, pitches["release_pos_z"]),
        # Soft contact says little of a batter's power, so it all counts alike.
        "batter_power": timeline.mean(batter, pitches["launch_speed"].clip(lower=88), 92, 30),
        "batter_swings": timeline.mean(batter, swung, 0.47, 100),
        "batter_first_swings": timeline.mean(batter, swung.where(opens_at_bat), 0.3, 30),
        "previous_speed": pitches["release_speed"].groupby(outing).shift(),
        **_previous_pitches(pitches, outing),
    }


def _previous_pitches(pitches: pd.DataFrame, outing: np.ndarray) -> dict[str, pd.Series]:
    result = np.where(pitches["event"].isna(), pitches["description"], pitches["event"])
    thrown = pd.DataFrame(
        {
            "type": pitches["pitch_type"],
            "x": pitches["plate_x"],
            "z": pitches["plate_z"],
            "result": pd.Categorical(result),
        }
    ).groupby(outing)
    return {
        f"previous{back}_{name}": column
        for back in range(1, PREVIOUS_PITCHES + 1)
        for name, column in thrown.shift(back).items()
    }


def _lineup_slots(pitches: pd.DataFrame) -> np.ndarray:
    """Count through each team's batters; NaN once the files skip part of the game."""
    turn = group_of(pitches["game_pk"], pitches["at_bat_number"], pitches["batter"])
    last_pitches = pitches.loc[
        ~pd.Series(turn).duplicated(keep="last"),
        ["game_pk", "home_batting", "inning", "at_bat_number", "batter", "event"],
    ]
    slots = np.full(turn.max() + 1, np.nan)
    slot_of: dict[tuple[int, int], float] = {}
    before: dict[tuple[int, bool], tuple[int, int, float, bool]] = {}
    latest_at_bat: dict[int, int] = {}
    for row, game, home, inning, number, batter, event in last_pitches.itertuples(name=None):
        # An intentional walk takes an at-bat number but no pitch.
        skipped = number - latest_at_bat.get(game, 0) - 1
        last_inning, last_number, last_slot, finished = before.get((game, home), (0, 0, 0, True))
        if inning > last_inning + 1 or skipped > 2:
            slot = np.nan
        elif inning == last_inning:
            slot = (last_slot + number - last_number - 1) % 9 + 1
        else:
            slot = (last_slot + finished - 1) % 9 + 1
        slots[turn[row]] = slot = slot_of.setdefault((game, batter), slot)
        before[game, home] = inning, number, slot, isinstance(event, str) and event != UNFINISHED
        latest_at_bat[game] = number
    return slots[turn]

"""What earlier pitches say of the next one's type and location.

Each pitch has a few options: the types that the pitcher is likeliest to throw to this side. Priors
are kept by option, so that no list of pitch types is fixed anywhere. Every estimate is shrunk by
some pitches of `doubt`, and old pitches fade with a half-life in days.
"""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from sportlake.features.pitches.columns import OPTIONS
from sportlake.features.pitches.earlier import Timeline, group_of

MIX_HALF_LIFE = 40
# On 1 April, last season's mix is worth at most this many new pitches to one side.
LAST_SEASON_PITCHES, APRIL = 40, 91
ZONE_CENTRE = np.array([0, 2.4], np.float32)[:, None, None]
USUAL_VARIANCE = 0.65
# A rough worth of a pitch to the pitcher, by its call or else by its event.
SUCCESS = {
    **dict.fromkeys(["called_strike", "swinging_strike", "swinging_strike_blocked"], 1.0),
    **dict.fromkeys(["ball", "blocked_ball"], -0.8),
    **dict.fromkeys(["single", "double", "triple", "home_run"], -2.0),
}


class Priors:
    """The running priors of one season's pitches. Arrays are shaped (pitch, option)."""

    def __init__(self, pitches: pd.DataFrame, timeline: Timeline, last_season: pd.DataFrame):
        self.pitches, self.timeline = pitches, timeline
        # Sorted, so that ties between options break the same way whatever is thrown later.
        self.types = sorted({*pitches["pitch_type"].dropna().unique(), *last_season["pitch_type"]})
        self.thrown = pd.Categorical(pitches["pitch_type"], self.types).codes[:, None]
        self.ones = np.ones((1, len(pitches), 1), np.float32)
        self.hands = group_of(pitches["p_throws"], pitches["stand"])
        self.pitcher = group_of(pitches["pitcher"])
        self.split = group_of(self.pitcher, pitches["stand"])
        self.outing = group_of(self.pitcher, pitches["game_pk"])
        self.batter = group_of(pitches["batter"], pitches["p_throws"])
        balls, strikes = pitches["balls"], pitches["strikes"]
        self.count = group_of(balls, strikes)
        # Pitchers work much alike within each of: first pitch, two strikes, behind, the rest.
        self.stage = np.select([balls + strikes == 0, strikes == 2, balls > strikes], [0, 1, 2], 3)
        self.options, self.share, self.seen = self._likeliest(last_season)
        self.chosen = (self.options == self.thrown) & (self.thrown >= 0)

    def columns(self) -> dict[str, np.ndarray | pd.Categorical]:
        by_option = {"share": self.share, **self._lifts(), **self._records(), **self._location()}
        columns: dict[str, np.ndarray | pd.Categorical] = {"pitches_seen": self.seen}
        for option in range(OPTIONS):
            codes, prefix = self.options[:, option], f"option{option + 1}"
            columns[f"{prefix}_type"] = pd.Categorical.from_codes(codes, pd.Index(self.types, str))
            for name, values in by_option.items():
                columns[f"{prefix}_{name}"] = np.where(codes >= 0, values[:, option], np.nan)
        return columns

    def _likeliest(self, last_season: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The options, each one's share, and the pitches behind the shares."""
        width = max(len(self.types), OPTIONS)
        every = np.tile(np.arange(width, dtype=np.int16), (len(self.thrown), 1))

        def counts(group: np.ndarray, half_life: float) -> np.ndarray:
            return self.timeline.sums(group, self.ones, self.thrown, every, half_life)[0]

        league = _shrunk(counts(self.hands, math.inf), 0, 1)
        carried = self._carried(last_season, width)
        either_side = _shrunk(counts(self.pitcher, MIX_HALF_LIFE) + carried, league, 3)
        this_side = counts(self.split, MIX_HALF_LIFE) + carried
        share = _shrunk(this_side, either_side, 8)
        options = np.argsort(-share, axis=1, kind="stable")[:, :OPTIONS]
        share = np.take_along_axis(share, options, axis=1)
        return np.where(share > 0, options, -1).astype(np.int16), share, _total(this_side)[:, 0]

    def _carried(self, last_season: pd.DataFrame, width: int) -> np.ndarray:
        """Last season's mix to this side, as a number of pitches that fades through the year."""
        splits = self.pitches.loc[~pd.Series(self.split).duplicated(), ["pitcher", "stand"]]
        known = splits.assign(split=np.arange(len(splits))).merge(last_season)
        counts = np.zeros((len(splits), width), np.float32)
        kinds = pd.Categorical(known["pitch_type"], self.types).codes
        counts[known["split"], kinds] = known["pitches"]
        counts *= LAST_SEASON_PITCHES / np.maximum(_total(counts), LAST_SEASON_PITCHES)
        fading = np.exp2(np.minimum(APRIL - self.timeline.day, 0) / MIX_HALF_LIFE)
        return counts[self.split] * fading.astype(np.float32)[:, None]

    def _lifts(self) -> dict[str, np.ndarray]:
        """Each lift is the log of thrown over expected, given the share and the lifts above it."""
        pitches, pitcher, split, stage = self.pitches, self.pitcher, self.split, self.stage
        under_way = pitches["at_bat_pitches"] > 0
        after_type = group_of(pitcher, pitches["previous1_type"].where(under_way))
        after_call = group_of(after_type, pitches["previous1_result"].where(under_way))
        runners = group_of(pitches["on_1b"], pitches["on_2b"].eq(True) | pitches["on_3b"].eq(True))
        expected, counted = self.share, _total(self.chosen)
        lifts: dict[str, np.ndarray] = {}
        for name, group, half_life, doubt in [
            ("count_lift", group_of(self.hands, self.count), math.inf, 10),
            ("count_lift", group_of(pitcher, stage), 120, 5),
            ("count_lift", group_of(pitcher, self.count), 120, 10),
            ("count_lift", group_of(split, stage), 120, 10),
            ("count_lift", group_of(split, self.count), 120, 15),
            ("sequence_lift", after_type, 120, 12),
            ("sequence_lift", after_call, 120, 15),
            ("habit_lift", group_of(pitcher, pitches["times_through_order"] > 1), 120, 25),
            ("habit_lift", group_of(pitcher, runners), 120, 25),
            ("habit_lift", group_of(pitcher, pitches["catcher"]), 120, 40),
            ("batter_lift", self.batter, 90, 25),
            ("batter_lift", group_of(self.batter, stage), 90, 40),
            ("team_lift", group_of(pitches["pitcher_team"], pitches["batter"]), 10, 20),
            ("recent_lift", pitcher, 8, 20),
            ("recent_lift", split, 8, 40),
            ("game_lift", self.outing, math.inf, 20),
            ("game_lift", group_of(self.outing, split), math.inf, 40),
        ]:
            added = np.stack([self.chosen, expected * counted])
            did, due = self.timeline.sums(group, added, self.options, self.options, half_life)
            ratio = (did + doubt) / (due + doubt)
            lifts[name] = lifts.get(name, 0) + np.log(ratio)
            expected = _shrunk(expected * ratio, 0, 1e-9)
        return lifts

    def _average(
        self, group: np.ndarray, values: np.ndarray, doubt: float, half_life: float = 90
    ) -> np.ndarray:
        """Each option's mean of `values`, shaped (value, pitch, 1), shrunk towards zero."""
        under = np.where(np.isfinite(values).all(axis=0), self.thrown, -1)
        added = np.concatenate([values, self.ones])
        sums = self.timeline.sums(group, added, under, self.options, half_life)
        with np.errstate(invalid="ignore"):
            return sums[:-1] / (sums[-1] + doubt)

    def _records(self) -> dict[str, np.ndarray]:
        """What each option has been used for, and what came of it."""
        pitches = self.pitches
        meeting = group_of(self.pitcher, pitches["batter"])
        met, today = (
            self.timeline.sums(group, self.ones, self.thrown, self.options)[0]
            for group in (meeting, group_of(self.outing, meeting))
        )
        by_call, by_event = (
            pitches[name].map(SUCCESS, na_action="ignore").to_numpy(np.float32)[None, :, None]
            for name in ("description", "event")
        )
        success = np.nan_to_num(by_call) + np.nan_to_num(by_event)
        speed = pitches["release_speed"].to_numpy(np.float32)[None, :, None]
        return {
            "matchup_share": _shrunk(met, self.share, 5),
            "to_batter": today,
            "game_success": self._average(self.outing, success, 5)[0],
            "batter_success": self._average(self.batter, success, 60)[0],
            "speed": self._average(self.pitcher, speed, 0, MIX_HALF_LIFE)[0],
        }

    def _location(self) -> dict[str, np.ndarray]:
        """Means built up from the league's, each step correcting what those before it missed."""
        place = self.pitches[["plate_x", "plate_z"]].to_numpy(np.float32).T[:, :, None]
        place = np.where(_total(self.chosen) > 0, place, np.nan)
        own = np.arange(len(self.chosen)) * OPTIONS + self.chosen.argmax(axis=1)

        def of_thrown(values: np.ndarray) -> np.ndarray:
            return values.reshape(len(values), -1).take(own, axis=1)[:, :, None]

        mean = np.broadcast_to(ZONE_CENTRE, (2, *self.options.shape)).copy()
        for group, half_life, doubt in [
            (self.hands, 90, 1),
            (group_of(self.hands, self.count), 90, 30),
            (self.pitcher, 90, 25),
            (self.split, 90, 30),
            (group_of(self.pitcher, self.stage), 90, 80),
            (group_of(self.split, self.stage), 90, 80),
            (self.batter, 90, 100),
            (group_of(self.batter, self.stage), 90, 200),
            (self.pitcher, 8, 80),
            (self.outing, 90, 60),
        ]:
            mean += self._average(group, place - of_thrown(mean), doubt, half_life)
        x, z = place - of_thrown(mean)
        moments = np.stack([x * x - USUAL_VARIANCE, z * z - USUAL_VARIANCE, x * z])
        league = self._average(self.hands, moments, 30)
        xx, zz, xz = league + self._average(self.pitcher, moments - of_thrown(league), 80)
        spread_x, spread_z = np.sqrt(np.maximum(np.stack([xx, zz]) + USUAL_VARIANCE, 0.01))
        tilt = xz / (spread_x * spread_z)
        return {
            "x": mean[0],
            "z": mean[1],
            "spread_x": spread_x,
            "spread_z": spread_z,
            "tilt": tilt,
        }


def _total(counts: np.ndarray) -> np.ndarray:
    # Column by column: NumPy's own order of addition would depend on how many types there are.
    total = np.zeros(len(counts), np.float32)
    for column in counts.T:
        total += column
    return total[:, None]


def _shrunk(counts: np.ndarray, prior: np.ndarray | float, doubt: float) -> np.ndarray:
    """Shares of `counts`, after adding `doubt` pitches thrown in the proportions of `prior`."""
    return (counts + doubt * prior) / (_total(counts) + doubt)

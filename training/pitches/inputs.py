"""Which columns of `pitch_features` each family of models reads, and how they become arrays."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.training.encode import Standard, codes, numbers
from sportlake.training.model import State
from sportlake.training.stream import Stream

Arrays = dict[str, np.ndarray]

OPTIONS = [f"option{number}" for number in range(1, 7)]
PREVIOUS = [f"previous{back}" for back in range(5, 0, -1)]


def each(prefixes: Sequence[str], name: str) -> list[str]:
    return [f"{prefix}_{name}" for prefix in prefixes]


@dataclass(frozen=True)
class Layout:
    """Named groups of columns. The positions of a group share one scaler or one vocabulary.

    numbers: the features at each position, giving [row, position, feature].
    categories: a column a position, giving [row, position] codes, with 0 for null and unseen.
    types: the same, coded by the model's classes.
    """

    numbers: Mapping[str, Sequence[Sequence[str]]]
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)
    types: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        groups = [position for group in self.numbers.values() for position in group]
        groups += [*self.categories.values(), *self.types.values()]
        return list(dict.fromkeys(column for group in groups for column in group))

    def within(self, columns: Collection[str]) -> Layout:
        """With only the numbers that a table has, or that a saved model was trained on."""
        numbers = {
            name: [[column for column in position if column in columns] for position in group]
            for name, group in self.numbers.items()
        }
        return replace(self, numbers=numbers)


def _singly(*columns: str) -> dict[str, list[str]]:
    return {column: [column] for column in columns}


# McKenna, Xu and Allman's two feature sets.
ORIGINAL = Layout(
    numbers={"context": [["zone_top", "zone_bottom"]]},
    categories=_singly(
        *("pitcher", "batter", "away_team", "home_team", "pitcher_team", "batter_team"),
        *("season", "month", "weekday", "day_night", "stand", "p_throws", "home_batting"),
        *("inning", "lineup_slot", "balls", "strikes"),
    ),
)
COMPUTED = Layout(
    numbers={"context": [["same_hand", "inning", "balls", "strikes", "home_batting"]]},
    categories=_singly("day_night"),
    types={"option_types": each(OPTIONS, "type")},
)

# A saved model's weights follow the order of these lists, so add to them only at the end.
CONTEXT = [
    *("outs", "on_1b", "on_2b", "on_3b", "lead", "inning", "entry_inning", "same_hand"),
    *("lineup_slot", "pitch_count", "at_bat_pitches", "times_through_order", "pitches_seen"),
    *("zone_top", "zone_bottom", "release_side", "release_height"),
    *("previous_speed", "batter_power", "batter_swings", "batter_first_swings"),
    *("scatter_x", "scatter_z", "scatter_tilt", "game_miss_x", "game_miss_z"),
]
MIX = [
    *("share", "count_lift", "sequence_lift", "habit_lift", "batter_lift", "team_lift"),
    *("recent_lift", "game_lift", "matchup_share", "to_batter", "game_success", "batter_success"),
    *("speed", "run", "rise", "whiffs", "in_zone", "catcher_lift", "pattern_lift", "plan_lift"),
    *("lifted_share", "game_share", "stage_share", "recent_share", "latest_share"),
    *("latest_success", "meeting_success", "meeting_contact"),
]
PLACE = [
    *("x", "z", "spread_x", "spread_z", "tilt", "share", "speed"),
    *("run", "rise", "in_zone", "side_tilt", "drift_x", "drift_z"),
]


def sequence_layout(option_features: Sequence[str]) -> Layout:
    """The situation, the pitcher's last few pitches, and priors for his likeliest types."""
    return Layout(
        numbers={
            "context": [CONTEXT],
            "options": [[f"{option}_{name}" for name in option_features] for option in OPTIONS],
            "places": [[f"{pitch}_x", f"{pitch}_z"] for pitch in PREVIOUS],
        },
        categories=_singly("pitcher", "balls", "strikes", "stand", "p_throws")
        | {"results": each(PREVIOUS, "result")},
        types={"option_types": each(OPTIONS, "type"), "previous_types": each(PREVIOUS, "type")},
    )


def _values(rows: pa.Table, group: Sequence[Sequence[str]]) -> np.ndarray:
    columns = [column for position in group for column in position]
    values = numbers(rows, columns).reshape(len(rows), len(group), len(group[0]))
    for feature, name in enumerate(group[0]):
        if name.endswith(("share", "seen")):
            values[:, :, feature] = np.log(values[:, :, feature] + (1e-3 if "share" in name else 1))
    return values


@dataclass
class Encoder:
    """A layout with the scalers and vocabularies that were fitted on training rows."""

    layout: Layout
    scalers: dict[str, Standard]
    vocabularies: dict[str, list[Any]]

    @classmethod
    def fit(cls, layout: Layout, train: Stream, classes: list[str]) -> Encoder:
        seen: dict[str, set[Any]] = {name: set() for name in layout.categories}
        samples: dict[str, list[np.ndarray]] = {name: [] for name in layout.numbers}
        # A prime step takes in every position of an at-bat alike.
        step = 1 if train.count < 100_000 else 11 * (1 + train.count // 1_000_000)
        for chunk in train.chunks(Layout(layout.numbers, layout.categories).columns):
            for name, columns in layout.categories.items():
                seen[name].update(pc.unique(chunk[columns[-1]]).drop_null().to_pylist())
            sample = chunk.take(np.arange(0, len(chunk), step))
            for name, group in layout.numbers.items():
                samples[name].append(_values(sample, group).reshape(-1, len(group[0])))
        return cls(
            layout,
            {name: Standard.fit(np.concatenate(values)) for name, values in samples.items()},
            {name: sorted(values) for name, values in seen.items()}
            | dict.fromkeys(layout.types, classes),
        )

    def __call__(self, rows: pa.Table) -> Arrays:
        arrays = {}
        for name, group in self.layout.numbers.items():
            scaled = self.scalers[name](_values(rows, group))
            # The clip keeps one mistracked pitch from swamping the other inputs.
            arrays[name] = scaled.clip(-6, 6, out=scaled)
        for name, columns in {**self.layout.categories, **self.layout.types}.items():
            vocabulary = self.vocabularies[name]
            arrays[name] = np.stack([codes(rows[column], vocabulary) for column in columns], axis=1)
        return arrays

    def size(self, name: str) -> int:
        return len(self.vocabularies[name]) + 1

    def state(self) -> State:
        scalers = {name: vars(scaler) for name, scaler in self.scalers.items()}
        return {"scalers": scalers, "vocabularies": self.vocabularies}

    @classmethod
    def restore(cls, layout: Layout, state: State) -> Encoder:
        scalers = {name: Standard(**scaler) for name, scaler in state["scalers"].items()}
        return cls(layout, scalers, state["vocabularies"])

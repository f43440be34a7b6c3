"""What every pitch model shares: its rows, its classes, and how it is scored."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.table import Known
from sportlake.training.encode import codes, numbers
from sportlake.training.model import Model, State, create
from sportlake.training.pitches import mixture, review

if TYPE_CHECKING:
    from sportlake.lake.reader import Lake, Snapshot
    from sportlake.training.report import Report
    from sportlake.training.split import Split
    from sportlake.training.stream import Condition, Stream

KEY = ["game_pk", "at_bat_number", "pitch_number"]
PLACE = ["plate_x", "plate_z"]
MLBAM_NOTICE = "Pitch tracking is copyright MLB Advanced Media, for individual, non-commercial use."
# Rarer labels are pitchouts, lobs by position players and the like.
LEAST_CLASS_SHARE = 0.001


def classes_of(counts: Counter[str]) -> list[str]:
    """The types that are common enough to model, the commonest first."""
    least = LEAST_CLASS_SHARE * counts.total()
    return sorted((kind for kind in counts if counts[kind] >= least), key=lambda k: (-counts[k], k))


class PitchModel(Model):
    """Learns from, and is scored on, the pitches of the types common in its training rows."""

    table = "pitch_features"
    credits = (MLBAM_NOTICE,)
    labels: ClassVar[Sequence[str]]
    baseline: ClassVar[str]
    classes: list[str]
    history: dict[str, list[float]] | None = None

    @property
    def known(self) -> Known:
        return "first_pitch"

    @property
    @abstractmethod
    def columns(self) -> list[str]: ...

    @abstractmethod
    def learn(self, split: Split) -> None: ...

    @abstractmethod
    def losses(self, rows: pa.Table) -> np.ndarray:
        """Each pitch's negative log likelihood."""

    @abstractmethod
    def forecast(self, rows: pa.Table) -> dict[str, np.ndarray]:
        """The columns that `predict` shows."""

    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        return self.columns

    def usable(self) -> Sequence[Condition]:
        counted: Condition = ("game_type", "in", self.settings["game_types"])
        return [counted, *((label, "is not", None) for label in self.labels)]

    def of_classes(self, split: Split) -> Split:
        known: Condition = ("pitch_type", "in", self.classes)
        parts = ("train", "valid", "test", "past")
        return replace(split, **{part: getattr(split, part).where(known) for part in parts})

    def fit(self, split: Split) -> None:
        counts: Counter[str] = Counter()
        for chunk in split.train.chunks(["pitch_type"]):
            found = pc.value_counts(chunk["pitch_type"]).to_pylist()
            counts.update({kind["values"]: kind["counts"] for kind in found})
        self.classes = classes_of(counts)
        if len(self.classes) < 2:
            raise SportlakeError("The training rows hold fewer than two pitch types.")
        self.learn(self.of_classes(split))

    def thrown(self, rows: pa.Table) -> np.ndarray:
        """Each row's class, from 1."""
        return codes(rows["pitch_type"], self.classes)

    def losses_on(self, rows: Stream) -> np.ndarray:
        if not rows.count:
            raise SportlakeError(f"No pitch to score is of a type in {', '.join(self.classes)}.")
        chunks = rows.chunks([*self.columns, *self.labels])
        return np.concatenate([self.losses(chunk) for chunk in chunks]).astype(np.float64)

    def evaluate(self, split: Split, report: Report) -> dict[str, Any]:
        scored = self.of_classes(split)
        baseline = create(self.baseline, self.seed)
        assert isinstance(baseline, PitchModel)
        baseline.classes = self.classes
        baseline.learn(scored)
        own, usual = self.losses_on(scored.test), baseline.losses_on(scored.test)
        rows = scored.test.collect(["game_pk", "balls", "strikes", "pitch_type"])
        low, high = review.gain_interval(rows, usual - own)
        review.write(report, rows, own, usual, (low, high), split.test.count - len(own))
        if self.history:
            report.learning_curve(self.history)
        return {
            "classes": self.classes,
            "test": {"nll": own.mean(), "pitches": len(own), "gain_interval": [low, high]},
            "baselines": {"per_pitcher": {"nll": usual.mean(), "pitches": len(usual)}},
        }

    def state(self) -> State:
        return {"classes": self.classes}

    def restore(self, state: State) -> None:
        self.classes = state["classes"]

    def predict(self, lake: Lake, day: date | None, layout: str | None = None) -> pa.Table:
        every = self.rows(lake)
        day = day or pc.max(every.collect(["game_date"])["game_date"]).as_py()
        shown = [*KEY, "game_date", "pitcher_id", "batter_id", "balls", "strikes", *self.labels]
        rows = every.where(("game_date", "==", day)).collect([*shown, *self.columns])
        if not len(rows):
            raise UsageError(f"The lake has no pitches on {day}. For a game to come, use `scout`.")
        if self.test_from and day < self.test_from:
            self.notes.append(f"The model has learned from these pitches, of {day}.")
        return pa.table({name: rows[name] for name in shown} | self.forecast(rows))


class TypeModel(PitchModel):
    labels = ("pitch_type",)
    baseline = "pitch-type-baseline"

    @abstractmethod
    def probabilities(self, rows: pa.Table) -> np.ndarray:
        """[row, class]."""

    def losses(self, rows: pa.Table) -> np.ndarray:
        return -np.log(self.probabilities(rows)[np.arange(len(rows)), self.thrown(rows) - 1])

    def forecast(self, rows: pa.Table) -> dict[str, np.ndarray]:
        chances = self.probabilities(rows).astype(np.float64).T
        return {f"p_{kind}": chance for kind, chance in zip(self.classes, chances, strict=True)}


class LocationModel(PitchModel):
    labels = ("pitch_type", *PLACE)
    baseline = "pitch-location-baseline"

    @abstractmethod
    def mixtures(self, rows: pa.Table, thrown: np.ndarray) -> np.ndarray:
        """Where each pitch would go, were it of the class `thrown`."""

    def losses(self, rows: pa.Table) -> np.ndarray:
        return -mixture.log_density(self.mixtures(rows, self.thrown(rows)), numbers(rows, PLACE))

    def forecast(self, rows: pa.Table) -> dict[str, np.ndarray]:
        mixtures = self.mixtures(rows, self.thrown(rows)).astype(np.float64)
        x, z = mixture.mean(mixtures).T
        density = np.exp(mixture.log_density(mixtures, numbers(rows, PLACE)))
        return {"expected_x": x, "expected_z": z, "density": density}


def joint_density(
    types: TypeModel, locations: LocationModel, rows: pa.Table, x: np.ndarray, z: np.ndarray
) -> np.ndarray:
    """[class, z, x]: the density of the next pitch's type and place, averaged over the rows."""
    chances = types.probabilities(rows)
    places = codes(pa.chunked_array([types.classes]), locations.classes)
    densities = (
        mixture.density_on_grid(locations.mixtures(rows, np.full(len(rows), place)), x, z)
        for place in places
    )
    return np.stack(
        [
            np.tensordot(chance, density, 1) / len(rows)
            for chance, density in zip(chances.T, densities, strict=True)
        ]
    )

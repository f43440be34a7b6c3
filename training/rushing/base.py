"""What every rushing model shares: its rows, its scores, its report and its predictions."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.table import Known
from sportlake.training.model import Model, create
from sportlake.training.rushing import charts
from sportlake.training.rushing.crps import YARDS, at_most, certain, crps, expected_yards

if TYPE_CHECKING:
    from sportlake.lake.reader import Lake
    from sportlake.lake.snapshot import Snapshot
    from sportlake.training.report import Report
    from sportlake.training.split import Split
    from sportlake.training.stream import Condition, Stream

ABOUT = ["game_date", "game_id", "play_id", "offense", "defense", "rusher_name", "yards"]
LONG_RUN = 10


class RushModel(Model):
    """Gives a distribution of the gain on each rush."""

    table = "nfl_rushes"
    reads: ClassVar[Sequence[str]] = ()
    layouts = ("kaggle",)
    credits = ("Player tracking from the NFL's Big Data Bowl.",)
    formats: ClassVar[Mapping[str, str]] = {
        "game_id": "{}",
        "play_id": "{}",
        "expected_yards": "{:.1f}",
        "yards_over_expected": "{:+.1f}",
        "no_gain_prob": "{:.0%}",
        "ten_yard_prob": "{:.0%}",
    }
    history: Mapping[str, Sequence[float]] | None = None

    @property
    def known(self) -> Known:
        return "first_pitch"

    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        return list(self.reads)

    def usable(self) -> Sequence[Condition]:
        return [("yards", "is not", None)]

    @abstractmethod
    def forecast(self, rows: pa.Table) -> np.ndarray:
        """P(gain <= n) for each row and each n of YARDS."""

    def forecasts(self, rows: Stream) -> np.ndarray:
        return np.concatenate([self.forecast(c) for c in rows.chunks(["play_id", *self.inputs])])

    def evaluate(self, split: Split, report: Report) -> dict[str, Any]:
        plays = split.test.collect([*ABOUT, *charts.DRAWN])
        yards = plays["yards"].to_numpy()
        forecasts = {self.name: self.forecasts(split.test)}
        for name in self.settings["rivals"]:
            forecasts[name] = self._rival(name, split).forecasts(split.test)
        losses = {name: crps(certain(yards), made) for name, made in forecasts.items()}
        scores = {
            name: {
                "crps": float(losses[name].mean(dtype=float)),
                "rmse_yards": float(np.sqrt(np.mean((expected_yards(made) - yards) ** 2))),
            }
            for name, made in forecasts.items()
        }
        charts.comparison(report, self.name, losses, plays["game_id"].to_numpy())
        charts.calibration(report, forecasts[self.name], yards)
        charts.play(report, plays, forecasts, self.name)
        if self.history:
            report.heading("Training")
            report.learning_curve(self.history)
        return {"test": scores.pop(self.name), "baselines": scores}

    def _rival(self, name: str, split: Split) -> RushModel:
        rival = create(name, self.seed)
        if not isinstance(rival, RushModel):
            raise UsageError(f"{name} does not forecast rushes, so it cannot be a rival.")
        rival.inputs = rival.choose_inputs(split.rows.snapshot)
        rival.fit(split)
        return rival

    def predict(self, lake: Lake, day: date | None, layout: str | None = None) -> pa.Table:
        """The rushes of one day, or of every day."""
        rows = self.rows(lake).where(*([("game_date", "==", day)] if day else []))
        if not rows.count:
            raise SportlakeError(f"nfl_rushes has no rush on {day or 'any day'}.")
        plays, forecast = rows.collect(ABOUT), self.forecasts(rows)
        held_out = pc.greater_equal(plays["game_date"], self.test_from)
        if seen := len(plays) - pc.sum(held_out).as_py():
            self.notes.append(f"{seen:,} of these rushes are from the model's training period.")
        if layout == "kaggle":
            play_id = pc.add(pc.multiply(plays["game_id"], 10_000), plays["play_id"])
            names = ["PlayId", *(f"Yards{yards:.0f}" for yards in YARDS)]
            return pa.table([play_id, *forecast.T], names).sort_by("PlayId")
        expected = expected_yards(forecast).round(2)
        added = {
            "expected_yards": expected,
            "yards_over_expected": pc.round(pc.subtract(plays["yards"], pa.array(expected)), 2),
            "no_gain_prob": at_most(forecast, 0).astype(float).round(4),
            "ten_yard_prob": (1 - at_most(forecast, LONG_RUN - 1).astype(float)).round(4),
            "held_out": held_out,
        }
        shown = pa.table({name: plays[name] for name in ABOUT} | added)
        return shown.sort_by([("game_id", "ascending"), ("play_id", "ascending")])

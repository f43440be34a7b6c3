"""Predicting with a saved model."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pyarrow as pa

from sportlake.lake.errors import UsageError
from sportlake.lake.logs import noise_to
from sportlake.lake.reader import Lake
from sportlake.training.model import Model
from sportlake.training.report import Report
from sportlake.training.saved import LOG, load

MOST_ROWS_ON_A_PAGE = 5000


@dataclass
class Forecast:
    model: Model
    rows: pa.Table
    simulated: bool
    day: date | None

    @property
    def notes(self) -> list[str]:
        return ["Simulated data."] * self.simulated + self.model.notes

    def page(self) -> Report:
        when = f" for {self.day}" if self.day else ""
        page = Report(f"Predictions of {self.model.name}{when}", self.simulated)
        page.credits += self.model.credits
        page.table(self.rows.slice(0, MOST_ROWS_ON_A_PAGE).to_pylist(), self.model.formats)
        if len(self.rows) > MOST_ROWS_ON_A_PAGE:
            page.text(f"The first {MOST_ROWS_ON_A_PAGE:,} of {len(self.rows):,} rows.")
        for note in self.model.notes:
            page.text(note)
        return page


def predict(
    folder: str | Path,
    lake: Lake | str | Path,
    day: date | None = None,
    layout: str | None = None,
    allow_stale: bool = False,
) -> Forecast:
    lake = lake if isinstance(lake, Lake) else Lake(lake)
    with noise_to(Path(folder) / LOG if os.access(folder, os.W_OK) else os.devnull):
        model = load(folder)
        model.allow_stale = allow_stale
        if layout is not None and layout not in model.layouts:
            choices = ", ".join(model.layouts) or "none"
            raise UsageError(f"{model.name} has no layout '{layout}'. Its layouts: {choices}.")
        return Forecast(model, model.predict(lake, day, layout), lake.simulated, day)

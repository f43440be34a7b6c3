"""What every model of `game_features` shares: its inputs, its scores and its daily card."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from sportlake.lake.errors import UsageError
from sportlake.lake.settings import table_settings
from sportlake.lake.table import Known
from sportlake.training.encode import numbers
from sportlake.training.games import scores
from sportlake.training.model import Model, create
from sportlake.training.report import RETROSHEET_NOTICE, Report

if TYPE_CHECKING:
    from sportlake.lake.reader import Lake
    from sportlake.lake.snapshot import Snapshot
    from sportlake.training.split import Split
    from sportlake.training.stream import Condition, Stream

PRICES: dict[str, Known] = {"open": "morning", "close": "first_pitch"}
LABEL = "home_win"
IDENTITY = ["game_id", "season", "game_date", "game_type", "home_team", "away_team"]
# Kept beside each forecast, to score it and to bet on it. No model is shown these.
FIGURES = [
    *(LABEL, "home_score", "away_score"),
    *("home_open", "away_open", "home_close", "away_close"),
    *("run_line", "home_run_line", "away_run_line", "home_cover_prob"),
    *(column for column in scores.BASELINES.values() if column != "home_rate"),
]


class GameModel(Model):
    """Settings: `price` (open or close), `inputs`, and `first_pitch_inputs` for use at the close.

    An input is a column, the X of a `home_X` and `away_X` pair, or the name of a list in
    conf/tables/game_features.yaml.
    """

    table = "game_features"
    settled_column = "known_on"
    credits = (
        RETROSHEET_NOTICE,
        "FiveThirtyEight's ratings, where shown, are used under CC BY 4.0.",
    )
    formats: ClassVar[Mapping[str, str]] = {
        "home_chance": "{:.1%}",
        "fair_line": "{:+.0f}",
        "offered_line": "{:+.0f}",
        "home_by_2_line": "{:+.0f}",
        "away_by_2_line": "{:+.0f}",
        "edge": "{:+.1%}",
        "stake": "${:,.0f}",
        "profit": "{:+,.0f}",
    }

    def __init__(self, name: str, settings: dict[str, Any], seed: int = 0) -> None:
        super().__init__(name, settings, seed)
        if settings["price"] not in PRICES:
            raise UsageError(f"Setting price of {name} is open or close, not {settings['price']}.")
        self.price: str = settings["price"]
        self.history: dict[str, list[float]] = {}

    @property
    def known(self) -> Known:
        return PRICES[self.price]

    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        late = self.settings.get("first_pitch_inputs", []) if self.price == "close" else []
        return expand([*self.settings["inputs"], *late], snapshot.schema.names)

    def usable(self) -> Sequence[Condition]:
        return [(LABEL, "is not", None)]

    @abstractmethod
    def chances(self, rows: pa.Table) -> np.ndarray:
        """The chance of a home win in each game. `rows` has only the inputs."""

    def cover_chances(self, rows: pa.Table, handicap: np.ndarray) -> np.ndarray | None:
        """The chance that the home team covers, for a model of the margin."""
        return None

    def forecast(self, rows: Stream) -> pd.DataFrame:
        """These games with their prices, results and `home_chance`, in order of date."""
        table = rows.collect([*IDENTITY, *FIGURES, *self.inputs])
        table = table.sort_by([("game_date", "ascending"), ("game_id", "ascending")])
        games = table.select(IDENTITY).to_pandas()
        games[FIGURES] = numbers(table, FIGURES, np.float64)
        inputs = table.select(self.inputs)
        games["home_chance"] = self.chances(inputs).astype(float)
        if (covers := self.cover_chances(inputs, games["run_line"].to_numpy())) is not None:
            games["cover_chance"] = covers
        return games

    def evaluate(self, split: Split, report: Report) -> dict[str, Any]:
        games = self.forecast(split.test).assign(home_rate=home_rate(split))
        metrics = scores.score_games(games)
        scores.describe(report, self.name, games, metrics)
        if self.history:
            report.heading("Training")
            report.learning_curve(self.history)
        return metrics

    def predict(self, lake: Lake, day: date | None, layout: str | None = None) -> pa.Table:
        from sportlake.training.betting.card import card

        return card(self, lake, day or date.today())


def game_model(name: str, seed: int, settings: Mapping[str, Any] | None = None) -> GameModel:
    model = create(name, seed, settings)
    if not isinstance(model, GameModel):
        raise UsageError(f"{name} does not predict games.")
    return model


def labels(rows: pa.Table) -> np.ndarray:
    return numbers(rows, [LABEL])


def matchup(rows: pa.Table, inputs: Sequence[str]) -> np.ndarray:
    """Home less away for each pair of inputs, then the inputs without a partner."""
    rivals = {name: re.sub("^home_", "away_", name) for name in inputs}
    pairs = {home: away for home, away in rivals.items() if away != home and away in inputs}
    singles = [name for name in inputs if name not in (*pairs, *pairs.values())]
    leads = numbers(rows, list(pairs)) - numbers(rows, list(pairs.values()))
    return np.hstack([leads, numbers(rows, singles)])


def home_rate(split: Split) -> float:
    return float(labels(split.past.collect([LABEL])).mean(dtype=float))


def expand(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    lists = table_settings(GameModel.table)
    found: list[str] = []
    for name in names:
        if name not in columns and isinstance(lists.get(name), list):
            found += expand(lists[name], columns)
        elif name not in columns and f"home_{name}" in columns:
            found += [f"home_{name}", f"away_{name}"]
        else:
            found.append(name)
    return list(dict.fromkeys(found))

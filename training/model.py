"""What a model is. One class under training/ and one file in conf/models/ make a new one."""

from __future__ import annotations

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from importlib import resources
from typing import TYPE_CHECKING, Any, ClassVar

import pyarrow as pa

from sportlake.lake.errors import SportlakeError, UsageError, unknown
from sportlake.lake.settings import model_settings
from sportlake.lake.table import KNOWN_ORDER, Known

if TYPE_CHECKING:
    from sportlake.lake.reader import Lake
    from sportlake.lake.snapshot import Snapshot
    from sportlake.training.report import Report
    from sportlake.training.split import Split
    from sportlake.training.stream import Condition, Stream

COUNTS_AND_RATES = {"epochs", "batch_size", "steps_per_epoch", "members", "learning_rate"}

State = dict[str, Any]
"""Dicts and lists of JSON values and NumPy arrays. Tuples come back as lists, keys as text."""


class Model(ABC):
    """Reads one table. Its settings file names its class, as `class: games.linear:Linear`."""

    table: ClassVar[str]
    date_column: ClassVar[str] = "game_date"
    settled_column: ClassVar[str | None] = None  # When the label became known, if that is later.
    layouts: ClassVar[Sequence[str]] = ()  # What `predict --layout` may ask for.
    formats: ClassVar[Mapping[str, str]] = {}  # For the columns of a page of predictions.
    credits: ClassVar[Sequence[str]] = ()  # Notices that its data requires on every page.

    def __init__(self, name: str, settings: dict[str, Any], seed: int = 0) -> None:
        self.name, self.settings, self.seed = name, settings, seed
        self.inputs: list[str] = []
        self.versions: dict[str, int] = {}
        self.test_from: date | None = None  # Nothing from this day on was learned from.
        self.notes: list[str] = []  # What `predict` wants said beside its rows.
        self.allow_stale = False  # Whether `predict` may go on when recent results are missing.
        self.digest = ""  # Tells saved models apart.

    @property
    def known(self) -> Known:
        """The latest time at which an input may become known."""
        return "morning"

    @abstractmethod
    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        """The columns to predict from. They become `self.inputs`, and must be known in time."""

    def usable(self) -> Sequence[Condition]:
        """Which rows can be trained and scored on, such as those with a label."""
        return ()

    @abstractmethod
    def fit(self, split: Split) -> None:
        """Learn from `split.train`, stopping on `split.valid`."""

    @abstractmethod
    def evaluate(self, split: Split, report: Report) -> dict[str, Any]:
        """Score `split.test` as {"test": {score: value}, "baselines": {name: {score: value}}}."""

    @abstractmethod
    def state(self) -> State:
        """Everything learned: scalers, vocabularies and weights."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Undo `state`. The settings and inputs are already in place."""

    @abstractmethod
    def predict(self, lake: Lake, day: date | None, layout: str | None = None) -> pa.Table:
        """The rows that `sportlake predict` shows."""

    def rows(self, lake: Lake) -> Stream:
        """Every row of the model's table as it is now, which must still suit the inputs."""
        from sportlake.training.stream import Stream

        snapshot = lake.snapshot(self.table)
        if missing := [name for name in self.inputs if name not in snapshot.schema.names]:
            raise SportlakeError(
                f"The model reads '{missing[0]}', which this lake's {self.table} lacks. "
                "If an earlier version built the lake, run `sportlake build`."
            )
        self.inputs = self.inputs or self.choose_inputs(snapshot)
        refuse_late_columns(snapshot, self.inputs, self.known)
        return Stream(snapshot)


def refuse_late_columns(snapshot: Snapshot, columns: Sequence[str], known: Known) -> None:
    allowed = KNOWN_ORDER[: KNOWN_ORDER.index(known) + 1]
    for column in columns:
        if column not in snapshot.schema.names:
            raise unknown("column", column, snapshot.schema.names)
        if (label := snapshot.known.get(column)) not in allowed:
            when = f"is known at '{label}'" if label else "does not say when it is known"
            raise SportlakeError(
                f"Column '{column}' {when}, and this model predicts at '{known}'. "
                "Training on it would leak the future, so take it out of the model's inputs."
            )


def model_names() -> list[str]:
    files = (resources.files("sportlake.conf") / "models").iterdir()
    return sorted(file.name.removesuffix(".yaml") for file in files if file.name.endswith(".yaml"))


def create(name: str, seed: int = 0, overrides: Mapping[str, Any] | None = None) -> Model:
    """An untrained model with the settings of conf/models/NAME.yaml, and any overrides."""
    settings = settings_of(name, overrides)
    return model_class(settings)(name, settings, seed)


def settings_of(name: str, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    if name not in model_names():
        raise unknown("model", name, model_names())
    settings = model_settings(name, overrides)
    for key in COUNTS_AND_RATES & settings.keys():
        if not (isinstance(settings[key], int | float) and settings[key] > 0):
            raise UsageError(f"Setting {key} of {name} must be above zero.")
    return settings


def model_class(settings: Mapping[str, Any]) -> type[Model]:
    found = pkgutil.resolve_name(f"sportlake.training.{settings['class']}")
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise UsageError(f"'{settings['class']}' is not a model.")
    return found

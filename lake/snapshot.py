"""One version of a Delta table, read from its log without a JVM."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from deltalake import DeltaTable
from deltalake.exceptions import DeltaError, TableNotFoundError

from sportlake.lake.errors import UsageError
from sportlake.lake.storage import delta_options, filesystem


def season_in(path: str) -> int | None:
    """The season whose folder holds a file. Other writers store it nowhere else."""
    found = re.findall(r"(?:^|/)season=(\d+)/", path)
    return int(found[-1]) if found else None


@dataclass
class Snapshot:
    name: str
    url: str
    delta: DeltaTable

    @classmethod
    def find(cls, lake: str, name: str, at: int | datetime | None = None) -> Snapshot | None:
        """The table now, at a version or at a moment; None if it did not exist."""
        url = f"{lake}/{name}"
        try:
            delta = DeltaTable(url, storage_options=delta_options(url))
        except TableNotFoundError:
            return None
        if at is not None:
            try:
                delta.load_as_version(at)
            except DeltaError as error:
                raise UsageError(f"{name} has no version {at}.") from error
        found = cls(name, url, delta)
        # Asked for a moment before the first commit, deltalake answers with the first commit.
        return None if isinstance(at, datetime) and found.committed > at else found

    @property
    def version(self) -> int:
        return self.delta.version()

    @property
    def description(self) -> str:
        return self.delta.metadata().description or ""

    @property
    def key(self) -> list[str]:
        return sorted(places := self.labels("key"), key=lambda name: int(places[name]))

    @property
    def partitioned(self) -> bool:
        return "season" in self.delta.metadata().partition_columns

    @property
    def filesystem(self) -> Any:
        return filesystem(self.url)

    @cached_property
    def commit(self) -> dict[str, Any]:
        """What the writer of this version recorded with it."""
        return next(iter(self.delta.history(1)))

    @property
    def committed(self) -> datetime:
        return datetime.fromtimestamp(self.commit["timestamp"] / 1000).astimezone()

    @cached_property
    def _actions(self) -> pa.Table:
        return pa.table(self.delta.get_add_actions(flatten=True).select(["path", "num_records"]))

    @cached_property
    def paths(self) -> list[str]:
        """The live files, relative to the table's folder."""
        return sorted(unquote(path) for path in self._actions["path"].to_pylist())

    @property
    def seasons(self) -> set[str]:
        return {str(season) for season in map(season_in, self.paths) if season is not None}

    @property
    def files(self) -> list[str]:
        return [f"{self.url}/{path}" for path in self.paths]

    @property
    def rows(self) -> int:
        return sum(count or 0 for count in self._actions["num_records"].to_pylist())

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(self.delta.schema().to_arrow())

    def labels(self, label: str) -> dict[str, str]:
        fields = self.delta.schema().fields
        return {field.name: field.metadata[label] for field in fields if label in field.metadata}

    @cached_property
    def known(self) -> dict[str, str]:
        """When each labelled column is known: morning, first_pitch or after."""
        return self.labels("known")

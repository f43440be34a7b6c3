"""How a table is declared: its columns, key and checks, and the function that computes it."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Known = Literal["morning", "first_pitch", "after"]
KNOWN_ORDER: tuple[Known, ...] = ("morning", "first_pitch", "after")

TEXT = pa.string()
FLAG = pa.bool_()
INT = pa.int32()
LONG = pa.int64()
REAL = pa.float64()
DATE = pa.date32()
TIMESTAMP = pa.timestamp("us", "UTC")


@dataclass(frozen=True)
class Column:
    """One column. `known` says when its value can first be had; models need it on their inputs."""

    name: str
    type: pa.DataType
    description: str
    known: Known | None = None

    @property
    def field(self) -> pa.Field:
        # Stored with the table, so that `describe` and training need no declarations.
        labels = {"comment": self.description} | ({"known": self.known} if self.known else {})
        return pa.field(self.name, self.type, metadata=labels)


SEASON = Column("season", INT, "The season, named by the year in which it starts.", "morning")


def date_column(names: Container[str]) -> str | None:
    """Which of these columns dates a row, if any does."""
    return next((name for name in ("date", "game_date") if name in names), None)


@dataclass(frozen=True)
class Check:
    """A condition in DuckDB SQL that no row may make false. Null passes."""

    name: str
    condition: str


def between(column: str, low: float, high: float) -> Check:
    return Check(f"{column} is between {low} and {high}", f'"{column}" between {low} and {high}')


def not_null(column: str) -> Check:
    return Check(f"{column} is never null", f'"{column}" is not null')


@dataclass(frozen=True)
class Table:
    """A Delta table. One with a `season` column is stored and rebuilt season by season.

    `group_rows` is the size of its Parquet row groups, which a training stream shuffles.
    """

    name: str
    description: str
    key: Sequence[str]
    columns: Sequence[Column]
    checks: Sequence[Check] = ()
    group_rows: int = 32_768
    by_season: bool = True

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def types(self) -> dict[str, pa.DataType]:
        return {column.name: column.type for column in self.columns}

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([column.field for column in self.columns])

    @property
    def seasonal(self) -> bool:
        return self.by_season and "season" in self.names


@dataclass(frozen=True)
class Derived:
    """A table computed from other tables. Calling it calls its function."""

    table: Table
    function: Callable[..., DataFrame | pa.Table]
    reach: Mapping[str, float]  # input: how many seasons back it is read

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def tables(self) -> list[Table]:
        return [self.table]

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)

    @property
    def inputs(self) -> list[str]:
        return [name for name in self.parameters if name not in ("season", "settings")]

    @property
    def in_memory(self) -> bool:
        return "season" in self.parameters

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def table(
    *,
    key: Sequence[str],
    columns: Sequence[Column],
    checks: Sequence[Check] = (),
    history: Sequence[str] = (),
    last_season: Sequence[str] = (),
    group_rows: int = Table.group_rows,
) -> Callable[[Callable[..., DataFrame | pa.Table]], Derived]:
    """Declare the table that a function computes, named and described as the function is.

    The parameters name the input tables; one called `settings` receives conf/tables/NAME.yaml.
    The table has the seasons of its first input. A season's rows may use only the same season
    of each input, all earlier seasons of those in `history`, and the one before of those in
    `last_season`.

    A function with a `season` parameter is called in one Spark task a season, on Arrow datasets,
    and returns an Arrow table. Wide results made with NumPy then skip the JVM's row conversions.
    """

    def declare(function: Callable[..., DataFrame | pa.Table]) -> Derived:
        description = " ".join((function.__doc__ or "").split("\n\n")[0].split())
        declared = Table(function.__name__, description, key, columns, checks, group_rows)
        reach = dict.fromkeys(last_season, 1.0) | dict.fromkeys(history, math.inf)
        return Derived(declared, function, reach)

    return declare

"""`Lake`: tables and SQL for Python, without a JVM."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import TYPE_CHECKING, Any

import duckdb
import pyarrow as pa

from sportlake.lake import layout
from sportlake.lake.errors import SportlakeError, UsageError, unknown
from sportlake.lake.snapshot import Snapshot
from sportlake.lake.sql import connect, define, identifier
from sportlake.lake.storage import Place, address, filesystem, is_remote

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame

Parameters = Sequence[Any] | Mapping[str, Any] | None


class Lake:
    """A folder of Delta tables. With `as_of`, the tables as they stood at that moment.

    A date alone means the end of that day, and a time without a zone is local.
    """

    def __init__(self, path: Place, as_of: date | datetime | str | None = None) -> None:
        self.path = address(path)
        self.as_of = None if as_of is None else _moment(as_of)
        if not filesystem(self.path).isdir(self.path):
            raise UsageError(f"There is no lake at {self.path}. Make one with `sportlake build`.")
        self.simulated = bool(layout.manifest(self.path).get("simulated"))

    def __repr__(self) -> str:
        return f"Lake({self.path!r})"

    def tables(self) -> list[str]:
        store = filesystem(self.path)
        names = (entry.rstrip("/").rpartition("/")[2] for entry in store.ls(self.path))
        return sorted(name for name in names if store.isdir(f"{self.path}/{name}/_delta_log"))

    def snapshot(self, table: str, version: int | None = None) -> Snapshot:
        """One version of a table, which later builds do not change."""
        if table not in (tables := self.tables()):
            raise unknown("table", table, tables)
        found = Snapshot.find(self.path, table, self.as_of if version is None else version)
        if found is None:
            raise UsageError(f"{table} had not been built by {self.as_of or 'now'}.")
        return found

    def snapshots(self) -> list[Snapshot]:
        found = (Snapshot.find(self.path, name, self.as_of) for name in self.tables())
        return [snapshot for snapshot in found if snapshot]

    def pin(self, table: str, version: int, holder: Place) -> None:
        """Keep a version through every clean-up."""
        layout.pin(self.path, table, version, str(holder))

    @contextmanager
    def _answer(self, sql: str, params: Parameters) -> Iterator[duckdb.DuckDBPyRelation]:
        with connect(self.path) as connection:
            try:
                statements = connection.extract_statements(sql)
                if [statement.type for statement in statements] not in _READING:
                    raise UsageError("A query is one SELECT; tables change only by `build`.")
                # Opening every table's log would cost more than most queries do.
                for name in set(re.findall(r"\w+", sql.lower())).intersection(self.tables()):
                    if found := Snapshot.find(self.path, name, self.as_of):
                        define(connection, name, found.files, found.schema, found.partitioned)
                yield connection.sql(sql, params=params)
            except duckdb.IOException as error:
                gone = " `clean` may have removed that version." if self.as_of else ""
                raise SportlakeError(f"{error}{gone}") from error
            except duckdb.Error as error:
                if missing := re.search(r"Table with name \"?(\w+)\"? does not exist", str(error)):
                    self.snapshot(missing[1].lower())
                raise UsageError(str(error)) from error

    def arrow(self, sql: str, params: Parameters = None) -> pa.Table:
        with self._answer(sql, params) as result:
            return result.to_arrow_table()

    def query(self, sql: str, params: Parameters = None) -> pd.DataFrame:
        """The result of DuckDB SQL. Pass values as `params`, for `?` or `$name` in the text."""
        with self._answer(sql, params) as result:
            return result.df()

    def read(self, table: str) -> pd.DataFrame:
        return self.query(f"select * from {identifier(self.snapshot(table).name)}")

    def spark(self, table: str) -> DataFrame:
        """A table as a Spark DataFrame, through delta-spark. Only this call starts a JVM."""
        from sportlake.lake import session

        return session.read(session.start(s3=is_remote(self.path)), self.snapshot(table))

    def features_as_of(self, frame: pd.DataFrame, table: str, **options: Any) -> pd.DataFrame:
        """`frame`, with the columns of `table` as they were known on each row's date."""
        from sportlake.lake.as_of import features_as_of

        return features_as_of(self, frame, table, **options)


_READING = ([duckdb.StatementType.SELECT], [duckdb.StatementType.EXPLAIN])


def _moment(when: date | datetime | str) -> datetime:
    if isinstance(when, str):
        try:
            when = date.fromisoformat(when) if len(when) <= 10 else datetime.fromisoformat(when)
        except ValueError as error:
            raise UsageError(f"'{when}' is not a date or time such as 2024-08-24T06:00.") from error
    moment = when if isinstance(when, datetime) else datetime.combine(when, time.max)
    return moment.astimezone()

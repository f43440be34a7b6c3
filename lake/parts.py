"""Writing a table's Parquet files. This runs inside Spark tasks; readers see none of it yet."""

from __future__ import annotations

import hashlib
import io
import uuid
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sportlake.lake.errors import SportlakeError
from sportlake.lake.storage import filesystem
from sportlake.lake.table import TEXT, Table

WHOLE = "all"  # the one part of a table that has no seasons


@dataclass
class Part:
    """The files of one season of a table. Equal digests mean equal rows."""

    digest: str = ""
    files: list[tuple[str, int, int]] = field(default_factory=list)  # path, bytes, rows
    made_from: str = ""

    @property
    def rows(self) -> int:
        return sum(rows for _, _, rows in self.files)

    @property
    def paths(self) -> list[str]:
        return [path for path, _, _ in self.files]


def require_columns(table: Table, given: Collection[str]) -> None:
    if missing := set(table.names) - set(given):
        raise SportlakeError(f"{table.name} was given no {', '.join(sorted(missing))}.")


def conform(table: Table, rows: pa.Table | pa.RecordBatch) -> pa.Table:
    """The declared columns in the declared types. Text may stay dictionary-coded, for speed."""
    require_columns(table, rows.schema.names)
    columns = []
    for column in table.columns:
        values = rows[column.name]
        if getattr(values.type, "value_type", None) != column.type and values.type != column.type:
            try:
                values = values.cast(column.type)
            except pa.ArrowException as error:
                raise SportlakeError(f"{table.name}.{column.name}: {error}") from error
        columns.append(values)
    # A column that its reader says is never null is written without definition levels.
    fields = [
        pa.field(name, values.type, rows.schema.field(name).nullable or values.null_count > 0)
        for name, values in zip(table.names, columns, strict=True)
    ]
    return pa.table(columns, schema=pa.schema(fields))


class _Hashing(io.RawIOBase):
    def __init__(self, sink: IO[bytes], digest: Any) -> None:
        self.sink, self.digest, self.size = sink, digest, 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.digest.update(data)
        self.size += len(data)
        return self.sink.write(data)


class _OpenPart:
    """One part being written, in row groups of even size however the rows arrive."""

    def __init__(self, table: Table, url: str, prefix: str) -> None:
        self.table, self.url, self.prefix = table, url, prefix
        self.part, self.digest = Part(), hashlib.sha1(usedforsecurity=False)
        self.waiting: list[pa.Table] = []
        self.writer: pq.ParquetWriter | None = None

    def add(self, rows: pa.Table) -> None:
        if self.writer is None or rows.schema != self.writer.schema:
            self.close()
            self._open(rows.schema)
        self.waiting.append(rows)
        self.rows += len(rows)
        waiting = sum(map(len, self.waiting))
        self._flush(waiting - waiting % self.table.group_rows)

    def _open(self, schema: pa.Schema) -> None:
        self.path, self.rows = f"{self.prefix}-{uuid.uuid4().hex[:12]}.parquet", 0
        self.sink = _Hashing(
            filesystem(self.url).open(f"{self.url}/{self.path}", "wb"), self.digest
        )
        dates = [field.name for field in schema if pa.types.is_date(field.type)]
        wholes = [field.name for field in schema if pa.types.is_integer(field.type)]
        self.writer = pq.ParquetWriter(
            self.sink,
            schema,
            store_schema=False,
            write_statistics=[*self.table.key, *dates, "season"],
            # Hashing numbers into a dictionary costs time and saves little.
            use_dictionary=[*dates, *(c.name for c in self.table.columns if c.type == TEXT)],
            column_encoding=dict.fromkeys(wholes, "DELTA_BINARY_PACKED"),
        )

    def _flush(self, count: int) -> None:
        if count and self.writer:
            rows = pa.concat_tables(self.waiting)
            self.writer.write_table(rows.slice(0, count).combine_chunks(), self.table.group_rows)
            self.waiting = [rows.slice(count)] if count < len(rows) else []

    def close(self) -> Part:
        if self.writer is not None:
            self._flush(sum(map(len, self.waiting)))
            self.writer.close()
            self.sink.sink.close()
            self.part.files.append((self.path, self.sink.size, self.rows))
            self.part.digest, self.writer = self.digest.hexdigest()[:20], None
        return self.part


class PartWriter:
    """Sorts rows into one part a season. `run` starts each file's name."""

    def __init__(self, lake: str, table: Table, run: str) -> None:
        self.table, self.url, self.run = table, f"{lake}/{table.name}", run
        self.open: dict[str, _OpenPart] = {}

    def write(self, rows: pa.Table | pa.RecordBatch, seasons: Collection[int] = ()) -> None:
        """Add rows, keeping only those of `seasons` if the table has seasons."""
        if not len(rows):
            return
        rows = conform(self.table, rows)
        if not self.table.seasonal:
            self._part(WHOLE, self.run).add(rows)
            return
        found = pc.unique(rows["season"]).to_pylist()
        if None in found:
            raise SportlakeError(f"{self.table.name} was given a row without a season.")
        for season in set(found).intersection(seasons):
            chosen = rows if len(found) == 1 else rows.filter(pc.field("season") == season)
            self._part(str(season), f"season={season}/{self.run}").add(chosen)

    def _part(self, name: str, prefix: str) -> _OpenPart:
        if name not in self.open:
            self.open[name] = _OpenPart(self.table, self.url, prefix)
        return self.open[name]

    def close(self) -> dict[str, Part]:
        return {name: part.close() for name, part in self.open.items()}

"""A Delta table's Parquet files, as pyarrow 14 can read them whichever program wrote them."""

from __future__ import annotations

import io
import warnings
from functools import lru_cache, partial
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyarrow.filesystem import S3FSWrapper

from sportlake.lake.snapshot import Snapshot, season_in

TRAILER_BYTES = 8


class LegacyFilesystem(S3FSWrapper):
    """Any fsspec filesystem, local too, as the deprecated kind that Petastorm needs."""

    def __init__(self, filesystem: Any) -> None:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            super().__init__(filesystem)

    def open(self, path: str, mode: str = "rb") -> Any:
        return _WithoutArrowSchema(self.fs.open(path, mode))


class _WithoutArrowSchema:
    """Hides the Arrow schema in a file's footer; the Delta log has the table's own.

    After a merge by deltalake it names string views, and pyarrow 14 then refuses the whole file.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.footer_end = file, file.seek(0, io.SEEK_END) - TRAILER_BYTES
        file.seek(0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)

    def read(self, size: int = -1) -> bytes:
        content = self.file.read(size)
        in_footer = self.file.tell() >= self.footer_end
        return content.replace(b"ARROW:schema", b"ARROW:hidden") if in_footer else content


def count_rows(snapshot: Snapshot, path: str, condition: pc.Expression) -> int:
    """The footer's statistics usually answer this; otherwise the condition's columns are read."""
    season = pc.field("season") == season_in(path) if snapshot.partitioned else None
    with snapshot.filesystem.open(path) as file:
        part = ds.ParquetFileFormat().make_fragment(_WithoutArrowSchema(file), None, season)
        return ds.Scanner.from_fragment(part, schema=snapshot.schema, filter=condition).count_rows()


class RowGroups:
    """Reads a snapshot a row group at a time, in any order."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        # A wide table's footer takes longer to parse than one of its row groups.
        self._footer = lru_cache(maxsize=32)(partial(_footer, snapshot))

    def read(
        self, path: str, group: int, wanted: pa.Schema, tested: pa.Schema, condition: pc.Expression
    ) -> pa.Table:
        """The `wanted` columns of the rows that meet `condition`, which names only `tested`."""
        with self.snapshot.filesystem.open(path) as stored:
            file = pq.ParquetFile(stored, metadata=self._footer(path))

            def columns(schema: pa.Schema) -> pa.Table:
                in_path = self.snapshot.partitioned and "season" in schema.names
                names = [name for name in schema.names if not (in_path and name == "season")]
                rows = file.read_row_group(group, names, use_threads=False)
                if in_path:
                    rows = rows.append_column("season", [np.full(len(rows), season_in(path))])
                rows = rows.select(schema.names)
                return rows if rows.schema == schema else rows.cast(schema)

            if not tested:
                return columns(wanted)
            met = ds.dataset(columns(tested)).to_table({"met": condition}, use_threads=False)["met"]
            if not pc.any(met).as_py():
                return wanted.empty_table()
            return columns(wanted).filter(met).combine_chunks()


def _footer(snapshot: Snapshot, path: str) -> pq.FileMetaData:
    with snapshot.filesystem.open(path) as file:
        return pq.read_metadata(_WithoutArrowSchema(file))

"""A Delta table's Parquet files, as pyarrow 14 can read them whichever program wrote them."""

from __future__ import annotations

import io
import re
import warnings
from typing import IO, Any

import pyarrow.compute as pc
import pyarrow.dataset as ds
from pyarrow.filesystem import S3FSWrapper

from sportlake.lake.snapshot import Snapshot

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


def season_in(path: str) -> int:
    """Petastorm drops partition columns, and other writers store them only in the path."""
    return int(re.findall(r"/season=(\d+)/", path)[-1])


def count_rows(snapshot: Snapshot, path: str, condition: pc.Expression) -> int:
    """The footer's statistics usually answer this; otherwise the condition's columns are read."""
    season = pc.field("season") == season_in(path) if snapshot.partitioned else None
    with snapshot.filesystem.open(path) as file:
        part = ds.ParquetFileFormat().make_fragment(_WithoutArrowSchema(file), None, season)
        return ds.Scanner.from_fragment(part, schema=snapshot.schema, filter=condition).count_rows()

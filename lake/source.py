"""How a source is declared: which raw files it reads, and the tables that it makes of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import pyarrow as pa

from sportlake.lake.files import RawFile
from sportlake.lake.table import Table


class Issue(NamedTuple):
    file: str
    line: int | None
    reason: str
    season: int | None


@dataclass
class Task:
    """What a source's reader is given, inside one Spark task.

    `files` are those that hold `seasons`: bundled ones first, then oldest to newest. `inputs` are
    the source's input tables, cut to `seasons`. Rows and issues of other seasons are dropped by
    the runner, so a reader need not filter a file that spans several.
    """

    seasons: Sequence[int]
    files: Sequence[RawFile]
    inputs: Mapping[str, pa.Table] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    issues: list[Issue] = field(default_factory=list)

    def set_aside(
        self, file: str, line: int | None, reason: str, season: int | None = None
    ) -> None:
        """Record input in `data_issues`, under `season` or else the file's earliest one.

        Write the reason as "kind: detail"; the join report counts by kind.
        """
        self.issues.append(Issue(file, line, reason, season))


def every_season(file: RawFile) -> None:
    """For a file that bears on every season, such as a list of stations."""


@dataclass(frozen=True)
class Source:
    """Raw files and the reader that turns them into tables.

    folders: where its files lie under each raw folder, searched to any depth and inside zips.
    patterns: the file names it reads, as lower-case globs, without any compression suffix.
    read: yields (table, rows) any number of times; the rows are cast to the declared schema.
    seasons_of: the seasons that a file holds, or None for all; remembered until the file
        changes. If no file names a season, the source has the seasons of its first input.
    inputs: tables that the reader needs, such as `games` to match against.
    fleeting: those of `folders` that users may empty; for any other, that stops the build.
    bundled: files of conf/ that are read before the user's own.
    together: read all stale seasons in one task, for files that each span many.
    cut: a file's content as it stood on the morning of a date, or None if it did not exist yet.
        `check --leaks` rebuilds from these. Without it the files are taken as timeless.
    """

    name: str
    tables: Sequence[Table]
    folders: Sequence[str]
    patterns: Sequence[str]
    read: Callable[[Task], Iterable[tuple[Table, pa.Table]]]
    seasons_of: Callable[[RawFile], Iterable[int] | None] = every_season
    inputs: Sequence[str] = ()
    bundled: Sequence[str] = ()
    together: bool = False
    fleeting: Sequence[str] = ("reference", "slate")
    cut: Callable[[RawFile, date], bytes | None] | None = None

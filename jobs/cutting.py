"""A copy of the raw folders as they stood on the morning of some day."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from sportlake.jobs.catalog import Step
from sportlake.jobs.runner.build import load_tables
from sportlake.jobs.runner.plan import Request, plan_step
from sportlake.lake.files import RawFile
from sportlake.lake.parts import WHOLE
from sportlake.lake.source import Source


@dataclass
class _Original:
    file: RawFile
    readers: list[Source] = field(default_factory=list)
    parts: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.file.name.rpartition(".")[0] if self.file.compression else self.file.name

    def cut(self, morning: date) -> bytes | None:
        """Several sources may read one file, and each takes out what it knows came later."""
        file, content = self.file, None
        for cut in dict.fromkeys(source.cut for source in self.readers if source.cut):
            if (content := cut(file, morning)) is None:
                return None
            file = RawFile.holding(self.name, content)
        return self.file.read_bytes() if content is None else content


class CutFolders:
    """The raw files that a build read, copied under `scratch` and cut again for each morning."""

    def __init__(self, scratch: Path, steps: Iterable[Step], built: Request) -> None:
        self.scratch = scratch
        self.slate = scratch / "0" / "slate" / "leak check.csv"
        self.cuts = 0
        steps = list(steps)
        tables = load_tables(built.lake, steps)
        originals: dict[RawFile, _Original] = {}
        for source in (step for step in steps if isinstance(step, Source)):
            for file, parts in plan_step(source, tables, built).files.items():
                if parts and file.content is None:
                    original = originals.setdefault(file, _Original(file))
                    original.readers.append(source)
                    original.parts.update(parts)
        self.originals = sorted(originals.values(), key=lambda o: (o.file.modified, o.file.name))
        self.settled: set[RawFile] = set()
        # Files of the same name, as from two raw folders, go into separate copies.
        seen: Counter[str] = Counter()
        self.paths: dict[RawFile, Path] = {}
        for original in self.originals:
            # A zip member's name is its maker's choice, and must not lead out of the copy.
            name = "/".join(part for part in original.name.split("/") if part not in ("", ".."))
            self.paths[original.file] = scratch / str(seen[name.lower()]) / name
            seen[name.lower()] += 1

    @property
    def folders(self) -> list[Path]:
        return sorted(self.scratch.iterdir())

    def cut_at(self, morning: date, slate: pa.Table) -> None:
        """Move on to `morning`, with the games that were then under way or due in a slate."""
        self.cuts += 1
        for rank, original in enumerate(self.originals, start=1):
            if original.file in self.settled:
                continue
            # Newer files win over older ones, and a changed file must look changed.
            self._put(original, original.cut(morning), modified=rank * 10_000 + self.cuts)
            if WHOLE not in original.parts and max(map(int, original.parts)) < morning.year:
                self.settled.add(original.file)
        self.slate.parent.mkdir(parents=True, exist_ok=True)
        csv.write_csv(slate, self.slate)

    def _put(self, original: _Original, content: bytes | None, modified: int) -> None:
        path = self.paths[original.file]
        if content is None:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            os.utime(path, (modified, modified))

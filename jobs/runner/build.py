"""The runner: each step as soon as its inputs are ready, and only its stale seasons."""

from __future__ import annotations

import math
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from sportlake.jobs.records import DATA_ISSUES, RUNS
from sportlake.jobs.runner import tasks
from sportlake.jobs.runner.plan import Plan, Request, plan_step, require_raw, spans, visible
from sportlake.lake import layout, session
from sportlake.lake.errors import SportlakeError
from sportlake.lake.parts import Part
from sportlake.lake.source import Source
from sportlake.lake.storage import Place, address, filesystem, is_remote
from sportlake.lake.table import Derived
from sportlake.lake.writer import Stored, new_run, save

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from sportlake.jobs.catalog import Catalog, Step


def build(
    lake: Place,
    raw: Iterable[Place],
    tables: Sequence[str] = (),
    seasons: range | None = None,
    spark: SparkSession | None = None,
    catalog: Catalog | None = None,
    *,
    master: str | None = None,
    drop_missing: bool = False,
    say: Callable[[str], None] = lambda line: None,
) -> list[str]:
    """Bring `tables` (or all) and what they need up to date. Returns the tables rebuilt.

    Only `seasons` of the raw files are read; the lake's other seasons stay. A step that fails
    stops those that need it, and the rest finish before the error is raised.
    """
    from sportlake.jobs.catalog import discover

    catalog = catalog or discover()
    request = Request(address(lake), [address(root) for root in raw], seasons, drop_missing)
    steps = catalog.ordered(tables)
    require_raw(request.raw)
    with layout.lock(request.lake, "build"):
        simulated = any(filesystem(root).exists(f"{root}/SIMULATED.txt") for root in request.raw)
        layout.record(request.lake, raw=list(request.raw), simulated=simulated)
        return _Build(request, steps, spark, master, say).run()


def load_tables(lake: str, steps: Iterable[Step]) -> dict[str, Stored]:
    declared = [DATA_ISSUES, *(table for step in steps for table in step.tables)]
    return {table.name: Stored.load(lake, table) for table in declared}


def _sentence(error: BaseException) -> str:
    """Spark wraps a task's error in pages of Java; the line that matters is the last of ours."""
    if isinstance(error, SportlakeError | OSError):
        return str(error)
    traceback.print_exception(error)
    lines = [line for line in str(error).splitlines() if line.strip() and not line[0].isspace()]
    causes = [line for line in lines if "Error" in line or "Exception" in line]
    return (causes[-1] if causes else f"{type(error).__name__}: {' '.join(lines[:1])}")[:500]


class _Build:
    def __init__(
        self,
        request: Request,
        steps: list[Step],
        spark: SparkSession | None,
        master: str | None,
        say: Callable[[str], None],
    ) -> None:
        self.request, self.steps, self.say = request, steps, say
        self.run_id = new_run()
        self.tables = load_tables(request.lake, steps)
        self.records: list[dict[str, Any]] = []
        self.master, self._spark = master, spark
        self._starting, self._reporting = threading.Lock(), threading.Lock()
        self._interrupted = False

    def run(self) -> list[str]:
        done: dict[str, Future[bool]] = {}
        with ThreadPoolExecutor(len(self.steps)) as pool:
            for step in self.steps:
                future = pool.submit(self._attempt, step, [done[name] for name in step.inputs])
                done |= {table.name: future for table in step.tables}
            try:
                for future in done.values():
                    future.result()
            except KeyboardInterrupt:
                self._interrupted = True
                if self._spark:
                    self._spark.sparkContext.cancelAllJobs()
                raise
        errors = list(dict.fromkeys(row["error"] for row in self.records if row["error"]))
        try:
            if self.records:
                # Failed steps and retried tasks leave files that no commit names.
                for name in (DATA_ISSUES.name, *(row["table_name"] for row in self.records)):
                    self.tables[name].discard(self.run_id)
                save(self.request.lake, RUNS, pa.Table.from_pylist(self.records, RUNS.schema))
        except (OSError, SportlakeError) as error:
            errors.append(f"runs: {error}")
        if errors:
            raise SportlakeError("\n".join(errors))
        return [row["table_name"] for row in self.records]

    @property
    def spark(self) -> SparkSession:
        with self._starting:
            if self._spark is None:
                self._spark = session.start(self.master, s3=is_remote(self.request.lake))
            return self._spark

    def _attempt(self, step: Step, inputs: list[Future[bool]]) -> bool:
        if not all(future.result() for future in inputs) or self._interrupted:
            return False
        started, began, plan, fault = datetime.now(UTC), time.perf_counter(), None, None
        try:
            plan = plan_step(step, self.tables, self.request)
            if plan.idle:
                return True
            if isinstance(step, Source):
                self._read(step, plan)
            else:
                self._derive(step, plan)
        except Exception as error:
            fault = _sentence(error)
            if not isinstance(error, SportlakeError):
                fault = f"{step.name}: {fault}"
        self._record(step, plan, started, time.perf_counter() - began, fault)
        return fault is None

    def _record(
        self, step: Step, plan: Plan | None, started: datetime, seconds: float, fault: str | None
    ) -> None:
        inputs = [
            f"{name}@{s.version}" for name in step.inputs if (s := self.tables[name].snapshot)
        ]
        if plan and isinstance(step, Source):
            read = [file for file, parts in plan.files.items() if plan.stale.keys() & parts]
            inputs.append(f"{len(read)} files")
        for table in step.tables:
            snapshot = self.tables[table.name].snapshot
            rows = snapshot.rows if snapshot else 0
            self.records.append(
                {
                    "run_id": self.run_id,
                    "table_name": table.name,
                    "status": "failed" if fault else "built",
                    "started": started,
                    "seconds": seconds,
                    "seasons": spans([*plan.stale, *plan.removed], math.inf) if plan else None,
                    "inputs": ", ".join(inputs),
                    "version": snapshot.version if snapshot else None,
                    "row_count": rows,
                    "error": fault,
                }
            )
            if fault or plan is None:
                self.say(f"{table.name:<18} failed")
            elif plan.stale or plan.removed:
                gone = f"  removed {spans(plan.removed) or 'all'}" if plan.removed else ""
                line = f"{table.name:<18} {rows:>12,} rows {seconds:6.1f} s  {spans(plan.stale)}"
                self.say(f"{line.rstrip()}{gone}")

    def _stage(
        self, name: str, plan: Plan, written: dict[str, Part], prefix: str = ""
    ) -> dict[str, Part]:
        changes: dict[str, Part | None] = {prefix + part: None for part in plan.removed}
        for part, made_from in plan.stale.items():
            changes[prefix + part] = replace(written.get(part, Part()), made_from=made_from)
        return self.tables[name].stage(changes)

    def _inputs(self, step: Step, parts: list[str]) -> tasks.Inputs:
        stored = {name: self.tables[name] for name in step.inputs}
        reach = step.reach if isinstance(step, Derived) else {}
        return {
            name: (one.table, one.files(visible(one, parts, reach.get(name, 0))))
            for name, one in stored.items()
        }

    def _readings(self, source: Source, plan: Plan) -> list[tasks.Reading]:
        readings = []
        for parts in [list(plan.stale)] if source.together else [[part] for part in plan.stale]:
            inputs = self._inputs(source, parts)
            files = {file: fed[0] for file, fed in plan.files.items() if set(fed) & set(parts)}
            readings.append(
                tasks.Reading(
                    source, self.request.lake, self.run_id, parts, files, inputs, plan.settings
                )
            )
        return readings

    def _refuse_to_empty(self, source: Source, staged: dict[str, dict[str, Part]]) -> None:
        """Catches a vanished subfolder. Rows matched to games may rightly go with those games."""
        if self.request.drop_missing or any(self.tables[n].table.seasonal for n in source.inputs):
            return
        for name, parts in staged.items():
            before = self.tables[name]
            if before.folders and before.files(before.parts) and not before.files(parts):
                raise SportlakeError(
                    f"The raw files no longer give {name} any rows, so nothing was changed. "
                    "Restore them, or pass --drop-missing to empty it."
                )

    def _read(self, source: Source, plan: Plan) -> None:
        written = tasks.read_source(self.spark, self._readings(source, plan)) if plan.stale else {}
        staged = {t.name: self._stage(t.name, plan, written.get(t.name, {})) for t in source.tables}
        self._refuse_to_empty(source, staged)
        for name, parts in staged.items():
            self.tables[name] = self.tables[name].commit(parts, plan.folders)
        with self._reporting:
            name = DATA_ISSUES.name
            parts = self._stage(name, plan, written.get(name, {}), prefix=f"{source.name}/")
            self.tables[name] = self.tables[name].commit(parts)
        if not plan.files:
            self.say(f"{source.name:<18} absent: no files in {', '.join(source.folders)}")
        elif count := sum(part.rows for part in written.get(name, {}).values()):
            self.say(f"{source.name:<18} {count:>12,} set aside or noted in data_issues")
        if plan.ignored:
            example = plan.ignored[0].name
            self.say(
                f"{source.name:<18} {len(plan.ignored):>12,} files not read, such as {example}"
            )

    def _derive(self, step: Derived, plan: Plan) -> None:
        written: dict[str, Part] = {}
        lake, parts = self.request.lake, list(plan.stale)
        given = {"settings": plan.settings} if "settings" in step.parameters else {}
        if parts and step.in_memory:
            seasons = {int(part): self._inputs(step, [part]) for part in parts}
            written = tasks.compute_seasons(self.spark, step, lake, self.run_id, seasons, given)
        elif parts:
            inputs = self._inputs(step, parts)
            frames = {name: session.read_files(self.spark, *read) for name, read in inputs.items()}
            frame = step(**frames, **given)
            written = tasks.write_frame(frame, lake, step.table, self.run_id, parts)
        staged = self._stage(step.name, plan, written)
        self.tables[step.name] = self.tables[step.name].commit(staged)

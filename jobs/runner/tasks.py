"""The Spark jobs of a build. Their tasks write Parquet; the driver commits it afterwards."""

from __future__ import annotations

import gc
import os
import pickle
import sys
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from zipimport import zipimporter

import pyarrow as pa
import pyarrow.parquet as pq

from sportlake.jobs.records import DATA_ISSUES
from sportlake.lake.errors import SportlakeError
from sportlake.lake.files import RawFile
from sportlake.lake.parts import WHOLE, Part, PartWriter, require_columns
from sportlake.lake.source import Source, Task
from sportlake.lake.storage import filesystem
from sportlake.lake.table import Derived, Table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Result = TypeVar("Result")
Written = dict[str, dict[str, Part]]  # table: part name: part
Inputs = dict[str, tuple[Table, list[str]]]  # table: its declaration and files


@dataclass(frozen=True)
class Reading:
    """Some seasons of a source, as one Spark task."""

    source: Source
    lake: str
    run: str
    parts: list[str]
    files: dict[RawFile, str]  # file: the part that takes its issues
    inputs: Inputs
    settings: Mapping[str, Any]


def _load(table: Table, files: list[str]) -> pa.Table:
    schema = pa.schema(table.types)
    loaded = []
    for file in files:
        with filesystem(file).open(file) as stream:
            loaded.append(pq.ParquetFile(stream).read().cast(schema))
    return pa.concat_tables(loaded or [schema.empty_table()])


def _write_issues(reading: Reading, task: Task) -> dict[str, Part]:
    homes = {file.name: part for file, part in reading.files.items()}
    rows: dict[str, list[dict[str, Any]]] = {part: [] for part in reading.parts}
    for issue in sorted(set(task.issues), key=lambda i: (i.file, i.line or 0, i.reason)):
        by_file = issue.season is None or not task.seasons
        part = homes.get(issue.file, reading.parts[0]) if by_file else str(issue.season)
        if part in rows:
            season = None if part == WHOLE else int(part)
            rows[part].append(issue._asdict() | {"source": reading.source.name, "season": season})
    written = {}
    for part, found in rows.items():
        writer = PartWriter(reading.lake, DATA_ISSUES, reading.run)
        writer.write(pa.Table.from_pylist(found, DATA_ISSUES.schema))
        written[part] = writer.close().get(WHOLE, Part())
    return written


def _read(reading: Reading, sharing: int) -> Written | Exception:
    # Spark allows a task one thread, which would leave cores idle when there are few seasons.
    pa.set_cpu_count(max(1, (os.cpu_count() or 1) // sharing))
    # A reader makes many rows and few cycles, so frequent collection only costs time.
    gc.set_threshold(50_000)
    seasons = [int(part) for part in reading.parts if part != WHOLE]
    writers = {t.name: PartWriter(reading.lake, t, reading.run) for t in reading.source.tables}
    try:
        inputs = {name: _load(*stored) for name, stored in reading.inputs.items()}
        task = Task(seasons, list(reading.files), inputs, reading.settings)
        for table, rows in reading.source.read(task):
            writers[table.name].write(rows, seasons)
        written = {name: writer.close() for name, writer in writers.items()}
        return written | {DATA_ISSUES.name: _write_issues(reading, task)}
    except (SportlakeError, OSError) as error:
        return error  # raised here, it would be retried and then wrapped in a Java trace
    finally:
        _ready_for_next_task()


def _ready_for_next_task() -> None:
    """Spares a reused worker 0.1 s of what Spark does between tasks."""
    # It resets the importers, and each one for a zip reads the whole index again.
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimporter):
            del sys.path_importer_cache[path]
    # It collects garbage, scanning every loaded module.
    gc.collect()
    gc.freeze()


def _succeeded(results: Iterable[Result | Exception]) -> Iterator[Result]:
    for result in results:
        if isinstance(result, Exception):
            raise result
        yield result


def read_source(spark: SparkSession, readings: list[Reading]) -> Written:
    # The largest go first, so that no core is left alone with one at the end.
    readings = sorted(readings, key=lambda reading: -sum(file.size for file in reading.files))
    tasks = spark.sparkContext.parallelize(readings, len(readings))
    written: Written = {}
    for result in _succeeded(tasks.map(partial(_read, sharing=len(readings))).collect()):
        for name, parts in result.items():
            written.setdefault(name, {}).update(parts)
    return written


def _compute(
    step: Derived, lake: str, run: str, given: Mapping[str, Any], season: tuple[int, Inputs]
) -> dict[str, Part] | Exception:
    import pyarrow.dataset as ds

    year, inputs = season
    writer = PartWriter(lake, step.table, run)
    try:
        datasets = {
            name: ds.dataset(files, table.schema, "parquet", filesystem(lake))
            for name, (table, files) in inputs.items()
        }
        rows = step(season=year, **datasets, **given)
        writer.write(rows.sort_by([(name, "ascending") for name in step.table.key]), [year])
        return writer.close()
    except (SportlakeError, OSError) as error:
        return error


def compute_seasons(
    spark: SparkSession,
    step: Derived,
    lake: str,
    run: str,
    seasons: dict[int, Inputs],
    given: Mapping[str, Any],
) -> dict[str, Part]:
    """Write a table that is computed in memory, one task a season, the latest first."""
    tasks = spark.sparkContext.parallelize(sorted(seasons.items(), reverse=True), len(seasons))
    results = tasks.map(partial(_compute, step, lake, run, given)).collect()
    return dict(ChainMap(*_succeeded(results)))


def _write(
    open_writer: Callable[[], PartWriter], seasons: list[int], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    writer = open_writer()
    result: dict[str, Part] | Exception
    try:
        for batch in batches:
            writer.write(batch, seasons)
        result = writer.close()
    except (SportlakeError, OSError) as error:
        result = error
    yield pa.record_batch([pa.array([pickle.dumps(result)])], names=["result"])


def write_frame(
    frame: DataFrame, lake: str, table: Table, run: str, parts: list[str]
) -> dict[str, Part]:
    """Write these parts of a DataFrame, each sorted by key so that equal rows give equal files."""
    require_columns(table, frame.columns)
    seasons = [int(part) for part in parts if part != WHOLE]
    frame = frame.selectExpr(*(f"`{name}`" for name in table.names))
    if seasons:
        frame = frame.where(f"season is null or season in ({', '.join(parts)})")
        tasks = min(len(seasons), 2 * frame.sparkSession.sparkContext.defaultParallelism)
        frame = frame.repartition(tasks, "season").sortWithinPartitions("season", *table.key)
    else:
        frame = frame.repartition(1).sortWithinPartitions(*table.key or table.names)
    write = partial(_write, partial(PartWriter, lake, table, run), seasons)
    rows = frame.mapInArrow(write, "result binary").collect()
    return dict(ChainMap(*_succeeded(pickle.loads(row.result) for row in rows)))

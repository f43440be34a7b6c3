"""Rows of one pinned Delta version, read by Petastorm a row group at a time into tf.data.

This is the only module that imports Petastorm. It is given the version's list of files, never the
table's folder, which also holds the files of other versions.
"""

from __future__ import annotations

import itertools
import os
import pickle
import re
import tempfile
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import and_
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from petastorm.arrow_reader_worker import ArrowReaderWorker
from petastorm.cache import CacheBase, NullCache
from petastorm.errors import NoDataAvailableError
from petastorm.reader import Reader
from petastorm.workers_pool import EmptyResultError
from petastorm.workers_pool.dummy_pool import DummyPool

from sportlake.lake.errors import SportlakeError, unknown
from sportlake.training.files import LegacyFilesystem, count_rows, season_in

if TYPE_CHECKING:
    import tensorflow as tf

    from sportlake.lake.snapshot import Snapshot

# Petastorm is built on pyarrow's legacy dataset API, which announces its end at every call.
warnings.filterwarnings("ignore", category=FutureWarning, module="petastorm")

SHUFFLE_BYTES = 32 << 20
CACHE_BYTES = 4 << 30

Condition = tuple[str, str, Any]
"""(column, operator, value). Operators: == != < <= > >= in, "not in"; ("x", "is not", None)."""

Prepare = Callable[[pa.Table], Any]
"""Turns a chunk of rows into NumPy arrays, in any nesting of tuples and dicts. Not random."""


@dataclass(frozen=True)
class Stream:
    """The rows of a snapshot that meet every condition."""

    snapshot: Snapshot
    conditions: tuple[Condition, ...] = ()
    part: tuple[int, int] | None = None

    def where(self, *conditions: Condition) -> Stream:
        return replace(self, conditions=self.conditions + conditions)

    def shard(self, index: int, count: int) -> Stream:
        """One of `count` disjoint parts, divided by row group, that together hold every row."""
        if not 0 <= index < count:
            raise ValueError(f"There is no shard {index} of {count}.")
        return replace(self, part=(index, count))

    @cached_property
    def count(self) -> int:
        if self.part:
            return sum(len(chunk) for chunk in self.chunks(self.snapshot.schema.names[:1]))
        return sum(self._rows_by_file.values())

    def chunks(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        """The rows in stored order, a row group at a time, with their nulls and types intact."""
        return self._read(columns, lambda chunk: chunk, NullCache(), seed=None)

    def collect(self, columns: Sequence[str]) -> pa.Table:
        """These columns in memory, in stored order: for labels, keys and models that need it."""
        chunks = list(self.chunks(columns))
        return pa.concat_tables(chunks or [self._schema(columns).empty_table()])

    def sample(self, columns: Sequence[str], rows: int = 100_000) -> pa.Table:
        """At most about `rows` rows, drawn evenly and always the same: enough to fit a scaler."""
        if self.count <= rows:
            return self.collect(columns)
        draw = np.random.default_rng(0).random
        share = rows / self.count
        return pa.concat_tables(c.filter(draw(len(c)) < share) for c in self.chunks(columns))

    def dataset(
        self, columns: Sequence[str], prepare: Prepare, batch_size: int, seed: int | None = None
    ) -> tf.data.Dataset:
        """Batches of `prepare`'s arrays. Each pass yields every row once, in whole batches.

        With a seed, each pass has its own order, across and within row groups. Without one, rows
        come in the order of `collect`. Prepared row groups wait in a temporary file, so only
        the first pass decodes and prepares them.
        """
        import tensorflow as tf

        if not self.count:
            raise SportlakeError("There are no rows to read.")
        cache = _Spool()
        example = next(self._read(columns, prepare, cache, seed=None))
        specs = [tf.TensorSpec((None, *a.shape[1:]), a.dtype) for a in tf.nest.flatten(example)]
        passes = itertools.count()

        def one_pass() -> Iterator[tuple[np.ndarray, ...]]:
            rng = None if seed is None else np.random.default_rng([seed, next(passes)])
            # Petastorm takes a seed of 0 to mean no seed.
            order = None if rng is None else int(rng.integers(1, 2**31))
            chunks = map(tf.nest.flatten, self._read(columns, prepare, cache, order))
            return _blocks(chunks, rng)

        structure = tf.nest.map_structure(lambda _: None, example)
        return (
            tf.data.Dataset.from_generator(one_pass, output_signature=tuple(specs))
            .map(lambda *arrays: tf.nest.pack_sequence_as(structure, arrays))
            .prefetch(1)
            .rebatch(batch_size)
            .apply(tf.data.experimental.assert_cardinality(-(-self.count // batch_size)))
        )

    def _schema(self, columns: Iterable[str]) -> pa.Schema:
        schema = self.snapshot.schema
        for name in columns:
            if name not in schema.names:
                raise unknown("column", name, schema.names)
        return pa.schema([schema.field(name) for name in dict.fromkeys(columns)])

    @cached_property
    def _filter(self) -> pc.Expression:
        self._schema([column for column, _, _ in self.conditions])
        tests = [
            pc.field(column).is_valid()
            if (operator, value) == ("is not", None)
            else pq.filters_to_expression([(column, operator, value)])
            for column, operator, value in self.conditions
        ]
        return reduce(and_, tests, pc.scalar(True))

    @cached_property
    def _rows_by_file(self) -> dict[str, int]:
        """Files with no row to give are left out: Petastorm would open them on every pass."""
        files = self.snapshot.files
        counts = {path: count_rows(self.snapshot, path, self._filter) for path in files}
        return {path: count for path, count in counts.items() if count}

    def _read(
        self, columns: Sequence[str], prepare: Prepare, cache: CacheBase, seed: int | None
    ) -> Iterator[Any]:
        wanted = self._schema(columns)
        needed = self._schema([*columns, *(column for column, _, _ in self.conditions)])
        if not self._rows_by_file:
            return

        in_path = self.snapshot.partitioned and "season" in needed.names
        stored = [name for name in needed.names if not (in_path and name == "season")]

        def finish(place: str, rows: pa.Table) -> list[Any]:
            if in_path:
                rows = rows.append_column("season", pa.array(np.full(len(rows), season_in(place))))
            rows = rows.select(needed.names).cast(needed)
            rows = (rows.filter(self._filter) if self.conditions else rows).select(wanted.names)
            return [prepare(rows.combine_chunks())] if len(rows) else []

        shard, shards = self.part or (None, None)
        try:
            reader = Reader(
                LegacyFilesystem(self.snapshot.filesystem),
                list(self._rows_by_file),
                schema_fields=[f"({'|'.join(map(re.escape, stored))})$"] if stored else None,
                seed=seed,
                shuffle_row_groups=seed is not None,
                reader_pool=_OrderedPool(),
                worker_class=_Worker,
                cache=_Finishing(finish, cache),
                cur_shard=shard,
                shard_count=shards,
                is_batched_reader=True,
            )
        except NoDataAvailableError as error:
            raise SportlakeError(f"The table has fewer than {shards} row groups.") from error
        yield from itertools.chain.from_iterable(reader)


def _blocks(
    chunks: Iterable[list[np.ndarray]], rng: np.random.Generator | None
) -> Iterator[tuple[np.ndarray, ...]]:
    """Mix the rows of as many chunks as fill the shuffle buffer, so a batch spans row groups."""
    if rng is None:
        yield from map(tuple, chunks)
        return
    held: list[list[np.ndarray]] = []
    size = 0
    for chunk in chunks:
        held.append(chunk)
        size += sum(array.nbytes for array in chunk)
        if size >= SHUFFLE_BYTES:
            yield _mixed(held, rng)
            held, size = [], 0
    if held:
        yield _mixed(held, rng)


def _mixed(chunks: list[list[np.ndarray]], rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    order = rng.permutation(sum(len(chunk[0]) for chunk in chunks))
    return tuple(np.concatenate(parts).take(order, axis=0) for parts in zip(*chunks, strict=True))


class _Spool(CacheBase):
    """Keeps values in a file with no name, which vanishes with the process however that ends.

    Petastorm's disk cache writes arrays a line at a time, which takes longer than making them.
    """

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.places: dict[str, int] = {}
        self.lock = threading.Lock()
        weakref.finalize(self, self.file.close)

    def get(self, key: str, fill_cache_func: Callable[[], Any]) -> Any:
        with self.lock:
            if key in self.places:
                self.file.seek(self.places[key])
                return pickle.load(self.file)
            value = fill_cache_func()
            if (end := self.file.seek(0, os.SEEK_END)) < CACHE_BYTES:
                pickle.dump(value, self.file, pickle.HIGHEST_PROTOCOL)
                self.places[key] = end
            return value


class _Finishing(CacheBase):
    """Filters and prepares a row group on its way into the cache.

    Petastorm's own predicates and transforms go through pandas, and cannot be cached together.
    """

    def __init__(self, finish: Callable[[str, pa.Table], list[Any]], cache: CacheBase) -> None:
        self.finish, self.cache = finish, cache

    def get(self, key: str, fill_cache_func: Callable[[], pa.Table]) -> Any:
        return self.cache.get(key, lambda: self.finish(key, fill_cache_func()))


class _Worker(ArrowReaderWorker):
    """Hands results on as they are. Petastorm's conversion makes a null string the word "None"."""

    class Results:
        batched_output = True

        def read_next(self, pool: DummyPool, *_: Any) -> Any:
            try:
                return pool.get_results()
            except EmptyResultError:
                raise StopIteration from None

    @staticmethod
    def new_results_queue_reader() -> _Worker.Results:
        return _Worker.Results()


class _OrderedPool(DummyPool):
    """Reads in the caller's thread, once every row group is queued.

    Petastorm's pools race the thread that queues row groups: the thread pool can end a pass early
    and the dummy pool can wait for ever. tf.data already reads ahead in the background.
    """

    def __init__(self) -> None:
        super().__init__()
        self.workers_count = 1 << 30  # The length of the queue is a multiple of this.

    def start(self, worker_class: type, worker_args: Any = None, ventilator: Any = None) -> None:
        super().start(worker_class, worker_args, ventilator)
        while not ventilator.completed():
            time.sleep(0.0002)

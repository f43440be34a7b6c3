"""Rows of one pinned Delta version, read by Petastorm a row group at a time into tf.data.

This is the only module that imports Petastorm. It is given the version's list of files, never the
table's folder, which also holds the files of other versions.
"""

from __future__ import annotations

import itertools
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import and_
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from petastorm.arrow_reader_worker import ArrowReaderWorker
from petastorm.errors import NoDataAvailableError
from petastorm.reader import Reader
from petastorm.workers_pool import EmptyResultError
from petastorm.workers_pool.dummy_pool import DummyPool

from sportlake.lake.errors import SportlakeError, unknown
from sportlake.training.buffers import BLOCKS, Block, Spool, ahead, shuffled
from sportlake.training.files import LegacyFilesystem, RowGroups, count_rows

if TYPE_CHECKING:
    import tensorflow as tf

    from sportlake.lake.snapshot import Snapshot

# Petastorm is built on pyarrow's legacy dataset API, which announces its end at every call.
warnings.filterwarnings("ignore", category=FutureWarning, module="petastorm")

Condition = tuple[str, str, Any]
"""(column, operator, value). Operators: == != < <= > >= in, "not in"; ("x", "is not", None)."""

Prepare = Callable[[pa.Table], Any]
"""Turns a chunk of rows into NumPy arrays, in any nesting of tuples and dicts. Not random."""

Load = Callable[[str, int], list[Any]]
"""Gives the prepared rows of a file's row group as one item, or no item if it has none."""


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
        return self._read(columns, lambda chunk: chunk)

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
        spool = Spool()
        example = next(self._read(columns, prepare, spool))
        specs = [tf.TensorSpec((None, *a.shape[1:]), a.dtype) for a in tf.nest.flatten(example)]
        like = [np.empty((1, *spec.shape[1:]), spec.dtype.as_numpy_dtype) for spec in specs]
        passes = itertools.count()

        def one_pass() -> Iterator[Block]:
            rng = None if seed is None else np.random.default_rng([seed, next(passes)])
            # Petastorm takes a seed of 0 to mean no seed.
            order = None if rng is None else int(rng.integers(1, 2**31))
            chunks = map(tf.nest.flatten, self._read(columns, prepare, spool, order))
            if rng is None:
                return ahead(map(tuple, chunks), 1)
            return ahead(shuffled(chunks, like, rng, batch_size), BLOCKS)

        structure = tf.nest.map_structure(lambda _: None, example)
        options = tf.data.Options()
        # There is nothing to tune, and an epoch's end can wait seconds for the tuner to wake.
        options.autotune.enabled = False
        return (
            tf.data.Dataset.from_generator(one_pass, output_signature=tuple(specs))
            .map(lambda *arrays: tf.nest.pack_sequence_as(structure, arrays))
            .rebatch(batch_size)
            .apply(tf.data.experimental.assert_cardinality(-(-self.count // batch_size)))
            .with_options(options)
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
        self,
        columns: Sequence[str],
        prepare: Prepare,
        spool: Spool | None = None,
        seed: int | None = None,
    ) -> Iterator[Any]:
        wanted = self._schema(columns)
        tested = self._schema([column for column, _, _ in self.conditions])
        if not self._rows_by_file:
            return
        groups = RowGroups(self.snapshot)

        def prepared(path: str, group: int) -> list[Any]:
            rows = groups.read(path, group, wanted, tested, self._filter)
            return [prepare(rows)] if len(rows) else []

        def load(*place: Any) -> list[Any]:
            return spool.get(place, partial(prepared, *place)) if spool else prepared(*place)

        shard, shards = self.part or (None, None)
        try:
            reader = Reader(
                LegacyFilesystem(self.snapshot.filesystem),
                list(self._rows_by_file),
                seed=seed,
                shuffle_row_groups=seed is not None,
                reader_pool=_OrderedPool(load),
                worker_class=_Worker,
                cur_shard=shard,
                shard_count=shards,
                is_batched_reader=True,
            )
        except NoDataAvailableError as error:
            raise SportlakeError(f"The table has fewer than {shards} row groups.") from error
        yield from itertools.chain.from_iterable(reader)


class _Results:
    batched_output = True

    def read_next(self, pool: DummyPool, *_: Any) -> Any:
        try:
            return pool.get_results()
        except EmptyResultError:
            raise StopIteration from None


class _Worker(ArrowReaderWorker):
    """Gives what `load` makes of each row group that Petastorm hands it.

    Petastorm's own steps parse the file's footer twice for each row group, copy the rows, filter
    and transform through pandas, and make a null string the word "None".
    """

    new_results_queue_reader = _Results

    def __init__(self, *arguments: Any, load: Load) -> None:
        super().__init__(*arguments)
        self.load = load

    def process(self, piece_index: int, **_: Any) -> None:
        piece = self._split_pieces[piece_index]
        self.publish_func(self.load(piece.path, piece.row_group))


class _OrderedPool(DummyPool):
    """Reads in the caller's thread, once every row group is queued.

    Petastorm's pools race the thread that queues row groups: the thread pool can end a pass early
    and the dummy pool can wait for ever. `ahead` already reads in the background.
    """

    def __init__(self, load: Load) -> None:
        super().__init__()
        self.load = load
        self.workers_count = 1 << 30  # The length of the queue is a multiple of this.

    def start(self, worker_class: type, worker_args: Any = None, ventilator: Any = None) -> None:
        super().start(partial(worker_class, load=self.load), worker_args, ventilator)
        while not ventilator.completed():
            time.sleep(0.0002)
        self._ventilator = None  # It points back here, and a cycle would keep the spool's file.

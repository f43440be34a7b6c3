"""Where a stream keeps prepared arrays: the shuffle buffer, and a file between epochs."""

from __future__ import annotations

import itertools
import math
import os
import pickle
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike

Block = tuple[np.ndarray, ...]

SHUFFLE_BYTES = 32 << 20
# The buffer is handed on in about this many blocks, each small enough for the pool to reuse.
BLOCKS = 8
SPOOL_BYTES = 4 << 30


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """`np.empty` from Arrow's pool.

    The pool reuses freed pages, which cost more to fault in than to fill, and aligns them so that
    TensorFlow takes the array without a copy.
    """
    kind = np.dtype(dtype)
    if kind.hasobject:
        return np.empty(shape, kind)
    return np.ndarray(shape, kind, pa.allocate_buffer(math.prod(shape) * kind.itemsize))


def shuffled(
    chunks: Iterable[list[np.ndarray]], like: list[np.ndarray], rng: np.random.Generator, batch: int
) -> Iterator[Block]:
    """Mix the rows of each bufferful of chunks, whose arrays are shaped and typed `like` these.

    Blocks end where a batch does, since tf.data then cuts batches from them without a copy.
    """
    row_bytes = sum(array.nbytes for array in like) // len(like[0])
    room = max(SHUFFLE_BYTES // row_bytes, 1)
    buffers = [np.empty((room, *array.shape[1:]), array.dtype) for array in like]
    step, starts = math.ceil(room / BLOCKS / batch) * batch, itertools.count(0, room)

    def blocks(rows: int) -> Iterator[Block]:
        ends = range(-next(starts) % batch, rows, step)
        for part in filter(len, np.split(rng.permutation(rows), ends)):
            yield tuple(_take(buffer, part) for buffer in buffers)

    filled = 0
    for chunk in chunks:
        shapes = [array.shape for array in chunk]
        if shapes != [(len(chunk[0]), *array.shape[1:]) for array in like]:
            raise ValueError(f"The prepared arrays must keep their widths and one length: {shapes}")
        while count := min(len(chunk[0]), room - filled):
            for buffer, array in zip(buffers, chunk, strict=True):
                buffer[filled : filled + count] = array[:count]
            chunk, filled = [array[count:] for array in chunk], filled + count
            if filled == room:
                yield from blocks(filled)
                filled = 0
    yield from blocks(filled)


def _take(array: np.ndarray, rows: np.ndarray) -> np.ndarray:
    taken = empty((len(rows), *array.shape[1:]), array.dtype)
    # In its default mode, `take` fills a copy of `out` first.
    return array.take(rows, axis=0, out=taken, mode="clip")


def ahead(blocks: Iterator[Block], count: int) -> Iterator[Block]:
    """The same blocks, up to `count` of them made in advance by another thread.

    tf.data's `prefetch` does nothing for a generator once TensorFlow is set to be deterministic.
    """
    pool = ThreadPoolExecutor(1)
    try:
        coming = deque(pool.submit(next, blocks, ()) for _ in range(count))
        while block := coming.popleft().result():
            coming.append(pool.submit(next, blocks, ()))
            yield block
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Spool:
    """Keeps values in a file with no name, which vanishes with the process however that ends.

    Petastorm's disk cache writes arrays a line at a time, which takes longer than making them.
    """

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.places: dict[Hashable, tuple[int, list[int]]] = {}
        self.lock = threading.Lock()
        weakref.finalize(self, self.file.close)

    def get(self, key: Hashable, make: Callable[[], Any]) -> Any:
        with self.lock:
            if key in self.places:
                return self._load(*self.places[key])
            value = make()
            if (end := self.file.seek(0, os.SEEK_END)) < SPOOL_BYTES:
                self.places[key] = end, self._dump(value)
            return value

    def _dump(self, value: Any) -> list[int]:
        arrays: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
        return [self.file.write(outline), *(self.file.write(array.raw()) for array in arrays)]

    def _load(self, start: int, sizes: list[int]) -> Any:
        outline, *arrays = parts = [pa.allocate_buffer(size) for size in sizes]
        self.file.seek(start)
        for part in parts:
            self.file.readinto(part)
        return pickle.loads(outline, buffers=arrays)

"""The Petastorm stream against Petastorm's usual recipe, and at ten times the rows.

The rows are simulated, in the shape of pitch features: 48 numbers with gaps, and a class.
"""

import argparse
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from timing import report, run, timed

from sportlake.lake.logs import noise_to
from sportlake.lake.parts import PartWriter
from sportlake.lake.reader import Lake
from sportlake.lake.table import INT, SEASON, Column, Table
from sportlake.lake.writer import Stored, new_run
from sportlake.training.encode import numbers
from sportlake.training.stream import Stream

INPUTS = [f"x{index}" for index in range(48)]
COLUMNS, CLASSES, BATCH, ROWS = [*INPUTS, "label"], 11, 512, 650_000


def write_table(lake: Path, name: str, rows: int, seasons: int) -> None:
    numeric = [Column(column, pa.float32(), "") for column in INPUTS]
    columns = [SEASON, Column("id", INT, ""), *numeric, Column("label", INT, "")]
    table, rng = Table(name, "Simulated.", ["season", "id"], columns), np.random.default_rng(0)
    values = {
        c: pa.array(rng.normal(size=rows).round(2), mask=rng.random(rows) < 0.02) for c in INPUTS
    }
    values |= {"id": np.arange(rows), "label": rng.integers(CLASSES, size=rows)}
    writer = PartWriter(str(lake), table, new_run())
    for season in range(2000, 2000 + seasons):
        part = pa.table(values | {"season": np.full(rows, season)})
        writer.write(part.select(table.names).cast(table.schema), [season])
    stored = Stored.load(str(lake), table)
    stored.commit(stored.stage(writer.close()))


def prepare(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    return np.nan_to_num(numbers(rows, INPUTS), copy=False), rows["label"].to_numpy()


def drain(dataset: Any) -> None:
    dataset.reduce(0, lambda batches, _: batches + 1)


def delivery(stream: Stream) -> list[dict[str, Any]]:
    import tensorflow as tf
    from petastorm import make_batch_reader
    from petastorm.tf_utils import make_petastorm_dataset

    def stacked(batch: Any) -> tuple[Any, Any]:
        inputs = tf.stack([getattr(batch, name) for name in INPUTS], axis=1)
        return tf.where(tf.math.is_nan(inputs), 0.0, inputs), batch.label

    def usual(stack_first: bool) -> None:
        files = [f"file://{file}" for file in stream.snapshot.files]
        with make_batch_reader(files, schema_fields=COLUMNS, workers_count=2) as reader:
            rows = make_petastorm_dataset(reader)
            rows = (
                (rows.map(stacked) if stack_first else rows).unbatch().shuffle(32768).batch(BATCH)
            )
            drain(rows if stack_first else rows.map(stacked))

    drain(stream.where(("id", "<", BATCH)).dataset(COLUMNS, prepare, BATCH))  # Warms TensorFlow up.
    streamed = cache(lambda: stream.dataset(COLUMNS, prepare, BATCH, seed=0))
    seconds = {
        "unbatch, shuffle, batch": timed(lambda: usual(False)),
        "the same, columns stacked first": timed(lambda: usual(True)),
        "stream, first epoch": timed(lambda: drain(streamed())),
        "stream, later epochs": timed(lambda: drain(streamed())),
    }
    usual_seconds = seconds["unbatch, shuffle, batch"]
    return [
        {
            "reader": name,
            "million rows/s": stream.count / taken / 1e6,
            "x usual": usual_seconds / taken,
        }
        for name, taken in seconds.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="Not used: the rows are simulated.")
    parser.add_argument("--rows", type=int, default=ROWS, help="About a season of pitches.")
    parser.add_argument("--drain", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drain:
        lake, table = options.drain
        dataset = Stream(Lake(lake).snapshot(table)).dataset(COLUMNS, prepare, BATCH, seed=0)
        for _ in range(2):
            drain(dataset)
        return

    with tempfile.TemporaryDirectory() as folder, noise_to(Path(folder) / "tensorflow.log"):
        lake, sizes = Path(folder), {"small": 1, "large": 10}
        for name, seasons in sizes.items():
            write_table(lake, name, options.rows, seasons)
        stream = Stream(Lake(lake).snapshot("small"))
        report(f"Delivering {options.rows:,} shuffled rows", delivery(stream))
        runs = [run([sys.executable, __file__, "--drain", lake, name]) for name in sizes]
        report(
            "Peak memory of a process that reads two epochs",
            [
                {"rows": options.rows * n, "MB": r.peak_mb, "x small": r.peak_mb / runs[0].peak_mb}
                for n, r in zip(sizes.values(), runs, strict=True)
            ],
        )


if __name__ == "__main__":
    main()

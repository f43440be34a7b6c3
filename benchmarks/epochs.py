"""Epochs fed by the stream, against the same network fed from memory.

Memory is the fastest feed that there is: ready-made batches, unshuffled, their loading not counted.
"""

import argparse
import tempfile
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import stream as simulated
from pitch_training import SEASON, pitch_lake
from timing import report, timed

from sportlake.lake import Lake
from sportlake.lake.logs import noise_to
from sportlake.training.model import create
from sportlake.training.split import split_by_time
from sportlake.training.stream import Prepare, Stream

MODELS = ["pitch-type", "pitch-location", "pitch-type-embedding", "pitch-location-mdn"]


def compare(
    net: Any, loss: Any, rows: Stream, columns: list[str], prepare: Prepare, batch: int, n: int
) -> dict[str, float]:
    """Medians of `n` rounds, in each of which the two feeds take turns."""
    import keras
    import tensorflow as tf

    from sportlake.training import network

    network.seed_everything(0)
    streamed = partial(rows.dataset, columns, prepare, batch, seed=0)
    memory = (
        tf.data.Dataset.from_tensors(prepare(rows.collect(columns)))
        .rebatch(batch)
        .cache()
        .apply(tf.data.experimental.assert_cardinality(streamed().cardinality()))
        .with_options(streamed().options())
    )
    simulated.drain(memory)

    def first(dataset: Any) -> float:
        fit = partial(network.fit, loss=loss, optimizer=keras.optimizers.Adam(), epochs=1)
        return timed(lambda: fit(net, dataset, None))

    def later(dataset: Any) -> float:
        return timed(lambda: net.fit(dataset, shuffle=False, verbose=0))

    rounds = []
    for _ in range(n):
        dataset = streamed()
        turns = [(first, dataset), (later, dataset), (later, streamed())]
        rounds.append([(epoch(memory), epoch(stream)) for epoch, stream in turns])
    seconds = np.array(rounds)
    ratios = np.median(seconds[:, :, 1] / seconds[:, :, 0], axis=0)
    from_memory = np.median(seconds[:, :, 0], axis=0)
    return {
        "first, s": from_memory[0],
        "x first": ratios[0],
        "later, s": from_memory[1],
        "x later": ratios[1],
        "x 8 epochs": np.average(ratios[:2], weights=from_memory[:2] * [1, 7]),
        "x unread rows": ratios[2],
    }


def plain_network(lake: Path, rounds: int) -> dict[str, float]:
    import keras

    simulated.write_table(lake, "rows", simulated.ROWS, 1)
    hidden = [keras.layers.Dense(units, "relu") for units in (256, 128, 64)]
    last = keras.layers.Dense(simulated.CLASSES)
    return compare(
        keras.Sequential([keras.Input((len(simulated.INPUTS),)), *hidden, last]),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        Stream(Lake(lake).snapshot("rows")),
        simulated.COLUMNS,
        simulated.prepare,
        simulated.BATCH,
        rounds,
    )


def pitch_network(name: str, lake: Lake, rounds: int) -> dict[str, float]:
    model: Any = create(name, overrides={"epochs": 1})
    rows = model.rows(lake).where(("season", "==", SEASON), *model.usable())
    split = split_by_time(rows, "game_date", date(SEASON, 8, 16))
    model.fit(split)
    return compare(
        model.network,
        type(model).loss,
        model.of_classes(split).train,
        [*model.columns, *model.labels],
        model.example,
        model.settings["batch_size"],
        rounds,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--lake", help="a lake that has pitch_features already")
    parser.add_argument("--models", nargs="*", default=MODELS)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        lake = Lake(options.lake) if options.lake else pitch_lake(options.data, folder)
        with noise_to(Path(folder, "tensorflow.log")):
            found = {name: pitch_network(name, lake, options.rounds) for name in options.models}
            found["plain, simulated rows"] = plain_network(Path(folder, "plain"), options.rounds)
    report(
        "An epoch from memory in seconds, and from the stream as a multiple of that.\n"
        "A first epoch traces the network; 'unread rows' gives a traced network a new stream.",
        [{"network": name} | figures for name, figures in found.items()],
    )


if __name__ == "__main__":
    main()

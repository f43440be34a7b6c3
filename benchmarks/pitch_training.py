"""The time to train pitch-type on 2.6 million pitches. The study's network took 1,300 s.

The rows are copies of the real 2024 season, so the time is real but the score is meaningless.
"""

import argparse
import tempfile
from datetime import date
from pathlib import Path

import pyarrow as pa
from timing import report, timed

from sportlake.features.pitches import pitch_features
from sportlake.jobs.runner import build
from sportlake.lake import Lake, session
from sportlake.lake.logs import noise_to
from sportlake.lake.parts import PartWriter
from sportlake.lake.writer import Stored, new_run
from sportlake.training.model import create
from sportlake.training.split import split_by_time

SEASON = 2024


def pitch_lake(data: Path, folder: str) -> Lake:
    spark, seasons = session.start(), range(SEASON, SEASON + 1)
    build(f"{folder}/source", [data / "raw"], ["pitch_features"], seasons, spark=spark)
    spark.stop()
    return Lake(f"{folder}/source")


def copy_seasons(source: Lake, lake: str, copies: int) -> None:
    rows = source.arrow(f"from pitch_features where season = {SEASON}")
    writer = PartWriter(lake, pitch_features.table, new_run())
    for back in range(copies):
        moved = {
            "season": rows["season"].to_numpy() - back,
            "game_pk": rows["game_pk"].to_numpy() + back * 10**7,
            "game_date": rows["game_date"].to_numpy() - 364 * back,
        }
        writer.write(
            pa.table({n: moved.get(n, rows[n]) for n in rows.column_names}), [SEASON - back]
        )
    stored = Stored.load(lake, pitch_features.table)
    stored.commit(stored.stage(writer.close()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--lake", help="a lake that has pitch_features already")
    parser.add_argument("--model", default="pitch-type")
    parser.add_argument("--copies", type=int, default=4)
    parser.add_argument("--epochs", type=int, default=2, help="pitch-type's default is 8")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source = Lake(arguments.lake) if arguments.lake else pitch_lake(arguments.data, scratch)
        copy_seasons(source, f"{scratch}/copies", arguments.copies)
        with noise_to(Path(scratch, "tensorflow.log")):
            model = create(arguments.model, overrides={"epochs": arguments.epochs})
            rows = model.rows(Lake(f"{scratch}/copies")).where(*model.usable())
            split = split_by_time(rows, "game_date", date(SEASON, 9, 29), date(SEASON, 9, 27))
            seconds = timed(lambda: model.fit(split))
        result = {"pitches": split.train.count, "epochs": arguments.epochs, "seconds": seconds}
        report(f"Training {arguments.model} from the Petastorm stream", [result])


if __name__ == "__main__":
    main()

"""Adding a season of Baseball Savant CSV to a lake, against pandas' read_csv and to_parquet.

Ours is one whole `build` in a running Spark session: finding each file's seasons, reading,
checking, de-duplicating, linking to Retrosheet, auditing and committing.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from timing import report, timed

from sportlake.jobs.pitches.savant import OPTIONAL, REQUIRED
from sportlake.jobs.runner import build
from sportlake.lake import Lake, session

SEASON = 2024


def with_pandas(files: list[Path], out: Path, **options: Any) -> None:
    pd.concat([pd.read_csv(file, **options) for file in files]).to_parquet(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--days", type=int, help="use only this many daily files")
    arguments = parser.parse_args()
    source = arguments.data.resolve() / "raw"
    days = sorted((source / "pitches" / "savant").glob(f"statcast_{SEASON}-*.csv"))
    days = days[-(arguments.days or 0) :]
    spark = session.start()
    with tempfile.TemporaryDirectory() as scratch:
        raw, lake = Path(scratch, "raw"), Path(scratch, "lake")
        (raw / "pitches").mkdir(parents=True)
        for folder in ("retrosheet", "register"):
            (raw / folder).symlink_to(source / folder)

        def load(tables: list[str]) -> None:
            build(lake, [raw], tables, range(SEASON, SEASON + 1), spark=spark)

        # A first day pays for the tables that pitches are linked to, and for warming Spark up.
        (raw / "pitches" / days[0].name).symlink_to(days[0])
        load(["pitches"])
        for day in days[1:]:
            (raw / "pitches" / day.name).symlink_to(day)
            day.read_bytes()
        ours = timed(lambda: load(["pitches"]))
        pitches = Lake(lake).snapshot("pitches").rows
        out = Path(scratch, "pandas.parquet")
        peers = {
            "pandas read_csv, to_parquet": timed(lambda: with_pandas(days, out)),
            "the same, only the columns that we read": timed(
                lambda: with_pandas(days, out, usecols=[*REQUIRED, *OPTIONAL])
            ),
            "the same, all columns, engine='pyarrow'": timed(
                lambda: with_pandas(days, out, engine="pyarrow")
            ),
        }
    report(
        f"Loading {pitches:,} pitches from {len(days)} Savant files",
        [
            {"way": way, "seconds": seconds, "times ours": seconds / ours}
            for way, seconds in {"sportlake build pitches": ours, **peers}.items()
        ],
    )


if __name__ == "__main__":
    main()

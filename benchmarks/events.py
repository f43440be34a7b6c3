"""`sportlake build events` against cwevent and DuckDB, from the same files to typed Parquet."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
from timing import Timing, report, run, timed

from sportlake.jobs.retrosheet.event_table import EXTENDED, STANDARD
from sportlake.lake import Lake
from sportlake.lake.table import FLAG, INT, TEXT

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
EVENT_FILE = re.compile(r"(\d{4}).*\.E[VD].")
SQL_TYPES = {TEXT: "varchar", INT: "integer", FLAG: "boolean"}

Batches = dict[tuple[int, Path], list[str]]


def event_files(raws: list[Path], seasons: Container[int], scratch: Path) -> Batches:
    """Event files by season and folder. Zips are unpacked here, outside the peer's time."""
    folders = [raw / "retrosheet" for raw in raws]
    for archive in [path for folder in folders for path in folder.rglob("*.zip")]:
        folders.append(scratch / archive.stem)
        zipfile.ZipFile(archive).extractall(folders[-1])
    batches: Batches = defaultdict(list)
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if (named := EVENT_FILE.fullmatch(path.name)) and int(named[1]) in seasons:
            batches[int(named[1]), path.parent].append(path.name)
    return batches


def peer(cwevent: str, batches: Batches, scratch: Path) -> tuple[float, int]:
    """Seconds and rows for cwevent, one process a core, then DuckDB from its CSV to Parquet."""
    out = Path(tempfile.mkdtemp(dir=scratch))
    jobs = [
        (season, folder, names[core::CORES])
        for (season, folder), names in batches.items()
        for core in range(min(CORES, len(names)))
    ]

    def extract(number: int) -> None:
        season, folder, names = jobs[number]
        command = [cwevent, "-y", str(season), "-f", "0-96", "-x", "0-66", *names]
        with (out / f"{number}.csv").open("wb") as csv:
            subprocess.run(command, cwd=folder, stdout=csv, stderr=subprocess.DEVNULL, check=True)

    def convert() -> None:
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(extract, range(len(jobs))))
        columns = {column.name: SQL_TYPES[column.type] for column in STANDARD + EXTENDED}
        duckdb.connect(config={"threads": CORES, "preserve_insertion_order": False}).execute(f"""
            copy (from read_csv('{out}/*.csv', columns={columns}, header=false, auto_detect=false))
            to '{out}/events.parquet'
        """)

    seconds = timed(convert)
    [(rows,)] = duckdb.execute(f"select count(*) from '{out}/events.parquet'").fetchall()
    shutil.rmtree(out)
    return seconds, rows


def cold_build(
    table: str, raws: list[Path], seasons: list[int], scratch: Path
) -> tuple[Timing, Lake]:
    """A whole `sportlake build` process into an empty lake."""
    lake = tempfile.mkdtemp(dir=scratch)
    folders = [word for raw in raws for word in ("--raw", raw)]
    span = f"{min(seasons)}-{max(seasons)}"
    timing = run(["sportlake", "build", table, *folders, "--lake", lake, "--seasons", span])
    return timing, Lake(lake)


def arguments(description: str | None, first: int, last: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="holds raw/ and history/")
    parser.add_argument("--cwevent", default="cwevent", help="the path of Chadwick's cwevent")
    parser.add_argument("--seasons", type=int, nargs=2, default=[first, last], metavar="YEAR")
    options = parser.parse_args()
    if not (found := shutil.which(options.cwevent)):
        parser.error(f"{options.cwevent} is not a program; give its path with --cwevent")
    options.cwevent = str(Path(found).resolve())
    options.seasons = range(options.seasons[0], options.seasons[1] + 1)
    return options


def main() -> None:
    options = arguments(__doc__, 1871, 2100)
    raws = [raw for name in ("raw", "history") if (raw := options.data / name).is_dir()]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        batches = event_files(raws, options.seasons, scratch)
        every = sorted({season for season, _ in batches})
        # Untimed: the first build after an install also compiles the replay.
        cold_build("events", raws, every[:1], scratch)
        for seasons in (every[-1:], every[-10:], every):
            ours, lake = cold_build("events", raws, seasons, scratch)
            chosen = {key: names for key, names in batches.items() if key[0] in seasons}
            theirs, their_rows = peer(options.cwevent, chosen, scratch)
            rows.append(
                {
                    "seasons": len(seasons),
                    "our rows": lake.snapshot("events").rows,
                    "their rows": their_rows,
                    "sportlake s": ours.seconds,
                    "peer s": theirs,
                    "times faster": theirs / ours.seconds,
                    "our peak MB": ours.peak_mb,
                }
            )
    report(f"events from raw files, on {CORES} cores", rows)
    if added := len(every) - 1:
        ours_each, theirs_each = (
            (rows[-1][s] - rows[0][s]) / added for s in ("sportlake s", "peer s")
        )
        each = {
            "sportlake s": ours_each,
            "peer s": theirs_each,
            "times faster": theirs_each / ours_each,
        }
        report("Each added season", [each])


if __name__ == "__main__":
    main()

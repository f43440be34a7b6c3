"""A cold build of a whole raw folder, against what it costs to bring that lake up to date."""

import argparse
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from timing import report, run


def correct_last_season(raw: Path) -> None:
    """Rescore each file's first strikeout as a ground out, which reaches every feature table."""
    archive = max((raw / "retrosheet").rglob("*eve.zip"), key=lambda path: path.name)
    with zipfile.ZipFile(archive) as published:
        members = {name: published.read(name) for name in published.namelist()}
    archive.unlink()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as corrected:
        for name, content in members.items():
            corrected.writestr(name, re.sub(rb",K(\r?\n)", rb",63/G6\1", content, count=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds raw/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        raw = shutil.copytree(data / "raw", Path(folder, "raw"))
        days = sorted(raw.glob("pitches/savant/statcast_*-09-*.csv"))
        last_day = shutil.move(days[-1], folder)
        command = ["sportlake", "build", "--raw", raw, "--lake", Path(folder, "lake")]
        timings = {"cold": run(command), "nothing to do": run(command)}
        shutil.move(last_day, days[-1])
        timings["one more day of pitches"] = run(command)
        correct_last_season(raw)
        timings["last season corrected"] = run(command)
    cold = timings["cold"].seconds
    report(
        "sportlake build, every table",
        (
            {"case": case, "seconds": seconds, "share of cold": seconds / cold, "peak MB": memory}
            for case, (seconds, memory) in timings.items()
        ),
    )


if __name__ == "__main__":
    main()

"""A whole raw folder of simulated files."""

from pathlib import Path

from sportlake.demo import baseball, football, pitches

MARK = "SIMULATED.txt"


def write(raw: Path, seed: int) -> None:
    raw.mkdir(parents=True, exist_ok=True)
    # A lake built from a folder with this file labels its reports as simulated.
    (raw / MARK).write_text("Every file in this folder is simulated.\n", encoding="utf-8")
    for sport in (baseball, pitches, football):
        sport.write(raw, seed)

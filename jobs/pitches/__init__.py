"""Pitch tracking: Baseball Savant searches, Stats API feeds and Gameday XML."""

from __future__ import annotations

from datetime import date

from sportlake.jobs.matching import MATCH_INPUTS
from sportlake.jobs.pitches import gameday, reader, savant
from sportlake.jobs.pitches.table import PITCHES
from sportlake.jobs.statsapi import documents
from sportlake.lake.files import RawFile
from sportlake.lake.source import Source


def seasons_of(file: RawFile) -> list[int]:
    if file.basename.endswith(".xml"):
        return [gameday.date_of(file).year]
    if file.basename.endswith(".json"):
        return sorted(documents.seasons_of(file))
    return savant.seasons_of(file)


def cut(file: RawFile, morning: date) -> bytes | None:
    if file.basename.endswith(".xml"):
        return file.read_bytes() if gameday.date_of(file) < morning else None
    if file.basename.endswith(".json"):
        return documents.cut(file, morning)
    return savant.cut(file, morning)


PITCHES_SOURCE = Source(
    "pitches",
    tables=[PITCHES],
    folders=["pitches", "statsapi"],
    patterns=[
        *("*.csv", "*.tsv", "*.parquet", "*.xlsx", "*.json"),
        *("*inning_all.xml", "*inning_[0-9]*.xml", "game.xml", "linescore.xml", "boxscore.xml"),
    ],
    read=reader.read,
    seasons_of=seasons_of,
    inputs=[*MATCH_INPUTS, "players"],
    cut=cut,
)

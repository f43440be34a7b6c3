"""The text of Retrosheet's files, which have no headers and a record on each line."""

from __future__ import annotations

import csv
from collections.abc import Iterator

from sportlake.lake.files import RawFile


def clean_text(file: RawFile) -> bytes:
    """A file's bytes as UTF-8. Only names and comments go beyond ASCII, in mixed encodings."""
    content = file.read_bytes()
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    return content if content.isascii() else content.decode("utf-8-sig", "replace").encode()


def lines_of(file: RawFile) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, with their numbers."""
    for number, line in enumerate(clean_text(file).decode().splitlines(), 1):
        if line := line.strip(" \x1a"):
            yield number, line


def split(line: str) -> list[str]:
    """One line's fields, so that a stray quote spoils no other line."""
    if '"' not in line and ", " not in line:
        return line.split(",")
    try:
        return next(csv.reader([line], skipinitialspace=True))
    except csv.Error:
        return []

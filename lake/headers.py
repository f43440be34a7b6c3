"""Finding a CSV file's header and delimiter."""

import csv
import re
from functools import lru_cache
from typing import NamedTuple

from sportlake.lake.errors import InputError
from sportlake.lake.files import (
    RawFile,
    not_utf8,
)

DELIMITERS = ",;\t|"
HEADER_BYTES = 64 * 1024
HEADER_LINES = 30


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    has_rows: bool = True


@lru_cache(maxsize=4096, typed=True)
def plain(name: object) -> str:
    """A header without case, spaces or punctuation: `Plate X` and `plate_x` are both `platex`."""
    return re.sub(r"[\W_]+", "", str(name).lower())


def find_header(file: RawFile) -> Header:
    """The first line that is nearly as wide as the widest, so that titles are passed over."""
    with file.open() as stream:
        start = stream.read(HEADER_BYTES)
    if b"\0" in start:
        raise not_utf8(file.name, 1)
    lines = [line.decode("utf-8-sig", "replace") for line in start.splitlines()[: HEADER_LINES + 1]]
    if lines and lines[0].lstrip().lower().startswith(("<!doctype", "<html")):
        raise InputError(file.name, 1, "it is a web page, not a table; download it again")
    if len(start) == HEADER_BYTES and len(lines) == 1:
        raise InputError(file.name, 1, f"the header passes the limit of {HEADER_BYTES} bytes")
    unquoted = ["".join(line.split('"')[::2]) for line in lines]
    delimiter = max(DELIMITERS, key=lambda mark: _columns_made_by(mark, unquoted))
    rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines]
    widths = [len(row) - [*map(str.strip, row)].count("") for row in rows]
    for number, (row, width) in enumerate(zip(rows, widths, strict=True), 1):
        if width > max(widths) / 2:
            return Header(number, delimiter, [*map(plain, row)], len(lines) > number)
    raise InputError(file.name, None, "it is empty")


def _columns_made_by(delimiter: str, lines: list[str]) -> tuple[int, int]:
    """How many lines the delimiter splits evenly, and into how much."""
    counts = [count for line in lines if (count := line.count(delimiter))]
    usual = max(counts, key=lambda count: (counts.count(count), count), default=0)
    return counts.count(usual), usual

"""Reading spreadsheets as rows of cells."""

import csv
import io
import re
import zipfile
from typing import Any

from sportlake.lake.errors import InputError
from sportlake.lake.files import (
    MOST_BYTES_AT_ONCE,
    RawFile,
    expansion_limit,
    too_large,
)
from sportlake.lake.headers import find_header

MOST_CELLS = 10_000_000
WORKBOOKS = (".xlsx", ".xls", ".ods")


def _refuse_huge(file: RawFile, book: zipfile.ZipFile) -> None:
    """A sheet is read as a full rectangle, so one far-off cell can cost more than a long file."""
    limit = min(expansion_limit(file.size), MOST_BYTES_AT_ONCE)
    if sum(entry.file_size for entry in book.infolist()) > limit:
        raise too_large(file.name, limit)
    for name in book.namelist():
        if name.startswith("xl/worksheets/"):
            cells = re.findall(rb' r="([A-Z]+)(\d+)"[^>/]*>', book.read(name))
            letters = max((column for column, _ in cells), key=lambda c: (len(c), c), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            if width * max((int(row) for _, row in cells), default=0) > MOST_CELLS:
                raise InputError(
                    file.name, None, f"a sheet passes the limit of {MOST_CELLS:,} cells"
                )


def read_sheets(file: RawFile) -> dict[str, list[list[Any]]]:
    """Each sheet as rows of cells, from row 1. An empty cell is '', and a CSV is one sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    if not file.basename.endswith(WORKBOOKS):
        return {"": _csv_rows(file)}
    content = io.BytesIO(file.read_bytes())
    try:
        if zipfile.is_zipfile(content):
            _refuse_huge(file, zipfile.ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        return {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(file.name, None, f"it is not a readable workbook ({error})") from error


def _csv_rows(file: RawFile) -> list[list[str]]:
    if not (text := file.read_text()).strip():
        return []
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=find_header(file).delimiter)
    try:
        return list(rows)
    except csv.Error as error:
        raise InputError(file.name, rows.line_num, str(error)) from error


def as_csv(file: RawFile) -> RawFile:
    if not file.basename.endswith(WORKBOOKS):
        return file
    filled = [rows for rows in read_sheets(file).values() if rows]
    if len(filled) > 1:
        raise InputError(file.name, None, "it has several sheets; save each as its own file")
    text = io.StringIO()
    csv.writer(text).writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for rows in filled
        for row in rows
    )
    return RawFile.holding(f"{file.name}.csv", text.getvalue().encode())

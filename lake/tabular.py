"""The one reader of tables that people save: CSV, workbooks and Parquet, by header."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from sportlake.lake.cells import NULL_WORDS, AmbiguousError, CellReader
from sportlake.lake.errors import InputError
from sportlake.lake.files import (
    MEGABYTE,
    RawFile,
    not_utf8,
)
from sportlake.lake.headers import DELIMITERS, Header, find_header, plain
from sportlake.lake.workbooks import WORKBOOKS, as_csv

Types = Mapping[str, pa.DataType]
SetAside = Callable[[str, int | None, str], None]

BLOCK_BYTES = 8 * MEGABYTE  # also the longest line


def _parquet(file: RawFile) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(file.read_bytes()))
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(file.name, None, "it is not a whole Parquet file") from error


def header(file: RawFile) -> list[str]:
    """The file's column names, made `plain`."""
    if file.basename.endswith(".parquet"):
        return [plain(name) for name in _parquet(file).schema_arrow.names]
    return find_header(as_csv(file)).names


def _positions(
    file: RawFile, found: Header, required: Types, wanted: Types, aliases: Mapping[str, str]
) -> dict[str, int]:
    """Where each wanted column is. Its own name wins over an alias, and a first over a repeat."""
    spellings = [(name, name) for name in wanted] + list(aliases.items())
    positions: dict[str, int] = {}
    for spelling, name in spellings:
        if name in wanted and plain(spelling) in found.names:
            positions.setdefault(name, found.names.index(plain(spelling)))
    if missing := [name for name in required if name not in positions]:
        raise InputError(file.name, found.line, f"the header lacks {', '.join(missing)}")
    return positions


def _csv_batches(
    file: RawFile, found: Header, positions: dict[str, int], set_aside: SetAside
) -> Iterator[tuple[dict[str, pa.Array], np.ndarray]]:
    if not found.has_rows:
        return
    ragged: list[int] = []
    faults: list[tuple[int, str]] = []

    def skip(row: Any) -> str:
        ragged.append(row.number)
        if row.text.strip(DELIMITERS + " "):
            counts = f"{row.actual_columns} where the header has {row.expected_columns}"
            faults.append((row.number, f"wrong number of fields: {counts}"))
        return "skip"

    used = sorted({str(position) for position in positions.values()})
    line = found.line
    with file.open() as stream:
        try:
            for batch in arrow_csv.open_csv(
                stream,
                arrow_csv.ReadOptions(
                    use_threads=False,  # with threads, Arrow cannot number a ragged row
                    block_size=BLOCK_BYTES,
                    skip_rows=found.line,
                    column_names=[str(position) for position in range(len(found.names))],
                ),
                arrow_csv.ParseOptions(
                    delimiter=found.delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=skip,
                ),
                arrow_csv.ConvertOptions(
                    include_columns=used,
                    column_types=dict.fromkeys(used, pa.string()),
                    null_values=NULL_WORDS,
                    strings_can_be_null=True,
                ),
            ):
                lines = np.arange(line + 1, line + 1 + len(batch) + len(ragged))
                lines = np.setdiff1d(lines, ragged, assume_unique=True)[: len(batch)]
                line = lines[-1] if len(lines) else line
                yield {name: batch[str(position)] for name, position in positions.items()}, lines
        except pa.ArrowInvalid as error:
            raise _unreadable(file, str(error)) from error
    for number, reason in faults:
        set_aside(file.name, number, reason)


def _unreadable(file: RawFile, message: str) -> InputError:
    row = re.search(r"Row #(\d+)", message)
    line = int(row[1]) if row else None
    if "UTF8" in message:
        return not_utf8(file.name, line)
    if "straddl" in message:
        limit = BLOCK_BYTES // MEGABYTE
        return InputError(file.name, line, f"a line or an open quote passes the {limit} MB limit")
    return InputError(file.name, line, message)


def _parquet_batches(
    source: pq.ParquetFile, positions: dict[str, int]
) -> Iterator[tuple[dict[str, pa.Array], np.ndarray]]:
    stored = {name: source.schema_arrow.names[position] for name, position in positions.items()}
    done = 0
    for batch in source.iter_batches(columns=list(set(stored.values()))):
        yield {name: batch[stored[name]] for name in stored}, np.arange(len(batch)) + done + 1
        done += len(batch)


def _refuse(file: str, line: int | None, reason: str) -> None:
    raise InputError(file, line, reason)


def read_batches(
    file: RawFile,
    required: Types,
    optional: Types | None = None,
    aliases: Mapping[str, str] | None = None,
    set_aside: SetAside = _refuse,
    headings: Sequence[str] = (),
) -> Iterator[pa.Table]:
    """The named columns, typed, and each row's `line`. An absent optional column is null.

    A row with an unreadable value goes to `set_aside`; without one, it is an error.
    `headings` names the columns of a CSV format that has no header.
    """
    wanted = {**required, **(optional or {})}
    if file.basename.endswith(".parquet"):
        source = _parquet(file)
        found = Header(1, ",", [plain(name) for name in source.schema_arrow.names])
        batches = _parquet_batches(source, _positions(file, found, required, wanted, aliases or {}))
    else:
        text = as_csv(file)
        found = find_header(text)
        if headings:
            found = Header(0, found.delimiter, [plain(name) for name in headings])
        positions = _positions(file, found, required, wanted, aliases or {})
        batches = _csv_batches(
            text, found, positions, lambda _, line, reason: set_aside(file.name, line, reason)
        )
    readers = {name: CellReader(kind, found.delimiter == ";") for name, kind in wanted.items()}
    for cells, lines in batches:
        yield _typed(file, cells, lines, readers, set_aside)


def _without_filler(cells: dict[str, pa.Array], lines: np.ndarray) -> np.ndarray:
    """Marks the rows that are neither empty nor the header again, as in files joined by hand."""
    filled, repeated = np.zeros(len(lines), bool), np.ones(len(lines), bool)
    for values in cells.values():
        if filled.all():
            break
        filled |= values.is_valid().to_numpy(zero_copy_only=False)
    for name, values in list(cells.items())[:2]:
        distinct = values.unique().to_pylist() if repeated.any() else []
        names = [
            value for value in distinct if isinstance(value, str) and plain(value) == plain(name)
        ]
        repeated &= pc.is_in(values, pa.array(names, values.type)).to_numpy(zero_copy_only=False)
    return filled & ~repeated


def _typed(
    file: RawFile,
    cells: dict[str, pa.Array],
    lines: np.ndarray,
    readers: dict[str, CellReader],
    set_aside: SetAside,
) -> pa.Table:
    keep = _without_filler(cells, lines)
    columns = {}
    for name, reader in readers.items():
        values = cells.get(name, pa.nulls(len(lines), reader.kind))
        if name not in cells or (values.type == reader.kind and values.type != pa.string()):
            columns[name] = values
            continue
        text = values.cast(pa.string())
        try:
            columns[name], unreadable = reader.read(text)
        except AmbiguousError as error:
            line = int(lines[pc.index(pc.utf8_trim_whitespace(text), error.value).as_py()])
            reason = f"{name} '{error.value}' can be read in two ways; {error.advice}"
            raise InputError(file.name, line, reason) from error
        if unreadable:
            bad = pc.is_in(text, pa.array(unreadable)).to_numpy(zero_copy_only=False) & keep
            for row in np.flatnonzero(bad):
                value = text[row].as_py()[:80]
                set_aside(file.name, int(lines[row]), f"unreadable {name}: '{value}'")
            keep &= ~bad
    rows = pa.table(columns | {"line": pa.array(lines, pa.int64())})
    return rows if keep.all() else rows.filter(keep)


def read_rows(
    file: RawFile,
    required: Types,
    optional: Types | None = None,
    aliases: Mapping[str, str] | None = None,
    set_aside: SetAside = _refuse,
    headings: Sequence[str] = (),
) -> pa.Table:
    """All of `read_batches` as one table."""
    schema = pa.schema({**required, **(optional or {}), "line": pa.int64()})
    batches = read_batches(file, required, optional, aliases, set_aside, headings)
    return pa.concat_tables([*batches] or [schema.empty_table()])


def rewrite(file: RawFile, rows: pa.Table) -> bytes:
    """`rows` as the content of a file with `file`'s name: Parquet, a workbook or CSV."""
    rows = rows.select([name for name in rows.column_names if name != "line"])
    content = io.BytesIO()
    if file.basename.endswith(".parquet"):
        pq.write_table(rows, content)
    elif file.basename.endswith(WORKBOOKS):
        rows.to_pandas().to_excel(content, index=False, engine="openpyxl")
    else:
        arrow_csv.write_csv(rows, content)
    return content.getvalue()

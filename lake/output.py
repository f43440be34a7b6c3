"""Printing rows for people, spreadsheets and programs."""

import json
import sys
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.errors import UsageError
from sportlake.lake.storage import Place


def show(
    rows: pa.Table, format: str = "table", path: Place | None = None, most_rows: int = 200
) -> None:
    """Write `rows` as table, csv, json or parquet, to a file or to standard output."""
    if format == "parquet" and path is None and sys.stdout.isatty():
        raise UsageError("Parquet is not for a terminal; give --out FILE.")
    sys.stdout.flush()
    with ExitStack() as stack:
        sink = stack.enter_context(Path(path).open("wb")) if path else sys.stdout.buffer
        if format == "table":
            _table(rows, sink, most_rows)
        else:
            {"csv": _csv, "json": _json, "parquet": _parquet}[format](rows, sink)
        sink.flush()


def type_name(kind: pa.DataType) -> str:
    if hasattr(kind, "value_type"):
        return f"list of {type_name(kind.value_type)}"
    return str(kind).partition("[")[0].replace("date32", "date")


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    # A control character in a name could rewrite the terminal.
    return "".join(mark if mark.isprintable() else " " for mark in str(value))


def _table(rows: pa.Table, sink: IO[bytes], most_rows: int) -> None:
    from tabulate import tabulate

    shown = rows.slice(0, most_rows)
    cells = list(zip(*([_cell(v) for v in c.to_pylist()] for c in shown.columns), strict=True))
    numeric = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    sides = ["right" if any(test(t) for test in numeric) else "left" for t in rows.schema.types]
    text = tabulate(
        cells, rows.column_names, disable_numparse=True, colalign=sides if cells else None
    )
    if len(rows) > len(shown):
        text += f"\n({len(shown)} of {len(rows):,} rows; --format csv gives them all)"
    sink.write(f"{text}\n".encode())


def _inert(values: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray | pa.Array:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if pa.types.is_nested(values.type):
        return pa.array([json.dumps(value, default=str) for value in values.to_pylist()])
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_string(values.type) or pa.types.is_large_string(values.type):
        return pc.replace_substring_regex(values, r"^([=+\-@\t\r])", r"'\1")
    return values


def _csv(rows: pa.Table, sink: IO[bytes]) -> None:
    from pyarrow import csv

    names = _inert(pa.array(rows.column_names)).to_pylist()
    csv.write_csv(pa.table([_inert(column) for column in rows.columns], names=names), sink)


def _json(rows: pa.Table, sink: IO[bytes]) -> None:
    # JSON has no NaN or infinity, and DuckDB gives a sum of integers as a decimal.
    columns = [
        pc.if_else(pc.is_finite(column), column, None)
        if pa.types.is_floating(column.type)
        else column
        for column in rows.columns
    ]
    records = pa.table(columns, names=rows.column_names).to_pylist()
    text = ",\n".join(json.dumps(row, ensure_ascii=False, default=_plain) for row in records)
    sink.write(f"[{text}]\n".encode())


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return str(value)


def _parquet(rows: pa.Table, sink: IO[bytes]) -> None:
    from pyarrow import parquet

    parquet.write_table(rows, sink)

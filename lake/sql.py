"""DuckDB over the files of Delta snapshots."""

import glob
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from sportlake.lake.storage import filesystem, is_remote


def connect(lake: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(Path(tempfile.gettempdir()) / f"sportlake-{uuid.uuid4().hex}"),
        }
    )
    connection.execute("set enable_progress_bar = false; set timezone = 'UTC'")
    if is_remote(lake):
        connection.register_filesystem(filesystem(lake))
    return connection


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def define(
    connection: duckdb.DuckDBPyConnection,
    name: str,
    files: Sequence[str],
    schema: pa.Schema,
    partitioned: bool = False,
) -> None:
    """Make `name` a view of exactly these files."""
    if not files:
        connection.register(name, schema.empty_table())
        return
    # DuckDB takes each path as a glob.
    listed = ", ".join(literal(glob.escape(file)) for file in files)
    # Taking the season from the folder name lets a filter on it skip whole files.
    hive = "hive_types = {'season': integer}" if partitioned else "hive_partitioning = false"
    connection.execute(
        f"create or replace temp view {identifier(name)} as "
        f"select {', '.join(map(identifier, schema.names))} from read_parquet([{listed}], {hive})"
    )

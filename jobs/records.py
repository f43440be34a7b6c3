"""The tables in which a build accounts for itself."""

from sportlake.lake.table import INT, LONG, REAL, TEXT, TIMESTAMP, Column, Table

DATA_ISSUES = Table(
    "data_issues",
    "Every input row that was set aside or not matched, and why.",
    key=[],
    columns=[
        Column("source", TEXT, "The source that read it."),
        Column("file", TEXT, "Its file, under the raw folder."),
        Column("line", LONG, "Its line or row, from 1. Null if the whole file is meant."),
        Column("reason", TEXT, "The kind of fault, then a colon and any detail."),
        Column("season", INT, "The season that it was read for."),
    ],
    by_season=False,
)

RUNS = Table(
    "runs",
    "Each table that a build wrote or failed to write.",
    key=["run_id", "table_name"],
    columns=[
        Column("run_id", TEXT, "The build: its start in UTC, and a random suffix."),
        Column("table_name", TEXT, "The table."),
        Column("status", TEXT, "built or failed."),
        Column("started", TIMESTAMP, "When work on the table began."),
        Column("seconds", REAL, "How long it took, waiting for Spark included."),
        Column("seasons", TEXT, "The seasons that were rebuilt or removed."),
        Column("inputs", TEXT, "The input tables' versions, and how many raw files were read."),
        Column("version", LONG, "The table's Delta version afterwards."),
        Column("row_count", LONG, "The table's rows afterwards."),
        Column("error", TEXT, "Why it failed."),
    ],
)

"""A lake's condition: freshness, failures, audits, and what each source could not match."""

from typing import Any

import pyarrow as pa

from sportlake.jobs.catalog import Catalog
from sportlake.jobs.records import DATA_ISSUES, RUNS
from sportlake.jobs.runner.outlook import FRESH, outlook
from sportlake.jobs.runner.plan import Request, spans
from sportlake.lake import layout
from sportlake.lake.audit import audit
from sportlake.lake.errors import SportlakeError
from sportlake.lake.reader import Lake
from sportlake.lake.snapshot import Snapshot
from sportlake.lake.source import Source
from sportlake.lake.sql import identifier
from sportlake.lake.table import date_column

FAILED = "failed: "


def _latest_date(lake: Lake, snapshot: Snapshot) -> Any:
    if (column := date_column(snapshot.schema.names)) is None:
        return None
    return lake.arrow(f"select max({column}) from {identifier(snapshot.name)}")[0][0].as_py()


def status(lake: Lake, catalog: Catalog) -> pa.Table:
    """Each table, against the raw folders of the last build."""
    request = Request(lake.path, layout.manifest(lake.path).get("raw", []), dry_run=True)
    try:
        states = outlook(catalog, request)
    except SportlakeError as error:
        states = {t.name: f"blocked: {error}" for step in catalog.steps for t in step.tables}
    snapshots = {snapshot.name: snapshot for snapshot in lake.snapshots()}
    if RUNS.name in snapshots:
        last = "select distinct on (table_name) table_name, error from runs order by started desc"
        for run in lake.arrow(last).to_pylist():
            if run["error"] and states.get(run["table_name"], FRESH) != FRESH:
                states[run["table_name"]] = FAILED + run["error"]
    rows = []
    for name, state in states.items():
        found = snapshots.get(name)
        rows.append(
            {
                "table": name,
                "rows": found and found.rows,
                "seasons": found and spans(found.seasons),
                "latest": found and _latest_date(lake, found),
                "written": found and f"{found.committed:%Y-%m-%d %H:%M}",
                "state": state,
            }
        )
    return pa.Table.from_pylist(rows)


def audits(lake: Lake, catalog: Catalog) -> dict[str, list[str]]:
    """The failures of each built table's key and checks."""
    failures = {}
    for snapshot in lake.snapshots():
        if table := catalog.tables.get(snapshot.name):
            if set(table.names) <= set(snapshot.schema.names):
                found = audit(lake.path, table, snapshot.files, partitioned=snapshot.partitioned)
            else:
                found = ["its columns have changed since it was built; run `sportlake build`"]
            failures[table.name] = found
    return failures


def join_report(lake: Lake, catalog: Catalog) -> pa.Table:
    """For each source, the rows that it gave, and those that it set aside by kind of reason."""
    built = {snapshot.name: snapshot.rows for snapshot in lake.snapshots()}
    rows = [
        {"source": step.name, "outcome": f"{verb} {table.name}", "rows": built[table.name]}
        for step in catalog.steps
        if isinstance(step, Source)
        for verb in ["matched, in" if "games" in step.inputs else "read into"]
        for table in step.tables
        if built.get(table.name)
    ]
    if DATA_ISSUES.name in built:
        rows += lake.arrow("""
            select source, split_part(reason, ':', 1) as outcome, count(*) as rows
            from data_issues group by all order by rows desc, outcome
        """).to_pylist()
    return pa.Table.from_pylist(sorted(rows, key=lambda row: str(row["source"])))

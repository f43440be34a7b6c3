"""The only writer of Delta logs: audit the staged files, then commit them in one transaction."""

from __future__ import annotations

import hashlib
import json
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import CommitProperties, Schema
from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions

from sportlake.lake import layout
from sportlake.lake.audit import audit
from sportlake.lake.errors import SportlakeError
from sportlake.lake.parts import Part, PartWriter, conform
from sportlake.lake.reader import Lake
from sportlake.lake.snapshot import Snapshot
from sportlake.lake.storage import Place, address, delta_options, filesystem
from sportlake.lake.table import Table

# Saved models and `--as-of` need old versions, so only `clean` may forget them.
PROPERTIES = {"delta.enableExpiredLogCleanup": "false"}


def _shape(table: Table) -> str:
    declared = repr((table.description, table.seasonal, list(table.key), list(table.columns)))
    return hashlib.sha256(declared.encode()).hexdigest()[:20]


@dataclass
class Stored:
    """A table as last committed: its parts, and what each was made from.

    This is written inside the commit, so it can never disagree with the data. A table whose
    columns have changed, or that another program wrote last, has no usable parts.
    """

    lake: str
    table: Table
    snapshot: Snapshot | None = None
    parts: dict[str, Part] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    reusable: bool = False

    @classmethod
    def load(cls, lake: str, table: Table) -> Stored:
        snapshot = Snapshot.find(lake, table.name)
        if snapshot is None:
            return cls(lake, table)
        commits = (c for c in snapshot.delta.history() if not c["operation"].startswith("VACUUM"))
        state = next(commits).get("sportlake", {})
        if state.get("shape") != _shape(table):
            return cls(lake, table, snapshot, folders=state.get("folders", []))
        parts = {name: Part(**part) for name, part in state["parts"].items()}
        return cls(lake, table, snapshot, parts, state["folders"], reusable=True)

    @property
    def url(self) -> str:
        return f"{self.lake}/{self.table.name}"

    @property
    def names(self) -> set[str]:
        """The parts that it has, usable or not."""
        return {*self.parts, *(self.snapshot.seasons if self.snapshot else ())}

    def files(self, parts: Mapping[str, Part]) -> list[str]:
        return [f"{self.url}/{path}" for part in parts.values() for path in part.paths]

    def stage(self, written: Mapping[str, Part | None]) -> dict[str, Part]:
        """The parts that the table would have with these replaced or, for None, removed.

        Raises if the result would break the key or a check.
        """
        parts, fresh = dict(self.parts), {}
        for name, part in written.items():
            before = parts.pop(name, None)
            if part and before and part.digest == before.digest:
                for file in self.files({name: part}):
                    filesystem(self.url).rm_file(file)
                parts[name] = replace(before, made_from=part.made_from)
            elif part:
                fresh[name] = part
        # Unchanged rows are checked again, since it may be the checks that changed.
        checked = {name: part for name, part in parts.items() if name not in written}
        unchecked = {name: part for name, part in (parts | fresh).items() if name in written}
        if failures := audit(self.lake, self.table, self.files(unchecked), self.files(checked)):
            raise SportlakeError(f"{self.table.name} was not changed: {'; '.join(failures)}.")
        return parts | fresh

    def commit(self, parts: Mapping[str, Part], folders: list[str] | None = None) -> Stored:
        """Make the table consist of exactly these parts."""
        state = {
            "shape": _shape(self.table),
            "parts": {name: asdict(part) for name, part in sorted(parts.items())},
            "folders": folders or [],
        }
        properties = CommitProperties(custom_metadata={"sportlake": state}, max_commit_retries=0)
        now = int(time.time() * 1000)
        adds = [
            AddAction(
                path,
                size,
                {"season": name} if self.table.seasonal else {},
                now,
                data_change=True,
                stats=json.dumps({"numRecords": rows}),
            )
            for name, part in parts.items()
            for path, size, rows in part.files
        ]
        schema = Schema.from_arrow(_delta_schema(self.table))
        partition_by = ["season"] if self.table.seasonal else []
        if self.snapshot and self.reusable:
            live, wanted = set(self.snapshot.paths), {add.path for add in adds}
            actions: list[AddAction | RemoveAction] = [a for a in adds if a.path not in live]
            actions += [RemoveAction(path, True, now) for path in live - wanted]
            self.snapshot.delta.create_write_transaction(
                actions, "append", schema, partition_by, commit_properties=properties
            )
        else:
            filesystem(self.url).makedirs(self.url, exist_ok=True)
            create_table_with_add_actions(
                self.url,
                schema,
                adds,
                mode="overwrite",
                partition_by=partition_by,
                name=self.table.name,
                description=self.table.description,
                configuration=PROPERTIES,
                storage_options=delta_options(self.url),
                commit_properties=properties,
            )
        return Stored.load(self.lake, self.table)

    def discard(self, run: str) -> None:
        """Delete what `run` wrote here and did not commit."""
        store, current = filesystem(self.url), Snapshot.find(self.lake, self.table.name)
        live = {path.rpartition("/")[2] for path in (current.paths if current else [])}
        for path in store.find(self.url):
            name = path.rpartition("/")[2]
            if name.startswith(run) and name not in live:
                with suppress(FileNotFoundError):
                    store.rm_file(path)


def _delta_schema(table: Table) -> pa.Schema:
    fields = []
    for column in table.schema:
        if pa.types.is_fixed_size_list(column.type):  # Delta has one kind of list
            column = column.with_type(pa.list_(column.type.value_type))
        if column.name in table.key:
            place = str(table.key.index(column.name))
            column = column.with_metadata(column.metadata | {"key": place})
        fields.append(column)
    return pa.schema(fields)


def new_run() -> str:
    return f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:6]}"


def save(
    lake: Lake | Place, table: Table, rows: pa.Table, replace: Mapping[str, Any] | None = None
) -> None:
    """Add rows to a small table of results, in place of those whose columns equal `replace`."""
    path = lake.path if isinstance(lake, Lake) else address(lake)
    with layout.lock(path, f"write of {table.name}", wait=120):
        stored = Stored.load(path, table)
        rows = conform(table, rows)
        if stored.snapshot and stored.snapshot.files:
            kept = _rows_kept(stored.snapshot, table, replace)
            rows = pa.concat_tables([kept, rows.cast(kept.schema)])
        writer = PartWriter(path, table, run := new_run())
        try:
            writer.write(rows, pc.unique(rows["season"]).to_pylist() if table.seasonal else ())
            stored.commit(stored.stage(dict.fromkeys(stored.parts) | writer.close()))
        except BaseException:
            stored.discard(run)
            raise


def _rows_kept(snapshot: Snapshot, table: Table, replace: Mapping[str, Any] | None) -> pa.Table:
    schema = pa.schema(table.types)
    # Reading with the declared schema leaves a column that is new since then null.
    rows = pq.read_table(
        snapshot.files, schema=schema, filesystem=snapshot.filesystem, partitioning=None
    )
    if replace is None:
        return rows
    same = pc.scalar(True)
    for name, value in replace.items():
        same &= pc.field(name) == value
    return rows.filter(~same | same.is_null())

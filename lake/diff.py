"""The rows that differ between two versions of a table."""

import pyarrow as pa

from sportlake.lake.errors import UsageError
from sportlake.lake.reader import Lake
from sportlake.lake.snapshot import Snapshot
from sportlake.lake.sql import connect, define, identifier, literal


def version_before_change(lake: Lake, after: Snapshot) -> Snapshot:
    """The newest earlier version with other rows; a build that changes nothing keeps its files."""
    for version in reversed(range(after.version)):
        if (before := lake.snapshot(after.name, version)).paths != after.paths:
            return before
    raise UsageError(f"{after.name} has not changed since it was first built.")


def diff(lake: Lake, before: Snapshot, after: Snapshot) -> pa.Table:
    """A row for each key that was added, removed or changed, with the old and new values."""
    shared = [name for name in after.schema.names if name in before.schema.names]
    columns = ", ".join(map(identifier, shared))
    key = [identifier(name) for name in after.key or shared]
    same_key = " and ".join(f"gone.{name} is not distinct from came.{name}" for name in key)
    changes = ", ".join(
        f"case when {old} is distinct from {new} then concat({literal(name)}, ': ', "
        f"coalesce({old}::text, 'null'), ' -> ', coalesce({new}::text, 'null')) end"
        for name in shared
        for old, new in [(f"gone.{identifier(name)}", f"came.{identifier(name)}")]
    )
    with connect(lake.path) as connection:
        for name, one, other in (("earlier", before, after), ("later", after, before)):
            files = sorted(set(one.files) - set(other.files))
            if not all(map(one.filesystem.exists, files)):
                raise UsageError(f"`clean` has removed version {one.version} of {one.name}.")
            define(connection, name, files, one.schema, one.partitioned)
        return connection.sql(f"""
            with gone as (
                select *, true as _held
                from (select {columns} from earlier except all select {columns} from later)
            ), came as (
                select *, true as _held
                from (select {columns} from later except all select {columns} from earlier)
            )
            select
                {", ".join(f"coalesce(came.{name}, gone.{name}) as {name}" for name in key)},
                case when gone._held is null then 'added' when came._held is null then 'removed'
                    else 'changed' end as change,
                case when gone._held and came._held then concat_ws('; ', {changes}) end as detail
            from gone full join came on {same_key}
            order by all
        """).to_arrow_table()

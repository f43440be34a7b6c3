"""A table's key and checks, tested on its Parquet files."""

from collections.abc import Sequence

from sportlake.lake.sql import connect, define, identifier
from sportlake.lake.table import Table, not_null


def audit(
    lake: str,
    table: Table,
    files: Sequence[str],
    already_checked: Sequence[str] = (),
    partitioned: bool = False,
) -> list[str]:
    """What is wrong with the rows of `files`, a sentence a failure, each with an example.

    Files that passed before matter only to the key, which must be unique across all of them.
    """
    checks = [*map(not_null, table.key), *table.checks]
    if not files or not checks:
        return []
    key = ", ".join(map(identifier, table.key))
    example = f"concat_ws(' ', {key})" if key else "''"
    failures = []
    with connect(lake) as connection:
        # Beyond this the keys spill to disk, so a build's memory does not grow with its seasons.
        connection.execute("set memory_limit = '256MB'; set threads = 2")
        define(connection, "fresh", files, table.schema, partitioned)
        counts = ", ".join(f"count_if(not ({check.condition}))" for check in checks)
        (failed,) = connection.execute(f"select {counts} from fresh").fetchall()
        for check, count in zip(checks, failed, strict=True):
            if count:
                first = f"select min({example}) from fresh where not ({check.condition})"
                ((row,),) = connection.execute(first).fetchall()
                failures.append(f"'{check.name}' fails on {count:,} rows, such as {row}")
        if key:
            define(connection, "whole", [*files, *already_checked], table.schema, partitioned)
            repeats = f"select {example} from whole group by {key} having count(*) > 1 limit 1"
            for (row,) in connection.execute(repeats).fetchall():
                failures.append(f"the key ({', '.join(table.key)}) repeats, such as {row}")
    return failures

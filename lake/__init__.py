"""Settings, the Spark session, table declarations, the writer, snapshots and SQL."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sportlake.lake.reader import Lake

__all__ = ["Lake"]


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and Spark's workers do not pay for DuckDB and deltalake.
    if name != "Lake":
        raise AttributeError(name)
    from sportlake.lake.reader import Lake

    return Lake

"""Deleting files that no kept version needs, and compacting the logs."""

from sportlake.lake import layout
from sportlake.lake.reader import Lake


def clean(lake: Lake, keep_days: int) -> dict[str, int]:
    """Keep the last `keep_days` of history and every pinned version. Returns files deleted."""
    deleted = {}
    with layout.lock(lake.path, "build"):
        for name in lake.tables():
            with layout.lock(lake.path, f"write of {name}", wait=120):
                delta = lake.snapshot(name).delta
                files = delta.vacuum(
                    retention_hours=24 * keep_days,
                    enforce_retention_duration=False,
                    dry_run=False,
                    full=True,
                    keep_versions=sorted(
                        {delta.version(), *layout.pinned_versions(lake.path)[name]}
                    ),
                )
                delta.create_checkpoint()
                deleted[name] = len(files)
    return deleted

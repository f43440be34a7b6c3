"""A lake's own files under `_sportlake/`: its format version, locks and pinned versions."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sportlake.lake.errors import SportlakeError
from sportlake.lake.storage import filesystem, is_remote, read_json, write_json

FORMAT_VERSION = 1
LEASE_SECONDS = 60


def own_file(lake: str, name: str) -> str:
    return f"{lake}/_sportlake/{name}"


def manifest(lake: str) -> dict[str, Any]:
    """The lake's format version, raw folders and whether it is simulated."""
    found = read_json(own_file(lake, "lake.json"))
    if found.get("format", FORMAT_VERSION) > FORMAT_VERSION:
        raise SportlakeError(
            f"{lake} has lake format {found['format']}, and this sportlake reads up to "
            f"{FORMAT_VERSION}. Upgrade sportlake."
        )
    return found


def record(lake: str, **facts: Any) -> None:
    before = manifest(lake)
    if (after := before | facts | {"format": FORMAT_VERSION}) != before:
        write_json(own_file(lake, "lake.json"), after)


def pin(lake: str, table: str, version: int, holder: str) -> None:
    name = hashlib.sha256(f"{table}|{version}|{holder}".encode()).hexdigest()[:16]
    held = {"table": table, "version": version, "holder": holder}
    write_json(own_file(lake, f"pins/{name}.json"), held)


def pinned_versions(lake: str) -> dict[str, set[int]]:
    store, pins = filesystem(lake), defaultdict(set)
    for path in store.find(own_file(lake, "pins")):
        if path.endswith(".json"):
            held = read_json(own_file(lake, f"pins/{path.rpartition('/')[2]}"))
            pins[held["table"]].add(held["version"])
    return pins


@contextmanager
def lock(lake: str, name: str, wait: float = 0) -> Iterator[None]:
    """Hold `name` against other processes. A holder that dies lets go."""
    url = own_file(lake, f"{name}.lock")
    try:
        if is_remote(lake):
            with _lease(url, wait):
                yield
        else:
            Path(url).parent.mkdir(parents=True, exist_ok=True)
            with FileLock(url, timeout=wait):
                yield
    except Timeout as error:
        raise SportlakeError(f"Another {name} of {lake} is running. Try again after it.") from error


@contextmanager
def _lease(url: str, wait: float) -> Iterator[None]:
    """S3 has no locks, so the holder creates an object and renews it until it is done."""
    store, deadline = filesystem(url), time.monotonic() + wait
    while not _take(url):
        if time.monotonic() > deadline:
            raise Timeout(url)
        time.sleep(1)
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_SECONDS / 4):
            store.pipe_file(url, str(time.time()).encode())

    renewal = threading.Thread(target=renew, daemon=True)
    renewal.start()
    try:
        yield
    finally:
        done.set()
        renewal.join()
        store.rm_file(url)


def _take(url: str) -> bool:
    store = filesystem(url)
    bucket, key, _ = store.split_path(url)
    try:
        held = store.info(url, refresh=True)
        if time.time() - held["LastModified"].timestamp() < LEASE_SECONDS:
            return False
        condition = {"IfMatch": held["ETag"]}
    except FileNotFoundError:
        condition = {"IfNoneMatch": "*"}
    try:
        store.call_s3("put_object", Bucket=bucket, Key=key, Body=str(time.time()), **condition)
    except OSError:
        if not store.exists(url):
            raise
        return False
    return True

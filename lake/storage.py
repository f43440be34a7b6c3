"""Addresses of lakes and raw folders, on a local disk or in S3."""

import json
import os
import uuid
from pathlib import Path
from typing import Any

from sportlake.lake.errors import UsageError

Place = str | os.PathLike[str]


def is_remote(url: str) -> bool:
    return url.startswith("s3://")


def address(place: Place) -> str:
    """An absolute path or an s3:// address, which means the same to every process."""
    text = os.fspath(place)
    if is_remote(text):
        return text.rstrip("/")
    if "://" in text:
        raise UsageError(f"{text} is neither a folder nor an s3:// address.")
    return str(Path(text).expanduser().resolve())


def filesystem(url: str) -> Any:
    import fsspec

    if is_remote(url):
        # Other processes write the lake too, so a remembered listing would be wrong.
        return fsspec.filesystem("s3", use_listings_cache=False)
    return fsspec.filesystem("file", auto_mkdir=True)


def delta_options(url: str) -> dict[str, str]:
    """deltalake reads the AWS variables itself, but wants plain HTTP allowed by name."""
    plain_http = os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://")
    return {"allow_http": "true"} if is_remote(url) and plain_http else {}


def read_json(url: str) -> dict[str, Any]:
    """The object stored at `url`; empty if there is none."""
    try:
        return dict(json.loads(filesystem(url).cat_file(url)))
    except FileNotFoundError:
        return {}


def write_json(url: str, value: dict[str, Any]) -> None:
    """Replace the object at `url` in one step."""
    store, draft = filesystem(url), f"{url}.{uuid.uuid4().hex}"
    store.pipe_file(draft, json.dumps(value).encode())
    store.mv(draft, url)

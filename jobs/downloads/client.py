"""Fetching one file politely: retried, checked, skipped when unchanged, and stored in one step."""

from __future__ import annotations

import gzip
import io
import time
import uuid
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from sportlake.lake.errors import SportlakeError
from sportlake.lake.files import MEGABYTE, MOST_BYTES_AT_ONCE, RawFile
from sportlake.lake.storage import filesystem, read_json, write_json

LEDGER = ".downloads.json"
RETRIES = 4
TIMEOUT_SECONDS = (15, 180)
MOST_FAILURES_IN_A_ROW = 5


class BadReplyError(Exception):
    """The server answered, but not with the file."""


class Site(NamedTuple):
    url: str
    pause_seconds: float


class Wanted(NamedTuple):
    """A file to fetch.

    path: its address under the site. name: its place under the raw folder.
    check: raises BadReplyError for a wrong reply, and says whether a right one holds any data.
    settled: a copy fetched on or after this day is final, and is not asked for again.
    optional: the site may not have published it yet.
    """

    path: str
    name: str
    check: Callable[[bytes], bool]
    settled: date | None = None
    optional: bool = False


def is_zip(content: bytes) -> bool:
    try:
        zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile as error:
        raise BadReplyError("the reply is not a whole zip file") from error
    return True


def _body(response: requests.Response) -> bytes:
    content = io.BytesIO()
    for block in response.iter_content(MEGABYTE):
        content.write(block)
        if content.tell() > MOST_BYTES_AT_ONCE:
            raise BadReplyError(f"the reply passes {MOST_BYTES_AT_ONCE // MEGABYTE} MB")
    body = content.getvalue()
    if body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise BadReplyError("the reply is a web page")
    return body


@dataclass
class Client:
    """Fetches one site's files into a raw folder, and keeps count of how it went."""

    raw: str
    site: Site
    today: date
    refresh: bool = False
    outcomes: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def __enter__(self) -> Client:
        self._store = filesystem(self.raw)
        self._known = read_json(f"{self.raw}/{LEDGER}")
        self._learnt: dict[str, Any] = {}
        self._failures_in_a_row, self._next_request = 0, 0.0
        retry = Retry(
            RETRIES,
            backoff_factor=2 * self.site.pause_seconds,
            status_forcelist=(429, 500, 502, 503, 504),
            raise_on_status=False,
        )
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "sportlake"
        self._session.mount(self.site.url, HTTPAdapter(max_retries=retry))
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()
        if self._learnt:
            ledger = f"{self.raw}/{LEDGER}"
            write_json(ledger, read_json(ledger) | self._learnt)

    def file(self, name: str) -> RawFile:
        url = f"{self.raw}/{name}"
        if not self._store.exists(url):
            raise SportlakeError(f"cannot go on without {name}")
        return RawFile(url, name, self._store.size(url), 0)

    def fetch(self, wanted: Wanted) -> None:
        """A failure is noted and leaves any earlier copy alone; several in a row end the run."""
        try:
            self.outcomes[self._fetch(wanted)] += 1
            self._failures_in_a_row = 0
        except (BadReplyError, requests.RequestException) as error:
            self.outcomes["failed"] += 1
            self.failures.append(f"{wanted.name}: {error}")
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                raise SportlakeError(f"gave up on {self.site.url} for now") from error

    def _fetch(self, wanted: Wanted) -> str:
        url = f"{self.raw}/{wanted.name}"
        record = {} if self.refresh else self._known.get(wanted.name, {})
        if not record.get("empty") and not self._store.exists(url):
            record = {}
        if wanted.settled and record.get("asked", "") >= wanted.settled.isoformat():
            return "without data" if record.get("empty") else "unchanged"
        asked = {"asked": self.today.isoformat()}
        with self._request(wanted.path, record.get("conditions", {})) as response:
            if response.status_code == 304:
                self._learnt[wanted.name] = record | asked
                return "unchanged"
            if response.status_code == 404 and wanted.optional:
                return "not published"
            response.raise_for_status()
            content = _body(response)
        if not wanted.check(content):
            # A blank reply may be a hiccup, so only one that says "no data" is remembered.
            if content.strip(b"\xef\xbb\xbf \r\n"):
                self._learnt[wanted.name] = asked | {"empty": True}
            return "without data"
        outcome = self._keep(url, content)
        self._learnt[wanted.name] = asked | {
            "conditions": {
                condition: response.headers[header]
                for header, condition in (
                    ("ETag", "If-None-Match"),
                    ("Last-Modified", "If-Modified-Since"),
                )
                if header in response.headers
            }
        }
        return outcome

    def _request(self, path: str, headers: dict[str, str]) -> requests.Response:
        time.sleep(max(0, self._next_request - time.monotonic()))
        try:
            url = f"{self.site.url}/{path}"
            return self._session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS)
        finally:
            self._next_request = time.monotonic() + self.site.pause_seconds

    def _keep(self, url: str, content: bytes) -> str:
        if url.endswith(".gz"):
            content = gzip.compress(content, compresslevel=6, mtime=0)
        # Rewriting the same bytes would make the next build read them again.
        if self._store.exists(url) and self._store.cat_file(url) == content:
            return "unchanged"
        draft = f"{url.rpartition('/')[0]}/.{uuid.uuid4().hex}"
        try:
            self._store.pipe_file(draft, content)
            self._store.mv(draft, url)
        finally:
            if self._store.exists(draft):
                self._store.rm(draft)
        return "downloaded"

"""Raw files: finding them in folders and zips, and opening them within limits."""

from __future__ import annotations

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from sportlake.lake.errors import InputError
from sportlake.lake.storage import Place, address, filesystem

MEGABYTE = 2**20
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
# Real files expand 5 to 30 times. Small ones may always reach the floor.
MOST_EXPANSION = 100
EXPANSION_FLOOR = 64 * MEGABYTE
MOST_BYTES_AT_ONCE = 512 * MEGABYTE
DAMAGE = (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


def expansion_limit(stored_size: int) -> int:
    return max(EXPANSION_FLOOR, MOST_EXPANSION * stored_size)


def too_large(name: str, limit: int) -> InputError:
    return InputError(name, None, f"it expands past the limit of {limit // MEGABYTE} MB")


class _Limited(io.RawIOBase):
    """A stream that refuses to expand past a limit, and names its file when it is damaged."""

    def __init__(self, stream: IO[bytes], name: str, limit: int) -> None:
        self.stream, self.name, self.limit, self.given = stream, name, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.stream.read(len(buffer))
        except DAMAGE as error:
            raise InputError(self.name, None, f"it is damaged or cut off ({error})") from error
        self.given += len(data)
        if self.given > self.limit:
            raise too_large(self.name, self.limit)
        buffer[: len(data)] = data
        return len(data)


@dataclass(frozen=True)
class RawFile:
    """A file in a raw folder, or a member of a zip there.

    `name` is its path under the raw folder; `size` is as stored; `content` is set for files that
    travel with the code.
    """

    url: str
    name: str
    size: int
    modified: float
    member: str | None = None
    checksum: int = 0
    content: bytes | None = None

    @classmethod
    def at(cls, path: Place) -> RawFile:
        status = Path(path).stat()
        return cls(address(path), Path(path).name, status.st_size, status.st_mtime)

    @classmethod
    def holding(cls, name: str, content: bytes) -> RawFile:
        return cls(name, name, len(content), 0, checksum=zlib.crc32(content), content=content)

    @property
    def compression(self) -> str | None:
        return COMPRESSIONS.get(PurePosixPath(self.name).suffix.lower())

    @property
    def basename(self) -> str:
        """The last part of the name, in lower case and without a compression suffix."""
        last = self.name.rpartition("/")[2].lower()
        return last.rpartition(".")[0] if self.compression else last

    @property
    def signature(self) -> str:
        """Changes whenever the file does."""
        return f"{self.name}|{self.size}|{self.modified}|{self.checksum}"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed content, as a stream to read from start to end."""
        from fsspec.compression import compr

        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(
                filesystem(self.url).open(self.url)
                if self.content is None
                else io.BytesIO(self.content)
            )
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(archive.open(self.member))
            if self.compression:
                stream = stack.enter_context(compr[self.compression](stream, mode="rb"))
            if self.member or self.compression:
                stream = io.BufferedReader(_Limited(stream, self.name, expansion_limit(self.size)))
            yield stream

    def read_bytes(self) -> bytes:
        content = io.BytesIO()
        with self.open() as stream:
            while block := stream.read(MEGABYTE):
                content.write(block)
                if content.tell() > MOST_BYTES_AT_ONCE:
                    raise too_large(self.name, MOST_BYTES_AT_ONCE)
        return content.getvalue()

    def read_text(self) -> str:
        content = self.read_bytes()
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise not_utf8(self.name, content.count(b"\n", 0, error.start) + 1) from error


def not_utf8(name: str, line: int | None) -> InputError:
    return InputError(name, line, "the text is not UTF-8; save the file again as UTF-8")


def _is_clutter(name: str) -> bool:
    """Hidden files, macOS's zip extras and Excel's lock files."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.split("/"))


def _members(archive: RawFile) -> Iterator[RawFile]:
    try:
        with filesystem(archive.url).open(archive.url) as stream:
            entries = zipfile.ZipFile(stream).infolist()
    except zipfile.BadZipFile as error:
        raise InputError(archive.name, None, "it is not a whole zip file") from error
    if sum(entry.file_size for entry in entries) > (limit := expansion_limit(archive.size)):
        raise too_large(archive.name, limit)
    for entry in entries:
        if entry.flag_bits & 1:
            raise InputError(archive.name, None, "it is protected by a password")
        if not entry.is_dir():
            yield replace(
                archive,
                name=f"{archive.name}/{entry.filename}",
                size=entry.compress_size,
                member=entry.filename,
                checksum=entry.CRC,
            )


def _walk(root: str, folder: str) -> Iterator[RawFile]:
    store = filesystem(root)
    if not store.isdir(f"{root}/{folder}"):
        return
    for entry in store.ls(f"{root}/{folder}", detail=True):
        name = f"{folder}/{entry['name'].rstrip('/').rpartition('/')[2]}"
        url = f"{root}/{name}"
        if _is_clutter(name):
            continue
        if entry["type"] == "directory" or (entry.get("islink") and store.isdir(url)):
            yield from _walk(root, name)
        elif "LastModified" in entry:
            stamp = entry["LastModified"].timestamp()
            yield RawFile(url, name, entry["size"], stamp, None, zlib.crc32(entry["ETag"].encode()))
        else:
            yield replace(RawFile.at(url), name=name)


def list_files(root: str, folder: str) -> list[RawFile]:
    """Every file under `root`/`folder`, through links, with each zip replaced by its members."""
    files: list[RawFile] = []
    for file in _walk(root, folder):
        files.extend(_members(file) if file.name.lower().endswith(".zip") else [file])
    return [file for file in files if not _is_clutter(file.name)]

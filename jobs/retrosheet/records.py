"""A season's event files as records of numbered words, split without a Python loop."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sportlake.jobs.retrosheet.text import clean_text
from sportlake.lake.files import RawFile

Ints = NDArray[np.signedinteger]
Mask = NDArray[np.bool_]


class Record(IntEnum):
    """The types of record, named as in the files."""

    UNKNOWN = 0
    PLAY = 1
    START = 2
    SUB = 3
    BADJ = 4
    PADJ = 5
    LADJ = 6
    RADJ = 7
    PRESADJ = 8
    DATA = 9
    ID = 10
    INFO = 11
    COM = 12
    VERSION = 13


class Records:
    """Every line of some files. Equal fields share a number, which indexes `words`."""

    def __init__(self, files: Sequence[RawFile]) -> None:
        self.files = files
        contents = [clean_text(file) for file in files]
        # Each file gains a line end, so its last line is blank unless it was left unfinished.
        data = np.frombuffer(b"\n".join([*contents, b""]), np.uint8)
        ends = np.flatnonzero((data == ord(",")) | (data == ord("\n")))
        offsets = np.zeros(len(ends) + 1, np.int64)
        np.add(ends, 1, out=offsets[1:])
        fields = pa.LargeStringArray.from_buffers(
            len(ends), pa.py_buffer(offsets), pa.py_buffer(data)
        ).dictionary_encode()
        self._fields = fields.indices.to_numpy()
        bare = pc.ascii_ltrim(pc.ascii_rtrim(fields.dictionary, ',"\r\n'), ' "').cast(pa.string())
        trimmed = pc.ascii_rtrim(bare, ' \t"\x1a').dictionary_encode()
        self._bare, self._word_of = bare, trimmed.indices.to_numpy()
        self.words: pa.StringArray = trimmed.dictionary

        self._lower_case = pc.ascii_lower(self.words)

        last = np.flatnonzero(data.take(ends) == ord("\n"))
        self._first = np.r_[0, last + 1]
        self.width = np.diff(self._first)
        file_starts = np.cumsum([0] + [len(content) + 1 for content in contents])
        self.first_line = np.searchsorted(offsets[self._first], file_starts)

        first_word = self.word(slice(-1), 0)
        names = [kind.name.lower() for kind in Record]
        self.kind = self.find(names)[first_word].clip(0)
        self.blank = (self.width == 1) & (self.find([""])[first_word] == 0)

        digits = pc.and_(pc.ascii_is_decimal(self.words), pc.less(pc.binary_length(self.words), 5))
        self._number_of = pc.if_else(digits, self.words, "-1").cast(pa.int32()).to_numpy()

    def find(self, choices: Sequence[str]) -> Ints:
        """For each word, its place among `choices` whatever its case, or -1."""
        places = pc.index_in(self._lower_case, pa.array(choices))
        return places.fill_null(-1).to_numpy()

    def _field(self, lines: Ints | slice, place: int) -> Ints:
        """A line that is too short gives a field of its neighbour; callers check `width`."""
        start = self._first[lines] if place >= 0 else self._first[1:][lines]
        return self._fields.take(start + place, mode="clip")

    def word(self, lines: Ints | slice, place: int) -> Ints:
        """The field at `place` in each of `lines`. Negative places count from the end."""
        return self._word_of.take(self._field(lines, place))

    def number(self, lines: Ints, place: int) -> Ints:
        """The same as a whole number, or -1 if it is not one."""
        return self._number_of.take(self.word(lines, place))

    def text(self, lines: Ints, place: int) -> pa.StringArray:
        return self.words.take(self.word(lines, place))

    def verbatim(self, lines: Ints, place: int) -> pa.DictionaryArray:
        """The same with any trailing spaces, in a dictionary of its own."""
        used = pa.array(self._field(lines, place)).dictionary_encode()
        distinct = self._bare.take(used.dictionary).dictionary_encode()
        indices = distinct.indices.take(used.indices)
        return pa.DictionaryArray.from_arrays(indices, distinct.dictionary, safe=False)

    def joined(self, line: int) -> str:
        """One line, tidied."""
        fields = self._fields[self._first[line] : self._first[line] + self.width[line]]
        return ",".join(self.words.take(self._word_of[fields]).to_pylist())

    def content(self, start: int, stop: int) -> bytes:
        """A value that is equal for two runs of lines just when their words are."""
        fields = self._fields[self._first[start] : self._first[stop - 1] + self.width[stop - 1]]
        return self._word_of[
            fields[np.repeat(~self.blank[start:stop], self.width[start:stop])]
        ].tobytes()

    def file_of(self, lines: Ints | int) -> Ints:
        return np.asarray(np.searchsorted(self.first_line, lines, "right") - 1)

    def place(self, line: int) -> tuple[str, int]:
        """The file's name and the line's number in it."""
        file = int(self.file_of(line))
        return self.files[file].name, int(line - self.first_line[file] + 1)

"""Turning a column of text, as people type and save it, into typed values."""

import math
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser as dates

NULL_WORDS = ["", "null", "NULL", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "\\N"]
FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0"], False
)
EXCEL_DAY_ZERO = datetime(1899, 12, 30)
NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})\b")
COMMA_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
POINT_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?")
NUMBER_MARKS = str.maketrans("−–－＋．，_", "---+.,?", "\xa0\u202f")


class AmbiguousError(Exception):
    """A value that reads two ways, with nothing in its column to say which."""

    def __init__(self, value: str, advice: str) -> None:
        super().__init__(value, advice)
        self.value, self.advice = value, advice


class CellReader:
    """Reads one column of one file, remembering the conventions that the column has shown."""

    def __init__(self, kind: pa.DataType, decimal_comma: bool = False) -> None:
        self.kind = kind
        self.decimal_comma = decimal_comma
        self.day_first: bool | None = None
        self._moment = lru_cache(maxsize=100_000)(self._parse_moment)  # dateutil is slow

    def read(self, text: pa.Array) -> tuple[pa.Array, list[str]]:
        """The typed values, and the distinct texts that are unreadable and became null."""
        if pa.types.is_string(self.kind):
            trimmed = pc.utf8_trim_whitespace(text)
            if trimmed.nbytes == text.nbytes:
                return text, []
            return pc.if_else(pc.is_in(trimmed, pa.array(NULL_WORDS)), None, trimmed), []
        try:
            values = text.cast(self.kind)
            if not pa.types.is_floating(self.kind) or pc.all(pc.is_finite(values)).as_py():
                return values, []
        except pa.ArrowInvalid:
            pass
        return self._read_each_distinct(text)

    def _read_each_distinct(self, text: pa.Array) -> tuple[pa.Array, list[str]]:
        coded = text.dictionary_encode()
        distinct: list[str] = coded.dictionary.to_pylist()
        parse = self._parser([value.strip() for value in distinct])
        values, unreadable = [], []
        for value in distinct:
            try:
                values.append(None if value.strip() in NULL_WORDS else parse(value.strip()))
            except (KeyError, OverflowError, ValueError):
                values.append(None)
                unreadable.append(value)
        return pa.array(values, self.kind).take(coded.indices), unreadable

    def _parser(self, texts: list[str]) -> Callable[[str], Any]:
        if pa.types.is_boolean(self.kind):
            return lambda text: FLAGS[text.lower()]
        if pa.types.is_temporal(self.kind):
            self._learn_date_order(texts)
            return self._date if pa.types.is_date(self.kind) else self._moment
        self.decimal_comma |= any(
            re.fullmatch(r"[-+]?\d*,\d+", text) and not COMMA_GROUPS.fullmatch(text)
            for text in texts
        )
        return self._whole if pa.types.is_integer(self.kind) else self._number

    def _learn_date_order(self, texts: list[str]) -> None:
        for found in filter(None, map(NUMERIC_DATE.match, texts)):
            first, second = int(found[1]), int(found[3])
            if self.day_first is None and (found[2] == "." or (first > 12) != (second > 12)):
                self.day_first = second <= 12

    def _number(self, text: str) -> float:
        digits = text.translate(NUMBER_MARKS)
        if self.decimal_comma and "," in digits and digits.rfind(",") > digits.rfind("."):
            grouped = POINT_GROUPS.fullmatch(digits)
            digits = (digits.replace(".", "") if grouped else digits).replace(",", ".")
        elif COMMA_GROUPS.fullmatch(digits):
            if pa.types.is_floating(self.kind) and digits.count(",") == 1 and "." not in digits:
                raise AmbiguousError(text, "write numbers with a point and no thousands mark")
            digits = digits.replace(",", "")
        if not math.isfinite(number := float(digits)):
            raise ValueError(text)
        return number

    def _whole(self, text: str) -> int:
        if re.fullmatch(r"[-+]?\d+(\.0{1,2})?", text):
            number: float = int(text.partition(".")[0])  # a float would round long ids
        elif re.search(r"\d[eE]", text) and self._number(text) >= 1e11:
            raise AmbiguousError(text, "a spreadsheet has rounded it; export it as text")
        else:
            number = self._number(text)
        if number != int(number) or abs(number) >= 2 ** (self.kind.bit_width - 1):
            raise ValueError(text)
        return int(number)

    def _parse_moment(self, text: str) -> datetime:
        if re.fullmatch(r"\d{5}(\.\d+)?", text):
            return (EXCEL_DAY_ZERO + timedelta(days=float(text))).replace(tzinfo=UTC)
        numeric = NUMERIC_DATE.match(text)
        if numeric and self.day_first is None and int(numeric[1]) != int(numeric[3]):
            raise AmbiguousError(text, "write dates as YYYY-MM-DD")
        # dateutil fills missing parts from its default, so two defaults expose a partial date.
        moment, again = (
            dates.parse(text, default=default, dayfirst=bool(numeric and self.day_first))
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if moment != again:
            raise ValueError(text)
        if str(moment.year) not in text and moment.year > date.today().year + 1:
            moment = moment.replace(year=moment.year - 100)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def _date(self, text: str) -> date:
        if re.fullmatch(r"\d{8}", text):  # NOAA's form, far too common to leave to dateutil
            return date.fromisoformat(text)
        return self._moment(text).date()

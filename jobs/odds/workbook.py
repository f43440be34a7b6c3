"""SportsBookReviewsOnline's layout: two rows a game, the visitor first, dates without a year."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from sportlake.jobs.matching import Listing, Side
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.headers import plain
from sportlake.lake.workbooks import read_sheets

SetAside = Callable[[str, int | None, str, int | None], None]
Cells = dict[str, Any]

INNINGS = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th"]
SPELLINGS = {"rl": "runline"}
# A line's price stands in the next column, which has no heading.
LINES = ("runline", "openou", "closeou")
# pandas writes that blank back as "Unnamed: 18", and people fill it in.
PRICE_HEADING = re.compile(r"|unnamed\d*|.*(odds|price)\d*")
REQUIRED = ("date", "vh", "team")
KNOWN_IN_THE_MORNING = {*REQUIRED, "rot", "pitcher", "open", "openou", "openou price"}
HEADER_LINES = 30
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
LINE_WITH_PRICE = re.compile(r"(.+)\((.+)\)\s*")


class Sheet(NamedTuple):
    name: str
    headings: list[Any]
    columns: dict[str, int]
    rows: list[tuple[int, list[Any]]]


class TeamRow(NamedTuple):
    line: int
    day: date
    cells: Cells

    @property
    def venue(self) -> str:
        return str(self.cells["vh"]).strip().upper()


def _columns(headings: list[Any]) -> dict[str, int]:
    names = [SPELLINGS.get(plain(heading), plain(heading)) for heading in headings]
    columns = {name: place for place, name in enumerate(names) if name}
    for line in LINES:
        after = columns.get(line, len(names)) + 1
        if after < len(names) and PRICE_HEADING.fullmatch(names[after]):
            columns[f"{line} price"] = after
    return columns


def _check_price_columns(file: RawFile, line: int, sheet: Sheet) -> None:
    """Prices are known only by their place, so a sheet whose columns have moved is refused."""
    priced = {
        name: f"{name} price" in sheet.columns
        or any("(" in str(row[sheet.columns[name]]) for _, row in sheet.rows)
        for name in LINES
        # Before any game has closed, the closing columns are blank and the last may be left off.
        if name in sheet.columns and any(row[sheet.columns[name]] != "" for _, row in sheet.rows)
    }
    if len(set(priced.values())) > 1:
        bare = sheet.headings[sheet.columns[min(priced, key=priced.__getitem__)]]
        reason = f"{bare} is not followed by its prices; put the columns back in their first order"
        raise InputError(file.name, line, reason)


def sheets_of(file: RawFile) -> list[Sheet]:
    """The sheets that are in this layout."""
    sheets = []
    for name, rows in read_sheets(file).items():
        width = max(map(len, rows[:HEADER_LINES]), default=0)
        for line, cells in enumerate(rows[:HEADER_LINES], 1):
            headings = cells + [""] * (width - len(cells))
            columns = _columns(headings)
            if "vh" not in columns:
                continue
            if missing := [heading for heading in (*REQUIRED, "open") if heading not in columns]:
                raise InputError(file.name, line, f"the header lacks {', '.join(missing)}")
            body = [
                (number, row + [""] * (len(headings) - len(row)))
                for number, row in enumerate(rows[line:], line + 1)
                if row[:4] != headings[:4] and any(str(cell).strip() for cell in row)
            ]
            sheets.append(Sheet(name, headings, columns, body))
            _check_price_columns(file, line, sheets[-1])
            break
    return sheets


def year_of(file: RawFile, sheet: Sheet) -> int:
    for name in (sheet.name, file.basename):
        if len(years := set(YEAR.findall(name))) == 1:
            return int(years.pop())
    raise InputError(
        file.name,
        None,
        "its dates have no year; put the season, and no other year, in the name of the file "
        "or the sheet, as in 'mlb odds 2019.xlsx'",
    )


def _day(cell: Any, year: int) -> date | None:
    try:
        if isinstance(cell, date):
            day = cell.date() if isinstance(cell, datetime) else cell
            return day if day.year == year else None
        return date(year, *divmod(int(float(cell)), 100))
    except (OverflowError, TypeError, ValueError):
        return None


def _runs(cell: Any) -> float | None:
    return cell if isinstance(cell, float) else float(cell) if str(cell).isdecimal() else None


def _side(cells: Cells) -> Side:
    innings = (_runs(cells.get(inning)) for inning in INNINGS)
    return Side(
        team=str(cells["team"]).strip(),
        starter=re.sub(r"\s*-[LRlr]\s*$", "", str(cells.get("pitcher", ""))) or None,
        score=_runs(cells.get("final")),
        innings=tuple(runs for runs in innings if runs is not None),
    )


def _line_and_price(cells: Cells, line: str) -> tuple[Any, Any]:
    cell = cells.get(line)
    if isinstance(cell, str) and (both := LINE_WITH_PRICE.fullmatch(cell)):
        return both[1], both[2]
    return cell, cells.get(f"{line} price")


def _listing(away: TeamRow, home: TeamRow) -> Listing:
    prices: Cells = {}
    for moment in ("open", "close"):
        prices[f"away_{moment}"] = away.cells.get(moment)
        prices[f"home_{moment}"] = home.cells.get(moment)
        # The visitor's row prices the over, and the home row the under.
        total, prices[f"over_{moment}"] = _line_and_price(away.cells, f"{moment}ou")
        _, prices[f"under_{moment}"] = _line_and_price(home.cells, f"{moment}ou")
        prices[f"total_{moment}"] = total
    _, prices["away_run_line"] = _line_and_price(away.cells, "runline")
    prices["run_line"], prices["home_run_line"] = _line_and_price(home.cells, "runline")
    days = tuple(sorted({away.day, home.day}))
    return Listing(away.line, days, _side(away.cells), _side(home.cells), prices)


def _one_game(first: TeamRow, second: TeamRow) -> bool:
    if abs((second.day - first.day).days) > 1:
        return False
    if first.venue == second.venue == "N":
        # At a neutral site only the visitor's odd rotation number shows where a game starts.
        return (_runs(first.cells.get("rot")) or 1) % 2 == 1
    return (first.venue, second.venue) == ("V", "H")


def read_sheet(file: RawFile, sheet: Sheet, set_aside: SetAside) -> Iterator[Listing]:
    year = year_of(file, sheet)
    waiting: TeamRow | None = None

    def alone(row: TeamRow) -> None:
        set_aside(file.name, row.line, f"half a game: {row.cells['team']} has no opponent", year)

    for line, row in sheet.rows:
        cells = {name: row[place] for name, place in sheet.columns.items()}
        if (day := _day(cells["date"], year)) is None:
            reason = f"unreadable date: '{str(cells['date'])[:40]}' is no day of {year}, like 404"
            set_aside(file.name, line, reason, year)
            continue
        current = TeamRow(line, day, cells)
        if waiting and _one_game(waiting, current):
            yield _listing(waiting, current)
            waiting = None
        else:
            if waiting:
                alone(waiting)
            waiting = current
    if waiting:
        alone(waiting)


def _rows_on(file: RawFile, sheet: Sheet, morning: date) -> Iterator[list[Any]]:
    games = {listing.line: listing for listing in read_sheet(file, sheet, lambda *_: None)}
    early = {place for name, place in sheet.columns.items() if name in KNOWN_IN_THE_MORNING}
    yield sheet.headings
    for (line, away), (_, home) in zip(sheet.rows, sheet.rows[1:], strict=False):
        if line in games and (day := games[line].dates[0]) <= morning:
            for row in (away, home):
                yield [cell if day < morning or at in early else "" for at, cell in enumerate(row)]


def cut_sheets(file: RawFile, sheets: list[Sheet], morning: date) -> bytes | None:

    from openpyxl import Workbook

    years = [year_of(file, sheet) for sheet in sheets]
    if min(years) > morning.year:
        return None
    if max(years) < morning.year:
        return file.read_bytes()
    if file.basename.endswith(".csv"):
        text = io.StringIO()
        csv.writer(text).writerows(_rows_on(file, sheets[0], morning))
        return text.getvalue().encode()
    book, content = Workbook(write_only=True), io.BytesIO()
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        for row in _rows_on(file, sheet, morning):
            page.append([None if cell == "" else cell for cell in row])
    book.save(content)
    return content.getvalue()

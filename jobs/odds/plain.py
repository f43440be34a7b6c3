"""The layout for users' own prices, and for slates: one row a game, columns named as in `odds`."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.matching import Listing, Side
from sportlake.jobs.odds.prices import CLOSING, MARKETS
from sportlake.jobs.odds.workbook import SetAside
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.headers import plain
from sportlake.lake.table import DATE, INT, TEXT
from sportlake.lake.tabular import header, read_rows, rewrite

PRICES = [column for market in MARKETS for column in market.quoted]
GAME = {"date": DATE, "home": TEXT, "away": TEXT}
DETAILS = {
    "game_number": INT,
    "home_starter": TEXT,
    "away_starter": TEXT,
    "home_score": INT,
    "away_score": INT,
}
ALIASES = {
    "game_date": "date",
    "home_team": "home",
    "away_team": "away",
    "visitor": "away",
    "home_starter_id": "home_starter",
    "away_starter_id": "away_starter",
    "home_starter_name": "home_starter",
    "away_starter_name": "away_starter",
}
LATE = ["home_score", "away_score", *(column for market in CLOSING for column in market.quoted)]


def is_slate(file: RawFile) -> bool:
    return file.name.startswith("slate/")


def read_plain(file: RawFile, set_aside: SetAside) -> Iterator[Listing]:
    if not set(header(file)) & set(map(plain, PRICES)):
        if is_slate(file):
            return
        raise InputError(
            file.name,
            None,
            "it has neither a VH column, as in the workbooks, nor prices such as home_open",
        )
    # Prices are read as text, so that one bad price does not cost the game its others.
    optional = DETAILS | dict.fromkeys(PRICES, TEXT)
    rows = read_rows(
        file, GAME, optional, ALIASES, lambda name, line, why: set_aside(name, line, why, None)
    )
    for row in rows.to_pylist():
        prices = {column: row[column] for column in PRICES}
        if missing := [column for column in GAME if row[column] is None]:
            set_aside(file.name, row["line"], f"missing value: {', '.join(missing)}", None)
        elif any(prices.values()):
            away, home = (
                Side(row[side], row[f"{side}_starter"], row[f"{side}_score"])
                for side in ("away", "home")
            )
            yield Listing(row["line"], (row["date"],), away, home, prices, row["game_number"])


def cut_plain(file: RawFile, morning: date) -> bytes:
    """Keeps every column, since a slate also gives `games` its rows."""
    names = [name for name in header(file) if name]
    day = "date" if "date" in names else "gamedate"
    rows = read_rows(file, dict.fromkeys(names, TEXT) | {day: DATE}, set_aside=lambda *_: None)
    rows = rows.filter(pc.less_equal(rows[day], morning))
    today = pc.equal(rows[day], morning)
    for name in set(names) & set(map(plain, LATE)):
        blanked = pc.if_else(today, pa.scalar(None, TEXT), rows[name])
        rows = rows.set_column(rows.column_names.index(name), name, blanked)
    return rewrite(file, rows)

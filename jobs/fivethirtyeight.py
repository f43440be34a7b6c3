"""FiveThirtyEight's MLB Elo files. Only what stood on the morning of a game is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.matching import MATCH_INPUTS, Listing, Match, Matcher, Side, latest_result
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile
from sportlake.lake.source import Source, Task
from sportlake.lake.table import DATE, INT, REAL, SEASON, TEXT, Column, Table, between
from sportlake.lake.tabular import SetAside, read_rows, rewrite

Row = dict[str, Any]

# Our name, theirs (1 is the home team, 2 the visitor), and the meaning.
RATINGS = [
    ("elo", "elo{}_pre", "The {} team's Elo rating, from results alone."),
    ("rating", "rating{}_pre", "The {} team's rating, which also uses preseason projections."),
    ("pitcher_score", "pitcher{}_rgs", "The {} starter's rolling game score."),
    ("pitcher_adjustment", "pitcher{}_adj", "The rating points that the {} starter adds."),
]
SYSTEMS = ("elo", "rating")
ELO_SCALE = 400

ELO_538 = Table(
    "elo_538",
    "FiveThirtyEight's ratings and forecasts, as they stood on the morning of each game.",
    key=["game_id"],
    columns=[
        Column("game_id", TEXT, "The game.", "morning"),
        SEASON,
        Column("game_date", DATE, "The day on which the game began.", "morning"),
        *(
            Column(f"{side}_{name}", REAL, meaning.format(side), "morning")
            for name, _, meaning in RATINGS
            for side in ("home", "away")
        ),
        Column("elo_prob", REAL, "The chance of a home win by Elo.", "morning"),
        Column("rating_prob", REAL, "The same by rating, starters, rest and travel.", "morning"),
    ],
    checks=[between("elo_prob", 0, 1), between("rating_prob", 0, 1)],
)


def _both(column: str, kind: pa.DataType) -> dict[str, pa.DataType]:
    return {column.format(side): kind for side in (1, 2)}


REQUIRED = {"date": DATE} | _both("team{}", TEXT) | _both("elo{}_pre", REAL)
OUTCOMES = _both("score{}", INT) | _both("elo{}_post", REAL) | _both("rating{}_post", REAL)
OPTIONAL = {
    **_both("rating{}_pre", REAL),
    **_both("pitcher{}", TEXT),
    **_both("pitcher{}_rgs", REAL),
    **_both("pitcher{}_adj", REAL),
    "elo_prob1": REAL,
    "rating_prob1": REAL,
    **OUTCOMES,
}
ALIASES = {"home": "team1", "away": "team2", "elo_h": "elo1_pre", "elo_a": "elo2_pre"}


def _read(file: RawFile, set_aside: SetAside) -> pa.Table:
    return read_rows(file, REQUIRED, OPTIONAL, ALIASES, set_aside)


def _rerate(row: Row, system: str, side: int, rating: float) -> None:
    """Replace a team's rating, and move the forecast by as many points."""
    points = (rating - row[f"{system}{side}_pre"]) * (1 if side == 1 else -1)
    row[f"{system}{side}_pre"] = rating
    if points and (chance := row[f"{system}_prob1"]):
        odds = chance / (1 - chance) * 10 ** (points / ELO_SCALE)
        row[f"{system}_prob1"] = odds / (1 + odds)


def _roll_back(row: Row, side: int, first: Row, first_side: int) -> None:
    """Give a team the ratings that it had before its first game of the day."""
    for system in SYSTEMS:
        if row[f"{system}{side}_pre"] and (morning := first[f"{system}{first_side}_pre"]):
            _rerate(row, system, side, morning)


def _gains(row: Row) -> list[tuple[str, str, float]]:
    """The points that the game's result gave each team, in each system."""
    return [
        (row[f"team{side}"], system, row[f"{system}{side}_post"] - row[f"{system}{side}_pre"])
        for side in (1, 2)
        for system in SYSTEMS
        if row[f"{system}{side}_post"] and row[f"{system}{side}_pre"]
    ]


def _without_unfinished_games(matches: list[Match]) -> list[Match]:
    """The files count a suspended game from the day it began; take it out until it has ended."""
    for listing, game, _ in matches:
        if not game.in_its_break(game.game_date + timedelta(1)):
            continue
        meanwhile = [m.listing.values for m in matches if game.in_its_break(m.game.game_date)]
        for row, side, (team, system, gain) in product(meanwhile, (1, 2), listing.values["gains"]):
            if row[f"team{side}"] == team and row[f"{system}{side}_pre"]:
                _rerate(row, system, side, row[f"{system}{side}_pre"] - gain)
    return matches


def _as_of_morning(rows: list[Row]) -> Iterator[tuple[Row, bool]]:
    """Each row, and whether it is known to hold nothing of its own day.

    The ratings before game 2 of a double header are those after game 1, which is also how the
    two are told apart.
    """
    days: dict[tuple[date, str], list[tuple[Row, int]]] = defaultdict(list)
    for row in rows:
        for side in (1, 2):
            days[row["date"], row[f"team{side}"]].append((row, side))
    doubtful: set[int] = set()
    for games in days.values():
        if len({row[f"elo{side}_pre"] for row, side in games}) == 1:
            continue
        after = [row[f"elo{side}_post"] for row, side in games]
        firsts = [
            (row, side)
            for row, side in games
            if not any(post and abs(post - row[f"elo{side}_pre"]) < 1e-4 for post in after)
        ]
        if len(firsts) == 1:
            for row, side in games:
                _roll_back(row, side, *firsts[0])
        else:
            doubtful.update(row["line"] for row, _ in games)
    return ((row, row["line"] not in doubtful) for row in rows)


def _usable(file: RawFile, rows: pa.Table, task: Task) -> Iterator[Row]:
    complete = []
    for row in rows.to_pylist():
        season = row["date"] and row["date"].year
        chances = [row[f"{system}_prob1"] for system in SYSTEMS]
        ratings = [row[name] for name in row if name.endswith(("_pre", "_post")) and row[name]]
        if missing := [column for column in REQUIRED if row[column] is None]:
            task.set_aside(file.name, row["line"], f"missing value: {', '.join(missing)}", season)
        elif any(chance is not None and not 0 < chance < 1 for chance in chances):
            task.set_aside(file.name, row["line"], f"impossible probability: {chances}", season)
        elif not all(500 < rating < 2500 for rating in ratings):
            task.set_aside(file.name, row["line"], f"impossible rating: {ratings}", season)
        else:
            complete.append(row | {"gains": _gains(row)})
    for row, sound in _as_of_morning(complete):
        if sound:
            yield row
        else:
            reason = "double header not told apart: the ratings may include the first game"
            task.set_aside(file.name, row["line"], reason, row["date"].year)


def _listings(file: RawFile, task: Task, matcher: Matcher) -> list[Listing]:
    rows = _read(file, task.set_aside)
    years = pc.year(rows["date"])
    # The whole file goes back to 1871, and few lakes do.
    seasons = matcher.seasons_to_match(file.name, years.to_pylist())
    wanted = pc.or_(pc.is_in(years, pa.array(seasons, years.type)), pc.is_null(years))
    return [_listing(row) for row in _usable(file, rows.filter(wanted), task)]


def _listing(row: Row) -> Listing:
    home, away = (Side(row[f"team{n}"], row[f"pitcher{n}"], row[f"score{n}"]) for n in (1, 2))
    return Listing(row.pop("line"), (row["date"],), away, home, row)


def _ratings(match: Match) -> Row:
    listed, row = match.listing.values, match.game.key
    for side, number in zip(("home", "away"), (2, 1) if match.swapped else (1, 2), strict=True):
        row |= {f"{side}_{name}": listed[theirs.format(number)] for name, theirs, _ in RATINGS}
    for system in SYSTEMS:
        chance = listed[f"{system}_prob1"]
        row[f"{system}_prob"] = 1 - chance if chance and match.swapped else chance
    return row


def read_elo(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    """Of downloads that overlap, the one with the latest results wins."""
    matcher = Matcher(task, trust="score")  # its pitchers are sometimes wrong
    downloads = [(file, _listings(file, task, matcher)) for file in task.files]
    games = {
        match.game.game_id: _ratings(match)
        for file, listings in sorted(downloads, key=lambda download: latest_result(download[1]))
        for match in _without_unfinished_games(matcher.match(file.name, listings))
    }
    yield ELO_538, pa.Table.from_pylist([games[key] for key in sorted(games)], ELO_538.schema)


def seasons_of(file: RawFile) -> set[int]:
    trial = Task([], [file])
    days = read_rows(file, {"date": DATE}, set_aside=trial.set_aside)["date"].drop_null()
    if trial.issues and not len(days):
        raise InputError(*trial.issues[0][:3])
    return set(pc.year(days).unique().to_pylist())


def cut(file: RawFile, morning: date) -> bytes | None:
    """That day's games keep only their starters and the morning's ratings."""
    rows = _read(file, lambda *_: None)
    today = list(_usable(file, rows.filter(pc.equal(rows["date"], morning)), Task([], [file])))
    unplayed = pa.Table.from_pylist([row | dict.fromkeys(OUTCOMES) for row in today], rows.schema)
    kept = pa.concat_tables([unplayed, rows.filter(pc.less(rows["date"], morning))])
    return rewrite(file, kept) if len(kept) else None


FIVETHIRTYEIGHT = Source(
    "fivethirtyeight",
    tables=[ELO_538],
    folders=["elo"],
    patterns=["*.csv", "*.xlsx"],
    read=read_elo,
    seasons_of=seasons_of,
    inputs=MATCH_INPUTS,
    together=True,
    cut=cut,
)

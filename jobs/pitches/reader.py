"""A season of pitches from all three formats: checked, one row a pitch, and linked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.pitches import feed, gameday, savant
from sportlake.jobs.pitches.link import Game, link, problems, tracked_games
from sportlake.jobs.pitches.table import KEY, PITCHES
from sportlake.jobs.reference.players import PlayerIds
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task
from sportlake.lake.table import INT, TEXT, Table

NEEDED = [*KEY, "game_date", "home_team", "away_team", "inning", "home_batting"]
NEEDED += ["pitcher", "batter", "balls", "strikes"]
NOT_THROWN = ["automatic_ball", "automatic_strike"]
# Savant split balls in play three ways until 2020.
OLD_CALLS = dict.fromkeys(["hit_into_play_score", "hit_into_play_no_out"], "hit_into_play")


def read(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    sources, names, tables = [], [], []
    for index, (source, file, rows) in enumerate(_each_file(task)):
        sources.append(source)
        names.append(file.name)
        tables.append(rows.append_column("file", pa.array(np.full(len(rows), index, np.int32))))
    if not any(tables):
        return
    rows = _one_row_a_pitch(*_checked(pa.concat_tables(tables), names, task))
    del tables
    if not len(rows):
        return
    tracked, games = tracked_games(rows), task.inputs["games"].to_pylist()
    ids = PlayerIds(task.inputs["players"])
    link(tracked, games, task, ids)
    for game, reason in problems(tracked, games):
        task.set_aside(names[game["file"]], None, reason, game["game_date"].year)
    columns = {name: rows[name] for name in rows.column_names} | _of_game(rows, tracked)
    columns["source"] = pa.array(sources).take(rows["file"])
    for player in ("pitcher", "batter"):
        columns[f"{player}_id"] = _mapped(rows[player], ids.__getitem__)
    yield PITCHES, pa.table({name: columns[name] for name in PITCHES.names})


def _each_file(task: Task) -> Iterator[tuple[str, RawFile, pa.Table]]:
    """In rising order of trust: MLB goes on revising Savant long after the game."""
    xml = [file for file in task.files if file.basename.endswith(".xml")]
    json = [file for file in task.files if file.basename.endswith(".json")]
    tabular = [file for file in task.files if not file.basename.endswith((".xml", ".json"))]
    for file, rows in gameday.read(xml, task):
        yield "gameday", file, rows
    for file in json:
        yield "statsapi", file, feed.read(file)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        searches = pool.map(lambda file: savant.read(file, task), tabular)
        for file, rows in zip(tabular, searches, strict=True):
            yield "savant", file, rows


def _mapped(column: pa.ChunkedArray, function: Callable[[Any], str | None]) -> pa.ChunkedArray:
    distinct = column.unique().drop_null()
    values = [function(value) for value in distinct.to_pylist()]
    if values == distinct.to_pylist():
        return column
    return pa.array(values, TEXT).take(pc.index_in(column, distinct))


def _checked(rows: pa.Table, names: list[str], task: Task) -> tuple[pa.Table, np.ndarray]:
    """The rows with their codes in one spelling, and the places of those to keep."""

    def report(faulty: pa.ChunkedArray, reason: str) -> np.ndarray:
        marked = faulty.fill_null(False).to_numpy()
        for row in rows.filter(marked).to_pylist():
            season = row["game_date"] and row["game_date"].year
            task.set_aside(names[row["file"]], row["line"], reason.format(**row), season)
        return marked

    def tidy(name: str, function: Callable[[str], str | None]) -> pa.Table:
        return rows.set_column(rows.column_names.index(name), name, _mapped(rows[name], function))

    rows = tidy("description", lambda call: OLD_CALLS.get(call.lower(), call.lower()))
    rows = tidy("event", str.lower)
    rows = tidy("stand", _hand)
    rows = tidy("p_throws", _hand)
    dropped = pc.is_in(rows["description"], pa.array(NOT_THROWN)).to_numpy().copy()
    for name in NEEDED:
        if rows[name].null_count:
            dropped |= report(rows[name].is_null(), f"missing value: {name}")
    possible = pc.and_(
        pc.is_in(rows["balls"], pa.array([0, 1, 2, 3, None], INT)),
        pc.is_in(rows["strikes"], pa.array([0, 1, 2, None], INT)),
    )
    dropped |= report(pc.invert(possible), "impossible count: {balls}-{strikes}")
    coded = tidy("pitch_type", _pitch_type)
    garbled = pc.and_(rows["pitch_type"].is_valid(), coded["pitch_type"].is_null())
    report(garbled, "not a pitch type: '{pitch_type:.40}'; the pitch is kept without one")
    dropped |= ~pc.is_in(pc.year(rows["game_date"]), pa.array(task.seasons)).to_numpy()
    return coded, np.flatnonzero(~dropped)


def _hand(text: str) -> str | None:
    return text.upper() if text.upper() in ("L", "R") else None


def _pitch_type(text: str) -> str | None:
    return text.upper() if len(text) == 2 and text.isascii() and text.isalpha() else None


def _one_row_a_pitch(rows: pa.Table, kept: np.ndarray) -> pa.Table:
    """In key order. Where downloads overlap, the most trusted and then the newest file stands."""
    rows = rows.set_column(0, "game_pk", _with_known_pks(rows))
    key = np.stack([rows[name].take(kept).to_numpy() for name in KEY])
    order = np.lexsort(key[::-1])
    last = np.ones(len(order), bool)
    last[:-1] = np.diff(key[:, order]).any(axis=0)
    chosen = kept[order[last]]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return pa.table(
            list(pool.map(lambda values: values.take(chosen), rows.columns)), schema=rows.schema
        )


def _with_known_pks(rows: pa.Table) -> pa.ChunkedArray:
    """A Gameday folder without MLB's id takes it from any other file with the same at-bats."""
    if not pc.any(pc.less(rows["game_pk"], 0)).as_py():
        return rows["game_pk"]
    at_bat = ["game_date", "at_bat_number", "pitcher", "batter"]
    unnamed, named = (
        rows.select(["game_pk", *at_bat]).filter(test).group_by(["game_pk", *at_bat]).aggregate([])
        for test in (pc.field("game_pk") < 0, pc.field("game_pk") >= 0)
    )
    same = unnamed.join(named, at_bat, join_type="inner", right_suffix="_named")
    found = same["game_pk_named"].take(pc.index_in(rows["game_pk"], same["game_pk"]))
    return pc.coalesce(found, rows["game_pk"])


def _of_game(rows: pa.Table, tracked: list[Game]) -> dict[str, pa.ChunkedArray]:
    headings = []
    for game in tracked:
        match = game["match"] or {}
        day = match.get("game_date") or game["game_date"]
        unfinished = match.get("status") == "suspended"
        headings.append(
            {
                "game_pk": game["game_pk"],
                "season": day.year,
                "game_id": match.get("game_id"),
                "game_date": day,
                "known_on": None if unfinished else match.get("known_on") or day,
                "game_type": match.get("game_type") or game["game_type"],
                "day_night": match.get("day_night"),
                "home_team": game["home_team"],
                "away_team": game["away_team"],
            }
        )
    games = pa.Table.from_pylist(headings, pa.schema(map(PITCHES.schema.field, headings[0])))
    each_pitch = games.take(pc.index_in(rows["game_pk"], games["game_pk"]))
    return dict(zip(each_pitch.column_names, each_pitch.columns, strict=True))

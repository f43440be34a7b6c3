"""Runs a source's reader directly, on files and games written in the test."""

import io
from datetime import date
from types import SimpleNamespace

import pyarrow as pa
import pytest
from openpyxl import Workbook

from sportlake.jobs.reference import PARKS_SOURCE, TEAM_ALIASES_SOURCE
from sportlake.jobs.retrosheet.tables import GAMES
from sportlake.lake.files import RawFile
from sportlake.lake.settings import bundled, table_settings
from sportlake.lake.source import Task


def raw_file(name, content):
    return RawFile.holding(name, content if isinstance(content, bytes) else content.encode())


@pytest.fixture(scope="session")
def reference():
    tables = {}
    for source in (PARKS_SOURCE, TEAM_ALIASES_SOURCE):
        files = [raw_file(name, bundled(name)) for name in source.bundled]
        [(table, rows)] = source.read(Task([], files))
        tables[table.name] = rows
    return tables


@pytest.fixture(scope="session")
def game():
    """A row of `games`: the Yankees at Boston on 4 June 2019, unless told otherwise."""

    def make(number=0, day=date(2019, 6, 4), away="NYA", home="BOS", score=(2, 5), **columns):
        return {
            "game_id": f"{home}{day:%Y%m%d}{number}",
            "season": day.year,
            "game_date": day,
            "known_on": day if score else None,
            "game_number": number,
            "away_team": away,
            "home_team": home,
            "away_score": score and score[0],
            "home_score": score and score[1],
            "park_id": "BOS07",
            **columns,
        }

    return make


@pytest.fixture(scope="session")
def read(reference):
    """The source's rows by key, and its issues. With `morning`, from the files as cut then."""

    def run(source, files, games=(), morning=None, seasons=None):
        found = [raw_file(name, bundled(name)) for name in source.bundled]
        for name, content in files.items():
            if morning:
                content = source.cut(raw_file(name, content), morning)
            if content is not None:
                found.append(raw_file(name, content))
        inputs = reference | {"games": pa.Table.from_pylist(list(games), GAMES.schema)}
        seasons = seasons or sorted({game["season"] for game in games})
        task = Task(seasons, found, inputs, table_settings(source.name))
        [(table, rows)] = source.read(task)
        keyed = {row[table.key[0]]: row for row in rows.to_pylist()}
        kinds = [issue.reason.partition(":")[0] for issue in task.issues]
        return SimpleNamespace(table=rows, rows=keyed, issues=task.issues, kinds=kinds)

    return run


@pytest.fixture(scope="session")
def workbook():
    def make(rows, sheet="Sheet1"):
        book, content = Workbook(), io.BytesIO()
        book.active.title = sheet
        for row in rows:
            book.active.append(row)
        book.save(content)
        return content.getvalue()

    return make

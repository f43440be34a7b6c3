import csv
import io
from datetime import date

import pyarrow as pa
import pytest

from sportlake.jobs.pitches import PITCHES_SOURCE
from sportlake.jobs.reference.players import PLAYERS
from sportlake.jobs.reference.teams import read_team_aliases
from sportlake.jobs.retrosheet.tables import GAMES
from sportlake.lake.files import RawFile
from sportlake.lake.settings import bundled
from sportlake.lake.source import Task

PITCH = {
    "pitch_type": "FF",
    "game_date": "2024-05-01",
    "game_pk": 700,
    "at_bat_number": 1,
    "pitch_number": 1,
    "game_type": "R",
    "home_team": "BOS",
    "away_team": "NYY",
    "inning": 1,
    "inning_topbot": "Top",
    "pitcher": 11,
    "batter": 21,
    "p_throws": "R",
    "stand": "L",
    "balls": 0,
    "strikes": 0,
    "description": "ball",
    "plate_x": 0.5,
    "plate_z": 2.5,
    "on_1b": "",
    "on_2b": "",
    "on_3b": "",
}
GAME = {
    "game_id": "BOS202405010",
    "season": 2024,
    "game_date": date(2024, 5, 1),
    "known_on": date(2024, 5, 1),
    "game_type": "regular",
    "home_team": "BOS",
    "away_team": "NYA",
    "day_night": "night",
    "status": "final",
}


@pytest.fixture
def savant():
    """A Savant file of pitches, each given by how it differs from a plain one."""

    def make(*pitches, name="pitches/a.csv"):
        rows = [PITCH | pitch for pitch in pitches]
        text = io.StringIO()
        writer = csv.DictWriter(text, list({key: 0 for row in [PITCH, *rows] for key in row}))
        writer.writeheader()
        writer.writerows(rows)
        return RawFile.holding(name, text.getvalue().encode())

    return make


@pytest.fixture(scope="session")
def read():
    """The pitches in some files and the issues found, given games that differ from a plain one."""
    shipped = RawFile.holding("team_aliases.csv", bundled("team_aliases.csv"))
    ((_, aliases),) = read_team_aliases(Task([], [shipped]))
    register = [{"player_id": f"known{number}", "mlbam_id": number} for number in (11, 12, 21)]

    def run(*files, games=({},)):
        inputs = {
            "games": pa.Table.from_pylist([GAME | game for game in games], GAMES.schema),
            "players": pa.Table.from_pylist(register, PLAYERS.schema),
            "team_aliases": aliases,
        }
        seasons = sorted({year for file in files for year in PITCHES_SOURCE.seasons_of(file)})
        task = Task(seasons, files, inputs)
        return [
            row for _, rows in PITCHES_SOURCE.read(task) for row in rows.to_pylist()
        ], task.issues

    return run

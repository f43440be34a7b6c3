from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
import pytest

from sportlake.jobs.nfl import NFL
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task


@pytest.fixture
def read():
    """The source's tables and issues for DataFrames saved as CSV files, oldest first."""

    def run(**files):
        raw = [
            RawFile.holding(f"{name}.csv", rows.to_csv(index=False).encode())
            for name, rows in files.items()
        ]
        task = Task([], raw)
        found = {table.name: [table.schema.empty_table()] for table in NFL.tables}
        for table, rows in NFL.read(task):
            found[table.name].append(rows.cast(table.schema))
        tracking, rushes = (
            pa.concat_tables(found[table.name]).sort_by([(name, "ascending") for name in table.key])
            for table in NFL.tables
        )
        return SimpleNamespace(
            tracking=tracking.to_pandas(),
            rushes=rushes.to_pylist(),
            reasons=[issue.reason for issue in task.issues],
            issues=task.issues,
        )

    return run


@pytest.fixture
def handoff():
    """A rush by the home team from its own 30, to the right, in the 2020 layout.

    Player 1 carries, 2 to 11 block, and 12 to 22 defend; higher numbers stand farther from him.
    """

    def make(**changes):
        players = range(1, 23)
        columns = {
            "GameId": 2018090900,
            "PlayId": 20180909000055,
            "Team": ["home"] * 11 + ["away"] * 11,
            "X": [35.0] + [39.0] * 10 + [42.0] * 11,
            "Y": [20.0, *range(20, 30), *range(20, 31)],
            "S": 4.0,
            "A": 1.0,
            "Dis": 0.3,
            "Orientation": 80.0,
            "Dir": [90.0] * 11 + [270.0] * 11,
            "NflId": players,
            "DisplayName": ["Rush Carrier", *(f"Sim Player{n}" for n in players[1:])],
            "YardLine": 30,
            "Quarter": 1,
            "GameClock": "14:14:00",
            "PossessionTeam": "ARZ",
            "Distance": 7,
            "FieldPosition": "ARZ",
            "NflIdRusher": 1,
            "PlayDirection": "right",
            "TimeSnap": "2018-09-09T17:03:00.000Z",
            "Yards": 6,
            "PlayerHeight": "6-2",
            "PlayerBirthDate": "03/25/1995",
            "HomeTeamAbbr": "ARI",
            "VisitorTeamAbbr": "CLE",
        }
        return pd.DataFrame(columns | changes)

    return make

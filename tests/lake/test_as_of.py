from datetime import date, timedelta

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sportlake.lake.errors import UsageError
from sportlake.lake.reader import Lake
from sportlake.lake.table import DATE, INT, TEXT, Column, Table
from sportlake.lake.writer import save


def june(day):
    return date(2019, 5, 31) + timedelta(days=day)


TEAM = Column("team", TEXT, "", "morning")
DAILY = Table(
    "daily",
    "",
    ["team", "date"],
    [TEAM, Column("date", DATE, "", "morning"), Column("wins", INT, "", "morning")],
)
RESULTS = Table(
    "results",
    "",
    ["game_id", "team"],
    [
        Column("game_id", INT, "", "morning"),
        TEAM,
        Column("game_date", DATE, "", "morning"),
        Column("known_on", DATE, "", "after"),
        Column("opening", INT, "", "morning"),
        Column("closing", INT, "", "first_pitch"),
        Column("runs", INT, "", "after"),
        Column("reliever", TEXT, ""),
    ],
)
WINS = [("AAA", june(2), 10), ("AAA", june(5), 11), ("BBB", june(3), 20), ("BBB", june(9), 21)]
GAMES = [
    (1, "AAA", june(2), june(2), 100, 110, 1, "early"),
    (2, "AAA", june(2), june(2), 200, 210, 2, "late"),
    (3, "AAA", june(5), june(8), 300, 310, 3, "late"),  # suspended for three days
    (4, "AAA", june(20), None, 400, None, None, None),
]


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lake")
    for table, rows in ((DAILY, WINS), (RESULTS, GAMES)):
        save(folder, table, pa.table(list(zip(*rows, strict=True)), table.names))
    save(folder, Table("undated", "", ["team"], [TEAM]), pa.table({"team": ["AAA"]}))
    return Lake(folder)


def values(frame, *columns):
    chosen = frame[list(columns)].astype(object)
    return chosen.where(chosen.notna(), None).values.tolist()


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(["AAA", "BBB"]), st.integers(0, 11).map(june))))
def test_each_row_gets_the_latest_values_up_to_its_date(lake, rows):
    found = lake.features_as_of(pd.DataFrame(rows, columns=["team", "date"]), "daily")
    expected = [
        [max((n for t, day, n in WINS if t == team and day <= asked), default=None)]
        for team, asked in rows
    ]
    assert values(found, "wins") == expected


def test_the_users_rows_index_and_columns_are_kept(lake):
    mine = pd.DataFrame(
        {"club": ["BBB", None, "AAA"], "day": ["2019-06-04", "2019-06-04", None], "wins": 0},
        index=[7, 7, 3],
    )
    found = lake.features_as_of(mine, "daily", on={"club": "team"}, date="day")
    pd.testing.assert_frame_equal(found[list(mine)], mine)
    assert values(found, "as_of", "wins_daily") == [
        [pd.Timestamp(june(3)), 20],
        [None, None],
        [None, None],
    ]


@pytest.mark.parametrize(
    ("day", "known"),
    [
        (1, [None, None, None]),
        (2, [200, None, None]),
        (3, [200, 210, 2]),
        (5, [300, None, None]),
        (8, [300, 310, None]),
        (9, [300, 310, 3]),
    ],
)
def test_a_value_stays_null_until_the_morning_on_which_it_was_known(lake, day, known):
    found = lake.features_as_of(
        pd.DataFrame({"team": ["AAA"], "date": june(day)}), "results", on="team"
    )
    assert values(found, "opening", "closing", "runs") == [known]


def test_who_played_is_not_revealed_by_finding_his_row(lake):
    mine = pd.DataFrame({"reliever": "late", "date": [june(2), june(8), june(9)]})
    found = lake.features_as_of(mine, "results", on="reliever", columns=["game_id"])
    assert values(found, "game_id") == [[None], [2], [3]]


@pytest.mark.parametrize(
    ("moment", "wins"),
    [
        ("2019-06-05T02:10:00Z", 10),  # the evening of the 4th in America
        (pd.Timestamp("2019-06-05", tz="UTC"), 10),
        (pd.Timestamp("2019-06-05 00:30", tz="America/New_York"), 10),
        (pd.Timestamp("2019-06-05 19:05", tz="America/Los_Angeles"), 11),
        (pd.Timestamp("2019-06-05"), 11),
        (20190605, 11),
    ],
)
def test_a_time_of_day_sees_only_the_morning_before_it(lake, moment, wins):
    found = lake.features_as_of(pd.DataFrame({"team": ["AAA"], "date": [moment]}), "daily")
    assert values(found, "wins") == [[wins]]


def test_an_id_that_the_table_lacks_is_pointed_out(lake):
    with pytest.warns(UserWarning, match="daily has no team NYY"):
        found = lake.features_as_of(pd.DataFrame({"team": ["NYY"], "date": june(9)}), "daily")
    assert values(found, "wins") == [[None]]


@pytest.mark.parametrize(
    ("mine", "table", "options", "message"),
    [
        ({"team": "AAA", "date": "06/05/2019"}, "daily", {}, "holds '06/05/2019'"),
        ({"club": "AAA", "date": june(5)}, "daily", {}, "no column 'team'"),
        ({"team": "AAA"}, "daily", {}, "column of dates"),
        ({"team": "AAA", "date": june(5)}, "daily", {"columns": ["win"]}, "Did you mean wins"),
        ({"team": "AAA", "date": june(5)}, "undated", {}, "undated has no date"),
        ({"game_id": "x", "date": june(5)}, "results", {"on": "game_id"}, "must hold int32"),
    ],
)
def test_a_wrong_call_is_explained(lake, mine, table, options, message):
    with pytest.raises(UsageError, match=message):
        lake.features_as_of(pd.DataFrame([mine]), table, **options)

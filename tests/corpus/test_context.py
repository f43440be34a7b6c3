"""Odds, FiveThirtyEight and weather, on the real files."""

import pytest

from sportlake.jobs.fivethirtyeight import FIVETHIRTYEIGHT
from sportlake.jobs.odds import ODDS_SOURCE
from sportlake.jobs.odds.prices import MARKETS
from sportlake.lake import Lake
from sportlake.lake.files import list_files
from sportlake.lake.settings import table_settings
from sportlake.lake.source import Task
from sportlake.lake.workbooks import read_sheets


@pytest.fixture(scope="module")
def lake(corpus_lake):
    return Lake(corpus_lake)


@pytest.mark.parametrize(
    ("source", "table", "folder", "rows_a_game"),
    [("odds", "odds", "odds", 2), ("fivethirtyeight", "elo_538", "elo", 1)],
)
def test_listed_games_are_matched_or_reported(lake, real_data, source, table, folder, rows_a_game):
    sheets = [
        sheet
        for file in list_files(str(real_data / "raw"), folder)
        for sheet in read_sheets(file).values()
    ]
    listed = sum(any(row) for sheet in sheets for row in sheet[1:]) // rows_a_game
    matched = lake.snapshot(table).rows
    reasons = lake.query("select reason from data_issues where source = ?", [source])["reason"]
    unmatched = [why for why in reasons if not any(f"({m.name}," in why for m in MARKETS)]
    print(f"{table}: {matched} of {listed} matched; {unmatched}")
    assert matched + len(unmatched) == listed
    assert matched / listed >= 0.999


def test_double_headers_with_equal_scores_get_the_prices_of_their_starters(lake, real_data):
    for year, day, home, code in [
        (2010, 904, "BOS", "BOS"),
        (2011, 921, "NYA", "NYY"),
        (2016, 607, "PIT", "PIT"),
    ]:
        [file] = [f for f in list_files(str(real_data / "raw"), "odds") if str(year) in f.name]
        listed = [row for row in read_sheets(file)["Sheet1"] if (row[0], row[3]) == (day, code)]
        games = lake.query(
            "select home_starter_name, home_open from games join odds using (game_id) "
            "where game_id like ?",
            [f"{home}{year}{day:04}_"],
        )
        assert len(games) == 2
        for name, price in games.itertuples(index=False):
            assert [row[15] for row in listed if name.split()[-1].upper()[:5] in row[4]] == [price]


def test_the_closing_line_forecasts_better_than_the_opening_line_and_a_coin(lake):
    def loss(column):
        chance = f"if(home_score > away_score, {column}, 1 - {column})"
        sql = f"select -avg(ln({chance})) from odds join games using (game_id)"
        return lake.query(sql).iloc[0, 0]

    assert loss("home_close_prob") < loss("home_open_prob") < 0.68


def test_station_highs_agree_with_the_scorers_thermometers(lake):
    sql = "select corr(high_c, game_temperature_c) from weather where roof = 'open'"
    assert lake.query(sql).iloc[0, 0] > 0.85


@pytest.mark.parametrize(
    ("source", "suffix", "newest"),
    [(ODDS_SOURCE, ".xlsx", "(2)"), (FIVETHIRTYEIGHT, ".csv", "0803")],
)
def test_the_newest_of_successive_downloads_wins(lake, real_data, source, suffix, newest):
    files = list_files(str(real_data / "extras"), "in_season_2019")
    inputs = {
        "games": lake.arrow("select * from games where season = 2019"),
        "team_aliases": lake.arrow("select * from team_aliases"),
    }

    def read(chosen):
        [(_, rows)] = source.read(Task([2019], chosen, inputs, table_settings(source.name)))
        return {row["game_id"]: row for row in rows.to_pylist()}

    together = read([file for file in files if file.name.endswith(suffix)])
    alone = read([file for file in files if newest in file.name])
    assert len(alone) > 1500
    for game_id, row in alone.items():
        assert all(value in (None, together[game_id][name]) for name, value in row.items())

"""The real seasons, against Retrosheet's game logs, Lahman's totals and MLB's own feed."""

import csv

import pytest

from sportlake.jobs.retrosheet import RETROSHEET
from sportlake.jobs.retrosheet.tables import BATTING_LINES, GAMES, PITCHING_LINES
from sportlake.lake import Lake
from sportlake.lake.files import list_files
from sportlake.lake.source import Task

BATTING = {"ab": "AB", "h": "H", "hr": "HR", "bb": "BB", "so": "SO", "r": "R"}
PITCHING = {"outs": "IPouts", "er": "ER", "h": "H", "bb": "BB", "so": "SO"}


@pytest.fixture(scope="module")
def lake(corpus_lake):
    return Lake(corpus_lake)


def player_seasons(lake, real_data, table, lahman, ours, theirs):
    """How many player-seasons of 2005-2024 there are, and in how many the two totals agree."""
    return lake.arrow(f"""
        with ours as (
            select season, player_id, sum({ours}) as total from {table}
            where game_type = 'regular' and season between 2005 and 2024 group by all
        ), theirs as (
            select yearID as season, retroID as player_id, sum({theirs}) as total
            from read_csv('{real_data}/extras/lahman/{lahman}.csv')
            join read_csv('{real_data}/extras/lahman/People.csv') using (playerID)
            where yearID between 2005 and 2024 group by all
        )
        select count(*) as seasons,
            count(*) filter (coalesce(ours.total, 0) = coalesce(theirs.total, 0)) as same
        from ours full join theirs using (season, player_id)
    """).to_pylist()[0]


@pytest.mark.parametrize(
    ("table", "lahman", "ours", "theirs"),
    [("batting_lines", "Batting", *pair) for pair in BATTING.items()]
    + [("pitching_lines", "Pitching", *pair) for pair in PITCHING.items()],
)
def test_player_seasons_equal_lahmans(lake, real_data, table, lahman, ours, theirs):
    found = player_seasons(lake, real_data, table, lahman, ours, theirs)
    print(table, ours, found)
    assert found["seasons"] > 10_000
    assert found["same"] / found["seasons"] >= 0.999


def test_2019_team_totals_equal_lahmans(lake, real_data):
    ours = lake.query("""
        select * from (
            select team, sum(ab) AB, sum(h) H, sum(hr) HR, sum(bb) BB, sum(so) SO, sum(r) R
            from batting_lines where season = 2019 and game_type = 'regular' group by all
        ) join (
            select team, sum(er) ER from pitching_lines
            where season = 2019 and game_type = 'regular' group by all
        ) using (team)
    """).set_index("team")
    theirs = lake.query(f"""
        select teamIDretro as team, AB, H, HR, BB, SO, R, ER
        from read_csv('{real_data}/extras/lahman/Teams.csv') where yearID = 2019
    """).set_index("team")
    # Rule 9.16(i): a run may be earned for a reliever and yet unearned for his team.
    team_unearned = lake.query("""
        select fld_team_id as team, sum(len(list_filter(
            [bat_dest_id, run1_dest_id, run2_dest_id, run3_dest_id], lambda to_base: to_base = 6
        ))) as runs
        from events where season = 2019 and game_type = 'regular' group by all
    """).set_index("team")
    ours["ER"] -= team_unearned["runs"]
    assert len(ours) == 30
    assert ours.astype(int).to_dict("index") == theirs.to_dict("index")


def test_every_score_from_plays_equals_the_game_logs(lake, real_data):
    logged = {
        f"{row[6]}{row[0]}{row[1]}": (int(row[9]), int(row[10]))
        for path in real_data.glob("*/retrosheet/gamelogs/gl[12]*.txt")
        for row in csv.reader(path.read_text().splitlines())
    }
    replayed = lake.arrow("""
        select game_id, sum(event_runs_ct * (1 - bat_home_id))::int as away,
            sum(event_runs_ct * bat_home_id)::int as home
        from events group by all
    """).to_pylist()
    found = {
        row["game_id"]: (row["away"], row["home"]) for row in replayed if row["game_id"] in logged
    }
    assert len(found) > 40_000
    assert {game: runs for game, runs in found.items() if runs != logged[game]} == {}


def test_a_starter_who_threw_a_pitch_has_the_start_and_a_scratched_one_has_not(lake):
    starters = lake.query("""
        select player_id from pitching_lines
        where started and not home and game_id in ('PIT202205220', 'ARI202204100')
    """)
    assert "matzs001" in set(starters.player_id)
    assert "snelb001" not in set(starters.player_id)
    assert len(starters) == 2


def read_feeds(lake, real_data):
    inputs = {name: lake.arrow(f"from {name}") for name in RETROSHEET.inputs}
    task = Task([2024], list_files(str(real_data / "extras"), "statsapi"), inputs)
    return {table.name: rows.to_pylist() for table, rows in RETROSHEET.read(task)}


@pytest.mark.parametrize("table", [BATTING_LINES, PITCHING_LINES], ids=lambda table: table.name)
def test_a_feed_gives_the_same_lines_as_retrosheet(lake, real_data, table):
    published = lake.arrow(f"from {table.name} where game_id = 'SEA202408240'").to_pylist()
    live = read_feeds(lake, real_data)[table.name]
    assert {row["player_id"]: row for row in live} == {row["player_id"]: row for row in published}


def test_a_feed_gives_the_same_game_and_an_unfinished_one_no_result(lake, real_data):
    unfinished, final = read_feeds(lake, real_data)["games"]
    published = lake.arrow("from games where game_id = 'SEA202408240'").to_pylist()[0]
    differing = {name for name in GAMES.names if final[name] != published[name]}
    assert differing <= {"game_pk", "source"}
    assert (unfinished["game_id"], unfinished["status"]) == ("LAN202406110", "scheduled")
    assert unfinished["home_score"] is unfinished["known_on"] is None

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from sportlake.demo import football
from sportlake.jobs.nfl import seasons_of
from sportlake.lake import tabular
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile

OTHER_PLAY = 20180909000099


def test_a_rush_is_one_row_with_the_studys_encodings(read, handoff):
    [rush] = read(train=handoff()).rushes
    assert (rush["season"], rush["game_id"], rush["play_id"]) == (2018, 2018090900, 55)
    assert (rush["offense"], rush["defense"], rush["rusher_name"]) == ("ARI", "CLE", "Rush Carrier")
    assert (rush["yards"], rush["yards_to_go"], rush["yards_to_goal"]) == (6, 7, 70)
    assert (rush["clock_seconds"], rush["kickoff_slot"]) == (854, 0)
    assert rush["player_height"] == [74] * 22
    assert rush["player_age"][0] == pytest.approx(23.46, abs=0.01)
    assert rush["player_id"] == list(range(1, 23))


def test_the_grid_and_aggregates_measure_from_the_right_players(read, handoff):
    [rush] = read(train=handoff()).rushes
    grid, pursuit = np.reshape(rush["grid"], (11, 10, 4)), np.reshape(rush["pursuit"], (11, 6))
    assert grid[2, 5] == pytest.approx([-3, 3, 8, 0], abs=1e-5)
    assert pursuit[2] == pytest.approx([7, 2, -8, 0, -4, 0], abs=1e-5)
    assert (rush["rusher_depth"], rush["rusher_forward_speed"]) == (5, 4)
    assert (rush["nearest_defender"], rush["defenders_within_5"], rush["box_count"]) == (7, 0, 11)


def test_a_leftward_play_is_turned_to_run_right(read, handoff):
    right = handoff()
    left = handoff(
        PlayDirection="left",
        X=120 - right.X,
        Y=53.3 - right.Y,
        Dir=(right.Dir + 180) % 360,
        Orientation=260.0,
    )
    turned, plain = read(train=left), read(train=right)
    pd.testing.assert_frame_equal(turned.tracking, plain.tracking)
    assert turned.rushes == [plain.rushes[0] | {"leftward": True}]


def test_2017s_orientation_and_speed_are_corrected(read, handoff):
    rusher = read(train=handoff(GameId=2017091000, PlayId=20170910000055)).tracking.iloc[0]
    assert (rusher.orientation, rusher.speed) == (170, 3)


def test_a_january_game_belongs_to_the_season_before(handoff):
    content = handoff(GameId=2019010600).to_csv(index=False).encode()
    assert seasons_of(RawFile.holding("train.csv", content)) == {2018}


@pytest.mark.parametrize(
    ("side", "line", "to_goal"), [("ARZ", 30, 70), ("ARI", 30, 70), ("CLV", 30, 30), (None, 50, 50)]
)
def test_the_distance_to_goal_follows_the_side_of_the_field(read, handoff, side, line, to_goal):
    [rush] = read(train=handoff(FieldPosition=side, YardLine=line)).rushes
    assert rush["yards_to_goal"] == to_goal


@pytest.mark.parametrize(
    ("snap", "quarter", "slot"),
    [
        ("2018-09-09T19:50:00Z", 4, 0),
        ("2018-09-09T23:10:00Z", 4, 1),
        ("2018-09-10T00:22:00Z", 1, 2),
    ],
)
def test_the_kickoff_slot_holds_late_in_a_game(read, handoff, snap, quarter, slot):
    [rush] = read(train=handoff(TimeSnap=snap, Quarter=quarter, GameClock="05:00:00")).rushes
    assert rush["kickoff_slot"] == slot


def test_a_missing_direction_stays_null_and_counts_as_standing_still(read, handoff):
    [rush] = read(train=handoff(Dir=[None] + [90.0] * 21)).rushes
    assert (rush["player_direction"][0], rush["rusher_forward_speed"]) == (None, 0)
    assert np.isfinite(rush["grid"] + rush["pursuit"]).all()


def test_a_file_without_yards_gives_rushes_to_predict(read, handoff):
    assert [rush["yards"] for rush in read(test=handoff().drop(columns="Yards")).rushes] == [None]


@pytest.mark.parametrize("rows", [1, 21, 44])
def test_a_frame_of_the_wrong_size_is_set_aside(read, handoff, rows):
    broken = pd.concat([handoff(), handoff()]).head(rows)
    found = read(train=pd.concat([handoff(PlayId=OTHER_PLAY), broken]))
    assert [rush["play_id"] for rush in found.rushes] == [99]
    [issue] = found.issues
    assert (issue.file, issue.line, issue.season) == ("train.csv", 24, 2018)
    assert f"needs 22 rows (game 2018090900, play 55, rows: {rows})" in issue.reason


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"NflIdRusher": 15}, "the rusher is not among the offence"),
        ({"PossessionTeam": "NE"}, "does not have 11 players"),
        ({"NflId": [1, 2, *range(2, 22)]}, "listed twice"),
        ({"X": [None] + [40.0] * 21}, "has no position"),
        ({"PlayDirection": "up"}, "unknown direction"),
        ({"FieldPosition": None}, "line of scrimmage"),
        ({"Yards": 250}, "more than 99"),
        ({"PlayId": 20190909000055}, "bad play id"),
        ({"GameId": 77, "PlayId": 770055}, "bad game id"),
    ],
)
def test_an_impossible_play_is_set_aside_and_the_rest_are_kept(read, handoff, change, reason):
    found = read(train=pd.concat([handoff(**change), handoff(PlayId=OTHER_PLAY)]))
    assert [rush["play_id"] for rush in found.rushes] == [99]
    assert [reason in given for given in found.reasons] == [True]


def test_the_newer_of_two_files_wins_a_play(read, handoff):
    found = read(old=handoff(Yards=1), new=handoff(Yards=2))
    assert ([rush["yards"] for rush in found.rushes], len(found.tracking)) == ([2], 22)
    assert [issue.file for issue in found.issues] == ["old.csv"]


def test_a_missing_column_is_named(read, handoff):
    with pytest.raises(InputError, match=r"train\.csv, line 1: the header lacks dir"):
        read(train=handoff().drop(columns="Dir"))


def test_neither_row_order_nor_batch_size_changes_anything(read, monkeypatch):
    plays = pa.concat_tables(football.weeks(seed=1, plays=48)).to_pandas()
    whole = read(train=plays)
    monkeypatch.setattr(tabular, "BLOCK_BYTES", 50_000)
    for rows in (plays, plays.sample(frac=1, random_state=0)):
        again = read(train=rows)
        assert (len(again.rushes), again.issues) == (48, [])
        assert again.rushes == whole.rushes
        pd.testing.assert_frame_equal(again.tracking, whole.tracking)

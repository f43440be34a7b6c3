import pandas as pd
import pyarrow as pa
import pytest

from sportlake.jobs.runner import build
from sportlake.lake.reader import Lake
from sportlake.training.model import create
from sportlake.training.rushing.crps import YARDS, certain, crps


@pytest.fixture(scope="module")
def lake(real_data, spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nfl")
    (folder / "more").mkdir()
    (folder / "more" / "nfl").symlink_to(real_data / "extras" / "nfl" / "bdb2024")
    build(folder / "lake", [real_data / "raw", folder / "more"], ["nfl_rushes"], spark=spark)
    return Lake(folder / "lake")


@pytest.fixture(scope="module")
def answers(real_data):
    folder = real_data / "extras" / "nfl"
    yards = pd.read_csv(folder / "yard_outcomes.csv.gz")
    return yards.merge(pd.read_csv(folder / "rusher_features.csv.gz"))


def test_every_row_of_every_layout_loads(lake):
    counts = lake.query("select season, count(*) n from nfl_tracking group by 1")
    assert dict(counts.values) == {2017: 316_025 + 22, 2019: 924, 2021: 6_049, 2022: 1_702}
    reasons = lake.query("select reason from data_issues order by 1").reason
    assert [reason.partition(" (")[2] for reason in reasons] == [
        "game 2017090700, play 3261, rows: 1)",
        "game 2017090700, play 3486, rows: 21)",
    ]
    rush = lake.query(
        "select rusher_name, yards, yards_to_goal from nfl_rushes where season = 2022"
    )
    assert rush.values.tolist() == [["Justice Hill", 5, 17]]


def test_a_play_in_two_layouts_has_the_same_positions_and_one_rush(lake):
    play = "game_id = 2017090700 and play_id = 118"
    lone, framed = (
        lake.query(
            "select player_id, team, on_offense, x, y, speed, direction from nfl_tracking "
            f"where {play} and event = 'handoff' and player_id > 0 and frame {which} order by 1"
        )
        for which in ("= 0", "> 0")
    )
    assert len(lone) == 22
    pd.testing.assert_frame_equal(lone, framed)
    assert len(lake.query(f"select 1 from nfl_rushes where {play}")) == 1


def test_rushers_and_gains_agree_with_the_competitions_file(lake, answers):
    ours = lake.query(
        "select game_id * 10000 + play_id as PlayId, player_x[1] x, player_y[1] y, yards, "
        "yards_to_goal from nfl_rushes where season < 2020"
    ).merge(answers)
    assert len(ours) == 93
    assert (ours.x - ours.X_std).abs().max() < 0.011
    assert (ours.y - ours.Y_std).abs().max() < 0.011
    assert (ours.yards_to_goal == ours.YardsToTouchdown).all()
    assert (ours.yards.dropna() == ours.Yards[ours.yards.notna()]).all()
    assert ours.yards.isna().sum() == 1


def test_the_empirical_distribution_scores_as_published(answers):
    later = answers.GameId > 2019030000
    model = create("rush-empirical")
    counts = answers.Yards[~later].value_counts().reindex(YARDS, fill_value=0)
    model.restore({"counts": counts.to_numpy()})
    test = pa.Table.from_pandas(answers[later])
    score = crps(certain(test["Yards"].to_numpy()), model.forecast(test)).mean()
    assert round(score, 5) == 0.01382

from datetime import date

import pandas as pd
import pytest

from sportlake.jobs.pitches import feed
from sportlake.lake import Lake
from sportlake.lake.files import RawFile
from sportlake.training.pitches.reproduce import baseline_on
from sportlake.training.train import train

# Retrosheet's turns at bat, numbered as MLB numbers them: an unfinished one counts.
TURNS = """
    with numbered as (
        select *, sum(pa_new_fl::int) over (partition by game_id order by event_id) as turn
        from events where game_id in (select game_id from pitches)
    )
    select * from numbered
    qualify event_id = max(event_id) over (partition by game_id, turn)
"""


@pytest.fixture(scope="module")
def lake(corpus_lake):
    return Lake(corpus_lake)


def test_every_regular_season_game_links_to_the_one_with_its_pitchers(lake):
    games = lake.query(
        """
        with ours as (
            select game_pk, game_id, list_sort(list(distinct pitcher_id)) as pitchers from pitches
            where season = 2024 and game_type = 'regular' group by all
        ), theirs as (
            select game_id, list_sort(list(distinct player_id)) as pitchers from pitching_lines
            where pitches > 0 group by all
        )
        select count(*) as games, count_if(ours.pitchers = theirs.pitchers) as same
        from ours left join theirs using (game_id)
        """
    ).iloc[0]
    print(games.to_dict())
    assert games.games == 2244
    assert games.same / games.games >= 0.999


def test_at_bats_agree_with_retrosheets_sequences_and_lineups(lake):
    at_bats = lake.query(
        f"""
        with ours as (
            select game_id, at_bat_number as turn, count(*) as thrown, last(lineup_slot) as slot
            from pitch_features where season = 2024 and game_type = 'regular' group by all
        )
        select count(*) as at_bats,
            avg(coalesce(thrown = pa_ball_ct + pa_strike_ct, false)::int) as same_count,
            avg(coalesce(slot = bat_lineup_id, false)::int) as same_slot
        from ours left join ({TURNS}) using (game_id, turn)
        """
    ).iloc[0]
    print(at_bats.to_dict())
    assert at_bats.same_count >= 0.99
    assert at_bats.same_slot >= 0.99


def test_gameday_games_are_linked_and_end_their_at_bats_in_retrosheets_state(lake):
    at_bats = lake.query(
        f"""
        select count(distinct game_id) as games, count(*) as at_bats,
            avg((balls = balls_ct and strikes = strikes_ct and outs = outs_ct
                and pitcher_id = pit_id and coalesce(home_score = home_score_ct, true)
                and coalesce(away_score = away_score_ct, true))::int) as same
        from pitches join ({TURNS}) using (game_id)
        where source = 'gameday' and event is not null and at_bat_number = turn and bat_event_fl
        """
    ).iloc[0]
    print(at_bats.to_dict())
    assert at_bats.games == 8
    assert at_bats.same >= 0.99


def test_a_feed_gives_the_same_pitches_as_savant(lake, real_data):
    feeds = real_data / "extras" / "statsapi"
    ours = feed.read(RawFile.at(feeds / "20240824-SF-v-SEA-745218.json")).to_pandas()
    savant = lake.query("from pitches where game_pk = 745218 order by at_bat_number, pitch_number")
    exact = ["at_bat_number", "pitch_number", "inning", "pitcher", "batter", "catcher", "stand"]
    exact += ["balls", "strikes", "outs", "on_1b", "on_2b", "on_3b", "home_score", "away_score"]
    exact += ["description", "event", "release_speed", "sz_top", "sz_bot"]
    pd.testing.assert_frame_equal(ours[exact], savant[exact], check_dtype=False)
    assert (ours[["plate_x", "plate_z"]] - savant[["plate_x", "plate_z"]]).abs().max(
        axis=None
    ) < 0.011
    assert (ours[["pfx_x", "pfx_z"]] - savant[["pfx_x", "pfx_z"]]).abs().max(axis=None) < 0.031
    # MLB revises its labels after a game.
    assert (ours.pitch_type != savant.pitch_type).sum() == 6
    assert len(feed.read(RawFile.at(feeds / "live-feed-no-move.json"))) == 0


def test_the_baseline_reproduces_the_studys_score(real_data):
    file = RawFile.at(real_data / "extras" / "pitches" / "pitch_types_2010_2014.parquet")
    assert baseline_on(file) == pytest.approx(1.30, abs=0.01)


@pytest.mark.parametrize(("name", "most"), [("pitch-type", 1.14), ("pitch-location", 2.20)])
def test_our_models_reach_their_targets_late_in_2024(lake, tmp_path, name, most):
    assert train(name, lake, tmp_path, date(2024, 8, 16))["test"]["nll"] <= most

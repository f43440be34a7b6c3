from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from sportlake.features.ratings import RATINGS, EloSettings, Schedule
from sportlake.lake.settings import table_settings

SETTINGS = EloSettings(**table_settings("elo"))
OPENING = date(2019, 4, 1)
AVERAGE_START = {"outs": 17, "so": 5, "bb": 2, "h": 6, "r": 2, "hr": 1}


def game(day, home_runs=None, away_runs=None, home="A", away="B", ends=0, **changes):
    start = OPENING + timedelta(day)
    row = {"game_id": f"{home}{start}", "season": start.year, "game_date": start}
    row["known_on"] = None if home_runs is None else start + timedelta(ends)
    for side, team, allowed in (("home", home, away_runs), ("away", away, home_runs)):
        row |= {
            f"{side}_franchise": team,
            f"{side}_starter_id": team,
            f"{side}_runs_allowed": allowed,
        }
        row |= {f"{side}_starter_{count}": value for count, value in AVERAGE_START.items()}
    return row | changes


def replay(*games):
    return Schedule(pd.DataFrame(games)).replay(SETTINGS)


def test_the_winner_gains_what_the_loser_gives_up_and_a_rout_is_capped():
    narrow, wide, rout = (replay(game(0, runs, 0), game(1)).iloc[1] for runs in (1, 7, 20))
    assert 1500 < narrow.home_elo < wide.home_elo == rout.home_elo
    assert wide.home_elo + wide.away_elo == pytest.approx(3000)


def test_a_suspended_game_moves_ratings_only_after_it_ends():
    rated = replay(game(0, 5, 0, ends=2), game(1), game(2), game(3))
    assert (rated.home_elo > 1500).tolist() == [False, False, False, True]


def test_each_winter_pulls_ratings_toward_the_average():
    now, later = (replay(game(0, 5, 0), game(day)).home_elo[1] - 1500 for day in (1, 731))
    assert later == pytest.approx(now * SETTINGS.carry_over**2)


def test_a_starter_takes_his_record_to_another_team():
    gem = {"home_starter_outs": 27, "home_starter_so": 14, "home_starter_id": "ace"}
    rated = replay(game(0, 1, 0, **gem), game(1, home="C", away="D", away_starter_id="ace")).iloc[1]
    assert rated.away_pitcher_adjustment > rated.home_pitcher_adjustment


def test_runs_allowed_rate_a_starter_when_there_is_no_box_score():
    blank = {f"{side}_starter_outs": None for side in ("home", "away")}
    rated = replay(game(0, 9, 0, **blank), game(1)).iloc[1]
    assert rated.home_pitcher_score > rated.away_pitcher_score


def test_a_mornings_ratings_have_the_same_bits_whatever_follows():
    chance = np.random.default_rng(1)
    season = [
        game(day, *chance.integers(0, 9, 2), *pair, ends=int(chance.choice([0, 0, 0, 3])))
        for day in range(60)
        for pair in chance.permutation(list("ABCDEF")).reshape(3, 2)
    ]
    columns = [*RATINGS, "elo_prob"]
    whole = replay(*season)[columns]
    unknown = dict.fromkeys(["known_on", "home_runs_allowed", "away_runs_allowed"])
    for morning in (OPENING + timedelta(day) for day in range(0, 60, 7)):
        known = [
            row | (unknown if row["known_on"] >= morning else {})
            for row in season
            if row["game_date"] <= morning
        ]
        assert replay(*known)[columns].equals(whole[: len(known)])

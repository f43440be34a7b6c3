from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from sportlake.features.market import market_ratings
from sportlake.features.ratings import Schedule


def series(lines, season=2019, starter="ace"):
    """A hosts B once a day, and wins by one."""
    days = [date(season, 4, 1) + timedelta(n) for n in range(len(lines))]
    same = {"home_franchise": "A", "away_franchise": "B", "away_starter_id": "b"}
    return pd.DataFrame(
        {"game_id": map(str, days), "game_date": days, "known_on": days, "home_close_prob": lines}
    ).assign(
        season=season, home_starter_id=starter, home_runs_allowed=1, away_runs_allowed=2, **same
    )


def rate(*parts):
    return market_ratings(Schedule(pd.concat(parts)))


def test_ratings_settle_on_the_closing_lines_and_doubt_falls():
    rated = rate(series([0.7] * 20))
    assert rated["market_prob"].iloc[-1] == pytest.approx(0.7, abs=0.005)
    assert rated["market_doubt"].iloc[-1] < rated["market_doubt"].iloc[1]


def test_a_game_is_rated_without_its_own_closing_line_or_any_later_one():
    lines = expit(np.random.default_rng(0).normal(0, 0.3, 10))
    changed = np.concatenate([lines[:5], [0.9] * 5])
    first, second = rate(series(lines)), rate(series(changed))
    pd.testing.assert_frame_equal(first[:6], second[:6], check_exact=True)
    assert second["market_prob"][6] > first["market_prob"][6]


def test_a_new_starter_adds_doubt():
    games = series([0.7] * 20)
    known = rate(games)
    games.loc[19, "home_starter_id"] = "rookie"
    assert rate(games)["market_doubt"][19] > known["market_doubt"][19]


def test_there_is_no_rating_without_a_line_this_season_or_last():
    rated = rate(series([0.6, 0.6], 2017), series([np.nan], 2018), series([np.nan], 2019))
    assert rated["market_prob"].notna().tolist() == [False, True, True, False]

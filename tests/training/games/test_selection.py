from datetime import date

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from sportlake.training.games.selection import folds_by_day, select, variance_inflation
from sportlake.training.model import create


def test_inflation_is_that_of_regressing_each_column_on_the_others():
    values = np.random.default_rng(0).normal(size=(500, 3))
    values[:, 0] += 2 * values[:, 1]
    explained = (
        LinearRegression().fit(values[:, 1:], values[:, 0]).score(values[:, 1:], values[:, 0])
    )
    assert variance_inflation(values)[0] == pytest.approx(1 / (1 - explained), rel=1e-4)


def test_each_fold_tests_on_days_after_those_it_trains_on():
    days = np.random.default_rng(0).integers(30, size=200)
    assert all(days[past].max() < days[later].min() for past, later in folds_by_day(days))


@pytest.mark.parametrize("estimator", ["linear", "forest"])
def test_selection_keeps_the_signal_and_drops_noise_first(league, lake_of, tmp_path, estimator):
    games = league(overlooked=0.6, seasons=[2015, 2016], days=100)
    games["home_streak"] = np.random.default_rng(1).integers(-5, 5, len(games))
    inputs = ["home_streak", "away_elo", "home_elo", "home_woba_shrunk"]
    model = create("win-linear", overrides={"inputs": inputs})
    ranked = select(model, lake_of(tmp_path, games), date(2017, 1, 1), estimator).to_pydict()
    assert ranked["input"] == ["home_woba_shrunk", "home_elo", "home_streak", "away_elo"]
    assert ranked["kept"][:2] == [True, True]

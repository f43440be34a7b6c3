import numpy as np
import pytest

from sportlake.training.rushing.crps import at_most, certain, crps, expected_yards


def test_a_point_forecast_scores_its_miss_over_199():
    scores = crps(certain(np.array([3, 3, -99])), certain(np.array([3, 10, 99])))
    assert scores == pytest.approx([0, 7 / 199, 198 / 199], rel=1e-5)


def test_an_even_bet_on_two_gains_costs_a_quarter_for_each_yard_between_them():
    forecast = certain(np.array([0, 8])).mean(axis=0, keepdims=True)
    assert crps(certain(np.array([8])), forecast) == pytest.approx([2 / 199])
    assert expected_yards(forecast) == pytest.approx([4])
    assert [at_most(forecast, yards)[0] for yards in (-1, 0, 7, 8)] == [0, 0.5, 0.5, 1]

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sportlake.lake.errors import SportlakeError
from sportlake.training.encode import GaussRank, Standard, lists

SKEWED = np.random.default_rng(0).lognormal(size=(5000, 1))


def test_gaussrank_makes_a_skewed_column_normal():
    assert stats.kstest(GaussRank.fit(SKEWED)(SKEWED)[:, 0], "norm").statistic < 0.01


@given(st.lists(st.integers(-(10**5), 10**5), min_size=2, unique=True))
def test_gaussrank_keeps_the_order_of_values_far_outside_its_range(values):
    scaled = GaussRank.fit(SKEWED)(np.sort(values)[:, None].astype(float))[:, 0]
    assert (np.diff(scaled) > 0).all()
    assert np.abs(scaled).max() < 15


def test_gaussrank_gives_tied_values_their_middle_rank():
    flags = np.repeat([0.0, 1.0], 500)[:, None]
    assert GaussRank.fit(flags)(flags[[0, -1]])[:, 0] == pytest.approx([-0.674, 0.674], abs=0.01)


@pytest.mark.parametrize("scaler", [Standard, GaussRank])
def test_missing_values_and_columns_never_seen_to_vary_become_zero(scaler):
    fitted = scaler.fit(np.array([[1, 7, np.nan], [2, 7, np.nan], [np.nan, 7, np.nan]]))
    assert fitted(np.array([[np.nan, 900, 1500]])).tolist() == [[0, 0, 0]]


def test_ragged_lists_are_refused():
    with pytest.raises(SportlakeError, match="'grid' must hold 2 values"):
        lists(pa.table({"grid": [[1.0], [1.0, 2.0, 3.0]]}), "grid", 2)

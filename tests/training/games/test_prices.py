import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sportlake.training.betting.prices import decimal_odds, edge, fair_line, kelly_share


@pytest.mark.parametrize(("line", "won"), [(-150, 66.67), (150, 150), (170, 170), (-200, 50)])
def test_a_hundred_dollars_pays_as_in_the_study(line, won):
    assert 100 * (decimal_odds(line) - 1) == pytest.approx(won, abs=0.005)


@given(st.floats(0.01, 0.99))
def test_a_bet_at_the_fair_line_has_no_edge(chance):
    assert edge(chance, fair_line(chance)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("chance", "line"), [(0.6, 100), (0.4, 200), (0.7, -150), (0.4, -110)])
def test_the_kelly_share_maximises_growth(chance, line):
    shares = np.linspace(0, 0.9, 9001)
    growth = chance * np.log1p(shares * (decimal_odds(line) - 1)) + (1 - chance) * np.log1p(-shares)
    assert kelly_share(chance, line) == pytest.approx(shares[growth.argmax()], abs=1e-4)

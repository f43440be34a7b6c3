import math

import pytest

from sportlake.features.ratings import EloSettings
from sportlake.jobs.elo_fit import fit_elo
from sportlake.lake import Lake
from sportlake.lake.errors import UsageError


def test_the_fit_does_at_least_as_well_as_the_shipped_settings_on_its_own_seasons(demo_lake):
    lake = Lake(demo_lake)
    settings, loss = fit_elo(lake, range(2021, 2024))
    shipped = lake.query("""
        select -avg(ln(if(home_win = 1, elo_prob, 1 - elo_prob))) from game_features
        where season = 2023 and home_win is not null
    """).iloc[0, 0]
    assert EloSettings(**settings).step > 0
    assert loss <= shipped < math.log(2)


def test_too_few_seasons_are_refused(demo_lake):
    with pytest.raises(UsageError, match="the lake has 2 in 2005-2022"):
        fit_elo(Lake(demo_lake), range(2005, 2023))
    with pytest.raises(UsageError, match="the lake has 0 in 2005-2015"):
        fit_elo(Lake(demo_lake), range(2005, 2016))

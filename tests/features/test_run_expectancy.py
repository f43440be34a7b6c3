from datetime import date

import pytest

from sportlake.features.run_expectancy import run_expectancy

DAY = date(2019, 4, 1)
OUT, WALK, HOME_RUN = 2, 14, 23
# Event, outs and bases before it, bases after it, its runs, and the inning's later runs.
SCORING = [(WALK, 0, 0, 1, 0, 2), (HOME_RUN, 0, 1, 0, 2, 0)]
THREE_OUTS = [(OUT, outs, 0, 0, 0, 0) for outs in range(3)]


def test_expectancy_and_weights_come_from_earlier_days_and_full_innings(spark):
    innings = {1: SCORING + THREE_OUTS, 2: THREE_OUTS, 9: SCORING}
    plays = [(inning, *play) for inning, plays in innings.items() for play in plays]
    events = spark.createDataFrame(
        [(2019, DAY, "regular", n, int(p[1] == OUT), *p) for n, p in enumerate(plays, start=1)],
        "season int, known_on date, game_type string, event_id int, event_outs_ct int, inn_ct int,"
        " event_cd int, outs_ct int, start_bases_cd int, end_bases_cd int, event_runs_ct int,"
        " fate_runs_ct int",
    )
    games = spark.createDataFrame(
        [(2019, DAY, DAY, "regular")],
        "season int, game_date date, known_on date, game_type string",
    )
    before, after = run_expectancy(games, events).orderBy("date").collect()
    assert (before.date, before.on_none_outs_0, before.runs_hr) == (DAY, None, None)
    assert (after.on_none_outs_0, after.on_1_outs_0) == pytest.approx((2 / 3, 2))
    assert after.runs_bb == pytest.approx(2 - 2 / 3, abs=1e-5)
    assert after.runs_hr == pytest.approx(2 + 2 / 3 - 2, abs=1e-5)
    assert after.runs_out == pytest.approx(-2 / 9, abs=1e-5)

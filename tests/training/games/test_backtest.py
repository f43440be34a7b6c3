import json
from datetime import date

import pandas as pd
import pytest
from click.testing import CliRunner

from sportlake.cli.main import main
from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.training.betting.backtest import backtest, walk_forward
from sportlake.training.model import create

SEASONS = range(2016, 2019)
SMALL = {"inputs": ["elo", "woba_shrunk"], "first_pitch_inputs": [], "penalty": 10.0}


def forecasts(lake, seasons=SEASONS, retrain_days=None):
    model = create("win-linear", overrides=SMALL)
    return walk_forward(model, model.rows(lake), seasons, retrain_days)


@pytest.mark.parametrize("seed", [1, 2])
def test_fair_prices_with_a_margin_show_no_edge(league, lake_of, tmp_path, seed):
    lake = lake_of(tmp_path / "lake", league(seed))
    metrics = backtest("win-linear", lake, tmp_path / "out", SEASONS, settings=SMALL)
    assert not metrics["edge"]["found"]
    assert metrics["edge"]["verdict"].startswith("No edge can be told from luck")
    for strategy in metrics["strategies"]:
        assert strategy["closing_line_value"] == pytest.approx(1 / 1.04 - 1, abs=0.002)


def test_a_planted_edge_is_found_and_every_bet_is_saved(planted_lake, tmp_path):
    command = ["backtest", "win-linear", "--seasons", "2016-2018", "--lake", planted_lake.path]
    for _ in range(2):
        result = CliRunner().invoke(main, [*command, "--out", str(tmp_path)])
        assert "The edge can be told from luck" in result.output
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["test"]["log_loss"] < metrics["baselines"]["opening_line"]["log_loss"]
    assert metrics["test"]["games"] == 2700

    sql = "select count(*) as bets, sum(profit) as profit from bets where backtest = ?"
    saved = planted_lake.query(sql, [str(tmp_path)]).iloc[0]
    for total in ("bets", "profit"):
        assert saved[total] == pytest.approx(sum(row[total] for row in metrics["strategies"]))
    body = (tmp_path / "report.html").read_text().partition("<body>")[2]
    assert body.lstrip().startswith('<p class="verdict">The edge can be told from luck')


def test_the_planted_edge_is_gone_at_the_closing_price(planted_lake, tmp_path):
    metrics = backtest("win-linear", planted_lake, tmp_path, SEASONS, settings={"price": "close"})
    assert not metrics["edge"]["found"]


def test_no_forecast_depends_on_a_result_that_came_later(league, lake_of, tmp_path):
    games, cut = league(days=20), date(2017, 4, 11)
    games.loc[games["game_date"] == date(2017, 4, 10), "known_on"] = date(2017, 4, 15)
    changed = games.assign(home_win=games["home_win"].mask(games["known_on"] >= cut, 1))
    first, second = (
        forecasts(lake_of(tmp_path / name, rows), range(2017, 2019), retrain_days=10)
        for name, rows in (("first", games), ("second", changed))
    )
    same = first["home_chance"] == second["home_chance"]
    assert same.groupby(first["season"]).mean().to_dict() == {2017: 1, 2018: 0}


def test_retraining_changes_only_the_later_part_of_a_season(planted_lake):
    once, twice = (forecasts(planted_lake, range(2018, 2019), days) for days in (None, 30))
    pd.testing.assert_series_equal(once["game_id"], twice["game_id"])
    same = once["home_chance"] == twice["home_chance"]
    assert (same == (once["game_date"] < date(2018, 5, 1))).all()


def test_a_column_known_after_the_price_is_refused(planted_lake, tmp_path):
    for column, price in (("line_move", "open"), ("attendance", "close")):
        settings = {"inputs": ["elo", column], "price": price}
        with pytest.raises(SportlakeError, match=f"'{column}' is known at"):
            backtest("win-linear", planted_lake, tmp_path, SEASONS, settings=settings)


@pytest.mark.parametrize("seasons", [range(2015, 2017), range(2018, 2020)])
def test_a_season_without_results_or_without_a_past_is_refused(planted_lake, seasons):
    with pytest.raises(UsageError, match="has results for 2015-2018"):
        forecasts(planted_lake, seasons)


def test_without_odds_the_forecasts_are_still_scored(league, lake_of, tmp_path):
    games = league(days=10)
    lake = lake_of(tmp_path / "lake", games.drop(columns=games.filter(regex="open|close|line")))
    metrics = backtest("win-linear", lake, tmp_path / "out", SEASONS)
    assert set(metrics["baselines"]) == {"home_rate", "elo", "fivethirtyeight"}
    assert metrics["strategies"] == []

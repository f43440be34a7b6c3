from datetime import date

import pytest

from sportlake.lake import Lake
from sportlake.training.betting.backtest import backtest
from sportlake.training.betting.reproduce import reproduce
from sportlake.training.train import train

SEASONS = range(2016, 2020)


def losses(metrics):
    baselines = {name: scores["log_loss"] for name, scores in metrics["baselines"].items()}
    return baselines | {"model": metrics["test"]["log_loss"]}


def test_the_studys_network_beats_the_home_rate(corpus_lake, tmp_path):
    found = losses(train("win-gaussrank", corpus_lake, tmp_path, date(2019, 1, 1)))
    assert found["closing_line"] < found["model"] < found["home_rate"]


def test_win_lies_between_the_opening_and_the_closing_line(corpus_lake, tmp_path):
    found = losses(backtest("win", corpus_lake, tmp_path, SEASONS))
    assert found["closing_line"] < found["model"] < found["opening_line"]


def test_without_odds_it_matches_fivethirtyeight(corpus_lake, tmp_path):
    metrics = backtest("win-no-odds", corpus_lake, tmp_path, SEASONS)
    found = losses(metrics["subsets"]["rated_by_fivethirtyeight"])
    assert found["model"] <= found["fivethirtyeight"] == pytest.approx(0.6729, abs=1e-4)


def test_fivethirtyeights_picks_lose_what_the_study_says(corpus_lake, tmp_path):
    row = reproduce(Lake(corpus_lake), tmp_path, seeds=1).to_pylist()[0]
    assert row["bets"] == pytest.approx(2424, abs=5)
    assert row["profit"] == pytest.approx(-762, abs=50)

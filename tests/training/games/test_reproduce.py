import json

import pytest

from sportlake.training.betting.prices import decimal_odds
from sportlake.training.betting.reproduce import reproduce

TINY = "{layers: [4], epochs: 1, inputs: [elo]}"


def test_the_studys_rows_stand_beside_ours(planted_lake, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = f"models: {{win-gaussrank: {TINY}, win-profit: {TINY}}}"
    (tmp_path / "sportlake.yaml").write_text(settings)
    rated, network, *_ = rows = reproduce(planted_lake, tmp_path, seeds=2, season=2018).to_pylist()
    assert [row["published_profit"] for row in rows] == [-762, 4467, 2002, 5644, 5454]
    assert json.loads((tmp_path / "metrics.json").read_text())["schemes"] == rows

    games = planted_lake.query("select * from game_features where season = 2018")
    home = games["rating_prob_538"] >= 0.5
    odds = decimal_odds(games["home_close"].where(home, games["away_close"]))
    profit = 100 * ((home == games["home_win"].astype(bool)) * odds - 1).sum()
    assert (rated["bets"], rated["spread"]) == (900, 0)
    assert rated["profit"] == pytest.approx(profit, abs=0.5)
    assert network["lowest"] < network["profit"] < network["highest"]

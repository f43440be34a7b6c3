import json
import subprocess
import sys
from datetime import date

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import expit

from sportlake.cli.main import main
from sportlake.lake import layout
from sportlake.lake.errors import SportlakeError
from sportlake.training.games.calibration import Calibration
from sportlake.training.games.runline import MARGINS
from sportlake.training.games.study import profit_loss
from sportlake.training.saved import load
from sportlake.training.train import train

FEW = {"inputs": ["elo", "woba_shrunk"]}
QUICK = FEW | {"epochs": 3, "members": 3, "learning_rate": 0.03}
SETTINGS = {
    "win": QUICK,
    "win-no-odds": QUICK,
    "runline": QUICK,
    "win-gaussrank": FEW | {"layers": [16], "epochs": 4, "batch_size": 64, "learning_rate": 0.01},
    "win-profit": FEW | {"epochs": 3},
    "win-linear": FEW,
    "win-xgboost": FEW | {"rounds": 80},
}
RELOAD = """
import sys
import numpy as np
from sportlake.lake import Lake
from sportlake.training.saved import load
for folder in sys.argv[2:]:
    model = load(folder)
    np.save(f"{folder}/again.npy", model.forecast(model.rows(Lake(sys.argv[1])))["home_chance"])
"""


@pytest.fixture(scope="module")
def trained(planted_lake, tmp_path_factory):
    """Each model's folder and metrics."""
    folders = {name: tmp_path_factory.mktemp(name) for name in SETTINGS}
    return {
        name: (folder, train(name, planted_lake, folder, settings=SETTINGS[name]))
        for name, folder in folders.items()
    }


def forecast(folder, lake):
    model = load(folder)
    return model.forecast(model.rows(lake))


@pytest.mark.parametrize("name", [name for name in SETTINGS if name != "win-profit"])
def test_a_model_learns_what_the_opening_line_overlooks(trained, name):
    _, metrics = trained[name]
    losses = {baseline: found["log_loss"] for baseline, found in metrics["baselines"].items()}
    assert metrics["test"]["log_loss"] < losses["opening_line"] < losses["home_rate"]
    assert metrics["test"]["log_loss"] > losses["closing_line"] - 0.005


def test_the_profit_network_backs_the_side_that_the_line_overlooks(trained, planted_lake):
    games = forecast(trained["win-profit"][0], planted_lake)
    overlooked = games["home_close_prob"] - games["home_open_prob"]
    assert np.corrcoef(games["home_chance"], overlooked)[0, 1] > 0.5


def test_the_profit_loss_pairs_each_game_with_its_own_odds():
    # Stakes of 0.5 on a home team that wins at 2.5, 0.2 on visitors who lose, and none.
    games = np.array([[1, 2.5, 1.6], [1, 1.3, 4.0], [0, 1.9, 1.9]], np.float32)
    loss = profit_loss(games, np.array([[0.6], [0.7], [0.5]], np.float32))
    assert loss.numpy() == pytest.approx([-0.75, 0.2, 0], abs=1e-6)


def test_a_new_process_reproduces_each_models_scored_forecasts(trained, planted_lake):
    folders = [folder for folder, _ in trained.values()]
    command = [sys.executable, "-c", RELOAD, planted_lake.path, *folders]
    subprocess.run(command, check=True, capture_output=True)
    for folder, metrics in trained.values():
        games = forecast(folder, planted_lake)
        np.testing.assert_array_equal(np.load(folder / "again.npy"), games["home_chance"])
        test = games[games["season"] == 2018]
        brier = np.mean((test["home_chance"] - test["home_win"]) ** 2)
        assert brier == pytest.approx(metrics["test"]["brier"], abs=1e-7)


@pytest.mark.parametrize("name", ["win", "win-gaussrank"])
def test_the_seed_decides_the_metrics(trained, planted_lake, tmp_path, name):
    again, other = (
        train(name, planted_lake, tmp_path, seed=seed, settings=SETTINGS[name]) for seed in (0, 1)
    )
    assert again == trained[name][1]
    assert other["test"] != again["test"]


def test_without_its_line_win_forecasts_from_form_and_late_columns_never_count(
    trained, league, lake_of, planted_lake, tmp_path
):
    games = league(overlooked=0.5).assign(home_close_prob=0.5, home_score=0, home_win=0)
    games.loc[games["season"] == 2018, "home_open_prob"] = None
    lake = lake_of(tmp_path, games)
    blind = forecast(trained["win"][0], lake)
    priced, unpriced = (forecast(trained[n][0], planted_lake) for n in ("win", "win-no-odds"))
    expected = priced["home_chance"].where(priced["season"] < 2018, unpriced["home_chance"])
    assert blind["home_chance"].to_numpy() == pytest.approx(expected, abs=1e-5)
    assert not [name for name in load(trained["win-no-odds"][0]).inputs if "prob" in name]


def test_margins_agree_with_the_moneyline_and_price_the_run_line(trained, planted_lake):
    folder, metrics = trained["runline"]
    model = load(folder)
    rows = model.rows(planted_lake).collect(model.inputs)
    margins, chances = model.margins(rows), model.chances(rows)
    assert margins.sum(axis=1) == pytest.approx(1)
    assert margins[:, MARGINS > 0].sum(axis=1) == pytest.approx(chances)
    # In the simulated league 70% of wins are by two runs or more.
    giving = model.cover_chances(rows, np.full(len(rows), -1.5))
    assert np.mean(giving / chances) == pytest.approx(0.7, abs=0.03)
    line = metrics["run_line"]["baselines"]["closing_run_line"]["log_loss"]
    assert metrics["run_line"]["test"]["log_loss"] == pytest.approx(line, abs=0.01)


def test_calibration_tames_overconfidence_but_not_on_a_few_games():
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 1, 20_000)
    won = rng.random(len(truth)) < expit(truth)
    assert Calibration.fit(2 * truth, won, 0.3).stretch == pytest.approx(-0.5, abs=0.03)
    assert Calibration.fit(2 * truth[:20], won[:20], 0.04).stretch == pytest.approx(0, abs=0.02)


def test_the_version_trained_on_is_recorded_and_pinned(trained, planted_lake):
    assert load(trained["win"][0]).versions == {"game_features": 0}
    assert layout.pinned_versions(planted_lake.path)["game_features"] == {0}


def test_a_model_that_is_damaged_or_of_another_format_is_refused(planted_lake, tmp_path):
    train("win-linear", planted_lake, tmp_path, date(2018, 1, 1))
    (tmp_path / "arrays.npz").write_bytes(b"cut short")
    with pytest.raises(SportlakeError, match="damaged"):
        load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(SportlakeError, match="format 99"):
        load(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["win-lineer"], "Did you mean win-linear"),
        (["win-linear", "--set", "penalt=3"], "Did you mean penalty"),
        (["win-linear", "--set", "penalty=heavy"], "valid number"),
        (["win-linear", "--set", "inputs=[park_id]"], "holds text"),
        (["win", "--set", "epochs=0"], "must be above zero"),
        (["win-linear", "--test-from", "2030-01-01"], "nothing to test on"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(planted_lake, tmp_path, words, message):
    places = ["--lake", planted_lake.path, "--out", str(tmp_path)]
    result = CliRunner().invoke(main, ["train", *words, *places])
    assert result.exit_code == 2
    assert message in result.output

from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from sportlake.demo import football
from sportlake.jobs.runner import build
from sportlake.lake.errors import SportlakeError
from sportlake.lake.reader import Lake
from sportlake.training.predict import predict
from sportlake.training.rushing.crps import YARDS, certain, crps
from sportlake.training.rushing.matrix import COLUMNS, PLAYER_NUMBERS, Matrix
from sportlake.training.saved import load
from sportlake.training.train import train

OPENING_DAY = date(2019, 9, 8)


@pytest.fixture(scope="module")
def lake(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("football")
    football.write(folder / "raw", seed=0, plays=3_000)
    build(folder / "lake", [folder / "raw"], ["nfl_rushes"], spark=spark)
    return Lake(folder / "lake")


@pytest.fixture(scope="module")
def plays(lake):
    return lake.arrow("select * from nfl_rushes order by game_id, play_id limit 40")


@pytest.fixture(scope="module")
def rush(lake, tmp_path_factory):
    out = tmp_path_factory.mktemp("rush")
    return out, train("rush", lake, out, settings={"epochs": 12})


def replaced(rows, **columns):
    for name, values in columns.items():
        values = np.reshape(values, (len(rows), -1)) if np.ndim(values) > 1 else values
        rows = rows.set_column(rows.column_names.index(name), name, pa.array(list(values)))
    return rows


def stacked(rows, name, *shape):
    return np.array(rows[name].to_pylist(), np.float32).reshape(len(rows), *shape)


def test_rush_beats_the_empirical_distribution_on_the_last_season(rush):
    out, metrics = rush
    assert metrics["test_from"] == str(OPENING_DAY)
    assert metrics["test"]["crps"] < metrics["baselines"]["rush-empirical"]["crps"]
    assert "Calibration" in (out / "report.html").read_text()


def test_rush_is_indifferent_to_the_order_of_players(rush, plays):
    rng, model = np.random.default_rng(0), load(rush[0])
    defenders, blockers = rng.permutation(11), rng.permutation(10)
    shuffled = replaced(
        plays,
        grid=stacked(plays, "grid", 11, 10, 4)[:, defenders][:, :, blockers],
        pursuit=stacked(plays, "pursuit", 11, 6)[:, defenders],
    )
    assert model.forecast(shuffled) == pytest.approx(model.forecast(plays), abs=1e-5)


def test_rush_gives_a_mirrored_play_the_same_forecast(rush, plays):
    model = load(rush[0])
    mirrored = replaced(
        plays,
        grid=stacked(plays, "grid", -1, 2) * [1, -1],
        pursuit=stacked(plays, "pursuit", -1, 2) * [1, -1],
        player_y=53.3 - stacked(plays, "player_y", 22),
    )
    assert model.forecast(mirrored) == pytest.approx(model.forecast(plays), abs=1e-5)


@pytest.mark.parametrize("to_goal", [1, 50, 99])
def test_rush_is_monotone_and_stops_at_both_goal_lines(rush, plays, to_goal):
    forecast = load(rush[0]).forecast(replaced(plays, yards_to_goal=[to_goal] * len(plays)))
    assert (np.diff(forecast) >= 0).all()
    assert (forecast[:, to_goal <= YARDS] == 1).all()
    assert (forecast[:, to_goal - 100 > YARDS] == 0).all()


def test_predict_gives_yards_over_expected(rush, lake):
    rows = predict(rush[0], lake, OPENING_DAY).rows.to_pandas()
    assert set(rows.game_date) == {OPENING_DAY}
    assert rows.held_out.all()
    assert list(rows.yards_over_expected) == pytest.approx(list(rows.yards - rows.expected_yards))
    with pytest.raises(SportlakeError, match="no rush on 2019-06-01"):
        predict(rush[0], lake, date(2019, 6, 1))


def test_the_kaggle_layout_scores_what_training_reported(rush, lake):
    out, metrics = rush
    rows = predict(out, lake, layout="kaggle").rows.to_pandas().set_index("PlayId")
    assert (len(rows.columns), rows.columns[0], rows.columns[-1]) == (199, "Yards-99", "Yards99")
    test = lake.query(
        "select game_id * 10000 + play_id id, yards from nfl_rushes where season=2019"
    )
    score = crps(certain(test.yards.to_numpy()), rows.loc[test.id].to_numpy()).mean()
    assert score == pytest.approx(metrics["test"]["crps"], rel=1e-4)


def test_the_matrix_fills_gaps_from_the_rows_it_was_fitted_on(plays):
    known, later = plays.select(COLUMNS).slice(0, 30), plays.select(COLUMNS).slice(30)
    matrix = Matrix.fit(known)
    commonest = max(pc.value_counts(known["formation"]).to_pylist(), key=lambda n: n["counts"])
    mean = stacked(known, "player_direction", 22).mean()
    gaps = replaced(later, formation=["UNSEEN"] * 10, player_direction=np.full((10, 22), np.nan))
    filled = replaced(
        later, formation=[commonest["values"]] * 10, player_direction=np.full((10, 22), mean)
    )
    assert matrix(gaps).shape == (10, 22, 38)
    assert matrix(gaps) == pytest.approx(matrix(filled), abs=1e-4)
    assert matrix(later)[..., PLAYER_NUMBERS.index("player_direction")].std() > 0.5


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("rush-ffnn", {}),
        ("rush-lstm", {"units": 8}),
        ("rush-cnn", {"filters": [4]}),
        ("rush-autoencoder", {"encoder_epochs": 1}),
    ],
)
def test_a_study_network_scores_the_same_once_saved(lake, tmp_path, name, settings):
    quick = settings | {"epochs": 1, "batch_size": 512, "rivals": []}
    metrics = train(name, lake, tmp_path, settings=quick)
    rows = predict(tmp_path, lake).rows.filter(pc.field("held_out")).to_pandas()
    assert rows.yards_over_expected.abs().mean() / 199 == pytest.approx(
        metrics["test"]["crps"], rel=1e-4
    )

import json
from collections import Counter
from datetime import date

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import multivariate_normal

from sportlake.cli.main import main
from sportlake.features.pitches import pitch_features
from sportlake.lake import Lake
from sportlake.lake.files import RawFile
from sportlake.lake.writer import save
from sportlake.training.model import create
from sportlake.training.pitches import mixture
from sportlake.training.pitches.base import classes_of, joint_density
from sportlake.training.pitches.baselines import dirichlet_shares, fit_mixtures
from sportlake.training.pitches.classic import coupled
from sportlake.training.pitches.reproduce import baseline_on, random_split
from sportlake.training.pitches.search import search
from sportlake.training.predict import predict
from sportlake.training.saved import load
from sportlake.training.train import train

TEST_FROM = date(2024, 6, 25)


@pytest.fixture(scope="module")
def models(demo_lake, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name in ("pitch-type", "pitch-location"):
        train(name, demo_lake, folder / name, TEST_FROM, settings={"epochs": 2})
    return folder


@pytest.fixture(scope="module")
def small_lake(demo_lake, tmp_path_factory):
    rows = Lake(demo_lake).arrow("from pitch_features where home_team = 'ZZA'")
    save(folder := tmp_path_factory.mktemp("small"), pitch_features.table, rows)
    return Lake(folder)


def scout(lake, models, page, *arguments):
    options = ["--lake", lake, "--models", models, "--out", page, "--format", "json"]
    return CliRunner().invoke(main, ["scout", *map(str, [*arguments, *options])])


@pytest.mark.parametrize("name", ["pitch-type", "pitch-location"])
def test_our_models_beat_the_per_pitcher_baseline_on_the_same_pitches(models, name):
    metrics = json.loads((models / name / "metrics.json").read_text())
    own, baseline = metrics["test"], metrics["baselines"]["per_pitcher"]
    assert own["pitches"] == baseline["pitches"]
    low, high = own["gain_interval"]
    assert 0 < low < baseline["nll"] - own["nll"] < high


def test_the_joint_density_integrates_to_one(models, demo_lake):
    types, locations = load(models / "pitch-type"), load(models / "pitch-location")
    rows = Lake(demo_lake).arrow("from pitch_features order by game_pk, at_bat_number limit 3")
    axis = np.arange(-10, 14, 0.05)
    for start in range(3):
        row = rows.slice(start, 1)
        masses = joint_density(types, locations, row, axis, axis).sum(axis=(1, 2)) * 0.05**2
        assert masses == pytest.approx(types.probabilities(row)[0], abs=1e-4)
        assert masses.sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("pitch-type-baseline", {}),
        ("pitch-type-sgd", {}),
        ("pitch-type-sag", {"features": "computed", "standardize": False}),
        ("pitch-type-svm", {}),
        ("pitch-type-forest", {"features": "computed"}),
        ("pitch-type-embedding", {"epochs": 2}),
    ],
)
def test_each_of_the_studys_classifiers_learns_and_scores_the_same_once_saved(
    small_lake, tmp_path, name, settings
):
    metrics = train(name, small_lake, tmp_path, TEST_FROM, settings=settings)
    model = load(tmp_path)
    test = model.rows(small_lake).where(("game_date", ">=", TEST_FROM))
    assert model.losses_on(test).mean() == pytest.approx(metrics["test"]["nll"])
    assert metrics["test"]["nll"] < np.log(len(model.classes)) - 0.2
    chances = predict(tmp_path, small_lake).rows.to_pandas().filter(like="p_")
    assert np.allclose(chances.sum(axis=1), 1)


def test_the_studys_mixture_network_has_diagonal_components(small_lake, tmp_path):
    metrics = train("pitch-location-mdn", small_lake, tmp_path, TEST_FROM, settings={"epochs": 2})
    model, rows = load(tmp_path), small_lake.arrow("from pitch_features limit 5")
    mixtures = model.mixtures(rows, model.thrown(rows))
    assert mixtures.shape == (5, 10, 6)
    assert not mixtures[:, :, mixture.PARAMETERS.index("slope")].any()
    assert metrics["test"]["nll"] < metrics["baselines"]["per_pitcher"]["nll"] + 0.2


def test_rare_labels_are_not_classes():
    assert classes_of(Counter(SL=400, FF=1600, PO=1)) == ["FF", "SL"]


def test_the_dirichlet_baseline_is_the_studys_weighted_average():
    shares = dirichlet_shares(np.array([1, 1, 2, 2]), np.array([1, 1, 1, 2]), classes=2, alpha=2)
    assert shares.tolist() == [[0.75, 0.25], [0.875, 0.125], [0.625, 0.375]]


def test_a_fitted_component_has_the_density_of_its_points():
    truth = multivariate_normal([0.3, 2.0], [[0.5, 0.3], [0.3, 0.8]], seed=0)
    places = truth.rvs(20_000)
    fitted = fit_mixtures(places, np.zeros(len(places), int), mixture.ring(1)[None])
    found = mixture.log_density(fitted[[0] * 50], places[:50])
    assert found == pytest.approx(truth.logpdf(places[:50]), abs=0.1)


def test_coupling_recovers_the_chances_behind_consistent_pairs():
    chances = np.array([0.5, 0.3, 0.2])
    beats = chances[:, None] / (chances[:, None] + chances) * (1 - np.eye(3))
    assert coupled(beats[None])[0] == pytest.approx(chances)


def test_the_random_split_divides_every_pitch_three_to_one(small_lake):
    split = random_split(create("pitch-type-baseline").rows(small_lake))
    assert split.train.count + split.valid.count + split.test.count == split.rows.count
    assert split.test.count / split.rows.count == pytest.approx(0.25, abs=0.02)


def test_the_baseline_scores_a_bare_table_of_names_and_types():
    rows = "player_name,pitch_type\n" + "One,FF\nOne,SL\nTwo,KN\nTwo,KN\nTwo,PO\n" * 2000
    score = baseline_on(RawFile.holding("types.csv", rows.encode()))
    assert score == pytest.approx(np.log(2) / 2, abs=0.02)


def test_a_search_ranks_settings_without_the_test_period(small_lake, tmp_path):
    earlier = small_lake.arrow(
        "select * replace (if(game_date >= ?, 'FF', pitch_type) as pitch_type) from pitch_features",
        [TEST_FROM],
    )
    save(tmp_path / "lake", pitch_features.table, earlier)
    real, spoiled = (
        search("pitch-type-baseline", lake, tmp_path, 3, TEST_FROM)["valid_nll"].to_pylist()
        for lake in (small_lake, Lake(tmp_path / "lake"))
    )
    assert real == spoiled == sorted(set(real))


def test_a_scouting_page_follows_the_count_and_states_its_samples(models, demo_lake, tmp_path):
    busiest = "select mode(pitcher_id) as pitcher, mode(batter) as batter from pitches"
    ((pitcher, batter),) = Lake(demo_lake).query(busiest).to_numpy()
    fastballs = {}
    for count in ("3-0", "0-2"):
        page = tmp_path / "scout.html"
        result = scout(demo_lake, models, page, pitcher, "--batter", batter, "--count", count)
        assert result.exit_code == 0, result.output
        mix = json.loads(result.stdout)
        fastballs[count] = sum(row["chance"] for row in mix if row["type"] in ("FF", "SI"))
        assert f"He has thrown {sum(row['thrown'] for row in mix)} pitches" in page.read_text()
    assert fastballs["3-0"] > fastballs["0-2"] + 0.2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--date", "2020-01-01"], "no tracked pitches before"), (["--count", "4-0"], "0-0 to 3-2")],
)
def test_an_impossible_scouting_request_says_why(models, demo_lake, tmp_path, arguments, message):
    pitcher = Lake(demo_lake).query("select min(pitcher) as id from pitches")["id"][0]
    result = scout(demo_lake, models, tmp_path / "scout.html", pitcher, *arguments)
    assert (result.exit_code, message in result.output) == (2, True)

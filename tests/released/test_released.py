"""What each release stored still opens.

A zip here was made by the release that it names, from simulated files: `raw/`, the `lake/` built
from it, the demo's `models/`, and the pitch models' predictions for that lake.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from sportlake.jobs.runner import build
from sportlake.lake import Lake
from sportlake.lake.errors import SportlakeError
from sportlake.training.model import create
from sportlake.training.predict import predict
from sportlake.training.saved import load


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def assert_same_predictions(stored):
    for name in ("pitch-type", "pitch-location"):
        now = predict(stored / "models" / name, Lake(stored / "lake")).rows.to_pandas()
        then = pd.read_csv(stored / f"{name}.csv")
        pd.testing.assert_frame_equal(
            now.select_dtypes("float"), then.select_dtypes("float"), atol=1e-4
        )


def test_every_model_opens(stored):
    names = {load(folder).name for folder in (stored / "models").iterdir()}
    assert names == {"win", "pitch-type", "pitch-location", "rush"}


def test_a_build_upgrades_the_lake_and_keeps_its_values_and_predictions(stored, spark):
    assert_same_predictions(stored)
    before = Lake(stored / "lake").read("pitch_features")
    build(stored / "lake", [stored / "raw"], ["pitch_features"], spark=spark)
    after = Lake(stored / "lake").read("pitch_features")
    assert set(create("pitch-type").columns) <= set(after.columns)
    pd.testing.assert_frame_equal(after[before.columns], before)
    assert_same_predictions(stored)


def test_a_new_model_takes_the_inputs_that_the_lake_has(stored):
    model = create("pitch-type")
    assert len(model.rows(Lake(stored / "lake")).collect(model.columns)) == 66


def test_a_model_from_a_newer_lake_asks_for_a_build(stored):
    model = create("pitch-type")
    model.inputs = ["balls", "added_since"]
    with pytest.raises(SportlakeError, match=r"'added_since'.*sportlake build"):
        model.rows(Lake(stored / "lake"))

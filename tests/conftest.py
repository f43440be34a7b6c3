import os
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import settings

from sportlake.demo import everything
from sportlake.jobs.catalog import discover
from sportlake.jobs.runner import build
from sportlake.lake import Lake, session

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    return session.start("local[2]")


@pytest.fixture(scope="session")
def frame(spark):
    """A DataFrame with a table's declared columns; those left out of a row are null."""

    def make(table, rows):
        assert {name for row in rows for name in row} <= set(table.names)
        return spark.createDataFrame(pa.Table.from_pylist(rows, table.schema))

    return make


@pytest.fixture(scope="session")
def demo_raw(tmp_path_factory):
    """The simulated raw files. Copy them before changing any."""
    everything.write(raw := tmp_path_factory.mktemp("demo_raw"), seed=0)
    return raw


@pytest.fixture(scope="session")
def demo_lake(request, tmp_path_factory):
    """Every table, built from the simulated files."""
    lake = tmp_path_factory.mktemp("demo_lake")
    if built := os.environ.get("SPORTLAKE_TEST_DEMO_LAKE"):
        return shutil.copytree(built, lake, dirs_exist_ok=True)
    build(lake, [request.getfixturevalue("demo_raw")], spark=request.getfixturevalue("spark"))
    return lake


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SPORTLAKE_TEST_DATA")
    if not folder:
        pytest.skip("set SPORTLAKE_TEST_DATA to a folder of real data (docs/architecture.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def corpus_lake(real_data, request, tmp_path_factory):
    if built := os.environ.get("SPORTLAKE_TEST_LAKE"):
        return Path(built)
    lake = tmp_path_factory.mktemp("corpus")
    build(lake, [real_data / "raw", real_data / "history"], spark=request.getfixturevalue("spark"))
    return lake


@pytest.fixture(scope="session")
def contents():
    """Each built table of a lake as its row count and a hash of its rows in any order."""

    def summarise(path):
        lake, sql = Lake(path), 'select count(*) as n, sum(hash(t))::text as h from "{}" t'
        built = {s.name for s in lake.snapshots()} & set(discover().tables) - {"runs"}
        return {name: lake.arrow(sql.format(name)).to_pylist() for name in built}

    return summarise

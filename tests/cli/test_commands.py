"""The commands that look after a lake, on the simulated one."""

import json
import shutil

import duckdb
import pytest
from click.testing import CliRunner
from deltalake import DeltaTable

from sportlake.cli.main import main
from sportlake.lake import Lake


def run(*words, code=0):
    result = CliRunner().invoke(main, [str(word) for word in words])
    assert result.exit_code == code, result.output
    return result.output


def test_spark_deltalake_and_duckdb_count_the_same_rows(spark, demo_lake):
    for name in ("events", "game_features", "nfl_rushes", "data_issues"):
        delta = DeltaTable(demo_lake / name)
        counted = len(duckdb.read_parquet(delta.file_uris())) if delta.file_uris() else 0
        assert Lake(demo_lake).spark(name).count() == delta.count() == counted


def test_check_audits_every_table_and_reports_matches(demo_lake):
    output = " ".join(run("check", "--lake", demo_lake).split())
    assert "odds matched, in odds 1344" in output
    assert "tables pass their audits" in output
    assert Lake(demo_lake).simulated


def test_status_and_a_dry_run_see_a_removed_file_without_building(demo_raw, demo_lake, tmp_path):
    states = json.loads(run("status", "--lake", demo_lake, "--format", "json"))
    assert {row["state"] for row in states} == {"fresh"}
    raw = shutil.copytree(demo_raw, tmp_path / "raw")
    max((raw / "odds").iterdir()).unlink()
    version = Lake(demo_lake).snapshot("odds").version
    lines = run("build", "--dry-run", "--raw", raw, "--lake", demo_lake).splitlines()
    states = dict(line.split(maxsplit=1) for line in lines)
    assert (states["events"], states["odds"]) == ("fresh", "stale 2024")
    assert states["game_features"].startswith("stale if")
    assert Lake(demo_lake).snapshot("odds").version == version


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["build", "--raw", "nowhere"], 1, "is missing or empty"),
        (["build", "--seasons", "2019-2010"], 2, "such as 2019 or 2010-2019"),
        (["tables", "--lake", "nowhere"], 2, "There is no lake"),
        (["demo", "--dir", "."], 2, "holds other files"),
    ],
)
def test_a_mistake_gets_a_sentence_and_leaves_nothing(words, code, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("")
    assert message in run(*words, code=code)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]

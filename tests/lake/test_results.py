"""Saving small tables, and reading, comparing and cleaning their versions."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from click.testing import CliRunner

from sportlake.cli.main import main
from sportlake.lake import Lake
from sportlake.lake.cleaning import clean
from sportlake.lake.errors import SportlakeError
from sportlake.lake.table import INT, TEXT, Column, Table
from sportlake.lake.writer import save

NAME, RUNS = Column("name", TEXT, "Who.", "morning"), Column("runs", INT, "How many.", "after")
TALLY = Table("tally", "Runs by name.", ["name"], [NAME, RUNS])


def add(lake, name, runs):
    save(lake, TALLY, pa.table({"name": [name], "runs": [runs]}), replace={"name": name})


@pytest.fixture
def lake(tmp_path):
    for name, runs in [("=1+1", 1), ("O'Neil", 2), ("O'Neil", 3)]:
        add(tmp_path, name, runs)
    return Lake(tmp_path)


def run(lake, *words):
    return CliRunner().invoke(main, [*words, "--lake", lake.path])


def test_saving_replaces_only_the_named_rows(lake):
    assert lake.read("tally").to_numpy().tolist() == [["=1+1", 1], ["O'Neil", 3]]
    assert lake.query("select runs from tally where name = ?", ["O'Neil"]).runs.tolist() == [3]


def test_saved_rows_survive_a_new_column(lake):
    wider = Table("tally", "Runs by name.", ["name"], [NAME, RUNS, Column("hits", INT, "Hits.")])
    save(lake, wider, pa.table({"name": ["Z"], "runs": [0], "hits": [9]}))
    assert lake.arrow("select hits from tally order by name")[0].to_pylist() == [None, None, 9]


def test_a_formula_stays_text_in_csv_and_exact_in_json(lake):
    sql = "select name, -runs as runs from tally where runs = 1"
    assert run(lake, "query", sql, "--format", "csv").output.splitlines()[1] == '"\'=1+1",-1'
    found = json.loads(run(lake, "query", sql, "--format", "json").output)
    assert found == [{"name": "=1+1", "runs": -1}]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["query", "from taly"], "Did you mean tally?"),
        (["query", "select rns from tally"], '"runs"'),
        (["query", "delete from tally"], "one SELECT"),
        (["query", "from tally", "--as-of", "2001-01-01"], "had not been built"),
        (["describe", "../tally"], "There is no table"),
    ],
)
def test_a_wrong_call_exits_2_with_advice(lake, words, message):
    result = run(lake, *words)
    assert result.exit_code == 2
    assert message in result.output


def test_describe_and_tables_read_what_is_stored_with_the_table(lake):
    assert "Runs by name." in run(lake, "tables").output
    assert "runs int32 after How many." in " ".join(run(lake, "describe", "tally").output.split())


def test_diff_shows_the_last_change_or_any_span(lake):
    changed = json.loads(run(lake, "diff", "tally", "--format", "json").output)
    assert changed == [{"name": "O'Neil", "change": "changed", "detail": "runs: 2 -> 3"}]
    assert "added" in run(lake, "diff", "tally", "--from", "0").output


def test_cleaning_keeps_pinned_and_current_versions_and_nothing_else(lake):
    lake.pin("tally", 0, "a model")
    for file in Path(lake.path).glob("tally/*.parquet"):
        os.utime(file, (1, 1))  # what counts is when a file left the table, not when it was written
    assert clean(lake, keep_days=1) == {"tally": 0}
    assert clean(lake, keep_days=0) == {"tally": 1}
    kept = [lake.snapshot("tally", version) for version in (0, 1, None)]
    assert [s.filesystem.exists(s.files[0]) for s in kept] == [True, False, True]
    assert "`clean` has removed version 1" in run(lake, "diff", "tally").output
    add(lake, "Z", 4)
    assert len(lake.read("tally")) == 3


def test_queries_import_neither_spark_nor_tensorflow(lake):
    code = (
        "import sys; from sportlake.lake import Lake; Lake(sys.argv[1]).read('tally'); "
        "sys.exit(bool({'pyspark', 'tensorflow'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-P", "-c", code, lake.path]).returncode == 0


def test_a_repeated_key_is_not_saved(lake):
    with pytest.raises(SportlakeError, match="repeats"):
        save(lake, TALLY, pa.table({"name": ["O'Neil"], "runs": [0]}))
    assert len(lake.read("tally")) == 2

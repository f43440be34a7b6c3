"""The runner, on a catalog of its own: runs scored, and totals that reach back over seasons."""

import os
import shutil
from dataclasses import replace
from datetime import datetime

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from pyspark import cloudpickle

from sportlake.jobs.catalog import Catalog
from sportlake.jobs.runner import build
from sportlake.jobs.runner.outlook import outlook
from sportlake.jobs.runner.plan import Request
from sportlake.lake import Lake, layout
from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.source import Source
from sportlake.lake.table import INT, LONG, SEASON, TEXT, Column, Table, between, table
from sportlake.lake.tabular import read_rows

TEAM = Column("team", TEXT, "The team.", "morning")
SCORES = Table(
    "scores",
    "Runs scored.",
    ["team", "season"],
    [SEASON, TEAM, Column("runs", INT, "Runs.", "after")],
    [between("runs", 0, 99)],
)


def season_of(file):
    return [int(file.basename[:4])]


def read_scores(task):
    for file in task.files:
        rows = read_rows(file, {"team": TEXT, "runs": INT}, set_aside=task.set_aside)
        yield SCORES, rows.append_column("season", pa.repeat(task.seasons[0], len(rows)))


@table(
    key=["team", "season"],
    columns=[SEASON, TEAM, Column("total", LONG, "So far.")],
    history=["scores"],
)
def careers(scores):
    """Runs up to each season."""
    total = "sum(runs) over (partition by team order by season) as total"
    return scores.selectExpr("season", "team", total)


SOURCE = Source("box", [SCORES], ["box"], ["*.csv"], read_scores, season_of)
CATALOG = Catalog((careers, SOURCE))


class Place:
    def __init__(self, folder, spark):
        self.raw, self.lake, self.spark = folder / "raw", folder / "my lake [é]", spark
        (self.raw / "box").mkdir(parents=True)
        (self.raw / "notes.txt").write_text("kept")

    def write(self, season, text):
        (self.raw / "box" / f"{season}.csv").write_text(f"team,runs\n{text}\n")

    def build(self, catalog=CATALOG, **options):
        return build(self.lake, [self.raw], spark=self.spark, catalog=catalog, **options)

    def rows(self, sql="select season, total from careers order by all"):
        return [tuple(row.values()) for row in Lake(self.lake).arrow(sql).to_pylist()]


@pytest.fixture
def place(tmp_path, spark, request):
    # Workers cannot import a test module, so its functions travel by value.
    cloudpickle.register_pickle_by_value(request.module)
    place = Place(tmp_path, spark)
    for season in (2001, 2002, 2003):
        place.write(season, "AAA,1")
    return place


def test_spark_deltalake_and_duckdb_read_the_same_rows(place, spark):
    assert place.build() == ["scores", "careers"]
    assert place.rows() == [(2001, 1), (2002, 2), (2003, 3)]
    path = str(place.lake / "careers")
    assert spark.read.format("delta").load(path).where("season > 2001").count() == 2
    assert DeltaTable(path).count() == Lake(place.lake).snapshot("careers").rows == 3
    assert Lake(place.lake).snapshot("scores").known["runs"] == "after"
    assert Lake(place.lake).snapshot("scores").key == ["team", "season"]


def test_a_correction_rebuilds_its_season_and_later_careers_only(place):
    place.build()
    before, first = datetime.now(), Lake(place.lake).snapshot("careers").files[0]
    assert build(place.lake, [place.raw], spark=object(), catalog=CATALOG) == []
    place.write(2002, "AAA,11\nBBB,lots")
    assert outlook(CATALOG, Request(str(place.lake), [str(place.raw)], dry_run=True)) == {
        "scores": "stale 2002",
        "careers": "stale if scores changes",
    }
    place.build()
    assert place.rows() == [(2001, 1), (2002, 12), (2003, 13)]
    assert Lake(place.lake).snapshot("careers").files[0] == first
    assert place.rows("select seasons from runs order by started")[2:] == [
        ("2002",),
        ("2002-2003",),
    ]
    assert place.rows("from data_issues") == [
        ("box", "box/2002.csv", 3, "unreadable runs: 'lots'", 2002)
    ]
    assert Lake(place.lake, as_of=before).query("select max(total) from careers").iat[0, 0] == 3

    os.utime(place.raw / "box/2001.csv", (1, 1))
    assert place.build() == ["scores"]

    (place.raw / "box/2002.csv").unlink()
    place.build()
    assert place.rows() == [(2001, 1), (2003, 2)]
    assert place.rows("from data_issues") == []


def test_a_table_that_reads_only_last_season_is_spared_older_corrections(place):
    @table(key=["team", "season"], columns=careers.table.columns, last_season=["scores"])
    def pairs(scores):
        two = "over (partition by team order by season range 1 preceding)"
        return scores.selectExpr("season", "team", f"sum(runs) {two} as total")

    place.build(catalog := Catalog((pairs, SOURCE)))
    place.write(2001, "AAA,11")
    place.build(catalog)
    assert place.rows("select total from pairs order by season") == [(11,), (12,), (2,)]
    assert place.rows("select seasons from runs order by started")[-1] == ("2001-2002",)


def test_seasons_limits_what_is_read_and_deletes_nothing(place):
    place.build(seasons=range(2002, 2004))
    assert place.rows() == [(2002, 1), (2003, 2)]
    (place.raw / "box/2003.csv").unlink()
    place.build(seasons=range(2001, 2002))
    assert place.rows() == [(2001, 1), (2002, 2), (2003, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AAA,100", "'runs is between 0 and 99' fails on 1 rows, such as AAA 2002"),
        ("AAA,1\nAAA,2", "repeats"),
    ],
)
def test_a_failed_audit_leaves_the_last_good_version(place, text, message):
    place.build(tables=["scores"])
    place.write(2002, text)
    with pytest.raises(SportlakeError, match=message):
        place.build()
    assert place.rows("select sum(runs)::int from scores") == [(3,)]
    assert len(list((place.lake / "scores").glob("season=*/*"))) == 3
    assert place.rows("select status from runs order by started") == [("built",), ("failed",)]


def test_an_unreadable_file_is_named_with_its_line(place):
    (place.raw / "box/2002.csv").write_text("team,hits\nAAA,1\n")
    with pytest.raises(SportlakeError, match=r"^box/2002.csv, line 1: the header lacks runs$"):
        place.build()


def test_a_vanished_folder_never_empties_a_table_unasked(place):
    place.build()
    shutil.rmtree(place.raw / "box")
    with pytest.raises(SportlakeError, match="missing or empty"):
        place.build()
    assert len(place.rows()) == 3
    place.build(drop_missing=True)
    assert place.rows() == []


def test_files_that_no_longer_hold_any_row_never_empty_a_table_unasked(place):
    place.build(tables=["scores"])
    for season in (2001, 2002, 2003):
        place.write(season, "")
    with pytest.raises(SportlakeError, match="no longer give scores any rows"):
        place.build()
    assert len(place.rows("from scores")) == 3


def test_an_absent_source_is_reported_once_and_gives_empty_tables(place):
    shutil.rmtree(place.raw / "box")
    said = []
    for _ in range(2):
        place.build(say=said.append)
    assert [line.split()[:2] for line in said] == [["box", "absent:"]]
    assert list(Lake(place.lake).read("careers")) == ["season", "team", "total"]


def test_a_new_column_rebuilds_every_stored_season_and_keeps_old_versions(place):
    place.build(tables=["scores"])
    wider = replace(SCORES, columns=[*SCORES.columns, Column("line", LONG, "Its line.")])
    place.build(Catalog((replace(SOURCE, tables=[wider]),)), seasons=range(2003, 2004))
    assert place.rows("select season, line from scores order by 1") == [
        (2001, 2),
        (2002, 2),
        (2003, 2),
    ]
    assert Lake(place.lake).snapshot("scores", 0).schema.names == SCORES.names


def test_a_table_changed_by_another_program_is_readable_and_then_restored(place, spark):
    place.build(tables=["scores"])
    spark.sql(f"update delta.`{place.lake}/scores` set runs = 50 where season = 2002").collect()
    assert place.rows("select season from scores where runs = 50") == [(2002,)]
    place.build()
    assert place.rows() == [(2001, 1), (2002, 2), (2003, 3)]


def test_a_second_build_is_refused(place):
    with (
        layout.lock(str(place.lake), "build"),
        pytest.raises(SportlakeError, match="Another build"),
    ):
        place.build()


def test_a_lake_of_a_later_format_is_refused(place):
    (place.lake / "_sportlake").mkdir(parents=True)
    (place.lake / "_sportlake/lake.json").write_text('{"format": 99}')
    with pytest.raises(SportlakeError, match="Upgrade sportlake"):
        place.build()


def test_a_misspelt_table_gets_a_suggestion(place):
    with pytest.raises(UsageError, match="Did you mean careers"):
        place.build(tables=["carers"])

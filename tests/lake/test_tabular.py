import gzip
import io
import resource
import subprocess
import sys
import zipfile
from datetime import date

import openpyxl
import pytest

from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile, list_files
from sportlake.lake.table import DATE, FLAG, INT, REAL, TEXT
from sportlake.lake.tabular import read_rows, rewrite

TYPES = {"game_date": DATE, "name": TEXT, "speed": REAL, "price": INT, "night": FLAG}
HEADER = "game_date,name,speed,price,night\n"
CLEAN = HEADER + "2019-04-13,Peña,92.5,1150,true\n2019-05-02,B,,-110,false\n"
ROWS = [(date(2019, 4, 13), "Peña", 92.5, 1150, True), (date(2019, 5, 2), "B", None, -110, False)]


def values(content, name="a.csv", **options):
    file = RawFile.holding(name, content.encode() if isinstance(content, str) else content)
    return [tuple(row.values())[:-1] for row in read_rows(file, TYPES, **options).to_pylist()]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("game_date,name", " Game Date ,NAME"),
        "Prices, April\n\n" + CLEAN,
        "Prices,,,,\n" + CLEAN,
        CLEAN.replace("true\n", "true\n\n,,,,\n  \n" + HEADER),
        CLEAN.replace("2019-04-13", "4/13/19").replace("2019-05-02", "5/2/19"),
        CLEAN.replace("2019-04-13", "13/04/2019").replace("2019-05-02", "02/05/2019"),
        CLEAN.replace("2019-04-13", "13.04.2019").replace("2019-05-02", "2.5.2019"),
        CLEAN.replace("2019-04-13", '"Apr 13, 2019"').replace("2019-05-02", "20190502"),
        CLEAN.replace("2019-04-13", "43568").replace("2019-05-02", "2019/05/02 00:00:00"),
        CLEAN.replace("1150", '"+1,150"').replace("-110", "−110.0").replace("true", "YES"),
        CLEAN.replace("-110", "－１１０．０"),
        CLEAN.replace(",", " , ").replace("B ,  ,", "B , null ,"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    assert values(saved) == ROWS


def test_compressed_parquet_and_workbook_forms_read_alike():
    rows = read_rows(RawFile.holding("a.csv", CLEAN.encode()), TYPES)
    assert values(gzip.compress(CLEAN.encode()), "a.CSV.gz") == ROWS
    for name in ("a.parquet", "a.xlsx", "a.csv"):
        assert values(rewrite(RawFile.holding(name, b""), rows), name) == ROWS


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (
            CLEAN.replace("2019-04-13", "4/3/2019"),
            "line 2: game_date '4/3/2019' can be read in two",
        ),
        (CLEAN.replace("92.5", '"92,500"'), "line 2: speed '92,500' can be read in two ways"),
        (CLEAN.replace("speed", "pace"), "line 1: the header lacks speed"),
        (CLEAN.encode("cp1252"), "line 2: the text is not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("<!DOCTYPE html><p>Sorry", "web page"),
        ("", "empty"),
        (CLEAN + "x" * 20_000_000, "8 MB limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_ambiguous_or_wrong_file_gets_its_cause(saved, message):
    with pytest.raises(InputError, match=message):
        values(saved)


def test_bad_rows_are_set_aside_with_their_lines():
    issues = []
    text = CLEAN.replace("true\n", "true\n2019-04-14,cut\n\n404,C,1,1,t\n2019-04-14,D,inf,1,t\n")
    assert values(text, set_aside=lambda *issue: issues.append(issue[1:])) == ROWS
    assert sorted(issues) == [
        (3, "wrong number of fields: 2 where the header has 5"),
        (5, "unreadable game_date: '404'"),
        (6, "unreadable speed: 'inf'"),
    ]


def test_a_cut_off_archive_is_never_read_as_a_shorter_file():
    with pytest.raises(InputError, match="cut off"):
        values(gzip.compress(CLEAN.encode() * 50)[:-20], "a.csv.gz")


def test_zips_and_links_are_opened_and_clutter_is_not(tmp_path):
    (tmp_path / "odds").mkdir()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/b.csv").write_text("b")
    (tmp_path / "odds/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "odds/~$open.xlsx").write_text("")
    with zipfile.ZipFile(tmp_path / "odds/é 1.zip", "w") as archive:
        archive.writestr("a.csv", "a")
        archive.writestr("__MACOSX/._a.csv", "")
    found = {file.name: file.read_text() for file in list_files(str(tmp_path), "odds")}
    assert found == {"odds/link/b.csv": "b", "odds/é 1.zip/a.csv": "a"}


def sparse_workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content)
    return content.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize(
    ("name", "content", "call"),
    [
        ("a.gz", lambda: gzip.compress(bytes(2**24)) * 250, "file.read_bytes()"),
        ("a.xlsx", sparse_workbook, "read_sheets(file)"),
    ],
)
def test_a_small_file_that_expands_to_gigabytes_is_refused_under_a_memory_cap(
    tmp_path, name, content, call
):
    (tmp_path / name).write_bytes(content())
    code = f"from sportlake.lake.workbooks import *; file = RawFile.at('{name}'); {call}"
    result = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2),
    )
    assert f"InputError: {name}" in result.stderr
    assert "limit" in result.stderr.splitlines()[-1]

"""Downloads, against a server on this machine that stands in for every site."""

import io
import json
import threading
import time
import zipfile
import zlib
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from sportlake.cli.main import main
from sportlake.jobs import downloads
from sportlake.lake.errors import SportlakeError
from sportlake.lake.files import list_files

SEASON = range(2019, 2020)
EVENTS = "/events/2019eve.zip"
PITCHES = b"\xef\xbb\xbfpitch_type,game_pk\n"


class Handler(BaseHTTPRequestHandler):
    """A page is bytes, a status, a function of the query, or a list of those to give in turn."""

    def do_GET(self):
        url = urlsplit(self.path)
        self.server.asked.append(self.path)
        page = self.server.pages.get(url.path, 404)
        page = page.pop(0) if isinstance(page, list) else page
        page = page(parse_qs(url.query)) if callable(page) else page
        status, body = (page, b"") if isinstance(page, int) else (200, page)
        tag = f'"{zlib.crc32(body)}"'
        if self.server.tags and status == 200 and self.headers["If-None-Match"] == tag:
            status, body = 304, b""
        self.server.statuses.append(status)
        self.send_response(status)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) + (url.path in self.server.broken)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.asked, server.statuses, server.broken = {}, [], [], set()
        server.tags = True
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(downloads, "SITES", dict.fromkeys(downloads.SITES, (url, 0.0)))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(tmp_path, site):
    def run(source, today=date(2022, 1, 1), **options):
        site.asked.clear()
        site.statuses.clear()
        said = []
        downloads.download([source], tmp_path, SEASON, say=said.append, today=today, **options)
        return " ".join(said[0].split()[1:])

    return run


def zipped(text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("file.txt"), text)
    return content.getvalue()


@pytest.fixture
def retrosheet(site, tmp_path):
    logs = [f"/gamelogs/gl{name}.zip" for name in ("2019", "wc", "dv", "lc", "ws")]
    site.pages |= dict.fromkeys([EVENTS, "/schedule/2019SKED.zip", *logs], zipped("first"))
    return tmp_path / "retrosheet/events/2019eve.zip"


def test_only_what_changed_is_fetched_again(fetch, site, retrosheet):
    assert fetch("retrosheet") == "7 downloaded, 1 not published"
    site.pages[EVENTS] = zipped("corrected")
    assert fetch("retrosheet") == "1 downloaded, 1 not published, 6 unchanged"
    assert site.statuses.count(304) == 6
    assert retrosheet.read_bytes() == zipped("corrected")


def test_the_same_bytes_leave_a_file_untouched(fetch, site, retrosheet):
    site.tags = False
    fetch("retrosheet")
    written = retrosheet.stat().st_mtime_ns
    fetch("retrosheet")
    assert retrosheet.stat().st_mtime_ns == written


def test_a_deleted_file_is_fetched_again(fetch, retrosheet):
    fetch("retrosheet")
    retrosheet.unlink()
    fetch("retrosheet")
    assert retrosheet.exists()


def test_a_busy_server_is_asked_again(fetch, site, retrosheet):
    site.pages[EVENTS] = [503, 429, zipped("at last")]
    fetch("retrosheet")
    assert retrosheet.read_bytes() == zipped("at last")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"\n<!DOCTYPE html><p>Down for maintenance", "web page"),
        (zipped("second")[:-30], "not a whole zip"),
        (b"", "not a whole zip"),
        (404, "404"),
        (500, "500"),
        (None, "IncompleteRead"),
    ],
)
def test_a_bad_reply_never_replaces_data_or_stops_the_rest(fetch, site, retrosheet, reply, cause):
    fetch("retrosheet")
    site.pages[EVENTS] = zipped("second") if reply is None else reply
    site.broken = {EVENTS} if reply is None else set()
    with pytest.raises(SportlakeError, match=f"2019eve.zip: .*{cause}"):
        fetch("retrosheet")
    assert [file.read_bytes() for file in retrosheet.parent.iterdir()] == [zipped("first")]
    assert "/gamelogs/gl2019.zip" in site.asked


def test_an_oversized_reply_is_refused(fetch, retrosheet, monkeypatch):
    monkeypatch.setattr("sportlake.jobs.downloads.client.MOST_BYTES_AT_ONCE", 50)
    with pytest.raises(SportlakeError, match="the reply passes"):
        fetch("retrosheet")
    assert not retrosheet.exists()


def test_a_site_that_keeps_failing_is_left_alone(fetch, site):
    with pytest.raises(SportlakeError, match="gave up"):
        fetch("register")
    assert len(site.asked) == 5


def test_requests_are_spaced(fetch, retrosheet, monkeypatch):
    waits = []
    # Only the client's clock: Spark's threads also call `time.sleep`.
    clock = SimpleNamespace(sleep=waits.append, monotonic=time.monotonic)
    monkeypatch.setattr("sportlake.jobs.downloads.client.time", clock)
    downloads.SITES["retrosheet"] = (downloads.SITES["retrosheet"][0], 1000)
    fetch("retrosheet")
    assert waits == pytest.approx([0] + [1000] * 7, abs=60)


def test_savant_goes_by_day_and_asks_again_only_about_recent_days(fetch, site, tmp_path):
    def search(query):
        assert query["game_date_gt"] == query["game_date_lt"]
        return PITCHES + b"FF,1\n" * (query["game_date_gt"][0] >= "2019-03-20")

    site.pages["/statcast_search/csv"] = search
    assert fetch("savant", today=date(2019, 3, 25)) == "5 downloaded, 5 without data"
    assert list_files(str(tmp_path), "pitches")[0].read_bytes() == PITCHES + b"FF,1\n"
    fetch("savant", today=date(2019, 3, 26))
    assert [path[-2:] for path in site.asked] == ["22", "23", "24", "25"]
    fetch("savant", today=date(2019, 3, 26), refresh=True)
    assert len(site.asked) == 11


def test_a_blank_reply_from_savant_is_not_taken_as_final(fetch, site):
    site.pages["/statcast_search/csv"] = b""
    fetch("savant", today=date(2019, 3, 25))
    site.pages["/statcast_search/csv"] = PITCHES + b"FF,1\n"
    assert fetch("savant", today=date(2019, 3, 25)) == "10 downloaded"


@pytest.mark.parametrize(
    "reply",
    [b'error\n"Error: Query Timeout."', PITCHES + b"FF,1\n" * 25_000, PITCHES + b"FF,1\nF"],
    ids=["timeout", "row cap", "half a row"],
)
def test_savants_silent_failures_are_failures(fetch, site, tmp_path, reply):
    site.pages["/statcast_search/csv"] = reply
    with pytest.raises(SportlakeError, match="statcast_2019-03-15"):
        fetch("savant", today=date(2019, 3, 16))
    assert list_files(str(tmp_path), "pitches") == []


def test_feeds_are_fetched_for_games_begun_until_they_are_final(fetch, site, tmp_path):
    states = {1: ("Final", "F"), 2: ("Final", "D"), 3: ("Live", "U"), 4: ("Preview", "S")}
    games = [
        {"gamePk": number, "status": {"abstractGameState": state, "codedGameState": code}}
        for number, (state, code) in states.items()
    ]
    schedule = {"dates": [{"date": "2019-06-04", "games": games}]}
    site.pages["/v1/schedule"] = json.dumps(schedule).encode()
    site.pages |= {f"/v1.1/game/{number}/feed/live": b'{"liveData": {}}' for number in states}
    fetch("statsapi", today=date(2019, 6, 20))
    names = {file.basename for file in list_files(str(tmp_path), "statsapi")}
    assert names == {"schedule.json", "1.json", "3.json"}
    assert "probablePitcher" in site.asked[0]
    fetch("statsapi", today=date(2019, 6, 21))
    assert site.asked[1:] == ["/v1.1/game/3/feed/live"]


def test_only_the_stations_that_parks_need_are_fetched(fetch, site, tmp_path):
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/parks.csv").write_text(
        "park_id,latitude,longitude,last_season\nOWN01,10,10,\nOLD01,20,20,1990"
    )
    stations = {
        "ZZ000CLOSED": (10.01, 10, "TMAX 1950 2016"),
        "ZZ00000RAIN": (10.02, 10, "PRCP 1950 2022"),
        "ZZ0000FIRST": (10.03, 10, "TMAX 1950 2022"),
        "ZZ000SECOND": (10.04, 10, "TMAX 1950 2022"),
        "ZZ0000THIRD": (10.05, 10, "TMAX 1950 2022"),
        "ZZ00AIRPORT": (10.30, 10, "AWND 1984 2022"),
        "ZZ00OLDPARK": (20.00, 20, "TMAX 1950 2022"),
    }
    listing = "".join(f"{s} {n:8.4f} {e:9.4f} {span}\n" for s, (n, e, span) in stations.items())
    site.pages |= dict.fromkeys(["/ghcnd-stations.txt", "/ghcnd-inventory.txt"], listing.encode())
    site.pages |= {f"/all/{s}.dly": f"{s}201906TMAX{'  200  W' * 31}\n".encode() for s in stations}
    fetch("weather")
    fetched = {file.name[:11] for file in (tmp_path / "weather").glob("ZZ*")}
    assert fetched == {"ZZ0000FIRST", "ZZ000SECOND", "ZZ00AIRPORT"}
    assert (fetch("weather"), site.asked) == ("5 unchanged", [])

    site.pages["/all/ZZ0000FIRST.dly"] = site.pages["/all/ZZ0000FIRST.dly"][:100]
    with pytest.raises(SportlakeError, match=r"FIRST.*not a whole"):
        fetch("weather", refresh=True)


def test_the_command_fetches_what_it_can_and_says_where_the_rest_is(site, tmp_path):
    site.pages |= {f"/people-{part:x}.csv": b"key_mlbam,key_retro\n" for part in range(16)}
    done = CliRunner().invoke(main, ["download", "register", "odds", "--raw", str(tmp_path)])
    assert done.exit_code == 0
    assert "16 downloaded" in done.output and f"{tmp_path}/odds/" in done.output
    wrong = CliRunner().invoke(main, ["download", "savnt", "--raw", str(tmp_path)])
    assert wrong.exit_code == 2 and "Did you mean savant" in wrong.output

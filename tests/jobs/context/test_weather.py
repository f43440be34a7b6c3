import gzip
from datetime import date

import pytest

from sportlake.jobs.weather import GHCN
from sportlake.lake.errors import InputError

GAME = "BOS201906040"
NEAR, NEXT, FAR = "ZZ00000NEAR", "ZZ00000NEXT", "ZZ000000FAR"
# Due north of Fenway Park, at 11, 33 and 111 km.
STATIONS = {
    "weather/ghcnd-stations.txt": "".join(
        f"{station} {42.346 + degrees:8.4f} {-71.097:9.4f}   10.0 MA TEST\n"
        for station, degrees in ((FAR, 1), (NEXT, 0.3), (NEAR, 0.1))
    )
}


def dly(station, element, days, month="201906"):
    """`days` gives a day's value, or its value and quality flag."""
    cells = (days.get(day, -9999) for day in range(1, 32))
    flagged = (cell if isinstance(cell, tuple) else (cell, " ") for cell in cells)
    return f"{station}{month}{element}" + "".join(f"{v:5} {flag}W" for v, flag in flagged) + "\n"


def lines(station, element, days):
    return "".join(f"{station},201906{day:02},{element},{v},,,W,\n" for day, v in days.items())


@pytest.fixture
def weather(read, game):
    def run(files, games=None, **options):
        named = {f"weather/{name}": content for name, content in files.items()}
        return read(GHCN, STATIONS | named, games or [game()], **options)

    return run


def test_tenths_become_whole_units_for_the_day_and_the_day_before(weather):
    readings = {"TMAX": 256, "TMIN": -11, "PRCP": 53, "SNOW": 20, "AWND": 50}
    text = "".join(dly(NEAR, element, {3: 10, 4: value}) for element, value in readings.items())
    row = weather({"a.dly": text}).rows[GAME]
    names = ["high_c", "low_c", "precipitation_mm", "snow_mm", "wind_kmh", "yesterday_high_c"]
    assert [row[name] for name in names] == [25.6, -1.1, 5.3, 20, 18, 1]
    assert (row["station_id"], row["station_km"], row["roof"]) == (NEAR, 11.1, "open")


def test_every_layout_gives_the_same_rows(weather):
    days = {3: 201, 4: 256}
    header = "ID,DATE,ELEMENT,DATA_VALUE,M_FLAG,Q_FLAG,S_FLAG,OBS_TIME\n"
    expected = weather({"a.dly": dly(NEAR, "TMAX", days)}).rows
    for name, content in {
        "a.csv.gz": gzip.compress(lines(NEAR, "TMAX", days).encode()),
        "a.csv": header + lines(NEAR, "TMAX", days),
        "lower.csv": lines(NEAR, "TMAX", days).lower(),
        "lower.dly": dly(NEAR, "TMAX", days).lower(),
        "2019.csv": lines(FAR, "TMAX", {4: 1}) + lines(NEAR, "TMAX", days),
    }.items():
        assert weather({name: content}).rows == expected


@pytest.mark.parametrize(
    "nearest",
    [
        {"a.dly": dly(NEAR, "TMAX", {3: 200})},
        {"a.dly": dly(NEAR, "TMAX", {4: (999, "X")})},
        {"a.csv": f"{NEAR},20190604,TMAX,999,,X,W,"},
        {"a.csv": lines(NEAR, "TMAX", {4: -9999})},
        {"a.dly": dly(NEAR, "TMAX", {4: 200}, month="201606")},
    ],
    ids=["missing", "flagged", "flagged in CSV", "missing in CSV", "closed years ago"],
)
def test_the_next_station_fills_what_the_nearest_lacks(weather, nearest):
    row = weather(nearest | {"b.dly": dly(NEXT, "TMAX", {4: 230})}).rows[GAME]
    assert (row["high_c"], row["station_id"]) == (23, NEXT)


def test_each_element_comes_from_its_own_nearest_station(weather):
    files = {
        "a.dly": dly(NEAR, "PRCP", {4: 0}),
        "b.dly": dly(NEXT, "PRCP", {4: 90}) + dly(NEXT, "TMAX", {4: 230}),
    }
    row = weather(files).rows[GAME]
    assert (row["precipitation_mm"], row["high_c"]) == (0, 23)


def test_no_station_within_the_limit_means_null(weather):
    row = weather({"a.dly": dly(FAR, "TMAX", {4: 230})}).rows[GAME]
    assert row["high_c"] is row["station_id"] is None


def test_the_thirty_first_of_june_is_not_the_first_of_july(weather, game):
    found = weather({"a.dly": dly(NEAR, "TMAX", {31: 230})}, [game(day=date(2019, 7, 1))])
    assert found.rows["BOS201907010"]["high_c"] is None


def test_the_scorers_notes_stand_beside_the_station(weather, game):
    games = [
        game(1, temperature_f=68, wind_mph=10, wind_direction="tocf"),
        game(2, park_id="STP01"),
        game(3, park_id="SEA03", sky="dome"),
        game(4, park_id="SEA03", sky="sunny"),
        game(5, park_id="SEA03"),
    ]
    rows = list(weather({}, games).rows.values())
    assert (rows[0]["game_temperature_c"], rows[0]["game_wind_kmh"]) == (20, 16.1)
    assert [row["indoors"] for row in rows] == [False, True, True, False, None]


def test_what_cannot_be_used_is_reported(weather, game):
    damaged = dly(NEAR, "TMIN", {4: 100})[:100] + "\n" + dly(NEAR, "TMAX", {4: 230}) + "<html>"
    files = {"a.dly": damaged, "b.csv": lines("ZZ0UNLISTED", "TMAX", {4: 1})}
    found = weather(files, [game(), game(1, park_id="XXX01")])
    assert found.rows[GAME]["high_c"] == 23
    assert sorted(zip(found.kinds, (issue.line for issue in found.issues), strict=True)) == [
        ("park without a position", None),
        ("unknown station", None),
        ("unreadable line", 1),
        ("unreadable line", 3),
    ]


def test_readings_without_the_station_list_are_refused(read, game):
    with pytest.raises(InputError, match=r"ghcnd-stations\.txt"):
        read(GHCN, {"weather/a.dly": dly(NEAR, "TMAX", {4: 230})}, [game()])


def test_an_export_in_unstated_units_is_refused(weather):
    with pytest.raises(InputError, match="units"):
        weather({"export.csv": f"STATION,DATE,TMAX\n{NEAR},2019-06-04,78"})


@pytest.mark.parametrize(("name", "layout"), [("a.dly", dly), ("a.csv", lines)])
def test_the_morning_knows_only_earlier_days(weather, name, layout):
    files = {name: layout(NEAR, "TMAX", {3: 201, 4: 256})}
    found = weather(files, morning=date(2019, 6, 4))
    assert (found.rows[GAME]["yesterday_high_c"], found.rows[GAME]["high_c"]) == (20.1, None)
    assert found.issues == []

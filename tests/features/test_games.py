"""A two-team league, small enough to check by hand, through every game feature table."""

from datetime import date

import pyarrow as pa
import pytest

from sportlake.features.conditions import GAME, ODDS, RESULT, WEATHER
from sportlake.features.games import game_features
from sportlake.features.stats import WOBA_COUNTS
from sportlake.jobs.catalog import discover
from sportlake.lake.settings import table_settings

CATALOG = discover()
EAST, WEST = "EAST1", "WEST1"
PARKS = [
    {"park_id": EAST, "latitude": 40.0, "longitude": -75.0, "time_zone": "America/New_York"},
    {"park_id": WEST, "latitude": 34.0, "longitude": -118.0, "time_zone": "America/Los_Angeles"},
]
# Every start and every relief outing is the same, but for its runs and AAA's extra home run.
START = {"outs": 18, "pa": 26, "ab": 22, "h": 5, "doubles": 1, "bb": 3, "ibb": 1, "sf": 1, "so": 6}
RELIEF = {"outs": 9, "pa": 11, "ab": 10, "h": 1, "bb": 1, "so": 4}


def april(day):
    return date(2019, 4, day)


def game(day, home, runs=None, number=0, **changes):
    """`runs` are AAA's and BBB's."""
    away = "BBB" if home == "AAA" else "AAA"
    row = {
        "game_id": f"{home}{day:%Y%m%d}{number}",
        "season": day.year,
        "game_date": day,
        "game_number": number,
        "game_type": "regular",
        "park_id": EAST if home == "AAA" else WEST,
        "designated_hitter": False,
        "status": "scheduled",
    }
    for side, team in (("home", home), ("away", away)):
        row |= {f"{side}_team": team, f"{side}_starter_id": f"{team}-ace"}
        row[f"{side}_starter_hand"] = "L" if team == "BBB" else "R"
        if runs:
            row[f"{side}_score"] = runs[team == "BBB"]
            row[f"{side}_lineup"] = f"{team}-bat,{team}-ace"
    if runs:
        winner = None if runs[0] == runs[1] else "AAA" if runs[0] > runs[1] else "BBB"
        row |= {"status": "final", "known_on": day, "winner": winner}
    return row | changes


GAMES = [
    game(date(2018, 9, 29), "BBB", (2, 1)),
    game(date(2018, 9, 30), "AAA", (9, 4)),
    game(april(1), "AAA", (5, 3)),
    game(april(2), "AAA", (2, 1), number=1),
    game(april(2), "AAA", (4, 0), number=2),
    game(april(3), "AAA", (1, 8), known_on=april(6)),
    game(april(5), "BBB", (3, 3)),
    game(april(6), "BBB", (0, 1)),
    game(april(7), "AAA", (20, 0), game_type="allstar"),
    game(april(8), "BBB", (7, 0), game_type="wildcard"),
    game(april(9), "BBB", home_starter_id=None, away_starter_id="AAA-rookie"),
    game(date(2020, 7, 1), "AAA", home_team="NEW", away_starter_id=None, away_starter_name="Kid"),
]
ALIASES = [{"team": team, "franchise": "AAA"} for team in ("AAA", "NEW")]


def box_scores(games):
    pitching, batting = [], []
    for row in games:
        if row["status"] != "final" or row["game_type"] == "allstar":
            continue
        for side, other in (("home", "away"), ("away", "home")):
            team, runs = row[f"{side}_team"], row[f"{other}_score"]
            shared = ("game_id", "season", "game_date", "known_on", "game_type", "park_id")
            line = {name: row[name] for name in shared} | {"team": team}
            line |= {"opponent": row[f"{other}_team"], "sb": 0, "cs": 0, "so": 0}
            line |= dict.fromkeys(WOBA_COUNTS, 0)
            start = {"hand": row[f"{side}_starter_hand"], "r": runs, "er": runs, "pitches": 90}
            start |= {"player_id": f"{team}-ace", "started": True, "hr": int(team == "BBB")}
            relief = {"hand": "R", "r": 0, "er": 0, "pitches": 40, "started": False}
            pitching += [
                line | START | start,
                line | RELIEF | relief | {"player_id": f"{team}-pen"},
            ]
            hits = {"pa": 4, "ab": 4, "h": 3 * (team == "AAA")}
            batting += [
                line | hits | {"player_id": f"{team}-bat"},
                line | {"player_id": f"{team}-ace", "pa": 3, "ab": 3},
            ]
    return {"pitching_lines": pitching, "batting_lines": batting}


@pytest.fixture(scope="module")
def built(spark, frame):
    """Each table's rows, with every table made from the collected rows of its inputs."""
    rows = {"games": GAMES, "parks": PARKS, "team_aliases": ALIASES, **box_scores(GAMES)}
    for step in CATALOG.ordered(["game_features", "pitcher_daily"]):
        if callable(step):
            inputs = {name: frame(CATALOG.tables[name], rows.get(name, [])) for name in step.inputs}
            if "settings" in step.parameters:
                inputs["settings"] = table_settings(step.name)
            made = step(**inputs).select(step.table.names).toArrow()
            rows[step.name] = made.cast(pa.schema(step.table.schema)).to_pylist()
    return rows


@pytest.fixture(scope="module")
def one(built):
    def find(table, **key):
        (row,) = [row for row in built[table] if key.items() <= row.items()]
        return row

    return find


def test_a_morning_counts_only_the_games_of_earlier_days(one):
    assert one("team_daily", team="AAA", date=april(1))["games"] == 0
    second = one("team_daily", team="AAA", date=april(2))
    assert (second["games"], second["r"], second["h"], second["hr"]) == (1, 5, 6, 1)


def test_game_one_of_a_double_header_does_not_feed_game_two(one):
    first, second = (one("game_features", game_id=f"AAA20190402{n}") for n in (1, 2))
    differing = {
        column.name
        for column in game_features.table.columns
        if column.known == "morning" and first[column.name] != second[column.name]
    }
    assert differing == {"game_id", "game_number", "home_rest_days", "away_rest_days"}
    assert first["home_lineup_strength"] == second["home_lineup_strength"]


def test_a_suspended_game_counts_from_the_morning_after_it_ends(one):
    allowed = [one("team_daily", team="AAA", date=april(day))["runs_allowed"] for day in (4, 6, 7)]
    assert allowed == [4, 7, 16]
    assert one("pitcher_daily", player_id="AAA-ace", date=april(6))["starts"] == 4


def test_off_days_have_rows_until_the_morning_after_the_last_game(built):
    days = [r["date"] for r in built["team_daily"] if (r["team"], r["season"]) == ("AAA", 2019)]
    assert sorted(days) == [april(day) for day in range(1, 11)]


def test_a_pitcher_has_no_row_before_anyone_knew_of_him(built):
    def first(player):
        rows = built["pitcher_daily"]
        return min(r["date"] for r in rows if (r["player_id"], r["season"]) == (player, 2019))

    assert [first(p) for p in ("AAA-ace", "AAA-pen", "AAA-rookie")] == [april(d) for d in (1, 2, 9)]


def test_starters_are_pitcher_dailys_rows_on_the_days_of_listed_starts(built, one):
    listed = {(r["starter_id"], r["game_date"]) for r in built["team_games"] if r["starter_id"]}
    assert sorted((r["player_id"], r["date"]) for r in built["starters"]) == sorted(listed)
    for row in built["starters"]:
        daily = one("pitcher_daily", player_id=row["player_id"], date=row["date"])
        assert row.items() <= daily.items()


def test_all_star_games_count_nowhere_and_postseason_games_only_as_recent_form(built, one):
    assert "allstar" not in {row["game_type"] for row in built["game_features"]}
    last = one("team_daily", team="AAA", date=april(9))
    assert (last["games"], last["r"], last["wins"], last["losses"]) == (6, 15, 3, 2)
    assert last["recent_runs_per_game"] == pytest.approx(22 / 7)


def test_streaks_and_records_follow_the_order_in_which_games_ended(one):
    aaa = [one("team_daily", team="AAA", date=april(day)) for day in (1, 3, 6, 7, 9)]
    assert [row["streak"] for row in aaa] == [0, 3, 3, -2, 1]
    assert (aaa[3]["home_record"], aaa[3]["road_record"], aaa[3]["last_ten"]) == (2, -1, 1)


def test_pitching_rates_follow_their_definitions(one):
    ace = one("pitcher_daily", player_id="BBB-ace", date=april(2))
    cfip = one("league_daily", date=april(2))["cfip"]
    expected = {"era": 7.5, "whip": 8 / 6, "k9": 9, "k_bb": 2, "innings_per_start": 6}
    expected |= {"fip": (13 + 9 - 12) / 6 + cfip, "career_era": 8, "career_games": 3}
    assert {name: ace[name] for name in expected} == pytest.approx(expected)


def test_woba_leaves_out_intentional_walks_once_and_splits_by_the_pitchers_hand(one):
    team, league = one("team_daily", team="AAA", date=april(2)), one("league_daily", date=april(2))
    off_the_starter = 2 * league["w_bb"] + 3 * league["w_1b"] + league["w_2b"] + league["w_hr"]
    off_the_bullpen = league["w_bb"] + league["w_1b"]
    assert team["woba"] == pytest.approx((off_the_starter + off_the_bullpen) / 36)
    assert team["woba_vs_l"] == pytest.approx(off_the_starter / 25)
    assert team["ops"] == pytest.approx(10 / 37 + 10 / 32)
    assert one("game_features", game_id="AAA201904021")["home_woba_vs_hand"] == team["woba_vs_l"]


def test_the_league_is_average_by_its_own_weights(one):
    league = one("league_daily", date=april(3))
    teams = [one("team_daily", team=team, date=april(3)) for team in ("AAA", "BBB")]
    assert league["fip"] == pytest.approx(league["era"])
    assert league["woba"] == pytest.approx(9 / 36)
    assert teams[0]["wraa"] == pytest.approx(-teams[1]["wraa"])
    assert teams[0]["wrc_plus"] > 100 > teams[1]["wrc_plus"]


def test_opening_day_borrows_last_season_and_the_first_day_of_all_is_null(one):
    assert one("league_daily", date=date(2018, 9, 29))["woba"] is None
    assert one("league_daily", date=april(1))["runs_per_game"] == pytest.approx(4)
    aaa, bbb = (one("team_daily", team=team, date=april(1)) for team in ("AAA", "BBB"))
    assert aaa["woba"] is None
    assert 0 < aaa["margin_shrunk"] < 0.2
    assert aaa["woba_shrunk"] > bbb["woba_shrunk"]


def test_a_park_starts_neutral_and_leans_toward_its_scoring(one):
    assert one("park_factors", park_id=EAST, date=date(2018, 9, 30))["run_factor"] == 1
    # BBB's one home game had 3 runs, and its four road games 7 each.
    lean = (3 - 7) / (3 + 7) / 81
    factor = one("park_factors", park_id=WEST, date=april(3))["run_factor"]
    assert factor == pytest.approx((1 + lean) / (1 - lean), abs=0.002)


def test_travel_rest_and_clock_change_come_from_the_previous_game(one):
    trip = one("team_games", game_id="BBB201904050", team="AAA")
    assert (trip["rest_days"], trip["time_zone_change"]) == (2, -3)
    assert trip["travel_km"] == pytest.approx(3841, abs=5)
    assert one("team_games", game_id="AAA201904010", team="AAA")["travel_km"] is None


def test_bullpen_workload_covers_calendar_days(one):
    days = [one("team_daily", team="AAA", date=april(day)) for day in (3, 4, 5)]
    assert [row["bullpen_pitches_yesterday"] for row in days] == [80, 0, 0]
    assert [row["bullpen_pitches_3_days"] for row in days] == [120, 120, 80]


def test_a_lineup_is_rated_without_that_days_batting_or_its_pitcher(one):
    first = one("lineups", game_id="BBB201809290", team="AAA")["lineup_strength"]
    assert first == pytest.approx(-0.018)
    later = one("game_features", game_id="BBB201904060")
    assert later["away_lineup_strength"] > first > later["home_lineup_strength"]


def test_an_unnamed_starter_and_a_debut_get_the_prior_and_are_marked(one):
    tonight = one("game_features", game_id="BBB201904090")
    marks = [f"{side}_starter_{mark}" for side in ("home", "away") for mark in ("unnamed", "debut")]
    assert [tonight[mark] for mark in marks] == [True, False, False, True]
    prior = one("league_daily", date=april(9))["k_pct"] - 0.03
    assert tonight["home_starter_k_pct_shrunk"] == pytest.approx(prior)
    assert tonight["away_starter_k_pct_shrunk"] == pytest.approx(prior)
    assert tonight["home_pitcher_adjustment"] == tonight["away_pitcher_adjustment"] < 0
    assert tonight["away_recent_lineup_strength"] is not None
    assert tonight["home_win"] is tonight["away_starter_era"] is tonight["home_open"] is None


def test_a_starter_with_a_name_but_no_id_is_a_debut(one):
    game = one("game_features", season=2020)
    assert (game["away_starter_debut"], game["away_starter_unnamed"]) == (True, False)


def test_a_renamed_club_keeps_its_past(one):
    renamed = one("game_features", season=2020)
    assert (renamed["home_team"], renamed["home_games"]) == ("NEW", 0)
    assert renamed["home_margin_shrunk"] == pytest.approx(-renamed["away_margin_shrunk"])
    assert renamed["home_elo"] - 1500 == pytest.approx(1500 - renamed["away_elo"])
    assert renamed["home_margin_shrunk"] > 0


def test_a_tie_has_no_winner(one):
    results = [one("game_features", game_id=f"BBB2019040{day}0")["home_win"] for day in (5, 6, 8)]
    assert results == [None, 1, 0]


def test_copied_columns_keep_the_type_and_label_of_their_source():
    for each in GAME + WEATHER + ODDS + RESULT:
        if each.column.name != "home_win":
            table, name = each.sql.split(".")
            (source,) = [column for column in CATALOG.tables[table].columns if column.name == name]
            assert (each.column.type, each.column.known) == (source.type, source.known), name


def test_every_column_is_labelled_and_the_studys_80_inputs_are_known_in_the_morning():
    labels = {column.name: column.known for column in game_features.table.columns}
    sets = table_settings("game_features")
    assert None not in labels.values()
    assert len(set(sets["study_inputs"])) == 80
    assert {labels[name] for name in sets["study_inputs"] + sets["form_inputs"]} == {"morning"}

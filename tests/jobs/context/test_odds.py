from datetime import date
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sportlake.jobs.odds import ODDS_SOURCE
from sportlake.jobs.odds.prices import MARKETS, quote
from sportlake.jobs.odds.table import ODDS
from sportlake.lake.errors import InputError
from sportlake.lake.files import RawFile

START = ["Date", "Rot", "VH", "Team", "Pitcher", "1st", "2nd", "Final", "Open", "Close"]
HEADER = [*START, "Run Line", None, "Open OU", None, "Close OU", None]
GAME = "BOS201906040"
STARTERS = [
    {"away_starter_name": "Abe Firstly", "home_starter_name": "Ben Earlybird"},
    {"away_starter_name": "Cal Secondly", "home_starter_name": "Dan de la Nightcap"},
]


def pair(**changes):
    """One game's two rows. Each change gives the visitor's cell and the home team's."""
    cells = {
        "day": (604, 604),
        "rot": (901, 902),
        "vh": ("V", "H"),
        "team": ("NYY", "BOS"),
        "pitcher": ("AFIRSTLY-R", "BEARLYBRD-L"),
        "first": (0, 1),
        "second": (2, 0),
        "final": (2, 5),
        "open": (130, -150),
        "close": (150, -170),
        "run_line": (1.5, -1.5),
        "run_price": (-140, 120),
        "total_open": (8.5, 8.5),
        "total_open_price": (-105, -115),
        "total_close": (9, 9),
        "total_close_price": (100, -120),
    }
    return [list(row) for row in zip(*(cells | changes).values(), strict=True)]


@pytest.fixture
def odds(read, workbook, game):
    def run(rows, games=None, header=HEADER, name="odds/mlb odds 2019.xlsx", **options):
        return read(ODDS_SOURCE, {name: workbook([header, *rows])}, games or [game()], **options)

    return run


def test_a_game_gets_every_price_with_fair_chances_and_movement(odds):
    result = odds(pair())
    opening, closing = 0.6 / (0.6 + 1 / 2.3), (17 / 27) / (17 / 27 + 0.4)
    expected = {
        "home_open": -150,
        "away_open": 130,
        "home_open_prob": opening,
        "open_margin": 0.6 + 1 / 2.3 - 1,
        "home_close": -170,
        "line_move": closing - opening,
        "run_line": -1.5,
        "home_run_line": 120,
        "away_run_line": -140,
        "total_open": 8.5,
        "over_open": -105,
        "under_open": -115,
        "total_move": 0.5,
        "over_close_prob": 0.5 / (0.5 + 6 / 11),
    }
    assert {name: result.rows[GAME][name] for name in expected} == pytest.approx(expected)
    assert result.issues == []


@given(st.floats(0.2, 0.8), st.floats(0.001, 0.09))
def test_removing_the_margin_recovers_the_chance_behind_the_prices(chance, margin):
    def price(fair):
        odds = fair * (1 + margin) / (1 - fair * (1 + margin))
        return -100 * odds if odds > 1 else 100 / odds

    cells = {"home_open": price(chance), "away_open": price(1 - chance)}
    limits = {"largest_margin": 0.1, "strongest_favourite": 0.87}
    assert quote(MARKETS[0], cells, False, limits)["home_open_prob"] == pytest.approx(chance)
    assert quote(MARKETS[0], cells, True, limits)["home_open_prob"] == pytest.approx(1 - chance)


def test_the_year_may_come_from_the_sheet(read, workbook, game):
    files = {"odds/lines.xlsx": workbook([HEADER, *pair()], sheet="MLB 2019")}
    assert list(read(ODDS_SOURCE, files, [game()]).rows) == [GAME]


@pytest.mark.parametrize("name", ["odds/lines.xlsx", "odds/2019 saved in 2020.xlsx"])
def test_a_workbook_without_one_year_is_refused_with_the_fix(odds, name):
    with pytest.raises(InputError, match="dates have no year; put the season"):
        odds(pair(), name=name)


def test_columns_are_found_by_header_in_every_layout(odds):
    usual = odds(pair()).rows[GAME]
    squeezed = [*START, "RunLine", None, "OpenOU", None, "CloseOU", None]
    assert odds([[], *pair(), [None] * 16], header=squeezed).rows[GAME] == usual

    joined = [[*row[:10], f"{row[10]:+}({row[11]:+})", *row[12:]] for row in pair()]
    assert odds(joined, header=[*START, "RL", *HEADER[12:]]).rows[GAME] == usual

    early = odds([row[:10] + row[12:] for row in pair()], header=START + HEADER[12:]).rows[GAME]
    absent = ["run_line", "home_run_line", "away_run_line", "home_cover_prob"]
    assert early == usual | dict.fromkeys(absent)


def test_price_columns_may_be_named_but_not_moved(odds):
    named = [heading or "Odds" for heading in HEADER]
    assert odds(pair(), header=named).rows == odds(pair()).rows
    with pytest.raises(InputError, match="Run Line is not followed by its prices"):
        odds([row[::-1] for row in pair()], header=HEADER[::-1])


def test_a_workbook_saved_as_csv_with_semicolons_reads_the_same(odds, read, game):
    lines = [
        ";".join(str(cell or "").replace(".", ",") for cell in row) for row in [HEADER, *pair()]
    ]
    saved = read(ODDS_SOURCE, {"odds/2019.csv": "\r\n".join(lines)}, [game()])
    assert saved.rows == odds(pair()).rows


@pytest.mark.parametrize(
    "clues",
    [
        {"pitcher": ("CSECONDLY-R", "DELANIGHT-R")},
        {"pitcher": ("?", "?"), "first": (2, 0), "second": (0, 3)},
    ],
    ids=["starters", "line score"],
)
def test_a_double_header_with_equal_scores_is_told_apart_in_any_order(odds, game, clues):
    games = [
        game(1, **STARTERS[0], away_line_score="0,2,0", home_line_score="1,0,4"),
        game(2, **STARTERS[1], away_line_score="2,0,0", home_line_score="0,3,2"),
    ]
    for one, other in permutations([pair(), pair(open=(-120, 100), **clues)]):
        rows = odds(one + other, games).rows
        assert (rows["BOS201906041"]["home_open"], rows["BOS201906042"]["home_open"]) == (-150, 100)


def test_a_double_header_without_a_clue_is_set_aside_rather_than_guessed(odds, game):
    result = odds(pair() + pair(open=(-120, 100)), [game(1), game(2)])
    assert (result.rows, result.kinds) == ({}, ["double header not told apart"] * 2)


def test_rows_dated_either_side_of_midnight_are_one_game(odds, game):
    assert list(odds(pair(day=(630, 701)), [game(day=date(2019, 7, 1))]).rows) == ["BOS201907010"]


def test_a_row_dated_a_day_early_needs_the_score_and_both_starters(odds, game):
    assert list(odds(pair(day=(603, 603)), [game(**STARTERS[0])]).rows) == [GAME]
    assert odds(pair(day=(603, 603)), [game(**STARTERS[1])]).kinds == ["no such game"]


def test_halves_no_line_and_pick_are_understood(odds):
    result = odds(pair(total_open=("7½", "7½"), open=("NL", "NL"), close=("pk", -120)))
    row = result.rows[GAME]
    assert (row["total_open"], row["home_open"], row["away_close"]) == (7.5, None, 100)
    assert (row["line_move"], result.issues) == (None, [])


@pytest.mark.parametrize(
    ("moment", "prices", "kind"),
    [
        ("close", (-219.5, 9.5), "not American prices"),
        ("open", (770, -1235), "implausible favourite"),
        ("open", (140, 125), "impossible margin"),
        ("close", (-170, -170), "impossible margin"),
        ("close", (150, None), "one price of a pair"),
        ("close", ("n0", -170), "unreadable price"),
    ],
)
def test_a_bad_pair_of_prices_is_set_aside_and_the_others_stay(odds, moment, prices, kind):
    result = odds(pair(**{moment: prices}))
    row, other = result.rows[GAME], {"open": "close", "close": "open"}[moment]
    assert row[f"home_{moment}"] is row[f"away_{moment}"] is row[f"home_{moment}_prob"] is None
    assert row[f"home_{other}"] < 0 and row["total_close"] == 9
    assert (result.kinds, result.issues[0].line) == ([kind], 2)


def test_a_price_in_the_place_of_the_total_is_set_aside(odds):
    result = odds(pair(total_close=(104, 104)))
    assert (result.rows[GAME]["total_close"], result.kinds) == (None, ["impossible line"])


def test_at_a_neutral_site_the_home_side_comes_from_games(odds, game):
    row = odds(pair(vh="NN"), [game(away="BOS", home="NYA", score=(5, 2))]).rows["NYA201906040"]
    assert (row["home_open"], row["away_open"], row["over_open"]) == (130, -150, -105)
    assert (row["run_line"], row["home_run_line"]) == (1.5, -140)


def test_a_wrong_final_score_neither_loses_the_game_nor_enters_the_table(odds, game):
    assert list(odds(pair(final=(3, 5)), [game(**STARTERS[0])]).rows) == [GAME]
    assert not [name for name in ODDS.names if "score" in name]


def test_every_unused_row_is_reported_with_its_line(odds):
    rows = [
        *pair()[:1],
        *pair(),
        *pair(),
        *pair(team=("XXX", "BOS")),
        *pair(day=(609, 609)),
        *pair(day=(610, 610), final=("NL", "NL")),
        *pair(day=(1340, 1340))[:1],
    ]
    result = odds(rows)
    assert list(result.rows) == [GAME]
    assert dict(zip((issue.line for issue in result.issues), result.kinds, strict=True)) == {
        2: "half a game",
        5: "repeated row",
        7: "unknown team",
        9: "no such game",
        11: "not played or scheduled",
        13: "unreadable date",
    }


def test_prices_for_the_rest_of_a_suspended_game_are_not_its_opening_line(odds, game):
    result = odds(pair(day=(605, 605)), [game(known_on=date(2019, 6, 5))])
    assert (result.rows, result.kinds) == ({}, ["listed on its completion date"])


def test_the_download_that_goes_further_wins_whatever_its_file_time(read, workbook, game):
    older = workbook([HEADER, *pair(open=(100, -120))])
    newer = workbook([HEADER, *pair(), *pair(day=(605, 605))])
    for files in permutations([("odds/a 2019.xlsx", older), ("odds/b 2019.xlsx", newer)]):
        result = read(ODDS_SOURCE, dict(files), [game(), game(day=date(2019, 6, 5))])
        assert result.rows[GAME]["home_open"] == -150


def test_own_prices_replace_only_the_markets_that_they_quote(read, workbook, game):
    files = {
        "odds/mine.csv": "Date,Away,Home,Away Open,Home Open\n2019-06-04,Yankees,Red Sox,+110,-120",
        "odds/2019.xlsx": workbook([HEADER, *pair()]),
    }
    row = read(ODDS_SOURCE, files, [game()]).rows[GAME]
    assert (row["home_open"], row["home_close"]) == (-120, -170)


def test_a_slate_prices_unplayed_games_and_may_have_no_prices(read, game):
    files = {
        "slate/a.csv": "date,away,home,game_number,away_open,home_open\n"
        "2019-06-04,NYY,BOS,2,110,-120\n2019-06-04,NYY,BOS,1,,",
        "slate/b.csv": "date,away,home\n2019-06-04,NYY,BOS",
    }
    result = read(ODDS_SOURCE, files, [game(1, score=None), game(2, score=None)])
    assert (list(result.rows), result.issues) == (["BOS201906042"], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"date,away,home,price\n2019-06-04,NYY,BOS,110", "prices such as home_open"),
        (b"date,away,home,home_open\nTuesday,NYY,BOS,110", "line 2: unreadable date"),
    ],
)
def test_a_file_without_a_usable_row_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        ODDS_SOURCE.seasons_of(RawFile.holding("odds/mine.csv", content))


@pytest.mark.parametrize("layout", ["workbook", "plain"])
def test_the_morning_has_that_days_opening_prices_and_nothing_later(read, workbook, game, layout):
    days = (3, 4, 5)
    files = {
        "workbook": {
            "odds/2019.xlsx": workbook(
                [HEADER, *(row for day in days for row in pair(day=[600 + day] * 2))]
            )
        },
        "plain": {
            "odds/mine.csv": "date,away,home,away_open,home_open,away_close,home_close\n"
            + "".join(f"2019-06-0{day},NYY,BOS,130,-150,150,-170\n" for day in days)
        },
    }[layout]
    games = [game(day=date(2019, 6, day)) for day in days]
    full = read(ODDS_SOURCE, files, games).rows
    late = [column.name for column in ODDS.columns if column.known != "morning"]
    assert read(ODDS_SOURCE, files, games, morning=date(2019, 6, 4)).rows == {
        "BOS201906030": full["BOS201906030"],
        GAME: full[GAME] | dict.fromkeys(late),
    }


def test_a_workbook_saved_before_any_game_has_closed_gives_its_opening_prices(odds):
    late = ["first", "second", "final", "close", "run_line", "run_price", "total_close"]
    row = odds(pair(**dict.fromkeys([*late, "total_close_price"], (None, None)))).rows[GAME]
    assert (row["home_open"], row["over_open"], row["home_close"]) == (-150, -105, None)

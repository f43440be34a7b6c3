from datetime import date
from itertools import permutations

import pytest

from sportlake.jobs.fivethirtyeight import FIVETHIRTYEIGHT

GAME = "BOS201906040"
FIRST = {"away_starter_name": "Abe Firstly", "home_starter_name": "Ben Earlybird"}
SECOND = {"away_starter_name": "Cal Secondly", "home_starter_name": "Dan Nightcap"}
UNPLAYED = dict.fromkeys(["score1", "score2", "elo1_post", "elo2_post"], "")


def chance(lead):
    return 1 / (1 + 10 ** (-(lead + 24) / 400))


def row(home=1520, away=1500, **changes):
    return {
        "date": "2019-06-04",
        "team1": "BOS",
        "team2": "NYY",
        "elo1_pre": home,
        "elo2_pre": away,
        "elo_prob1": chance(home - away),
        "elo1_post": home + 3,
        "elo2_post": away - 3,
        "rating1_pre": home + 10,
        "rating2_pre": away + 10,
        "pitcher1": "Ben Earlybird",
        "pitcher2": "Abe Firstly",
        "pitcher1_adj": 12,
        "rating_prob1": chance(home - away + 12),
        "score1": 5,
        "score2": 2,
    } | changes


def nightcap(**changes):
    starters = {"pitcher1": "Dan Nightcap", "pitcher2": "Cal Secondly", "pitcher1_adj": -7}
    return row(1523, 1497, **starters | changes)


def text(*rows):
    return "\n".join(",".join(map(str, line)) for line in [rows[0], *(r.values() for r in rows)])


@pytest.fixture
def elo(read):
    def run(rows, games, **options):
        return read(FIVETHIRTYEIGHT, {"elo/mlb_elo.csv": text(*rows)}, games, **options)

    return run


def test_a_game_keeps_its_forecasts_and_no_outcome(elo, game):
    found = elo([row()], [game()]).rows[GAME]
    assert (found["home_elo"], found["away_rating"], found["elo_prob"]) == (1520, 1510, chance(20))
    assert not [name for name in found if "post" in name or name in ("home_score", "away_score")]


def test_franchise_codes_name_the_team_of_that_season(elo, game):
    found = elo([row(team1="FLA", team2="TBD")], [game(away="TBA", home="MIA")])
    assert list(found.rows) == ["MIA201906040"]


def test_dates_as_a_spreadsheet_saves_them_are_read(elo, game):
    found = elo([row(date="6/24/19")], [game(day=date(2019, 6, 24))])
    assert list(found.rows) == ["BOS201906240"]


def test_the_score_outweighs_wrong_pitchers(elo, game):
    games = [game(1, **SECOND), game(2, score=(1, 9), **FIRST)]
    found = elo([nightcap(score1=9, score2=1), row()], games).rows
    assert found["BOS201906042"]["home_pitcher_adjustment"] == -7


def test_starters_decide_between_equal_scores_in_any_order(elo, game):
    for rows in permutations([row(), nightcap()]):
        found = elo(rows, [game(1, **FIRST), game(2, **SECOND)]).rows
        assert [game["home_pitcher_adjustment"] for game in found.values()] == [12, -7]


def test_game_one_of_a_double_header_does_not_reach_game_two(elo, game):
    second = elo([nightcap(), row()], [game(1, **FIRST), game(2, **SECOND)]).rows["BOS201906042"]
    assert (second["home_elo"], second["away_elo"], second["home_rating"]) == (1520, 1500, 1530)
    assert (second["elo_prob"], second["rating_prob"]) == pytest.approx((chance(20), chance(32)))


def test_a_double_header_in_unknown_order_is_set_aside(elo, game):
    found = elo([nightcap(**UNPLAYED), row(**UNPLAYED)], [game(1, **FIRST), game(2, **SECOND)])
    assert (found.rows, found.kinds) == ({}, ["double header not told apart"] * 2)


def test_unplayed_games_match_scheduled_ones_and_are_otherwise_reported(elo, game):
    found = elo([row(**UNPLAYED), row(date="2019-09-01", **UNPLAYED)], [game(score=None)])
    assert (list(found.rows), found.kinds) == ([GAME], ["not played or scheduled"])


def test_ratings_from_the_completion_of_a_suspended_game_are_set_aside(elo, game):
    found = elo([row(date="2019-09-06")], [game(known_on=date(2019, 9, 6))])
    assert (found.rows, found.kinds) == ({}, ["listed on its completion date"])


@pytest.mark.parametrize(
    ("suspension", "later_rating"),
    [({"known_on": date(2019, 6, 5)}, 1523), ({"score": None, "status": "suspended"}, 1520)],
)
def test_a_suspended_game_moves_no_rating_until_it_ends(elo, game, suspension, later_rating):
    rows = [row(), nightcap(date="2019-06-05"), nightcap(date="2019-06-06")]
    games = [game(**suspension), game(day=date(2019, 6, 5)), game(day=date(2019, 6, 6))]
    _, during, after = elo(rows, games).rows.values()
    assert (during["home_elo"], during["away_elo"]) == (1520, 1500)
    assert (during["elo_prob"], after["home_elo"]) == (pytest.approx(chance(20)), later_rating)


def test_a_season_that_the_lake_lacks_is_reported_once(elo, game):
    rows = [row(), row(date="1890-06-04"), row(date="1890-06-05")]
    found = elo(rows, [game()], seasons=[1890, 2019])
    assert (list(found.rows), found.kinds) == ([GAME], ["season without games"])


def test_the_sides_follow_games_when_the_file_has_them_the_other_way(elo, game):
    found = elo([row()], [game(away="BOS", home="NYA", score=(5, 2))]).rows["NYA201906040"]
    assert (found["home_elo"], found["elo_prob"]) == (1500, 1 - chance(20))


def test_the_download_with_later_results_wins(read, game):
    downloads = [("elo/a.csv", text(row(1400, **UNPLAYED))), ("elo/b.csv", text(row()))]
    for files in permutations(downloads):
        assert read(FIVETHIRTYEIGHT, dict(files), [game()]).rows[GAME]["home_elo"] == 1520


def test_numbers_on_the_wrong_scale_are_set_aside(elo, game):
    assert elo([row(elo_prob1=56.3)], [game()]).kinds == ["impossible probability"]
    assert elo([row(elo1_pre=1520123456)], [game()]).kinds == ["impossible rating"]


def test_the_morning_of_a_double_header_gives_exactly_the_final_rows(elo, game):
    rows = [row(date="2019-06-05"), nightcap(), row()]
    full = elo(rows, [game(1, **FIRST), game(2, **SECOND)]).rows
    tonight = [game(1, score=None, **FIRST), game(2, score=None, **SECOND)]
    cut = elo(rows, [*tonight, game(day=date(2019, 6, 5))], morning=date(2019, 6, 4))
    assert len(full) == 2 and cut.rows == full

from datetime import date, timedelta

import pytest
from click.testing import CliRunner

from sportlake.cli.main import main
from sportlake.lake import Lake
from sportlake.lake.cards import pitcher_card, team_card
from sportlake.lake.errors import SportlakeError, UsageError


@pytest.fixture(scope="module")
def lake(demo_lake):
    return Lake(demo_lake)


@pytest.fixture(scope="module")
def game(lake):
    """A game in the middle of the last season, with its home team's name."""
    sql = """
        select games.*, name from games join team_aliases on alias = home_team
        where game_type = 'regular' and month(game_date) = 6 and known_on = game_date
        order by game_date desc, game_id limit 1
    """
    return lake.arrow(sql).to_pylist()[0]


def test_a_teams_card_counts_only_the_games_before_that_morning(lake, game):
    team, day = game["home_team"], game["game_date"]
    [(wins, games)] = lake.query(
        "select count_if(winner = $1)::int, count(*) from games where $1 in (home_team, away_team) "
        "and game_type = 'regular' and season = year($2) and known_on < $2",
        [team, day],
    ).values
    card = team_card(lake, game["name"].lower(), day)
    assert card.startswith(f"{game['name']} ({team}) on the morning of {day}\n")
    assert f"\n{wins}-{games - wins}, run differential" in card
    assert f"at {team} ({game['home_starter_name']})" in card
    assert f"\n{day} " not in card
    assert f"\n{day} " in team_card(lake, team, day + timedelta(days=1))


def test_a_pitchers_card_gains_his_start_on_the_next_morning(lake, game):
    day, name = game["game_date"], game["home_starter_name"]
    before, after = (pitcher_card(lake, name.upper(), day + timedelta(days=n)) for n in (0, 1))
    assert f"({game['home_starter_id']})" in before
    assert ("Today:" in before, f"\n{day} " in before) == (True, False)
    assert ("Today:" in after, f"\n{day} " in after) == (False, True)
    assert "days since he pitched: 1\n" in after


def test_in_winter_a_card_says_which_morning_it_shows(lake, game):
    new_year = date(game["season"] + 1, 1, 1)
    for card in (
        team_card(lake, game["home_team"], new_year),
        pitcher_card(lake, game["home_starter_id"], new_year),
    ):
        assert f"of {game['season']}-" in card
        assert f"the latest known by {new_year}" in card


@pytest.mark.parametrize("card", [team_card, pitcher_card])
def test_an_unknown_name_or_too_early_a_date_is_refused(lake, game, card):
    with pytest.raises(UsageError, match="is called 'Qqq'"):
        card(lake, "Qqq", game["game_date"])
    with pytest.raises(SportlakeError, match="no day as early as 1900-01-01"):
        card(lake, "Qqq", date(1900, 1, 1))


def test_the_command_takes_a_name_without_quotes(demo_lake, game):
    words = ["team", *game["name"].split(), "--date", str(game["game_date"]), "--lake", demo_lake]
    result = CliRunner().invoke(main, list(map(str, words)))
    assert (result.exit_code, game["home_team"] in result.output) == (0, True)

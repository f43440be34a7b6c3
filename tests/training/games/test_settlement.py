from datetime import date

import pandas as pd
import pytest

from sportlake.jobs.retrosheet.tables import GAMES
from sportlake.training.betting.settlement import results, settle

DAY = date(2019, 6, 1)
USUAL = {"season": 2019, "game_date": DAY, "known_on": DAY, "game_type": "regular"}
USUAL |= {"status": "final", "home_score": 5, "away_score": 2, "outs": 51, "scheduled_innings": 9}

# What differs from a 5-2 home win; then the outcomes of the home moneyline and the home -1.5.
CASES = {
    "a clear win": ({}, "won", "won"),
    "a one-run win": ({"away_score": 4}, "won", "lost"),
    "a loss": ({"away_score": 6, "outs": 54}, "lost", "lost"),
    "rain after six innings": ({"outs": 36}, "won", "void"),
    "rain before the home team's last turn": ({"away_score": 6, "outs": 51}, "lost", "void"),
    "seven scheduled innings": ({"outs": 39, "scheduled_innings": 7}, "won", "won"),
    "visitors batting last": ({"away_score": 6, "home_bats_first": True}, "lost", "lost"),
    "a tie": ({"away_score": 5, "outs": 33}, "push", "void"),
    "resumed the next day": ({"known_on": date(2019, 6, 2)}, "won", "won"),
    "resumed weeks later": ({"known_on": date(2019, 8, 2)}, "void", "void"),
    "resumed in the postseason": ({"known_on": date(2019, 6, 3), "game_type": "lcs"}, "won", "won"),
    "a forfeit": ({"status": "forfeit"}, "void", "void"),
    "unplayed": ({"status": "scheduled", "known_on": None, "home_score": None}, None, None),
}


@pytest.fixture(scope="module")
def games(lake_of, tmp_path_factory):
    rows = pd.DataFrame(USUAL | {"game_id": name} | case[0] for name, case in CASES.items())
    return results(lake_of(tmp_path_factory.mktemp("lake"), rows, [GAMES]))


def bets(game, *wagers):
    columns = ["market", "side", "handicap", "line"]
    return pd.DataFrame(wagers, columns=columns).assign(game_id=game, stake=100.0)


@pytest.mark.parametrize("game", CASES)
def test_the_house_rules_decide_each_kind_of_game(games, game):
    placed = bets(game, ("moneyline", "home", 0, -119), ("run_line", "home", -1.5, 170))
    settled = settle(placed, games)
    assert tuple(settled["outcome"]) == CASES[game][1:]
    assert (settled["profit"][settled["outcome"].isin(["void", "push"])] == 0).all()


@pytest.mark.parametrize(
    ("game", "profits"),
    [("a clear win", [170, -100]), ("a one-run win", [-100, 50]), ("a loss", [-100, 50])],
)
def test_the_run_line_pays_as_in_the_studys_three_scenarios(games, game, profits):
    placed = bets(game, ("run_line", "home", -1.5, 170), ("run_line", "away", 1.5, -200))
    assert settle(placed, games)["profit"].tolist() == pytest.approx(profits)

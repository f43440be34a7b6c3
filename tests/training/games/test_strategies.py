import numpy as np
import pandas as pd
import pytest

from sportlake.training.betting import luck
from sportlake.training.betting.strategies import Rules, place_bets

RULES = Rules(min_edge=0.02, flat_stake=100, bankroll=1000, kelly_fraction=0.5, largest_share=0.1)


def test_each_strategy_takes_its_own_sides():
    games = pd.DataFrame(
        [
            ("home dog", 0.60, 120, -130, 0.45),
            ("away dog", 0.48, -115, 105, 0.6),
            ("short favourite", 0.55, -200, 180, np.nan),
            ("pick'em", 0.51, -105, -105, np.nan),
            ("no price", 0.9, np.nan, np.nan, 0.9),
        ],
        columns=["game_id", "home_chance", "home_open", "away_open", "rating_prob_538"],
    ).assign(season=1, game_date=1, home_close=-110, away_close=-110, home_team="H", away_team="A")
    bets = place_bets(games.assign(home_open_prob=0.5, home_close_prob=0.5), "m", "open", RULES)
    flat = bets[bets["staking"] == "flat"].groupby(["forecaster", "strategy"])
    sides = {key: dict(zip(b["game_id"], b["side"], strict=True)) for key, b in flat}
    dogs = {"home dog": "home", "away dog": "away"}
    assert sides == {
        ("m", "every_pick"): dogs | {"short favourite": "home", "pick'em": "home"},
        ("m", "home_underdogs"): {"home dog": "home"},
        ("m", "underdogs"): dogs,
        ("m", "discrepancy"): dogs | {"short favourite": "away"},
        ("fivethirtyeight", "every_pick"): {"home dog": "away", "away dog": "home"},
        ("favourite", "every_pick"): {"home dog": "away", "away dog": "home"}
        | {"short favourite": "home"},
    }
    kelly = bets.query("staking == 'kelly' and strategy == 'every_pick'").set_index("game_id")
    assert kelly["stake"].to_dict() == {"home dog": 100, "away dog": pytest.approx(31.43)}
    assert kelly["closing_edge"]["home dog"] == pytest.approx(0.1)


def coin_flips(wins):
    """Even-money bets, one a day; `wins` is [strategy, day]."""
    strategy, day = np.indices(np.shape(wins)).reshape(2, -1)
    won = np.ravel(wins)
    return pd.DataFrame({"strategy": strategy.astype(str), "game_date": day}).assign(
        forecaster="m",
        market="moneyline",
        staking="flat",
        stake=1.0,
        closing_edge=0.0,
        closing_line=-125,
        outcome=np.where(won, "won", "lost"),
        profit=np.where(won, 1.0, -1.0),
    )


def test_a_result_that_would_stand_alone_falls_when_many_were_tried():
    lucky = np.arange(400) < 220
    others = np.random.default_rng(0).permuted(np.tile(np.arange(400) < 200, (15, 1)), axis=1)
    alone = luck.assess(coin_flips([lucky]), "m")
    assert alone["p_value"][0] == pytest.approx(0.023, abs=0.01)
    assert alone.loc[0, ["roi_low", "roi_high"]].tolist() == pytest.approx([0, 0.2], abs=0.012)
    assert luck.verdict(alone, "m", 1)["found"]
    assert luck.verdict(alone, "m", 1)["verdict"].endswith("the same bets returned -1.0%.")
    assert not luck.verdict(luck.assess(coin_flips([lucky, *others]), "m"), "m", 1)["found"]
    assert not luck.verdict(luck.assess(coin_flips([lucky]), "m", tried=10), "m", 10)["found"]


def test_a_few_bets_that_all_won_prove_nothing():
    assert not luck.verdict(luck.assess(coin_flips([[True] * 8]), "m"), "m", 1)["found"]


def test_drawdown_is_the_largest_fall_from_a_peak_or_from_the_start():
    found = luck.assess(coin_flips([[1, 1, 0, 1, 0, 0, 0, 1], [0, 0, 1, 1, 1, 1, 0, 1]]), "m")
    assert found["drawdown"].tolist() == [3, 2]

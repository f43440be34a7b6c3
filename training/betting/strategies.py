"""Which side of which game to bet on, and for how much."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sportlake.lake.errors import UsageError
from sportlake.lake.settings import table_settings
from sportlake.training.betting import prices

STRATEGY = ["forecaster", "market", "strategy", "staking"]


@dataclass(frozen=True)
class Rules:
    """conf/tables/bets.yaml."""

    min_edge: float
    flat_stake: float
    bankroll: float
    kelly_fraction: float
    largest_share: float

    @classmethod
    def load(cls, **overrides: Any) -> Rules:
        values = table_settings("bets") | {k: v for k, v in overrides.items() if v is not None}
        for name, value in values.items():
            if not (isinstance(value, int | float) and value >= 0):
                raise UsageError(f"Setting {name} of bets must be a number, and not negative.")
        return cls(**values)

    def kelly_stakes(self, offers: pd.DataFrame) -> np.ndarray:
        share = self.kelly_fraction * prices.kelly_share(offers["chance"], offers["line"])
        return np.round(self.bankroll * np.minimum(share, self.largest_share), 2)


def offers(games: pd.DataFrame, home_chance: pd.Series, market: str, price: str) -> pd.DataFrame:
    """Both sides of every game that has a chance and both prices.

    The run line has only a closing price.
    """
    run_line = market == "run_line"
    home_line, away_line = (
        games[f"{s}_{'run_line' if run_line else price}"] for s in ("home", "away")
    )
    handicap = games["run_line"] if run_line else 0.0
    closing = games["home_cover_prob" if run_line else "home_close_prob"]
    priced = home_chance.notna() & home_line.notna() & away_line.notna()

    def side(name: str, line: pd.Series, other: pd.Series) -> pd.DataFrame:
        home = name == "home"
        chance = home_chance if home else 1 - home_chance
        shorter = prices.decimal_odds(other) - prices.decimal_odds(line)
        return games[["game_id", "season", "game_date"]].assign(
            market=market,
            side=name,
            team=games[f"{name}_team"],
            handicap=handicap if home else 0 - handicap,
            line=line,
            closing_line=line if run_line else games[f"{name}_close"],
            chance=chance,
            edge=prices.edge(chance, line),
            closing_edge=prices.edge(closing if home else 1 - closing, line),
            picked=home_chance >= 0.5 if home else home_chance < 0.5,
            favourite=shorter > 0,
            # On the run line the underdog is the side given runs, whatever its price.
            underdog=(handicap > 0 if home else handicap < 0) if run_line else shorter < 0,
        )[priced]

    both = [side("home", home_line, away_line), side("away", away_line, home_line)]
    return pd.concat(both, ignore_index=True)


def discrepancies(offered: pd.DataFrame, rules: Rules) -> pd.Series:
    """The better side of a game, when its edge is large enough."""
    best = offered.groupby("game_id")["edge"].rank(method="first", ascending=False) == 1
    return best & (offered["edge"] > rules.min_edge)


STRATEGIES: dict[str, Callable[[pd.DataFrame, Rules], pd.Series]] = {
    "every_pick": lambda o, _: o["picked"],
    "home_underdogs": lambda o, _: o["picked"] & o["underdog"] & (o["side"] == "home"),
    "underdogs": lambda o, _: o["picked"] & o["underdog"],
    "discrepancy": discrepancies,
}


def place_bets(games: pd.DataFrame, model: str, price: str, rules: Rules) -> pd.DataFrame:
    """Every bet of every strategy of the model, then those of the two comparisons."""
    placed = []
    for market, column in (("moneyline", "home_chance"), ("run_line", "cover_chance")):
        if column in games:
            offered = offers(games, games[column], market, price).assign(forecaster=model)
            for strategy, chosen in STRATEGIES.items():
                bets = offered[chosen(offered, rules)].assign(strategy=strategy)
                placed.append(bets.assign(staking="flat", stake=rules.flat_stake))
                placed.append(bets.assign(staking="kelly", stake=rules.kelly_stakes(bets)))

    flat = {"strategy": "every_pick", "staking": "flat", "stake": rules.flat_stake}
    rated = offers(games, games["rating_prob_538"], "moneyline", price)
    placed.append(rated[rated["picked"]].assign(forecaster="fivethirtyeight", **flat))
    lined = offers(games, games[f"home_{price}_prob"], "moneyline", price)
    placed.append(lined[lined["favourite"]].assign(forecaster="favourite", **flat))

    bets = pd.concat(placed, ignore_index=True).drop(columns=["picked", "favourite", "underdog"])
    return bets[bets["stake"] > 0].reset_index(drop=True)

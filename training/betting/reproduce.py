"""The betting study's table for 2019, made again without its leaks and over several seeds."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from tqdm import trange

from sportlake.lake.logs import noise_to
from sportlake.lake.reader import Lake
from sportlake.training.betting.backtest import records, walk_forward
from sportlake.training.betting.luck import decided
from sportlake.training.betting.settlement import results, settle
from sportlake.training.betting.strategies import STRATEGY, Rules, place_bets
from sportlake.training.games.model import GameModel, game_model
from sportlake.training.report import Report
from sportlake.training.saved import LOG
from sportlake.training.train import pinned_rows, write_metrics


class Scheme(NamedTuple):
    forecaster: str
    strategy: str
    bets: int
    profit: int


PUBLISHED = {
    "FiveThirtyEight's pick": Scheme("fivethirtyeight", "every_pick", 2424, -762),
    "GaussRank, all games": Scheme("win-gaussrank", "every_pick", 2319, 4467),
    "GaussRank, home underdogs": Scheme("win-gaussrank", "home_underdogs", 158, 2002),
    "GaussRank, discrepancy": Scheme("win-gaussrank", "discrepancy", 1038, 5644),
    "Profit loss, all games": Scheme("win-profit", "every_pick", 2419, 5454),
}
SEASON, STAKE = 2019, 100.0
# The study's listing of 2019 begins on 28 March, without the two opening games in Tokyo.
LEFT_OUT = ["OAK201903200", "OAK201903210"]
FORMATS = {
    "bets": "{:,.0f}",
    **dict.fromkeys(["published_profit", "profit", "lowest", "highest"], "{:+,.0f}"),
    "spread": "{:,.0f}",
    **dict.fromkeys(["published_roi", "roi"], "{:+.2%}"),
}


def reproduce(
    lake: Lake,
    out: Path,
    seeds: int = 5,
    season: int = SEASON,
) -> pa.Table:
    """Flat stakes at closing prices on the regular season, as the study bet."""
    rules, scores, runs = replace(Rules.load(), flat_stake=STAKE), results(lake), []
    with noise_to(out / LOG):
        for seed in trange(seeds, unit="seed", leave=False, disable=None, file=sys.stdout):
            for name in ("win-gaussrank", "win-profit"):
                model = game_model(name, seed, {"price": "close"})
                rows = pinned_rows(model, lake, out)
                games = walk_forward(model, rows, range(season, season + 1))
                studied = (games["game_type"] == "regular") & ~games["game_id"].isin(LEFT_OUT)
                bets = place_bets(games[studied], name, "close", rules)
                runs.append(decided(settle(bets, scores)).assign(seed=seed))
    bets = pd.concat(runs).drop_duplicates([*STRATEGY, "seed", "game_id"])
    flat = bets[bets["staking"] == "flat"]
    table = records(pd.DataFrame(_row(title, flat, seeds) for title in PUBLISHED))

    facts = {"season": season, "seeds": seeds, "versions": model.versions}
    write_metrics(facts | {"simulated": lake.simulated, "schemes": table}, out)
    page = Report("The betting study, reproduced", lake.simulated, credits=list(GameModel.credits))
    page.text(
        f"${STAKE:.0f} a bet at closing prices in the {season} regular season. The published "
        f"figures are from one run on {SEASON}, without its two games in Tokyo. Ours are means "
        f"over {seeds} seeds; spread is the standard deviation of the profit."
    )
    page.table(table, FORMATS)
    page.write(out / "report.html")
    return pa.Table.from_pylist(table)


def _row(title: str, bets: pd.DataFrame, seeds: int) -> dict[str, object]:
    scheme = PUBLISHED[title]
    own = bets[(bets["forecaster"] == scheme.forecaster) & (bets["strategy"] == scheme.strategy)]
    profit = own.groupby("seed")["profit"].sum().reindex(range(seeds), fill_value=0.0)
    return {
        "scheme": title,
        "published_bets": scheme.bets,
        "published_profit": scheme.profit,
        "published_roi": round(scheme.profit / (STAKE * scheme.bets), 4),
        "bets": round(len(own) / seeds),
        "profit": round(profit.mean()),
        "roi": round(own["profit"].mean() / STAKE, 4),
        "spread": round(profit.std(), 0),
        "lowest": round(profit.min()),
        "highest": round(profit.max()),
    }

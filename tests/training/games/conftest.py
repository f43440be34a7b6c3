"""A simulated league written straight into `games` and `game_features`, with known true chances."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.special import expit

from sportlake.features.games import game_features
from sportlake.jobs.retrosheet.tables import GAMES
from sportlake.lake import Lake
from sportlake.lake.writer import save
from sportlake.training.betting.prices import fair_line

MARGIN = 0.04


def prices(chance, home, away, prob):
    both = {home: chance, away: 1 - chance}
    return {name: fair_line(p * (1 + MARGIN)).round() for name, p in both.items()} | {prob: chance}


def simulate(seed=0, overlooked=0.0, seasons=range(2015, 2019), days=60, a_day=15):
    """The closing line knows each game's true chance. The opening line misses the part of it,
    `overlooked` in log odds, that the teams' `woba_shrunk` tells."""
    rng = np.random.default_rng(seed)
    dates = [
        date(s, 4, 1) + timedelta(d) for s in seasons for d in range(days) for _ in range(a_day)
    ]
    size = len(dates)
    seen, unseen = rng.normal(0, 0.35, size), rng.normal(0, 1, size)
    chance = expit(0.15 + seen + overlooked * unseen)
    won = rng.random(size) < chance
    runs = rng.geometric(0.3, size)
    hosts = [f"Z{n % a_day:02}" for n in range(size)]
    giving = chance > 0.5
    covers = np.where(giving, 0.7 * chance, 1 - 0.7 * (1 - chance))
    return pd.DataFrame(
        {
            "game_id": [f"{host}{day:%Y%m%d}0" for host, day in zip(hosts, dates, strict=True)],
            "season": [day.year for day in dates],
            "game_date": dates,
            "known_on": dates,
            "home_team": hosts,
            "away_team": "ZZZ",
            "game_type": "regular",
            "status": "final",
            "source": ["statsapi" if day.year == seasons[-1] else "events" for day in dates],
            "home_starter_id": "homer001",
            "home_starter_name": "Synthetic Host",
            "away_starter_id": "awayr001",
            "home_score": 2 + won * runs,
            "away_score": 2 + ~won * runs,
            "home_win": won.astype(int),
            "outs": 54,
            "home_games": 1,
            "away_games": 1,
            "elo_prob": 0.54,
            "home_elo": 1500 + 174 * seen,
            "away_elo": 1500.0,
            "home_woba_shrunk": 0.32 + unseen / 100,
            "away_woba_shrunk": 0.32,
            "rating_prob_538": expit(0.15 + seen + rng.normal(0, 0.2, size)),
            "run_line": np.where(giving, -1.5, 1.5),
            **prices(expit(0.15 + seen), "home_open", "away_open", "home_open_prob"),
            **prices(chance, "home_close", "away_close", "home_close_prob"),
            **prices(covers, "home_run_line", "away_run_line", "home_cover_prob"),
        }
    )


def store(folder, games, tables=(GAMES, game_features.table)):
    folder.mkdir(exist_ok=True)
    for table in tables:
        columns = {
            column.name: pa.array(games[column.name], from_pandas=True).cast(column.type)
            if column.name in games
            else pa.nulls(len(games), column.type)
            for column in table.columns
        }
        save(folder, table, pa.table(columns), replace={})
    return Lake(folder)


@pytest.fixture(scope="session")
def league():
    return simulate


@pytest.fixture(scope="session")
def lake_of():
    return store


@pytest.fixture(scope="session")
def planted_lake(tmp_path_factory):
    return store(tmp_path_factory.mktemp("planted"), simulate(overlooked=0.5))

"""What earlier games' closing lines say of each team and starter, replayed one day at a time.

A closing line is read as home advantage + home team + home starter - away team - away starter, in
log odds. Each rating is a Kalman filter: it moves furthest where it is most in doubt, and doubt
grows with every game and winter. Doubt is a variance, in units of the noise in one closing line.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from sportlake.features.ratings import MOST_RUNS, Schedule
from sportlake.lake.table import REAL, Column

MARKET = [
    Column(
        "market_prob",
        REAL,
        "The chance of a home win by the closing lines of these teams' and starters' earlier "
        "games; null unless both teams had one this season or last.",
        "morning",
    ),
    Column("market_doubt", REAL, "The variance of that rating; about 1 in midseason.", "morning"),
]

# Fitted to predict the move from the opening to the closing line, on 2011-2015.
HOME_ADVANTAGE, LEAGUE_RATE, PARK_RATE = 0.16, 0.002, 0.006
RUNS_PER_LOG_ODDS, RESULT_RATE = 2.0, 0.002


@dataclass(frozen=True)
class Drift:
    """How a kind of rating starts, and how it changes when nothing is learned."""

    first_level: float
    first_doubt: float
    doubt_a_game: float
    doubt_a_winter: float
    carry_over: float


TEAM = Drift(0.0, 2.0, 0.022, 0.54, 0.55)
STARTER = Drift(-0.2, 1.5, 0.13, 0.1, 0.8)


class Rating:
    def __init__(self, drift: Drift) -> None:
        self.drift, self.level, self.doubt = drift, drift.first_level, drift.first_doubt
        self.priced_in = 0  # The season of its last closing line.

    def winter(self) -> None:
        drift = self.drift
        self.level = drift.first_level + drift.carry_over * (self.level - drift.first_level)
        self.doubt = min(self.doubt + drift.doubt_a_winter, drift.first_doubt)

    def learn(self, surprise: float, total_doubt: float, season: int) -> None:
        gain = min(self.doubt / (total_doubt + 1), 1)
        self.level += gain * surprise
        self.doubt *= 1 - gain
        self.priced_in = season


def market_ratings(schedule: Schedule) -> pd.DataFrame:
    """`MARKET` for each of the schedule's games, which carry their `home_close_prob`."""
    games = schedule.games
    teams: dict[str, Rating] = defaultdict(lambda: Rating(TEAM))
    starters: dict[str, Rating] = defaultdict(lambda: Rating(STARTER))
    parks: dict[str, float] = defaultdict(float)
    home, away, home_starter, away_starter = (
        games[f"{side}_{who}"].tolist()
        for who in ("franchise", "starter_id")
        for side in ("home", "away")
    )
    seasons, closing = games["season"].tolist(), games["home_close_prob"].astype(float).tolist()
    margins = games["away_runs_allowed"].astype(float) - games["home_runs_allowed"].astype(float)
    won_by = margins.clip(-MOST_RUNS, MOST_RUNS).tolist()

    def ratings_in(game: int) -> list[Rating]:
        named = [home_starter[game], away_starter[game]]
        pitchers = [starters[name] if name else Rating(STARTER) for name in named]
        return [teams[home[game]], teams[away[game]], *pitchers]

    season, advantage = 0, HOME_ADVANTAGE
    mornings: dict[int, tuple[float, float]] = {}
    rated = [(math.nan, math.nan)] * len(games)
    for starting, ending in schedule.days:
        for game in starting:
            if seasons[game] > season:
                season = seasons[game]
                for rating in (*teams.values(), *starters.values()):
                    rating.winter()
            host, guest, host_starter, guest_starter = ratings = ratings_in(game)
            lead = host.level + host_starter.level - guest.level - guest_starter.level
            lead += advantage + parks[home[game]]
            mornings[game] = lead, (doubt := sum(rating.doubt for rating in ratings))
            if min(host.priced_in, guest.priced_in) >= season - 1:
                rated[game] = 1 / (1 + math.exp(-lead)), doubt
        for game in ending:
            ratings, (lead, doubt) = ratings_in(game), mornings.pop(game)
            if 0 < (chance := closing[game]) < 1:
                line = math.log(chance / (1 - chance))
                for rating, sign in zip(ratings, (1, -1, 1, -1), strict=True):
                    rating.learn(sign * (line - lead), doubt, season)
                advantage += LEAGUE_RATE * (line - lead)
                parks[home[game]] += PARK_RATE * (line - lead)
                # The next line will also have seen how this game ended.
                result = RESULT_RATE * (won_by[game] - RUNS_PER_LOG_ODDS * line)
                ratings[0].level += result
                ratings[1].level -= result
            for rating in ratings:
                rating.doubt += rating.drift.doubt_a_game
    return pd.DataFrame(rated, columns=[column.name for column in MARKET], dtype=float)

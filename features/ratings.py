"""Elo ratings for teams, adjusted for starting pitchers, replayed one day at a time."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

AVERAGE = 1500.0
TYPICAL_SCORE = 50.0
MOST_RUNS = 7  # a rout says no more about the teams than a seven-run win
LEAGUE_RATE = 0.002  # the league's mean game score follows about the last 500 starts


@dataclass(frozen=True)
class EloSettings:
    """See conf/tables/elo.yaml."""

    step: float
    home_advantage: float
    points_per_run: float
    carry_over: float
    pitcher_rate: float
    pitcher_points: float
    debut_score: float
    strikeout_share: float


SIDE_RATINGS = ("elo", "pitcher_score", "pitcher_adjustment")
RATINGS = [f"{side}_{name}" for side in ("home", "away") for name in SIDE_RATINGS]


def win_chance(lead: Any) -> Any:
    return 1 / (1 + 10 ** (-lead / 400))


def game_scores(games: pd.DataFrame, side: str, strikeout_share: float) -> list[float]:
    """Tom Tango's Game Score, blended with strikeouts less walks on the same scale.

    Without a box score, the runs that the team allowed stand in for it.
    """
    outs, so, bb, h, r, hr = (
        games[f"{side}_starter_{count}"].astype(float)
        for count in ("outs", "so", "bb", "h", "r", "hr")
    )
    tango = 40 + 2 * outs + so - 2 * bb - 2 * h - 3 * r - 6 * hr
    scores = (1 - strikeout_share) * tango + strikeout_share * (39 + 4 * (so - bb))
    return list(
        scores.fillna(TYPICAL_SCORE + 2 * (4.5 - games[f"{side}_runs_allowed"].astype(float)))
    )


class Schedule:
    """Games as the replay needs them: for each day, those that start and those that end."""

    def __init__(self, games: pd.DataFrame) -> None:
        self.games = games.sort_values(["game_date", "game_id"], ignore_index=True)
        starts = self.games.groupby("game_date").indices
        ends = self.games[self.games["home_runs_allowed"].notna()].groupby("known_on").groups
        self.days = [
            (list(map(int, starts.get(day, ()))), list(map(int, ends.get(day, ()))))
            for day in sorted({*starts, *ends})
        ]

    def replay(self, settings: EloSettings) -> pd.DataFrame:
        """The games with the ratings of their morning, and the home team's chance."""
        games, league = self.games, _League(settings)
        sides = [
            list(
                zip(
                    games[f"{side}_franchise"].tolist(),
                    games[f"{side}_starter_id"].tolist(),
                    game_scores(games, side, settings.strikeout_share),
                    strict=True,
                )
            )
            for side in ("home", "away")
        ]
        seasons = games["season"].tolist()
        margins = games["away_runs_allowed"].astype(float) - games["home_runs_allowed"].astype(
            float
        )
        won_by = margins.clip(-MOST_RUNS, MOST_RUNS).tolist()
        rated: list[tuple[float, ...]] = []
        for starting, ending in self.days:
            for game in starting:
                league.enter(seasons[game])
                home, away = (league.rate(*side[game][:2]) for side in sides)
                lead = home[0] + home[2] - away[0] - away[2]
                rated.append((*home, *away, lead))
            for game in ending:
                surprise = won_by[game] - rated[game][-1] / settings.points_per_run
                league.record(*sides[0][game], surprise)
                league.record(*sides[1][game], -surprise)
        ratings = pd.DataFrame(rated, columns=[*RATINGS, "lead"], dtype=float)
        # NumPy's vector power may round differently at the end of an array, so use Python's.
        chances = [win_chance(lead + settings.home_advantage) for lead in ratings["lead"].tolist()]
        return pd.concat([games, ratings], axis=1).assign(elo_prob=np.array(chances, float))


class _League:
    """Team ratings, and starters' rolling game scores above the league's."""

    def __init__(self, settings: EloSettings) -> None:
        self.settings = settings
        self.season = 0
        self.mean_score = TYPICAL_SCORE
        self.teams: dict[str, float] = defaultdict(float)
        self.pitchers: dict[str | None, float] = {}

    def enter(self, season: int) -> None:
        if season > self.season:
            kept = self.settings.carry_over ** (season - self.season)
            for team in self.teams:
                self.teams[team] *= kept
            self.season = season

    def rate(self, team: str, starter: str | None) -> tuple[float, float, float]:
        score = self.pitchers.get(starter, self.settings.debut_score)
        return AVERAGE + self.teams[team], score, self.settings.pitcher_points * score

    def record(self, team: str, starter: str | None, score: float, surprise: float) -> None:
        settings = self.settings
        self.teams[team] += settings.step * surprise
        above = score - self.mean_score
        self.mean_score += LEAGUE_RATE * above
        if starter:
            before = self.pitchers.get(starter, settings.debut_score)
            self.pitchers[starter] = before + settings.pitcher_rate * (above - before)

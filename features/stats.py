"""Each statistic, defined once, and the samples of games that it can be taken over.

In a formula `@hr` stands for the sample's home runs. Weights such as `w_bb` and `cfip`, and
rates such as `league_woba`, are the morning's values from `league_daily`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from sportlake.features.timeline import THIS_SEASON, Feature, faded_total, feature, total
from sportlake.lake.table import INT

COUNTS = {
    "games": "Games",
    "starts": "Starts",
    "wins": "Wins",
    "losses": "Losses",
    "outs": "Outs",
    "r": "Runs",
    "runs_allowed": "Runs allowed",
    "er": "Earned runs",
    "pa": "Plate appearances",
    "ab": "At bats",
    "h": "Hits",
    "doubles": "Doubles",
    "triples": "Triples",
    "hr": "Home runs",
    "bb": "Walks",
    "ibb": "Intentional walks",
    "hbp": "Hit batters",
    "sf": "Sacrifice flies",
    "so": "Strikeouts",
    "pitches": "Pitches",
}
WOBA_COUNTS = ("ab", "h", "doubles", "triples", "hr", "bb", "ibb", "hbp", "sf")
BATTING_COUNTS = ("pa", *WOBA_COUNTS, "so")
PITCHING_COUNTS = ("outs", "r", "er", *BATTING_COUNTS)


@dataclass(frozen=True)
class Stat:
    """`amount` divided by `per`, or null when `per` is zero."""

    name: str
    meaning: str
    amount: str
    per: str = "1"

    @property
    def formula(self) -> str:
        return f"({self.amount})" if self.per == "1" else f"try_divide({self.amount}, {self.per})"

    @property
    def against(self) -> Stat:
        return Stat(f"{self.name}_against", f"{self.meaning} against", self.amount, self.per)


def fill_in(formula: str, count: Callable[[str], str]) -> str:
    """The formula with each `@name` replaced by `count(name)`."""
    return re.sub(r"@(\w+)", lambda match: count(match[1]), formula)


INNINGS = "@outs / 3"
SINGLES = "(@h - @doubles - @triples - @hr)"
FIP_RUNS = "13 * @hr + 3 * (@bb + @hbp) - 2 * @so"

WOBA = Stat(
    "woba",
    "Weighted on-base average",
    f"w_bb * (@bb - @ibb) + w_hbp * @hbp + w_1b * {SINGLES}"
    " + w_2b * @doubles + w_3b * @triples + w_hr * @hr",
    "@ab + @bb - @ibb + @hbp + @sf",
)
OBP = Stat("obp", "On-base percentage", "@h + @bb + @hbp", "@ab + @bb + @hbp + @sf")
SLG = Stat("slg", "Slugging percentage", "@h + @doubles + 2 * @triples + 3 * @hr", "@ab")
OPS = Stat("ops", "On-base plus slugging", f"{OBP.formula} + {SLG.formula}")
WRAA = Stat(
    "wraa", "Weighted runs above average", f"({WOBA.formula} - league_woba) * @pa", "woba_scale"
)
WRC = Stat("wrc", "Weighted runs created", f"{WRAA.formula} + league_runs_per_pa * @pa")
WRC_PLUS = Stat(
    "wrc_plus",
    "Park-adjusted wRC+ (100 is average)",
    f"100 * ({WRC.formula} + league_runs_per_pa * (@pa - @park_pa))",
    "league_runs_per_pa * @pa",
)
RUNS_PER_PA = Stat("runs_per_pa", "Runs a plate appearance", "@r", "@pa")
RUNS_PER_GAME = Stat("runs_per_game", "Runs a game", "@r", "@games")
HITS_PER_GAME = Stat("hits_per_game", "Hits a game", "@h", "@box_scores")
MARGIN = Stat("margin", "Mean margin of victory", "@r - @runs_allowed", "@games")
BABIP = Stat("babip", "Batting average on balls in play", "@h - @hr", "@ab - @so - @hr + @sf")

ERA = Stat("era", "Earned run average", "9 * @er", INNINGS)
FIP = Stat("fip", "Fielding-independent pitching", f"{FIP_RUNS} + cfip * {INNINGS}", INNINGS)
WHIP = Stat("whip", "Walks and hits an inning", "@bb + @h", INNINGS)
K9 = Stat("k9", "Strikeouts per nine innings", "9 * @so", INNINGS)
K_BB = Stat("k_bb", "Strikeouts a walk", "@so", "@bb")
K_PCT = Stat("k_pct", "Strikeouts a plate appearance", "@so", "@pa")
BB_PCT = Stat("bb_pct", "Walks a plate appearance", "@bb", "@pa")
STRIKE_PCT = Stat("strike_pct", "Strikes a pitch", "@strikes", "@pitches")
GROUND_BALL_PCT = Stat(
    "ground_ball_pct",
    "Ground balls a ball in play",
    "@ground_balls",
    "@ground_balls + @fly_balls + @line_drives",
)
INNINGS_PER_START = Stat("innings_per_start", "Innings a start", "@start_outs / 3", "@starts")

PITCHING_STATS = (
    *(stat.against for stat in (WOBA, WRAA, WRC, WRC_PLUS)),
    *(FIP, WHIP, ERA, K_BB, K9),
)


@dataclass(frozen=True)
class Sample:
    """Some of a subject's lines. `name` and `source` are patterns for output and input columns."""

    words: str
    name: str = "{}"
    source: str = "{}"
    window: str = THIS_SEASON
    where: str = "game_type = 'regular'"

    def count(self, name: str) -> str:
        if name == "park_pa":
            value = f"{self.source.format('pa')} * park_factor"
        else:
            value = self.source.format(name)
        return total(f"if({self.where}, {value}, null)", self.window)

    def counts(self, *names: str) -> list[Feature]:
        # Zero before the first game, but null for games that came without a box score.
        unplayed = f"if({total(f'if({self.where}, 1, null)', self.window)} is null, 0, null)"
        return [
            feature(
                self.name.format(name),
                f"{COUNTS[name]}, {self.words}.",
                f"coalesce({self.count(name)}, {unplayed})",
                INT,
            )
            for name in names
        ]

    def stats(self, *stats: Stat) -> list[Feature]:
        return [
            feature(
                self.name.format(stat.name),
                f"{stat.meaning}, {self.words}.",
                fill_in(stat.formula, self.count),
            )
            for stat in stats
        ]


@dataclass(frozen=True)
class Shrunk:
    """An estimate of true talent: a faded career record, pulled toward a prior.

    Each line is measured against the league and the park of its day. `weight` is the prior's
    worth in the statistic's own denominator, `prior` is how far a newcomer stands from the league,
    and `park` is the share of the park's run factor that shows in the statistic.
    """

    stat: Stat
    half_life: int
    weight: int
    prior: float = 0.0
    park: float = 0.0
    name: str = "{}"
    source: str = "{}"

    @property
    def league(self) -> str:
        return "0" if self.stat is MARGIN else f"league_{self.stat.name.removesuffix('_against')}"

    @property
    def above_league(self) -> str:
        amount, per = (
            fill_in(sql, self.source.format) for sql in (self.stat.amount, self.stat.per)
        )
        surplus = f"{amount} - ({per}) * {self.league} * (1 + {self.park}D * (park_factor - 1))"
        trials = f"if({surplus} is null, null, {per})"
        return (
            f"({faded_total(surplus, self.half_life)} + {self.weight * self.prior}D)"
            f" / ({faded_total(trials, self.half_life)} + {self.weight})"
        )

    @property
    def newcomer(self) -> str:
        return f"{self.league} + {self.prior}D"

    @property
    def column(self) -> str:
        return self.name.format(f"{self.stat.name}_shrunk")

    def feature(self, whose: str) -> Feature:
        return feature(
            self.column,
            f"{self.stat.meaning}, {whose}: all seasons, faded with a half-life of "
            f"{self.half_life} days and shrunk toward the league.",
            f"{self.league} + {self.above_league}",
        )

"""One simulated game, pitch by pitch."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import NamedTuple

from sportlake.demo.baseball.league import Fixture, Player

Bases = tuple[Player | None, Player | None, Player | None]

HOME_EDGE, PLATOON_EDGE = 0.08, 0.15
HOME = 4
HITS = {"single": 1, "double": 2, "triple": 3, "home_run": 4}
STEALS = ("stolen_base_2b", "caught_stealing_2b")
OUTS_MADE = {"strikeout": 1, "field_out": 1, "sac_fly": 1, "grounded_into_double_play": 2}


class Play(NamedTuple):
    """A plate appearance, or a steal before its first pitch, with the state before it.

    pitches: Retrosheet's letters: B ball, C called, S swinging, F foul, H hit batter, X in play.
    result: Savant's word for it, such as `single`, `field_out` or `stolen_base_2b`.
    trajectory: G, L or F for a ball in play, else empty.
    advances: the base that each runner on the move reaches, by the one he left; home is 4.
    """

    inning: int
    home_bats: bool
    batter: Player
    pitcher: Player
    outs: int
    bases: Bases
    away_score: int
    home_score: int
    pitches: str
    result: str
    trajectory: str
    advances: dict[int, int]

    @property
    def runs(self) -> int:
        return sum(base == HOME for base in self.advances.values()) + (self.result == "home_run")

    @property
    def outs_made(self) -> int:
        return OUTS_MADE.get(self.result, self.result == "caught_stealing_2b")


@dataclass
class Game:
    """`innings` holds the runs of each inning batted, the visitor's first."""

    fixture: Fixture
    plays: list[Play] = field(default_factory=list)
    innings: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))

    @property
    def away_score(self) -> int:
        return sum(self.innings[0])

    @property
    def home_score(self) -> int:
        return sum(self.innings[1])

    @property
    def plate_appearances(self) -> list[Play]:
        return [play for play in self.plays if play.result not in STEALS]


def expected_runs(fixture: Fixture) -> tuple[float, float]:
    """What the visitor and the home team score on average: a curve fitted to simulated games."""
    season = fixture.season

    def runs(home_bats: bool) -> float:
        batting, fielding = (fixture.away, fixture.home)[:: -1 if home_bats else 1]
        starter = fixture.away_starter if home_bats else fixture.home_starter
        edge = (
            fmean(batter.skill[season] for batter in batting.lineup)
            - 0.65 * starter.skill[season]
            - 0.35 * fmean(reliever.skill[season] for reliever in fielding.bullpen)
            + fixture.home.park.hitting
            + HOME_EDGE * (1 if home_bats else -1)
        )
        return 4.75 * math.exp(0.28 * edge)

    return runs(False), runs(True)


def _pitch_to(edge: float, random: Random) -> tuple[str, str | None]:
    """The pitches of a plate appearance, and its result unless the ball is put in play."""
    pitches, balls, strikes = "", 0, 0
    while True:
        ball = 0.36 + 0.018 * edge + 0.03 * strikes - 0.035 * balls
        called = ball + (0.27, 0.12, 0.05)[strikes] + 0.02 * balls * (strikes < 2)
        missed = called + 0.08 + 0.025 * strikes - 0.012 * edge
        fouled = missed + 0.13 + 0.05 * strikes
        draw = random.random()
        if draw > 0.9975:
            return pitches + "H", "hit_by_pitch"
        if draw > fouled:
            return pitches + "X", None
        pitch = "B" if draw < ball else "C" if draw < called else "S" if draw < missed else "F"
        pitches += pitch
        balls += pitch == "B"
        strikes += pitch in "CS" or (pitch == "F" and strikes < 2)
        if balls == 4 or strikes == 3:
            return pitches, "walk" if balls == 4 else "strikeout"


def _in_play(edge: float, outs: int, on: list[int], random: Random) -> tuple[str, str]:
    draw = random.random() / math.exp(0.12 * edge)
    for result, trajectory, share in (
        ("home_run", "F", 0.045 * math.exp(0.15 * edge)),
        ("triple", "F", 0.051),
        ("double", "L", 0.116),
        ("single", "L", 0.215),
        ("single", "G", 0.315),
    ):
        if draw < share:
            return result, trajectory
    trajectory, chance = random.choice("GGGGFFFFL"), random.random()
    if outs < 2 and trajectory == "G" and 1 in on and chance < 0.5:
        return "grounded_into_double_play", trajectory
    if outs < 2 and trajectory == "F" and 3 in on and chance < 0.7:
        return "sac_fly", trajectory
    return "field_out", trajectory


def _advances(result: str, trajectory: str, outs: int, on: list[int]) -> dict[int, int]:
    if result in HITS:
        extra = outs == 2 or (result, trajectory) == ("single", "L")
        return {base: min(HOME, base + HITS[result] + extra) for base in on}
    if result in ("walk", "hit_by_pitch"):
        return {base: base + 1 for place, base in enumerate(on, 1) if base == place}
    if result == "sac_fly":
        return {3: HOME}
    if trajectory == "G" and outs + OUTS_MADE[result] < 3:
        return {base: base + 1 for base in on if base > 1 or result == "field_out"}
    return {}


def _walk_off(play: Play, needed: int) -> Play:
    """The game ends with the winning run, so only a home run brings in more."""
    if play.runs <= needed or play.result == "home_run":
        return play
    bases = HOME - sorted(play.advances)[-needed]
    return play._replace(
        result=list(HITS)[bases - 1],
        advances={base: min(HOME, base + bases) for base in play.advances},
    )


def _bases_after(play: Play) -> Bases:
    runners = {play.advances.get(base, base): man for base, man in enumerate(play.bases, 1) if man}
    if play.result in ("grounded_into_double_play", "caught_stealing_2b"):
        del runners[1]
    elif play.result in HITS or play.result in ("walk", "hit_by_pitch"):
        runners[HITS.get(play.result, 1)] = play.batter
    return runners.get(1), runners.get(2), runners.get(3)


@dataclass
class _Club:
    """A team's state within a game."""

    lineup: list[Player]
    pitcher: Player
    relievers: list[Player]
    pitches_left: float
    batted: int = 0
    runs: int = 0


def _half_inning(game: Game, inning: int, clubs: list[_Club], side: int, random: Random) -> None:
    batting, fielding, fixture = clubs[side], clubs[1 - side], game.fixture
    if fielding.pitches_left <= 0 and fielding.relievers:
        fielding.pitcher, fielding.pitches_left = fielding.relievers.pop(), random.uniform(5, 22)
    pitcher, season = fielding.pitcher, fixture.season
    setting = fixture.home.park.hitting + HOME_EDGE * (2 * side - 1) - pitcher.skill[season]
    can_walk_off = side == 1 and inning >= 9
    outs, runs_before = 0, batting.runs
    bases: Bases = (None, None, None)
    while outs < 3 and not (can_walk_off and batting.runs > fielding.runs):
        batter = batting.lineup[batting.batted % 9]
        on = [base for base, runner in enumerate(bases, 1) if runner]
        if on == [1] and outs < 2 and random.random() < 0.1:
            result, pitches, trajectory = STEALS[random.random() < 0.25], "", ""
            advances = {1: 2} if result == "stolen_base_2b" else {}
        else:
            platoon = PLATOON_EDGE * (-1 if batter.bats == pitcher.throws else 1)
            edge = setting + batter.skill[season] + platoon
            pitches, settled = _pitch_to(edge, random)
            result, trajectory = (settled, "") if settled else _in_play(edge, outs, on, random)
            advances = _advances(result, trajectory, outs, on)
            batting.batted += 1
        before = (inning, side == 1, batter, pitcher, outs, bases, clubs[0].runs, clubs[1].runs)
        play = Play(*before, pitches, result, trajectory, advances)
        if can_walk_off:
            play = _walk_off(play, fielding.runs - batting.runs + 1)
        game.plays.append(play)
        outs, bases = outs + play.outs_made, _bases_after(play)
        batting.runs += play.runs
        fielding.pitches_left -= len(pitches) + 3 * play.runs
    game.innings[side].append(batting.runs - runs_before)


def play_game(fixture: Fixture, random: Random) -> Game:
    """Pitchers change only between innings, and nobody makes an error."""
    away, home = clubs = [
        _Club(team.lineup, starter, random.sample(team.bullpen, 4), random.uniform(75, 100))
        for team, starter in (
            (fixture.away, fixture.away_starter),
            (fixture.home, fixture.home_starter),
        )
    ]
    game, inning = Game(fixture), 0
    while inning < 9 or away.runs == home.runs:
        inning += 1
        _half_inning(game, inning, clubs, 0, random)
        if inning < 9 or home.runs <= away.runs:
            _half_inning(game, inning, clubs, 1, random)
    return game

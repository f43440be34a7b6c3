"""The simulated league: its parks, teams, players and schedule."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

SEASONS = range(2021, 2025)
SERIES = 28  # of three games each, so every pair of teams meets four times
ROTATION, BULLPEN = 5, 4
DOUBLE_HEADER_SERIES, SUSPENDED_SERIES = 10, 15
NUMBERS = (
    *("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Eleven"),
    *("Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen", "Eighteen"),
)
# Word, latitude, longitude, altitude, roof, time zone, and how much the park helps batters.
PLACES = [
    ("Alfa", 43.0, -73.0, 100, "open", "America/New_York", 0.0),
    ("Bravo", 36.0, -80.0, 250, "open", "America/New_York", -0.1),
    ("Charlie", 29.0, -82.0, 20, "dome", "America/New_York", -0.2),
    ("Delta", 44.0, -91.0, 300, "open", "America/Chicago", 0.0),
    ("Echo", 32.0, -99.0, 500, "retractable", "America/Chicago", 0.1),
    ("Foxtrot", 41.0, -106.0, 1900, "open", "America/Denver", 0.5),
    ("Golf", 45.0, -123.0, 50, "open", "America/Los_Angeles", -0.3),
    ("Hotel", 36.0, -120.0, 100, "open", "America/Los_Angeles", 0.0),
]


@dataclass(frozen=True)
class Park:
    id: str
    name: str
    latitude: float
    longitude: float
    altitude_m: int
    roof: str
    time_zone: str
    hitting: float


@dataclass(frozen=True, eq=False)
class Player:
    """`skill` is by season: 0 is average and 1 a star. Positions are 1 (pitcher) to 10 (DH)."""

    id: str
    mlbam_id: int
    first_name: str
    last_name: str
    bats: str
    throws: str
    position: int
    skill: dict[int, float]

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


@dataclass(frozen=True, eq=False)
class Team:
    """`id` is the code in Retrosheet's formats, and `code` the one in all other files."""

    id: str
    code: str
    word: str
    park: Park
    rotation: list[Player]
    bullpen: list[Player]
    lineup: list[Player]

    @property
    def name(self) -> str:
        return f"Simulated {self.word}"

    @property
    def players(self) -> list[Player]:
        return [*self.rotation, *self.bullpen, *self.lineup]


@dataclass(frozen=True)
class Fixture:
    """A game as scheduled. `resumed` is the day on which it ends, if rain suspends it."""

    date: datetime.date
    number: int
    away: Team
    home: Team
    away_starter: Player
    home_starter: Player
    resumed: datetime.date | None = None

    @property
    def id(self) -> str:
        return f"{self.home.id}{self.date:%Y%m%d}{self.number}"

    @property
    def season(self) -> int:
        return self.date.year

    @property
    def night(self) -> bool:
        return self.number != 1 and self.date.weekday() != 6


def _career(talent: float, spread: float, random: Random) -> dict[int, float]:
    skill, career = talent + random.gauss(0, spread), {}
    for season in SEASONS:
        career[season] = skill = skill + random.gauss(0, 0.12)
    return career


def make_teams(random: Random) -> list[Team]:
    talents = [1.3 * (rank / (len(PLACES) - 1) - 0.5) for rank in range(len(PLACES))]
    random.shuffle(talents)
    teams = []
    for index, (place, talent) in enumerate(zip(PLACES, talents, strict=True)):
        word, initial = place[0], place[0][0]
        positions = [1] * (ROTATION + BULLPEN) + random.sample(range(2, 11), 9)
        players = [
            Player(
                id=f"simu{initial.lower()}{number:03}",
                mlbam_id=990_000 + 100 * index + number,
                first_name=word,
                last_name=NUMBERS[number - 1],
                bats=random.choice("RRL"),
                throws=random.choice("RRL") if position == 1 else "R",
                position=position,
                skill=_career(talent, 0.45, random),
            )
            for number, position in enumerate(positions, 1)
        ]
        park = Park(f"SIM{index + 1:02}", f"Simulated {word} Park", *place[1:])
        pitchers, lineup = players[:-9], players[-9:]
        code, rotation, bullpen = word[:4].upper(), pitchers[:ROTATION], pitchers[ROTATION:]
        teams.append(Team(f"ZZ{initial}", code, word, park, rotation, bullpen, lineup))
    return teams


def _pairings(teams: list[Team], series: int) -> Iterator[tuple[Team, Team]]:
    """A round robin by the circle method, with the home side changing each time round."""
    cycle, turn = divmod(series, len(teams) - 1)
    circle = [teams[0], *teams[1 + turn :], *teams[1 : 1 + turn]]
    for seat in range(len(teams) // 2):
        one, other = circle[seat], circle[-1 - seat]
        yield (one, other) if (cycle + turn) % 2 else (other, one)


def make_schedule(teams: list[Team], season: int, random: Random) -> list[Fixture]:
    """Three-game series, with a day off after every second one."""
    fixtures = []
    turns = {team: random.randrange(ROTATION) for team in teams}

    def next_starter(team: Team) -> Player:
        turns[team] += 1
        # Now and then a turn is skipped, or the same starters would always meet.
        turns[team] += random.random() < 0.05
        return team.rotation[turns[team] % ROTATION]

    for series in range(SERIES):
        opening = datetime.date(season, 4, 1) + datetime.timedelta(3 * series + series // 2)
        for seat, (away, home) in enumerate(_pairings(teams, series)):
            twin_bill = seat == 0 and series == DOUBLE_HEADER_SERIES
            rained = seat == 0 and series == SUSPENDED_SERIES
            for offset, number in [(0, 0), (2, 1), (2, 2)] if twin_bill else enumerate([0, 0, 0]):
                day = opening + datetime.timedelta(offset)
                resumed = day + datetime.timedelta(2) if rained and offset == 0 else None
                starters = next_starter(away), next_starter(home)
                fixtures.append(Fixture(day, number, away, home, *starters, resumed))
    return sorted(fixtures, key=lambda fixture: (fixture.date, fixture.id))

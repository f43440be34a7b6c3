"""What others thought of the simulated games: a bookmaker's lines and an Elo forecast."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import NormalDist

from openpyxl import Workbook

from sportlake.demo.baseball.game import Game, expected_runs
from sportlake.demo.baseball.league import Fixture, Player, Team
from sportlake.demo.baseball.retrosheet import write_csv

MARGIN = 0.035
# How far the book's idea of the winning margin is from the truth, in runs.
OPENING_ERROR, CLOSING_ERROR = 0.55, 0.25
RUNS_SPREAD = 4.4
WORKBOOK_HEADER = [
    *("Date", "Rot", "VH", "Team", "Pitcher", "1st", "2nd", "3rd", "4th", "5th", "6th", "7th"),
    *("8th", "9th", "Final", "Open", "Close", "Run Line", None, "Open OU", None, "Close OU", None),
]
ELO_HEADER = [
    *("date", "season", "neutral", "playoff", "team1", "team2", "elo1_pre", "elo2_pre"),
    *("elo_prob1", "elo_prob2", "elo1_post", "elo2_post", "rating1_pre", "rating2_pre"),
    *("pitcher1", "pitcher2", "pitcher1_rgs", "pitcher2_rgs", "pitcher1_adj", "pitcher2_adj"),
    *("rating_prob1", "rating_prob2", "rating1_post", "rating2_post", "score1", "score2"),
]


def _prices(chance: float) -> tuple[int, int]:
    """American prices against and for something of this chance, with the margin on both."""
    chance = min(0.85, max(0.15, chance))

    def price(fair: float) -> int:
        implied = fair * (1 + MARGIN)
        odds = implied / (1 - implied)
        return round(-100 * odds if odds > 1 else 100 / odds)

    return price(1 - chance), price(chance)


def _opinion(fixture: Fixture, error: float, random: Random) -> tuple[NormalDist, NormalDist]:
    """The book's idea of the home team's winning margin, and of the total."""
    away, home = expected_runs(fixture)
    return (
        NormalDist(home - away + random.gauss(0, error), RUNS_SPREAD),
        NormalDist(home + away - 0.6 + random.gauss(0, error), RUNS_SPREAD),
    )


def _team_rows(game: Game, rotation: int, random: Random) -> Iterator[list[object]]:
    fixture = game.fixture
    opinions = [_opinion(fixture, error, random) for error in (OPENING_ERROR, CLOSING_ERROR)]
    closing = opinions[1][0]
    handicap = -1.5 if closing.mean > 0 else 1.5
    run_line = _prices(1 - closing.cdf(-handicap))
    sides = (fixture.away, fixture.away_starter), (fixture.home, fixture.home_starter)
    for side, (team, starter) in enumerate(sides):
        row: list[object] = [100 * fixture.date.month + fixture.date.day, rotation + side]
        row += ["VH"[side], team.code]
        row += [f"{starter.first_name[0]}{starter.last_name.upper()}-{starter.throws}"]
        row += [*[*game.innings[side], "x"][:9], sum(game.innings[side])]
        row += [_prices(1 - margin.cdf(0))[side] for margin, _ in opinions]
        row += [handicap if side else -handicap, run_line[side]]
        for _, total in opinions:
            line = math.floor(total.mean) + 0.5
            row += [line, _prices(total.cdf(line))[side]]
        yield row


def write_workbook(raw: Path, games: list[Game], random: Random) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Simulated")
    sheet.append(WORKBOOK_HEADER)
    for number, game in enumerate(games):
        for row in _team_rows(game, 901 + 2 * (number % 15), random):
            sheet.append(row)
    (raw / "odds").mkdir(parents=True, exist_ok=True)
    book.save(raw / "odds" / f"simulated odds {games[0].fixture.season}.xlsx")


def write_slate(raw: Path, tonight: list[Fixture], random: Random) -> None:
    header = ["date", "away", "home", "park", "away_starter", "home_starter"]
    rows = [
        [
            *(fixture.date, fixture.away.code, fixture.home.code, fixture.home.park.id),
            *(fixture.away_starter.name, fixture.home_starter.name),
            *_prices(1 - _opinion(fixture, OPENING_ERROR, random)[0].cdf(0)),
        ]
        for fixture in tonight
    ]
    write_csv(raw / "slate" / "simulated.csv", [[*header, "away_open", "home_open"], *rows])


def _elo_chance(lead: float) -> float:
    return 1 / (1 + math.pow(10, -(lead + 24) / 400))


def write_elo(raw: Path, games: list[Game], tonight: list[Fixture]) -> None:
    """Newest first and with tonight's unplayed games, as FiveThirtyEight published it."""
    elo: dict[Team, float] = defaultdict(lambda: 1500.0)
    form: dict[Player, float] = defaultdict(lambda: 50.0)
    rows = []
    results = {game.fixture.id: game for game in games}
    for fixture in [*(game.fixture for game in games), *tonight]:
        teams, starters = (fixture.home, fixture.away), (fixture.home_starter, fixture.away_starter)
        before = [elo[team] for team in teams]
        scores = [form[starter] for starter in starters]
        added = [
            round(4 * (form[starter] - sum(form[man] for man in team.rotation) / 5), 3)
            for team, starter in zip(teams, starters, strict=True)
        ]
        plain = _elo_chance(before[0] - before[1])
        adjusted = _elo_chance(before[0] + added[0] - before[1] - added[1])
        after: list[object] = ["", ""]
        final: list[object] = ["", ""]
        if game := results.get(fixture.id):
            final = [game.home_score, game.away_score]
            # A suspended game moves no rating: its row stands under the day on which it began.
            if not fixture.resumed:
                shift = 8 * ((game.home_score > game.away_score) - plain)
                elo[teams[0]], elo[teams[1]] = before[0] + shift, before[1] - shift
                for starter in starters:
                    allowed = sum(play.runs for play in game.plays if play.pitcher is starter)
                    form[starter] = round(0.9 * form[starter] + 0.1 * (68 - 6 * allowed), 3)
            after = [elo[team] for team in teams]
        rows.append(
            [
                *(fixture.date, fixture.season, 0, "", *(team.code for team in teams)),
                *(*before, plain, 1 - plain, *after, *before),
                *(*(starter.name for starter in starters), *scores, *added),
                *(adjusted, 1 - adjusted, *after, *final),
            ]
        )
    write_csv(raw / "elo" / "simulated_elo.csv", [ELO_HEADER, *reversed(rows)])

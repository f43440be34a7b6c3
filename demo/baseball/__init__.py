"""A simulated baseball league with real differences in skill, written in the real file formats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

from sportlake.demo.baseball.game import Game, play_game
from sportlake.demo.baseball.league import SEASONS, Fixture, Team, make_schedule, make_teams
from sportlake.demo.baseball.markets import write_elo, write_slate, write_workbook
from sportlake.demo.baseball.retrosheet import write_csv, write_season
from sportlake.demo.baseball.weather import make_weather, write_weather


@dataclass(frozen=True)
class League:
    """`games` are those played, in order; `tonight` is the last day, which is still to come."""

    teams: list[Team]
    games: list[Game]
    tonight: list[Fixture]


@lru_cache(maxsize=1)
def simulate(seed: int) -> League:
    random = Random(seed)
    teams = make_teams(random)
    fixtures = [fixture for season in SEASONS for fixture in make_schedule(teams, season, random)]
    last_day = fixtures[-1].date
    games = [play_game(fixture, random) for fixture in fixtures if fixture.date < last_day]
    return League(teams, games, [fixture for fixture in fixtures if fixture.date == last_day])


def _write_reference(raw: Path, teams: list[Team]) -> None:
    people = [
        [man.mlbam_id, man.id, man.last_name, man.first_name, SEASONS[0], SEASONS[-1]]
        for team in teams
        for man in team.players
    ]
    files: dict[str, tuple[str, Sequence[Sequence[object]]]] = {
        "register/people.csv": (
            "key_mlbam,key_retro,name_last,name_first,mlb_played_first,mlb_played_last",
            people,
        ),
        "reference/team_aliases.csv": (
            "team,name,aliases",
            [[team.id, team.name, f"{team.code}|{team.word}"] for team in teams],
        ),
        "reference/parks.csv": (
            "park_id,name,latitude,longitude,altitude_m,roof,time_zone",
            [list(astuple(team.park)[:-1]) for team in teams],
        ),
    }
    for name, (header, rows) in files.items():
        write_csv(raw / name, [header.split(","), *rows])


def write(raw: Path, seed: int) -> None:
    """Write the league's raw files under `raw`."""
    league, random = simulate(seed), Random(f"files {seed}")
    weather = {team.park: make_weather(team.park, random) for team in league.teams}
    for season in SEASONS:
        games = [game for game in league.games if game.fixture.season == season]
        write_season(raw, league.teams, games, weather)
        write_workbook(raw, games, random)
    write_elo(raw, league.games, league.tonight)
    write_slate(raw, league.tonight, random)
    write_weather(raw, weather)
    _write_reference(raw, league.teams)

"""Reads one season: Retrosheet first, then the Stats API, slates and schedules for the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

import pyarrow as pa

from sportlake.jobs.retrosheet.event_table import EVENTS
from sportlake.jobs.retrosheet.files import kind_of
from sportlake.jobs.retrosheet.gamelogs import read_game_log
from sportlake.jobs.retrosheet.merge import Calendar, place_lines
from sportlake.jobs.retrosheet.rosters import Rosters
from sportlake.jobs.retrosheet.schedules import read_schedule
from sportlake.jobs.retrosheet.slate import Slates
from sportlake.jobs.retrosheet.tables import BATTING_LINES, GAMES, PITCHING_LINES, SIDES
from sportlake.jobs.retrosheet.values import Game
from sportlake.jobs.statsapi.season import LiveSeason
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task
from sportlake.lake.table import Table

LINES = (BATTING_LINES, PITCHING_LINES)


def read_season(task: Task) -> Iterator[tuple[Table, pa.Table]]:
    files: dict[str | None, list[RawFile]] = defaultdict(list)
    for file in task.files:
        files[kind_of(file)].append(file)
    rosters = Rosters(files["roster"], files["teams"])
    season = None
    if files["events"]:
        # Numba takes a moment to load, and a season of game logs alone does not need it.
        from sportlake.jobs.retrosheet.events import events_of
        from sportlake.jobs.retrosheet.lines import Lines
        from sportlake.jobs.retrosheet.results import games_of
        from sportlake.jobs.retrosheet.season import Season

        season = Season(files["events"], rosters, task)
    accounts = {game["game_id"]: game for game in games_of(season)} if season else {}
    logs = [game for file in files["gamelog"] for game in read_game_log(file, task, accounts)]
    calendar = Calendar(task, accounts.values(), logs)
    lines: list[tuple[Table, pa.Table]] = []
    if season and accounts:
        yield EVENTS, events_of(season, [calendar.games[game_id] for game_id in accounts])
        counts = Lines(season)
        lines += zip(LINES, (counts.batting(), counts.pitching()), strict=True)

    live = LiveSeason(files["statsapi"], task)
    lines += zip(LINES, live.lines(calendar.add_result), strict=True)
    _add_plans(calendar, live, files, rosters)

    throws = {player_id: player.throws for player_id, player in rosters.players.items()}
    hands = live.hands | {
        player_id: hand for player_id, hand in throws.items() if hand in ("L", "R")
    }
    games = calendar.table(rosters.leagues, hands)
    yield GAMES, games
    for table, rows in lines:
        if len(rows):
            yield table, place_lines(table, rows, games)


def _add_plans(
    calendar: Calendar, live: LiveSeason, files: dict[str | None, list[RawFile]], rosters: Rosters
) -> None:
    """The user's word on a coming game comes first, then MLB's, then the printed schedule."""
    task, games = calendar.task, list(calendar.games.values())
    last_played = max((game["game_date"] for game in games), default=date.min)
    slated: list[Game] = []
    if files["slate"]:
        sides = [(game, side) for game in games + live.plans for side in SIDES]
        teams = {game[f"{side}_team"] for game, side in sides} | rosters.leagues.keys()
        pitchers = rosters.pitchers | {
            game[f"{side}_starter_id"]: game.get(f"{side}_starter_name") or ""
            for game, side in sides
            if game.get(f"{side}_starter_id")
        }
        slates = Slates(task, teams, pitchers)
        newest = {game["game_id"]: game for file in files["slate"] for game in slates.read(file)}
        slated = list(newest.values())
    listed = {game["game_date"] for game in live.plans}
    printed = [
        game
        for file in reversed(files["schedule"])
        for game in read_schedule(file, task)
        if game["game_date"] > last_played and game["game_date"] not in listed
    ]
    plans = (*slated, *live.plans, *printed)
    calendar.add_plans(game for game in plans if game["game_id"] not in live.postponed)

"""Simulated tracking, as Baseball Savant CSV, for the last weeks of the simulated league.

The games fix each pitch's call. Its type follows the pitcher's habits, the count, the batter's
side and the pitch before; its location follows the type and the call.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from sportlake.demo.baseball import simulate
from sportlake.demo.baseball.game import Game, Play
from sportlake.demo.baseball.league import Player
from sportlake.demo.baseball.retrosheet import write_csv

DAYS = 60
FIRST_GAME_PK = 9_000_000
ZONE_TOP, ZONE_BOTTOM, ZONE_SIDE = 3.4, 1.6, 0.83
CALLS = {
    "B": "ball",
    "C": "called_strike",
    "S": "swinging_strike",
    "F": "foul",
    "H": "hit_by_pitch",
    "X": "hit_into_play",
}


class Kind(NamedTuple):
    """Miles an hour below the fastball; then feet, with x towards the pitcher's glove side."""

    slower: float
    spin: int
    break_x: float
    break_z: float
    aim_x: float
    aim_z: float


KINDS = {
    "FF": Kind(0, 2300, -0.6, 1.3, 0.0, 2.9),
    "SI": Kind(1, 2150, -1.3, 0.7, -0.4, 2.3),
    "SL": Kind(9, 2450, 0.5, 0.1, 0.5, 1.9),
    "CU": Kind(15, 2550, 0.8, -0.8, 0.2, 1.8),
    "CH": Kind(9, 1750, -1.2, 0.5, -0.5, 1.8),
}
FASTBALLS = ("FF", "SI")


@cache
def _habits(pitcher: Player, seed: int) -> dict[str, float]:
    random = Random(f"{pitcher.id} {seed}")
    others = random.sample(["SL", "CU", "CH"], random.randint(1, 3))
    return {random.choice(FASTBALLS): 1.0} | {kind: random.uniform(0.15, 0.7) for kind in others}


def _choose(
    habits: dict[str, float], ahead: int, same_side: bool, last: str | None, random: Random
) -> str:
    side = {"SL": 1.8, "CH": 0.3} if same_side else {"SL": 0.6, "CH": 1.8}
    weights = [
        weight
        * side.get(kind, 1)
        * (1 if kind in FASTBALLS else 1.7**ahead)
        * (1.6 if kind == last else 1)
        for kind, weight in habits.items()
    ]
    return random.choices(list(habits), weights)[0]


def _locate(kind: Kind, call: str, strikes: int, random: Random) -> tuple[float, float]:
    """Balls miss the zone and called strikes find it. With two strikes he aims further out."""
    reach = 1.6 if strikes == 2 else 1
    while True:
        x = random.gauss(kind.aim_x * reach, 0.7)
        z = random.gauss(2.4 + (kind.aim_z - 2.4) * reach - 0.3 * x, 0.7)
        in_zone = abs(x) <= ZONE_SIDE and ZONE_BOTTOM <= z <= ZONE_TOP
        if call in "SFX" or in_zone == (call == "C"):
            return x, z


def _at_bat(play: Play, season: int, seed: int, random: Random) -> Iterator[dict[str, Any]]:
    pitcher, batter = play.pitcher, play.batter
    stand = batter.bats if batter.bats in "LR" else "LR"[pitcher.throws == "L"]
    glove_side = 1 if pitcher.throws == "R" else -1
    balls, strikes, last = 0, 0, None
    for number, call in enumerate(play.pitches, 1):
        last = _choose(
            _habits(pitcher, seed), strikes - balls, stand == pitcher.throws, last, random
        )
        kind = KINDS[last]
        x, z = _locate(kind, call, strikes, random)
        yield {
            "pitch_number": number,
            "pitcher": pitcher.mlbam_id,
            "batter": batter.mlbam_id,
            "p_throws": pitcher.throws,
            "stand": stand,
            "inning": play.inning,
            "inning_topbot": "Bot" if play.home_bats else "Top",
            "outs_when_up": play.outs,
            "balls": balls,
            "strikes": strikes,
            **{f"on_{base}b": man and man.mlbam_id for base, man in enumerate(play.bases, 1)},
            "home_score": play.home_score,
            "away_score": play.away_score,
            "pitch_type": last,
            "description": CALLS[call],
            "events": play.result if number == len(play.pitches) else None,
            "release_speed": round(
                random.gauss(94 + 2 * pitcher.skill[season] - kind.slower, 1), 1
            ),
            "release_spin_rate": round(random.gauss(kind.spin, 80)),
            "release_pos_x": round(random.gauss(-2 * glove_side, 0.1), 2),
            "release_pos_z": round(random.gauss(5.8, 0.1), 2),
            "pfx_x": round(random.gauss(kind.break_x * glove_side, 0.15), 2),
            "pfx_z": round(random.gauss(kind.break_z, 0.15), 2),
            "plate_x": round(x * glove_side, 2),
            "plate_z": round(z, 2),
            "sz_top": ZONE_TOP,
            "sz_bot": ZONE_BOTTOM,
        }
        balls, strikes = balls + (call == "B"), min(strikes + (call in "CSF"), 2)


def _tracked(game: Game, game_pk: int, seed: int) -> Iterator[dict[str, Any]]:
    fixture, random = game.fixture, Random(f"{game.fixture.id} {seed}")
    heading = {
        "game_pk": game_pk,
        "game_date": fixture.date,
        "game_type": "R",
        "home_team": fixture.home.code,
        "away_team": fixture.away.code,
    }
    for number, play in enumerate(game.plate_appearances, 1):
        for pitch in _at_bat(play, fixture.season, seed, random):
            yield heading | {"at_bat_number": number} | pitch


def write(raw: Path, seed: int) -> None:
    """Write a file a day under `raw`, newest pitch first as Savant does."""
    games = simulate(seed).games
    last_day = games[-1].fixture.date
    for day, played in groupby(enumerate(games, FIRST_GAME_PK), lambda game: game[1].fixture.date):
        if (last_day - day).days < DAYS:
            rows = [pitch for game_pk, game in played for pitch in _tracked(game, game_pk, seed)]
            write_csv(
                raw / "pitches" / "savant" / f"simulated_{day}.csv",
                [list(rows[0]), *(list(row.values()) for row in reversed(rows))],
            )

"""Finding each tracked game in `games`, and reporting those that lack pitches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.matching import Listing, Matcher, Side
from sportlake.jobs.reference.players import PlayerIds
from sportlake.lake.source import Task

Game = dict[str, Any]

GAME_TYPES = {
    "R": "regular",
    "S": "spring",
    "E": "exhibition",
    "A": "allstar",
    "F": "wildcard",
    "D": "divisionseries",
    "L": "lcs",
    "W": "worldseries",
}
# Intentional walks take an at-bat number but no pitch, and automatic calls take a pitch number.
MOST_UNTHROWN_AT_BATS = 0.12
MOST_UNTHROWN_PITCHES = 0.06
SHORTEST_GAME = 5


def tracked_games(pitches: pa.Table) -> list[Game]:
    """A summary of each game's pitches, which must be in key order."""
    heading = ["game_date", "game_type", "home_team", "away_team", "file"]
    for side, fielding in (
        ("home", pc.invert(pitches["home_batting"])),
        ("away", pitches["home_batting"]),
    ):
        heading.append(f"{side}_starter")
        pitches = pitches.append_column(heading[-1], pc.if_else(fielding, pitches["pitcher"], None))
    at_bats = pitches.group_by(["game_pk", "at_bat_number"]).aggregate([("pitch_number", "max")])
    numbered = at_bats.group_by("game_pk").aggregate(
        [("pitch_number_max", "sum"), ("at_bat_number", "count"), ("at_bat_number", "max")]
    )
    summaries = pitches.group_by("game_pk", use_threads=False).aggregate(
        [(name, "first") for name in heading] + [("inning", "distinct"), ("pitch_number", "count")]
    )
    return [
        {name.removesuffix("_first"): value for name, value in (game | numbers).items()}
        for game, numbers in zip(
            summaries.sort_by("game_pk").to_pylist(),
            numbered.sort_by("game_pk").to_pylist(),
            strict=True,
        )
    ]


def link(tracked: list[Game], games: list[Game], task: Task, ids: PlayerIds) -> None:
    """Give each tracked game our team ids and game type, and its row of `games` as `match`."""
    # The matcher's own complaints are dropped: a game that it cannot place is kept here.
    matcher = Matcher(replace(task, issues=[]), trust="starters")
    by_pk = {game["game_pk"]: game for game in games}
    by_id = {game["game_id"]: game for game in games}
    listings = []
    for index, game in enumerate(tracked):
        sides = []
        for side in ("away", "home"):
            code, starter = game[f"{side}_team"], game[f"{side}_starter"]
            team = matcher.teams.resolve(code, game["game_date"].year) or code.upper()
            game[f"{side}_team"] = team
            sides.append(Side(team, starter and ids[starter]))
        game["game_type"] = GAME_TYPES.get((game["game_type"] or "").upper())
        game["match"] = by_pk.get(game["game_pk"])
        if game["game_type"] != "spring":
            listings.append(Listing(index, (game["game_date"],), sides[0], sides[1], {"at": index}))
    for found in matcher.match("", listings):
        game, match = tracked[found.listing.line], by_id[found.game.game_id]
        if not game["match"] and (match["game_pk"] is None or game["game_pk"] < 0):
            game["match"] = match


def problems(tracked: list[Game], games: list[Game]) -> Iterator[tuple[Game, str]]:
    """Games that were not matched or lack pitches, as when Savant cuts a search off silently."""
    listed_days = {game["game_date"] for game in games}
    for game in tracked:
        if game["game_type"] == "spring":
            continue
        name = "{away_team} at {home_team} on {game_date}".format(**game)
        if not game["match"] and game["game_date"] in listed_days:
            yield game, f"no matching game: {name}; its pitches are kept"
        if gap := _gap(game):
            yield game, f"missing pitches: {name} lacks {gap}"
    matched = {game["match"]["game_id"] for game in tracked if game["match"]}
    tracked_on = Counter(game["game_date"] for game in tracked if game["match"])
    example = {game["game_date"]: game for game in tracked}
    for game in games:
        # A game or two on a day is a search for one team, and not a day cut short.
        if tracked_on[game["game_date"]] > 2 and game["outs"] and game["game_id"] not in matched:
            yield example[game["game_date"]], f"missing pitches: {game['game_id']} has none"


def _gap(game: Game) -> str | None:
    seen = game["inning_distinct"]
    innings = max((game["match"] or {}).get("innings") or SHORTEST_GAME, *seen)
    if missing := [inning for inning in range(1, min(innings, 99) + 1) if inning not in seen]:
        return f"inning {', '.join(map(str, missing))}"
    at_bats, numbers = game["at_bat_number_max"], game["pitch_number_max_sum"]
    if (missing := at_bats - game["at_bat_number_count"]) > MOST_UNTHROWN_AT_BATS * at_bats:
        return f"{missing} of {at_bats} at-bats"
    if (missing := numbers - game["pitch_number_count"]) > MOST_UNTHROWN_PITCHES * numbers:
        return f"{missing} of {numbers} pitches"
    return None

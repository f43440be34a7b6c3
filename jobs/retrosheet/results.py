"""The `games` rows of replayed accounts: their headers, with lineups, scores and totals."""

from __future__ import annotations

from typing import Any

import numpy as np

from sportlake.jobs.retrosheet.play import Kind
from sportlake.jobs.retrosheet.records import Record
from sportlake.jobs.retrosheet.replay import PITCHER
from sportlake.jobs.retrosheet.season import Season
from sportlake.jobs.retrosheet.tables import SIDES
from sportlake.jobs.retrosheet.values import Game


def _starters(season: Season) -> dict[str, list[Any]]:
    """By team, which is twice the account plus the side."""
    accounts, records = season.accounts, season.records
    starts = np.flatnonzero(accounts.steps["kind"] == Record.START)
    steps, lines = accounts.steps[starts], accounts.step_lines[starts]
    team = steps["account"] * 2 + steps["side"]
    ids = records.text(lines, 1).to_numpy(zero_copy_only=False)
    order = np.full((2 * accounts.count, 10), "", object)
    order[team, steps["slot"]] = ids

    pitching = steps["position"] == PITCHER
    pitcher, name = np.full((2, 2 * accounts.count), None, object)
    pitcher[team[pitching]] = ids[pitching]
    name[team[pitching]] = records.text(lines[pitching], 2).to_numpy(zero_copy_only=False)
    return {
        "lineup": [",".join(batters[1:]) for batters in order.tolist()],
        "starter_id": pitcher.tolist(),
        "starter_name": name.tolist(),
    }


def _totals(season: Season) -> dict[str, list[Any]]:
    plays, state, teams = season.plays, season.plays.state, 2 * season.accounts.count
    batting = state["account"] * 2 + state["side"]

    def total(values: np.ndarray, team: np.ndarray = batting) -> np.ndarray:
        return np.bincount(team, values, teams).astype(int)

    runs, outs = total(plays.runs), total(state["outs_made"])
    placed = total(plays.starts_half * plays.on_base.sum(axis=0))
    by_inning: list[list[str]] = [[] for _ in range(teams)]
    inning_runs = (state["inning_runs"] + plays.runs)[plays.ends_half]
    for team, scored in zip(batting[plays.ends_half].tolist(), inning_runs.tolist(), strict=True):
        by_inning[team].append(str(scored))
    return {
        "score": runs.tolist(),
        "outs": outs.tolist(),
        "innings": [len(innings) for innings in by_inning],
        "line_score": [",".join(innings) for innings in by_inning],
        "hits": total(plays.kind >= Kind.SINGLE).tolist(),
        "errors": total(plays.said["error_count"], batting ^ 1).tolist(),
        "left_on_base": (total(plays.ends_turn) + placed - runs - outs).tolist(),
    }


def games_of(season: Season) -> list[Game]:
    by_team = _starters(season) | _totals(season)
    outs, innings = by_team.pop("outs"), by_team.pop("innings")
    columns = [
        (f"{side}_{name}", values[place::2])
        for name, values in by_team.items()
        for place, side in enumerate(SIDES)
    ]
    first_side = season.plays.state["side"][season.plays.starts_game].tolist()
    games = []
    for account, side in zip(season.kept, first_side, strict=True):
        game = season.headers[account] | {name: values[account] for name, values in columns}
        game["home_bats_first"], game["innings"] = side == 1, innings[2 * account + side]
        game["outs"] = outs[2 * account] + outs[2 * account + 1]
        games.append(game)
    return games

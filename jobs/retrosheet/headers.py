"""What an account says of its game before the first play, as the start of a `games` row."""

from __future__ import annotations

import re
from datetime import date
from typing import Any

import numpy as np
import pyarrow.compute as pc

from sportlake.jobs.retrosheet.accounts import Accounts
from sportlake.jobs.retrosheet.records import Record
from sportlake.jobs.retrosheet.values import SUSPENSION, Game, clock_time, game_type_of, to_date

GAME_ID = re.compile(r"([A-Z0-9]{3})(\d{8})(\d)")

# The info records that are copied, and the columns that they fill.
NAMES = {
    "visteam": "away_team",
    "hometeam": "home_team",
    "site": "park_id",
    "umphome": "plate_umpire_id",
    "wp": "winning_pitcher_id",
    "lp": "losing_pitcher_id",
    "save": "save_pitcher_id",
}
WORDS = {
    "daynight": "day_night",
    "winddir": "wind_direction",
    "sky": "sky",
    "precip": "precipitation",
    "fieldcond": "field_condition",
}
# Zero means unknown, except for the wind.
POSITIVE = {
    "temp": "temperature_f",
    "attendance": "attendance",
    "timeofgame": "minutes",
    "innings": "scheduled_innings",
}
OTHERS = ("number", "starttime", "usedh", "windspeed", "gametype")
UNKNOWN = {"", "unknown", "(unknown)", "(none)"}


def _info(accounts: Accounts) -> list[dict[str, str]]:
    """Each account's info records, without the unknown ones."""
    records, keys = accounts.records, [*NAMES, *WORDS, *POSITIVE, *OTHERS]
    lines = accounts.lines(Record.INFO)
    key = records.find(keys)[records.word(lines, 1)]
    known = records.find(list(UNKNOWN))[records.word(lines, 2)] < 0
    wanted = (key >= 0) & known & (records.width[lines] > 2)
    lines = lines[wanted]
    info: list[dict[str, str]] = [{} for _ in range(accounts.count)]
    values = records.text(lines, 2).to_numpy(zero_copy_only=False)
    for account, place, value in zip(
        accounts.of_line[lines].tolist(), key[wanted].tolist(), values, strict=True
    ):
        info[account][keys[place]] = value
    return info


def _completions(accounts: Accounts) -> dict[int, date]:
    records, lines = accounts.records, accounts.lines(Record.COM)
    likely = pc.starts_with(records.text(lines, 1), "suspend", ignore_case=True)
    return {
        int(accounts.of_line[line]): day
        for line in lines[np.asarray(likely)]
        if (found := SUSPENSION.match(records.joined(line))) and (day := to_date(found[1]))
    }


def _whole(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 7 else None


def _header(info: dict[str, str], file_name: str) -> dict[str, Any]:
    day_night = info.get("daynight", "").lower()
    return {
        **{column: info.get(key) for key, column in NAMES.items()},
        **{column: info[key].lower() for key, column in WORDS.items() if key in info},
        **{column: _whole(info.get(key)) or None for key, column in POSITIVE.items()},
        "wind_mph": _whole(info.get("windspeed")),
        "start_time": clock_time(info.get("starttime"), day_night),
        "designated_hitter": info.get("usedh", "").lower() == "true",
        "game_type": game_type_of(info.get("gametype"), file_name),
        "stated_number": _whole(info.get("number")),
        "source": "deduced" if file_name[-3:-1] == "ed" else "events",
        "status": "final",
    }


def read_headers(accounts: Accounts) -> list[Game]:
    """One row for each account. Those with no usable id or teams are rejected."""
    ids = accounts.records.text(accounts.starts, 1).to_pylist()
    file_names = [file.basename for file in accounts.records.files]
    completions = _completions(accounts)
    games = []
    for account, (game_id, info) in enumerate(zip(ids, _info(accounts), strict=True)):
        game = _header(info, file_names[accounts.file[account]]) | {"game_id": game_id.upper()}
        parts = GAME_ID.fullmatch(game["game_id"])
        day = to_date(parts[2]) if parts else None
        if not parts or not day:
            accounts.reject(accounts.starts[account], f"unreadable record: id,{game_id[:40]}")
        else:
            game |= {"game_date": day, "game_number": int(parts[3])}
            game["known_on"] = max(day, completions.get(account, day))
            game["home_team"] = game["home_team"] or parts[1]
            if game["away_team"] in (None, game["home_team"]):
                accounts.reject(accounts.starts[account], "incomplete game: no visiting team")
        games.append(game)
    return games

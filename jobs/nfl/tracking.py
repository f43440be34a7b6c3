"""What every layout shares: ids, teams, and one set of units with plays running rightward."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.nfl import spellings
from sportlake.lake.source import Task
from sportlake.lake.table import DATE, FLAG, TEXT

LENGTH, WIDTH, END_ZONE = 120.0, 53.3, 10.0
PLAYS_A_GAME = 10_000  # the 2020 layout's PlayId is the game's id followed by four digits
FIRST_TRACKED_SEASON = 2017


@dataclass(frozen=True)
class Screen:
    """Drops rows of one file, recording why in `data_issues` once for each play."""

    task: Task
    file: str

    def without(self, rows: pa.Table, unwanted: np.ndarray, reason: str) -> pa.Table:
        if not unwanted.any():
            return rows
        self.report(rows.select(["game_id", "play_id", "line"]).filter(unwanted), reason)
        return rows.filter(~unwanted)

    def report(self, rows: pa.Table, reason: str) -> None:
        plays = rows.group_by(["game_id", "play_id"], use_threads=False)
        plays = plays.aggregate([("line", "min"), ("line", "count")])
        plays = with_columns(plays, date=game_dates(plays["game_id"]))
        for play in plays.to_pylist():
            self.task.set_aside(
                self.file,
                play["line_min"],
                f"{reason} (game {play['game_id']}, play {play['play_id']}, "
                f"rows: {play['line_count']})",
                int(season_of(play["game_id"])) if play["date"] else None,
            )

    def identified(self, rows: pa.Table) -> pa.Table:
        """The rows whose game and play ids are usable, with their date and season."""
        rows = with_columns(rows, game_date=game_dates(rows["game_id"]))
        rows = self.without(rows, missing(rows, "game_date"), "bad game id: it is not YYYYMMDDNN")
        play_id = numbers(rows, "play_id")
        rows = self.without(
            rows,
            ~((play_id >= 0) & (play_id < PLAYS_A_GAME)),
            "bad play id: it does not fit its game; a spreadsheet may have rounded it",
        )
        return with_columns(rows, season=season_of(numbers(rows, "game_id")))


def numbers(rows: pa.Table, name: str) -> np.ndarray:
    """A column as an array, with NaN for null."""
    return rows[name].to_numpy()


def missing(rows: pa.Table, name: str) -> np.ndarray:
    return rows[name].is_null().to_numpy()


def play_keys(rows: pa.Table) -> np.ndarray:
    return numbers(rows, "game_id") * PLAYS_A_GAME + numbers(rows, "play_id")


def among(keys: np.ndarray, plays: set[int]) -> np.ndarray:
    return np.isin(keys, list(plays.intersection(np.unique(keys).tolist())))


def with_columns(rows: pa.Table, **columns: pa.Array | pa.ChunkedArray | np.ndarray) -> pa.Table:
    """`rows` with these columns added or replaced. NaN becomes null."""
    arrays = {
        name: pa.array(values, from_pandas=True) if isinstance(values, np.ndarray) else values
        for name, values in columns.items()
    }
    return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | arrays)


def game_dates(game_id: pa.ChunkedArray) -> pa.Array:
    """The YYYYMMDD that opens each id; null if it is no date."""
    coded = game_id.combine_chunks().dictionary_encode()
    days = pc.divide(coded.dictionary, 100).cast(pa.string())
    dates = pc.strptime(days, "%Y%m%d", "s", error_is_null=True).cast(DATE)
    return pc.if_else(pc.equal(pc.utf8_length(days), 8), dates, None).take(coded.indices)


def season_of(game_id: np.ndarray) -> np.ndarray:
    """January's and February's games belong to the year before."""
    year, month = np.divmod(game_id // 10_000, 100)
    return year - (month <= 2)


def with_teams(rows: pa.Table) -> pa.Table:
    """Add `team` and `on_offense` from `side`: home, away, a team's code or the ball."""
    side, home, away, offense = (
        spellings.respell(rows[name], spellings.team, TEXT)
        for name in ("side", "home_team", "away_team", "offense")
    )
    is_ball = pc.is_in(side, pa.array(["BALL", "FOOTBALL"]))
    team = pc.if_else(pc.equal(side, "AWAY"), away, pc.if_else(is_ball, None, side))
    team = pc.if_else(pc.equal(side, "HOME"), home, team)
    return with_columns(
        rows,
        home_team=home,
        away_team=away,
        offense=offense,
        is_ball=is_ball,
        team=team,
        on_offense=pc.equal(team, offense),
    )


def stated_leftward(rows: pa.Table) -> pa.Array:
    return spellings.respell(rows["play_direction"], spellings.leftward, FLAG)


def standardised(rows: pa.Table, screen: Screen) -> pa.Table:
    """Turn `leftward` plays half round, and mend what 2017's sensors recorded differently."""
    rows = screen.without(
        rows,
        missing(rows, "leftward"),
        "unknown direction: it needs playDirection, or the play in plays.csv and games.csv",
    )
    leftward = numbers(rows, "leftward")
    first_season = numbers(rows, "season") == FIRST_TRACKED_SEASON
    x, y = numbers(rows, "x"), numbers(rows, "y")
    turn = 180.0 * leftward
    speed = np.where(first_season, 10 * numbers(rows, "distance"), numbers(rows, "speed"))
    return with_columns(
        rows,
        x=np.where(leftward, LENGTH - x, x).round(2),
        y=np.where(leftward, WIDTH - y, y).round(2),
        speed=speed.round(2),
        direction=_degrees(numbers(rows, "direction") + turn),
        orientation=_degrees(numbers(rows, "orientation") + turn + 90.0 * first_season),
    )


def _degrees(angle: np.ndarray) -> np.ndarray:
    return (angle - 360 * np.floor(angle / 360)).round(2)

"""One row a game, from all the files that mention it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.retrosheet.tables import GAMES, SIDES, UNFINISHED
from sportlake.jobs.retrosheet.values import UNOFFICIAL_TYPES, Game
from sportlake.lake.source import Task
from sportlake.lake.table import TEXT, Table

Meeting = tuple[date, frozenset[str]]
SEVEN_INNING_DOUBLE_HEADERS = (2020, 2021)


def _meeting(game: Game) -> Meeting:
    return game["game_date"], frozenset((game["home_team"], game["away_team"]))


def _runs(game: Game) -> dict[str, int | None]:
    return {game[f"{side}_team"]: game.get(f"{side}_score") for side in SIDES}


def _over(better: Game, worse: Game) -> Game:
    return worse | {name: value for name, value in better.items() if value is not None}


class Calendar:
    """A season's games. Add them best source first: later ones only fill what is missing."""

    def __init__(self, task: Task, accounts: Iterable[Game], logs: Iterable[Game]) -> None:
        self.task, self.season = task, task.seasons[0]
        self.games = {game["game_id"]: game for game in logs}
        for game in accounts:
            log = self.games.get(game["game_id"])
            self.games[game["game_id"]] = self._with_log(game, log) if log else game
        self._published = list(self.games.values())

    @cached_property
    def meetings(self) -> dict[Meeting, list[Game]]:
        meetings = defaultdict(list)
        for game in self._published:
            meetings[_meeting(game)].append(game)
        return meetings

    @cached_property
    def last_published(self) -> dict[str, date]:
        """The date of each team's last game in Retrosheet."""
        games = sorted(self._published, key=lambda game: game["game_date"])
        return {game[f"{side}_team"]: game["game_date"] for game in games for side in SIDES}

    def _note(self, game: Game, reason: str) -> None:
        file, line = game["place"]
        self.task.set_aside(file, line, reason, self.season)

    def _with_log(self, account: Game, log: Game) -> Game:
        if (account["away_score"], account["home_score"]) != (log["away_score"], log["home_score"]):
            self._note(
                log,
                f"score differs: the plays of {log['game_id']} give "
                f"{account['away_score']}-{account['home_score']}, which is used",
            )
        game = _over(account, log)
        # A log may know of a forfeit or a suspension that the account does not mention.
        game["status"], game["known_on"] = log["status"], max(account["known_on"], log["known_on"])
        return game

    def _insert(self, game: Game) -> None:
        self.games[game["game_id"]] = game
        self.meetings[_meeting(game)].append(game)

    def add_result(self, game: Game) -> Game | None:
        """Add a finished game that Retrosheet may lack. Gives its row, if its lines are needed."""
        others = [row for row in self.meetings[_meeting(game)] if row["source"] != game["source"]]
        if not others and game["game_id"] not in self.games:
            self._insert(game)
            return game
        # The two sources may number a double header, or name a moved game's home team, differently.
        same = [row for row in others if _runs(row) == _runs(game)]
        if len(same) != 1:
            same = [row for row in others if row["game_id"] == game["game_id"]]
        if not same:
            if game["game_number"] > 0 and game["game_id"] not in self.games:
                self._insert(game)
                return game
            reason = f"unmatched game: {game['game_id']} conflicts with another of that day"
            self._note(game, reason)
            return None
        same[0]["game_pk"] = game["game_pk"]
        return same[0] if same[0]["source"] == "gamelog" else None

    def add_plans(self, games: Iterable[Game]) -> None:
        """Add unfinished games, unless a better source has them or shows they were not played."""
        for game in games:
            if known := self.games.get(game["game_id"]):
                unplayed = known["status"] in UNFINISHED
                known |= _over(known, game if unplayed else {"game_pk": game.get("game_pk")})
                if unplayed and game["status"] == "suspended":
                    known["status"] = "suspended"
                continue
            numbers = [row["game_number"] for row in self.meetings[_meeting(game)]]
            renumbered = numbers and (0 in (game["game_number"], *numbers))
            passed = self.last_published.get(game["home_team"], date.min) > game["game_date"]
            if not renumbered and not (passed and game["status"] == "scheduled"):
                self._insert(game)
            elif game["source"] == "slate":
                why = (
                    "that day's games are numbered otherwise" if renumbered else "it was not played"
                )
                reason = f"unmatched game: {game['game_id']} is left out, since {why}"
                self._note(game, reason)

    def table(self, leagues: Mapping[str, str], hands: Mapping[str, str]) -> pa.Table:
        """The rows of `games`, with what no file stated filled in from the season's habits."""
        games = [self.games[game_id] for game_id in sorted(self.games)]
        parks: dict[str, Counter[str]] = defaultdict(Counter)
        leagues = dict(leagues)
        for game in games:
            if game.get("park_id"):
                parks[game["home_team"]][game["park_id"]] += 1
            for side in SIDES:
                if league := game.get(f"{side}_league"):
                    leagues[game[f"{side}_team"]] = league
        for game in games:
            for side in SIDES:
                game[f"{side}_league"] = leagues.get(game[f"{side}_team"])
                hand = game.get(f"{side}_starter_hand") or hands.get(
                    game.get(f"{side}_starter_id", "")
                )
                game[f"{side}_starter_hand"] = hand
            self._complete(game, parks[game["home_team"]])
        return pa.Table.from_pylist(games, GAMES.schema)

    def _complete(self, game: Game, home_parks: Counter[str]) -> None:
        shortened = self.season in SEVEN_INNING_DOUBLE_HEADERS and game["game_number"] > 0
        everywhere = self.season == 2020 or self.season >= 2022
        defaults = {
            "season": self.season,
            "game_type": "regular",
            "scheduled_innings": 7 if shortened else 9,
            "home_bats_first": False,
            "designated_hitter": everywhere
            or (self.season >= 1973 and game["home_league"] == "AL"),
        }
        if game["status"] in UNFINISHED and home_parks:
            defaults["park_id"] = home_parks.most_common(1)[0][0]
        if game["status"] == "final" and game["home_score"] != game["away_score"]:
            home_won = game["home_score"] > game["away_score"]
            defaults["winner"] = game["home_team" if home_won else "away_team"]
        for name, value in defaults.items():
            if game.get(name) is None:
                game[name] = value


def place_lines(table: Table, lines: pa.Table, games: pa.Table) -> pa.Table:
    """Give lines, which know their game and whether they are at home, the game's columns."""
    official = games.filter(~pc.field("game_type").isin(UNOFFICIAL_TYPES)).combine_chunks()
    rows = pc.index_in(lines["game_id"], official["game_id"].combine_chunks())
    if rows.null_count:
        lines, rows = lines.filter(rows.is_valid()), rows.drop_null()

    columns = {name: official[name].take(rows) for name in ("season", "game_date", "known_on")}
    for name in ("game_id", "game_type", "park_id"):
        columns[name] = official[name].dictionary_encode().take(rows)
    teams = pa.concat_arrays([official[f"{side}_team"].combine_chunks() for side in SIDES])
    as_away, as_home = rows, pc.add(rows, len(official))
    columns["team"] = teams.dictionary_encode().take(pc.if_else(lines["home"], as_home, as_away))
    columns["opponent"] = teams.dictionary_encode().take(
        pc.if_else(lines["home"], as_away, as_home)
    )
    if "decision" in table.names:
        credited = [
            pc.equal(lines["player_id"].cast(TEXT), official[f"{role}_pitcher_id"].take(rows))
            for role in ("winning", "losing", "save")
        ]
        columns["decision"] = pc.case_when(pc.make_struct(*credited, field_names="WLS"), *"WLS")
    lines = lines.select([name for name in table.names if name not in columns])
    for name, values in columns.items():
        lines = lines.append_column(name, values)
    return lines

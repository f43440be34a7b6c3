"""A season of event files, replayed: which accounts stand, and what happened in them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from sportlake.jobs.retrosheet.accounts import HANDS, Accounts
from sportlake.jobs.retrosheet.headers import read_headers
from sportlake.jobs.retrosheet.play import HOME
from sportlake.jobs.retrosheet.plays import Plays
from sportlake.jobs.retrosheet.records import Ints, Mask, Record, Records
from sportlake.jobs.retrosheet.replay import FAULTS, replay
from sportlake.jobs.retrosheet.rosters import Rosters
from sportlake.jobs.retrosheet.values import year_in
from sportlake.lake.files import RawFile
from sportlake.lake.source import Task

# The side from which a switch hitter bats against each of HANDS.
OPPOSITE = np.array([HANDS.index(hand) for hand in "?RL?"], np.int8)


class Season:
    """`headers` has a row for every account, and `kept` lists the accounts that stand.

    `plays` are their plays as written, and `chadwick_plays` the same as cwevent reads them.
    """

    def __init__(self, files: Sequence[RawFile], rosters: Rosters, task: Task) -> None:
        self.year = task.seasons[0]
        self.records = Records(files)
        self.accounts = accounts = Accounts(self.records)
        self.headers = read_headers(accounts)
        self.bats, self.throws = self._hands(rosters)

        events, faults = replay(accounts.steps, accounts.playbook.plays)
        for step in np.flatnonzero(faults):
            line = accounts.step_lines[step]
            if accounts.faults.get(accounts.of_line[line], (line + 1,))[0] > line:
                text = self.records.joined(line)[:80]
                accounts.reject(line, f"impossible play: {FAULTS[faults[step]]}: {text}")
        self._reject_unfinished(events)
        self.kept = self._choose(task)

        self.plays = self.chadwick_plays = Plays(events, self._of_kept(events), accounts.playbook)
        if playbook := accounts.playbook.as_chadwick_reads():
            events, _ = replay(accounts.steps, playbook.plays)
            self.chadwick_plays = Plays(events, self._of_kept(events), playbook)

    @cached_property
    def pitches(self) -> pa.DictionaryArray:
        """The pitch sequence of each play."""
        return self.records.verbatim(self.accounts.step_lines[self.plays.state["step"]], 5)

    @cached_property
    def starting_pitcher(self) -> Mask:
        """By appearance, whether he is listed as the starting pitcher."""
        steps = self.accounts.steps
        listed = np.zeros(len(self.accounts.entries), bool)
        listed[steps["player"][(steps["kind"] == Record.START) & (steps["position"] == 1)]] = True
        return listed

    def hands_on(self, plays: Plays, charged: bool) -> tuple[Ints, Ints]:
        """How the batter bats and the pitcher throws on each play, as places in HANDS."""
        state, role = plays.state, "charged_" if charged else ""
        throws = self.throws[state[f"{role}pitcher"]]
        throws = np.where(state["pitcher_hand"] > 0, state["pitcher_hand"], throws)
        bats = self.bats[state[f"{role}batter"]]
        bats = np.where(state[f"{role}batter_hand"] > 0, state[f"{role}batter_hand"], bats)
        return np.where(bats == HANDS.index("B"), OPPOSITE[throws], bats), throws

    def _hands(self, rosters: Rosters) -> tuple[Ints, Ints]:
        """By appearance, the places in HANDS of how he bats and how he throws."""
        accounts = self.accounts
        codes = {hand: place for place, hand in enumerate(HANDS)}
        ids = accounts.player_ids.dictionary.to_pylist()
        numbers = {player_id: number for number, player_id in enumerate(ids)}
        teams: dict[tuple[int, str], int] = {}
        team_of = [
            teams.setdefault((file, game[side] or ""), len(teams))
            for file, game in zip(accounts.file.tolist(), self.headers, strict=True)
            for side in ("away_team", "home_team")
        ]
        hands = np.zeros((len(teams), len(ids), 2), np.int8)
        known: dict[int, int] = {}
        for (file, team), row in teams.items():
            roster = rosters.of(team, self.records.files[file])
            if roster and known.setdefault(id(roster), row) != row:
                hands[row] = hands[known[id(roster)]]
                continue
            for player_id in roster.keys() & numbers.keys():
                player = roster[player_id]
                hands[row, numbers[player_id]] = (
                    codes.get(player.bats, 0),
                    codes.get(player.throws, 0),
                )
        team = np.array(team_of, int)[accounts.entries["account"] * 2 + accounts.entries["side"]]
        bats, throws = hands[team, accounts.player_ids.indices.to_numpy()].T
        return bats, throws

    def _reject_unfinished(self, events: np.ndarray) -> None:
        """Earned runs close an account. Without them its last play must plainly end a game."""
        accounts = self.accounts
        closed = np.zeros(accounts.count, bool)
        closed[accounts.of_line[accounts.lines(Record.DATA)]] = True
        bounds = np.searchsorted(events["account"], np.arange(accounts.count + 1))
        for account in np.flatnonzero(~closed | (np.diff(bounds) == 0)).tolist():
            own = events[bounds[account] : bounds[account + 1]]
            last_line = accounts.stops[account] - 1
            mid_line = (
                last_line + 1 in self.records.first_line and not self.records.blank[last_line]
            )
            innings = self.headers[account]["scheduled_innings"] or 9
            if account not in accounts.faults and (mid_line or not _is_over(own, innings)):
                accounts.reject(last_line, "incomplete game: the account stops before the end")

    def _choose(self, task: Task) -> list[int]:
        """The last sound account of each game, in order of id. Files come oldest first."""
        accounts, records = self.accounts, self.records
        for line in accounts.strays[np.unique(records.file_of(accounts.strays), True)[1]]:
            task.set_aside(*records.place(line), "unreadable record: no id record comes before it")
        chosen: dict[str, int] = {}
        for account, game in enumerate(self.headers):
            game_id = game["game_id"]
            if account in accounts.faults:
                line, reason = accounts.faults[account]
                task.set_aside(*records.place(line), f"{reason} ({game_id[:12]} is set aside)")
                continue
            if game["game_date"].year != self.year:
                # A file that is not named for a year is read once for each season that it holds.
                if year_in(records.files[accounts.file[account]].basename):
                    reason = f"wrong season: {game_id} is in a file named for {self.year}"
                    task.set_aside(*records.place(accounts.starts[account]), reason)
                continue
            older = chosen.get(game_id)
            if older is not None and self._content(older) != self._content(account):
                newer = records.place(accounts.starts[account])[0]
                task.set_aside(
                    *records.place(accounts.starts[older]),
                    f"replaced game: {game_id} differs in {newer}, which is newer and is used",
                )
            chosen[game_id] = account
        for game_id, account in chosen.items():
            game = self.headers[account]
            if game["stated_number"] not in (None, game["game_number"]):
                task.set_aside(
                    *records.place(accounts.starts[account]),
                    f"game number: {game_id} also says {game['stated_number']}; its id is used",
                )
        return [chosen[game_id] for game_id in sorted(chosen)]

    def _content(self, account: int) -> bytes:
        return self.records.content(self.accounts.starts[account], self.accounts.stops[account])

    def _of_kept(self, events: np.ndarray) -> Ints:
        bounds = np.searchsorted(events["account"], np.arange(self.accounts.count + 1))
        rows = [np.arange(bounds[account], bounds[account + 1]) for account in self.kept]
        return np.concatenate([np.arange(0), *rows])


def _is_over(events: np.ndarray, innings: int) -> bool:
    if len(events) == 0 or events[-1]["inning"] < innings:
        return False
    last = events[-1]
    runs = np.count_nonzero(last["destination"] >= HOME)
    lead = last["score"][last["side"]] + runs - last["score"][1 - last["side"]]
    retired = last["outs"] + last["outs_made"] == 3
    bats_last = last["side"] != events[0]["side"]
    return bool((lead < 0 and retired) or (lead > 0 and bats_last))

"""Batting and pitching lines, summed from replayed plays."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.retrosheet.accounts import HANDS
from sportlake.jobs.retrosheet.events import PITCH_CODES, count_pitches, table_of
from sportlake.jobs.retrosheet.play import HOME, UNEARNED, Kind
from sportlake.jobs.retrosheet.records import Ints, Mask, Record
from sportlake.jobs.retrosheet.replay import NOBODY, PITCHER
from sportlake.jobs.retrosheet.season import Season
from sportlake.jobs.retrosheet.tables import SPLIT_COUNTS

THROWN = {
    "pitches": PITCH_CODES["pa_ball_ct"] + PITCH_CODES["pa_strike_ct"] + b"U",
    "strikes": PITCH_CODES["pa_strike_ct"],
}


class Lines:
    """Every count is an array with a place for each appearance."""

    def __init__(self, season: Season) -> None:
        self.season, self.accounts, self.plays = season, season.accounts, season.plays
        self.state, self.entries = season.plays.state, season.accounts.entries
        self.outcomes = self._outcomes()
        self.bats, self.throws = season.hands_on(self.plays, charged=True)

        # Each spell on the mound, in order within each team's game.
        steps = self.accounts.steps
        spells = np.flatnonzero(steps["position"] == PITCHER)
        team = steps["account"][spells] * 2 + steps["side"][spells]
        self.spells = spells[np.argsort(team, kind="stable")]
        self.thrown = self._pitches()

        # A listed starter who is replaced before his first pitch has not played.
        self.faced = self.total(self.state["pitcher"]) + self.total(self.state["charged_pitcher"])
        idle = (self.faced == 0) & (self.thrown["pitches"] == 0)
        self.scratched = season.starting_pitcher & idle
        self.kept = np.isin(self.entries["account"], season.kept)

    def total(self, players: Ints, where: Mask | None = None, of: Ints | None = None) -> Ints:
        """How often each appearance is among `players`, or the sum of `of` for him."""
        chosen = players if where is None else players[where]
        return np.bincount(chosen, of, len(self.entries)).astype(np.int32)

    def _outcomes(self) -> dict[str, Ints]:
        """The plays on which each plate count goes up."""
        plays, said = self.plays, self.plays.said
        trajectory = pc.index_in(plays.playbook.texts["battedball_cd"], pa.array("GLFP"))
        hit_as = np.where(
            plays.ends_turn, trajectory.fill_null(-1).to_numpy()[self.state["play"]], -1
        )
        outcomes = {
            "pa": plays.ends_turn,
            "ab": plays.at_bat,
            "h": plays.kind >= Kind.SINGLE,
            "doubles": plays.kind == Kind.DOUBLE,
            "triples": plays.kind == Kind.TRIPLE,
            "hr": plays.kind == Kind.HOME_RUN,
            "bb": plays.between(Kind.WALK, Kind.INTENTIONAL_WALK),
            "ibb": plays.kind == Kind.INTENTIONAL_WALK,
            "hbp": plays.kind == Kind.HIT_BY_PITCH,
            "so": plays.kind == Kind.STRIKEOUT,
            "sf": said["sf"],
            "sh": said["sh"],
            "gidp": said["gdp"],
            "interference": plays.kind == Kind.INTERFERENCE,
            "reached_on_error": said["safe_on_error"] & plays.at_bat & (said["forced"] == 0),
            "ground_balls": hit_as == 0,
            "line_drives": hit_as == 1,
            "fly_balls": hit_as >= 2,
        }
        return {name: np.flatnonzero(happened) for name, happened in outcomes.items()}

    def _plate_counts(self, players: Ints, opposing_hand: Ints) -> dict[str, Any]:
        counts = {name: self.total(players[rows]) for name, rows in self.outcomes.items()}
        for hand in "LR":
            against = opposing_hand == HANDS.index(hand)
            for name in SPLIT_COUNTS:
                rows = self.outcomes[name]
                counts[f"{name}_vs_{hand.lower()}"] = self.total(players[rows], against[rows])
        return counts

    def _runners(self, field: str) -> Mask:
        """For each base and play, whether its runner is in one of the play's sets."""
        return self.plays.said[field] >> np.arange(4, dtype=np.int8)[:, None] & 1 == 1

    def _pitches(self) -> dict[str, Ints]:
        """A sequence covers its whole plate appearance, so a reliever may inherit part of one."""
        plays, steps = self.plays, self.accounts.steps
        last = plays.ends_turn | plays.ends_half
        thrown = {
            name: self.total(self.state["pitcher"], last, count[last])
            for name, count in count_pitches(self.season.pitches, THROWN).items()
        }
        records = np.flatnonzero(steps["kind"] == Record.PLAY)
        if len(records) == 0:
            return thrown
        before = records[np.searchsorted(records, self.spells[1:]) - 1]
        leaving, entering, paused = steps[self.spells[:-1]], steps[self.spells[1:]], steps[before]
        mid_turn = (
            (entering["kind"] == Record.SUB)
            & (paused["account"] == entering["account"])
            & (paused["side"] != entering["side"])
            & (self.accounts.playbook.plays["kind"][paused["play"]] == 0)
        )
        so_far = self.season.records.verbatim(self.accounts.step_lines[before[mid_turn]], 5)
        for name, count in count_pitches(so_far, THROWN).items():
            thrown[name] += self.total(leaving["player"], mid_turn, count)
            thrown[name] -= self.total(entering["player"], mid_turn, count)
        return thrown

    def _earned_runs(self) -> Ints:
        """The scorer's figure where the account gives one, else the runs not marked unearned."""
        destination, records = self.state["destination"], self.season.records
        earned = (destination >= HOME) & (destination != UNEARNED) & (self.state["automatic"] == 0)
        runs = self.total(self.state["charged_run"], earned)
        lines = self.accounts.lines(Record.DATA)
        is_earned = records.find(["er"])[records.word(lines, 1)] == 0
        lines = lines[is_earned & (records.number(lines, 3) >= 0)]
        for side in (0, 1):
            pitchers = self.accounts.appearance(lines, side, 2)
            runs[pitchers[pitchers != NOBODY]] = records.number(lines, 3)[pitchers != NOBODY]
        return runs

    def _table(self, appearances: Ints, columns: dict[str, Any]) -> pa.Table:
        game_ids = pa.array([game["game_id"] for game in self.season.headers], pa.string())
        ids = self.accounts.player_ids
        table = {
            "game_id": game_ids.take(self.entries["account"][appearances]),
            "home": self.entries["side"][appearances] == 1,
            "player_id": ids.dictionary.take(ids.indices.take(appearances)),
        }
        return table_of(
            table | {name: counts.take(appearances) for name, counts in columns.items()}
        )

    def batting(self) -> pa.Table:
        state, steps = self.state, self.accounts.steps
        # A pitcher who is his own designated hitter enters twice; his place in the order counts.
        placed = steps[(steps["slot"] > 0) & (steps["position"] > 0)][::-1]
        slot, position = self.entries["slot"].copy(), self.entries["position"].copy()
        slot[placed["player"]] = placed["slot"]
        starting = placed[placed["kind"] == Record.START]
        position[starting["player"]] = starting["position"]
        return self._table(
            np.flatnonzero(self.kept & ~(self.scratched & (slot == 0))),
            self._plate_counts(state["charged_batter"], self.throws)
            | {
                "started": self.entries["kind"] == Record.START,
                "lineup_slot": pa.array(slot, mask=slot == 0),
                "position": position,
                "r": self.total(state["runner"], self.plays.scored),
                "rbi": self.total(state["batter"], of=self.plays.rbi),
                "sb": self.total(state["runner"], self._runners("stole")),
                "cs": self.total(state["runner"], self._runners("caught")),
            },
        )

    def pitching(self) -> pa.Table:
        state, plays, pitcher = self.state, self.plays, self.state["pitcher"]
        used = self.accounts.steps["player"][self.spells]
        used = used[np.sort(np.unique(used, return_index=True)[1])]
        used = used[self.kept[used] & ~self.scratched[used]]
        team = self.entries["account"][used] * 2 + self.entries["side"][used]
        appearance, finished = np.zeros((2, len(self.entries)), np.int32)
        appearance[used] = np.arange(len(used)) - np.searchsorted(team, team) + 1
        last_plays = np.flatnonzero(plays.ends_half)
        closers = np.full(2 * self.accounts.count, NOBODY)
        closers[state["account"][last_plays] * 2 + state["side"][last_plays]] = pitcher[last_plays]
        finished[closers[closers != NOBODY]] = 1

        others = (state["owner"] != pitcher) & (state["runner"] != NOBODY)
        others[0] = False
        entered = np.zeros(plays.count, bool)
        entered[np.unique(pitcher, return_index=True)[1]] = True
        lengths = pc.binary_length(self.season.pitches.dictionary).to_numpy()
        unrecorded = plays.ends_turn & (lengths[self.season.pitches.indices.to_numpy()] == 0)
        partial = np.isin(self.entries["account"], state["account"][unrecorded])
        partial &= (self.total(pitcher, unrecorded) > 0) | (self.thrown["pitches"] == 0)
        on_mound = np.broadcast_to(pitcher, others.shape)
        return self._table(
            used,
            self._plate_counts(state["charged_pitcher"], self.bats)
            | {name: pa.array(count.clip(0), mask=partial) for name, count in self.thrown.items()}
            | {
                "started": appearance == 1,
                "finished": finished == 1,
                "hand": pa.array([None, "L", "R", None]).take(self.season.throws),
                "appearance": appearance,
                "outs": self.total(pitcher, of=state["outs_made"]),
                "r": self.total(state["charged_run"], plays.scored),
                "er": self._earned_runs(),
                "inherited": self.total(on_mound, others & entered),
                "inherited_scored": self.total(
                    on_mound, plays.scored & (state["charged_run"] != pitcher)
                ),
                "wp": self.total(pitcher, plays.said["wp"]),
                "balks": self.total(pitcher, plays.kind == Kind.BALK),
                "sb": self.total(on_mound, self._runners("stole")),
                "cs": self.total(on_mound, self._runners("caught")),
            },
        )

"""The games in a season's records, as the numbered steps that the replay follows."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.jobs.retrosheet.playbook import Playbook
from sportlake.jobs.retrosheet.records import Ints, Mask, Record, Records
from sportlake.jobs.retrosheet.replay import NOBODY, STEP

HANDS = "?LRB"
# The fewest and most fields of each record. Only names and comments may hold commas.
WIDTHS = {
    Record.PLAY: (7, 7),
    Record.START: (6, 9),
    Record.SUB: (6, 9),
    Record.DATA: (4, 4),
    Record.ID: (2, 2),
    **dict.fromkeys([Record.BADJ, Record.PADJ, Record.LADJ, Record.RADJ, Record.PRESADJ], (3, 3)),
}


class Accounts:
    """One account runs from an id record to the next. A game may have several, from several files.

    Players are numbered by appearance: one number for each account, side and player.
    `faults` holds the first line at which an account goes wrong, and why.
    """

    def __init__(self, records: Records) -> None:
        self.records = records
        self.faults: dict[int, tuple[int, str]] = {}
        self.starts = np.flatnonzero(records.kind == Record.ID)
        self.count = len(self.starts)
        self.file = records.file_of(self.starts)
        self.stops = np.minimum(
            np.r_[self.starts[1:], len(records.kind)][: self.count],
            records.first_line[self.file + 1],
        )
        self.of_line = np.cumsum(records.kind == Record.ID) - 1
        inside = np.arange(len(records.kind)) < np.r_[self.stops, 0][self.of_line]
        self.strays = np.flatnonzero(~inside & ~records.blank & (records.kind != Record.COM))
        self._kind = np.where(inside & ~records.blank, records.kind, -1)
        self._check_shapes()

        self.step_lines = np.flatnonzero(
            (self._kind >= Record.PLAY) & (self._kind <= Record.PRESADJ)
        )
        self.steps: np.ndarray = np.zeros(len(self.step_lines), STEP)
        self.steps["kind"] = self._kind[self.step_lines]
        self.steps["account"] = self.of_line[self.step_lines]
        self._read_lineups()
        self._read_plays()
        self._read_adjustments()

    def lines(self, kind: Record) -> Ints:
        return np.flatnonzero(self._kind == kind)

    def reject(self, line: int, reason: str) -> None:
        account = int(self.of_line[line])
        if account not in self.faults or line < self.faults[account][0]:
            self.faults[account] = (int(line), reason)

    def _require(self, lines: Ints, sound: Mask, problem: str) -> None:
        wrong = lines[~sound]
        for line in wrong[np.unique(self.of_line[wrong], return_index=True)[1]]:
            self.reject(line, f"unreadable record: {problem}: {self.records.joined(line)[:80]}")

    def _check_shapes(self) -> None:
        unknown = self.lines(Record.UNKNOWN)
        self._require(unknown, unknown < 0, "no such type")
        for kind, (fewest, most) in WIDTHS.items():
            lines = self.lines(kind)
            width = self.records.width[lines]
            self._require(lines, (fewest <= width) & (width <= most), f"needs {fewest} fields")

    def _steps(self, *kinds: Record) -> tuple[Ints, Ints]:
        steps = np.flatnonzero(np.isin(self.steps["kind"], kinds, kind="table"))
        return steps, self.step_lines[steps]

    def _number(self, lines: Ints, place: int, name: str, low: int, high: int) -> Ints:
        """Numbers are kept in range even when refused, since the replay indexes by them."""
        numbers = self.records.number(lines, place)
        self._require(lines, (low <= numbers) & (numbers <= high), f"{name} is not {low}-{high}")
        return numbers.clip(low, high)

    def _key(self, lines: Ints, side: Ints | int, place: int) -> Ints:
        team = self.of_line[lines] * 2 + side
        return team * len(self.records.words) + self.records.word(lines, place)

    def appearance(self, lines: Ints, side: Ints | int, place: int) -> Ints:
        """The player whom each line names at `place`, or NOBODY if he never joined that side."""
        keys = self._key(lines, side, place)
        found = np.searchsorted(self._keys, keys)
        return np.where(np.r_[self._keys, -1][found] == keys, found, NOBODY)

    def _read_lineups(self) -> None:
        steps, lines = self._steps(Record.START, Record.SUB)
        side = self.steps["side"][steps] = self._number(lines, -3, "the team", 0, 1)
        self.steps["slot"][steps] = self._number(lines, -2, "the batting order", 0, 9)
        self.steps["position"][steps] = self._number(lines, -1, "the position", 1, 12)
        self._require(lines, self.records.find([""])[self.records.word(lines, 1)] < 0, "no player")
        self._keys, first, players = np.unique(
            self._key(lines, side, 1), return_index=True, return_inverse=True
        )
        self.steps["player"][steps] = players
        # By appearance: the step with which he entered, and his id.
        self.entries = self.steps[steps[first]]
        self.player_ids = self.records.text(lines[first], 1).dictionary_encode()

    def _read_plays(self) -> None:
        steps, lines = self._steps(Record.PLAY)
        self.steps["inning"][steps] = self._number(lines, 1, "the inning", 1, 99)
        side = self.steps["side"][steps] = self._number(lines, 2, "the team", 0, 1)
        self.steps["player"][steps] = self.appearance(lines, side, 3)
        self.steps["count"][steps] = self.records.number(lines, 4)
        texts = self.records.verbatim(lines, 6)
        self.playbook = Playbook(texts.dictionary.to_pylist())
        plays = self.steps["play"][steps] = texts.indices.to_numpy()
        for index in np.flatnonzero(np.isin(plays, list(self.playbook.faults))):
            self.reject(lines[index], self.playbook.faults[plays[index]])

    def _read_adjustments(self) -> None:
        plays, _ = self._steps(Record.PLAY)
        sides = np.r_[self.steps["side"][plays], 0]
        for kind in (Record.BADJ, Record.PADJ, Record.RADJ, Record.PRESADJ):
            steps, lines = self._steps(kind)
            # These records name no team, so it is taken from the play that follows.
            batting = sides[np.searchsorted(plays, steps)]
            side = batting if kind in (Record.BADJ, Record.RADJ) else 1 - batting
            self.steps["side"][steps] = side
            self.steps["player"][steps] = self.appearance(lines, side, 1)
            if kind in (Record.RADJ, Record.PRESADJ):
                self.steps["base"][steps] = self._number(lines, 2, "the base", 1, 3)
            else:
                hands = pc.index_in(pc.ascii_upper(self.records.text(lines, 2)), pa.array(HANDS))
                self.steps["hand"][steps] = hands.fill_null(0).to_numpy()
        steps, lines = self._steps(Record.LADJ)
        self.steps["side"][steps] = self._number(lines, 1, "the team", 0, 1)
        self.steps["slot"][steps] = self._number(lines, 2, "the batting order", 1, 9)

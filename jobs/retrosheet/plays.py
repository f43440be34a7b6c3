"""Replayed plays as columns: the state of the game, and what the play's text says."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from sportlake.jobs.retrosheet.play import HOME, RBI_BY_RULE, RBI_STATED, Kind
from sportlake.jobs.retrosheet.playbook import Playbook
from sportlake.jobs.retrosheet.records import Ints, Mask
from sportlake.jobs.retrosheet.replay import NOBODY

# Records are turned into columns a block at a time, so that each block is read from the cache.
BLOCK = 2048


def _columns(records: np.ndarray, rows: Ints) -> dict[str, np.ndarray]:
    """Each field of some records as an array. One with a value a base has a row for each."""
    columns = {
        name: np.empty((*records.dtype[name].shape, len(rows)), records.dtype[name].base)
        for name in records.dtype.names or ()
    }
    for start in range(0, len(rows), BLOCK):
        block = records.take(rows[start : start + BLOCK])
        for name, column in columns.items():
            column[..., start : start + BLOCK] = block[name].T
    return columns


class Plays:
    """`state` has the fields of replay.EVENT, and `said` those of playbook.PLAY."""

    def __init__(self, events: np.ndarray, rows: Ints, playbook: Playbook) -> None:
        self.playbook = playbook
        self.count = len(rows)
        self.state = _columns(events, rows)
        self.said = _columns(playbook.plays, self.state["play"])
        self.kind = self.said["kind"]
        self.ends_turn = self.said["ends_turn"].view(bool)
        self.scored = self.state["destination"] >= HOME
        self.runs = self.scored.sum(axis=0, dtype=np.int32)
        self.on_base = self.state["runner"][1:] != NOBODY

        self.starts_game = self.state["number"] == 1
        self.starts_half = self.starts_game | (self.state["side"] != np.roll(self.state["side"], 1))
        self.ends_game = np.roll(self.starts_game, -1)
        self.ends_half = np.roll(self.starts_half, -1)

    def between(self, low: Kind, high: Kind) -> Mask:
        return (self.kind >= low) & (self.kind <= high)

    def at_end(self, values: np.ndarray, ends: Mask) -> np.ndarray:
        """For each play, the value at the next play that is in `ends`, itself included."""
        last = np.flatnonzero(ends)
        return np.repeat(values[last], np.diff(last, prepend=-1))

    @cached_property
    def at_bat(self) -> Mask:
        awarded = self.between(Kind.WALK, Kind.INTERFERENCE)
        return self.ends_turn & ~(awarded | self.said["sh"] | self.said["sf"])

    @cached_property
    def rbi(self) -> Ints:
        """Rule 9.04: none on an error with two out, or on a walk that forces nobody in."""
        walk = self.between(Kind.WALK, Kind.INTENTIONAL_WALK)
        denied = (self.kind == Kind.ERROR) & (self.state["outs"] == 2)
        credit = self.said["rbi"]
        batted_in = (credit == RBI_STATED) | ((credit == RBI_BY_RULE) & ~denied)
        batted_in[3] &= ~walk | self.on_base.all(axis=0)
        return (self.scored & batted_in).sum(axis=0, dtype=np.int32)

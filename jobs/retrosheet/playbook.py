"""The distinct plays of a season, each parsed once, as arrays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa

from sportlake.jobs.retrosheet.grammar import LONGEST_PLAY, parse_play
from sportlake.jobs.retrosheet.modifiers import WITHOUT_CONTACT, ZONES
from sportlake.jobs.retrosheet.play import HOME, BadPlay, Kind

FLAGS = (
    *("sh", "sf", "dp", "tp", "gdp", "wp", "pb", "bunt", "foul"),
    *("safe_on_error", "unknown", "uncertain"),
)
PLAY = np.dtype(
    [
        *[(name, "i1") for name in ("kind", "ends_turn", "fielded_by", "error_count")],
        *[(name, "i1") for name in ("stole", "caught", "picked_off", "forced")],
        ("retired_by_batter", "i1"),
        ("destination", "i1", 4),
        ("rbi", "i1", 4),
        *[(name, "?") for name in FLAGS],
        ("errors", "i1", 3),
        ("putouts", "i1", 3),
        ("assists", "i1", 10),
    ]
)
TEXTS = (
    *("bat_play_tx", "run1_play_tx", "run2_play_tx", "run3_play_tx"),
    *("battedball_cd", "battedball_loc_tx", "err1_cd", "err2_cd", "err3_cd"),
)
DIGITS = bytes.maketrans(b"0123456789", bytes(range(10)))
# A row of zeros, whose kind is 0, stands for NP and for text that cannot be read.
NOTHING = (bytes(PLAY.itemsize), ("",) * len(TEXTS))
LOCATION = TEXTS.index("battedball_loc_tx")
FAIR_BALL = re.compile(r"([^.]*/B?[GLFP])(\d+[A-EG-Z]*)[+-]?((?:[./].*)?)")
NO_PLAY = re.compile(r"NP[#!? ]*", re.IGNORECASE)
LOCATED_ADVANCE = re.compile(r"(?:OA|DI|PB|WP)/(?:[^.]*/)?B?[GLFP][1-9][^.]*(?=\.)")


@lru_cache(maxsize=2**17)
def _encode(text: str) -> tuple[bytes, tuple[str, ...]]:
    """Most plays recur in every season, so a worker remembers them from task to task."""
    if NO_PLAY.fullmatch(text):
        return NOTHING
    # Most of the rest differ from a known play only in where a fair ball was hit.
    if (hit := FAIR_BALL.fullmatch(text)) and hit[2] in ZONES and len(text) <= LONGEST_PLAY:
        row, words = _encode(hit[1] + hit[3])
        if row[0] not in (*WITHOUT_CONTACT, Kind.PICKOFF) and not words[LOCATION]:
            return row, (*words[:LOCATION], hit[2], *words[LOCATION + 1 :])
    play = parse_play(text)
    numbers = [
        *(play.kind, play.ends_turn, play.fielded_by, len(play.errors)),
        *(play.stole, play.caught, play.picked_off, play.forced, play.retired_by_batter),
        *[base % 256 for base in play.destination],
        *play.rbi,
        *[flag in play.flags for flag in FLAGS],
    ]
    fielders = f"{play.errors:0<3.3}{play.putouts:0<3.3}{play.assists:0<10.10}"
    texts = (*play.fielding, play.trajectory, play.location, *f"{play.error_types:N<3.3}")
    return bytes(numbers) + fielders.encode().translate(DIGITS), texts


class Playbook:
    """`plays[i]` and `texts[name][i]` describe the i-th text, unless `faults[i]` says why not."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.source = texts
        self.faults: dict[int, str] = {}
        encoded = []
        for index, text in enumerate(texts):
            try:
                encoded.append(_encode(text))
            except BadPlay as error:
                self.faults[index] = f"unreadable play: {text[:60]}: {error}"
                encoded.append(NOTHING)
        self.plays: np.ndarray = np.frombuffer(
            b"".join(numbers for numbers, _ in encoded), PLAY
        ).copy()
        words = pa.array(list(chain.from_iterable(words for _, words in encoded)), pa.string())
        self.texts = {name: words[place :: len(TEXTS)] for place, name in enumerate(TEXTS)}

    def as_chadwick_reads(self) -> Playbook | None:
        """The plays as cwevent has them, or None if that is how they are written.

        cwevent stops reading at a hit location on a play with no batted ball, as in
        `OA/G6.1X2(26)`, and so loses the advances. `events` does the same, to keep its values,
        unless that would lose a run. Games and lines always use the whole play.
        """
        kinds = self.plays["kind"]
        running = (kinds >= Kind.INDIFFERENCE) & (kinds <= Kind.OTHER_ADVANCE)
        scoreless = (self.plays["destination"] < HOME).all(axis=1)
        shortened = {
            index: found[0]
            for index in np.flatnonzero(running & scoreless).tolist()
            if (found := LOCATED_ADVANCE.match(self.source[index]))
        }
        if not shortened:
            return None
        return Playbook([shortened.get(index, text) for index, text in enumerate(self.source)])

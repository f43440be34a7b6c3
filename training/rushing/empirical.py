"""`rush-empirical`: the distribution of past gains, whatever the play."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from sportlake.training.model import State
from sportlake.training.rushing.base import RushModel
from sportlake.training.rushing.crps import YARDS
from sportlake.training.split import Split
from sportlake.training.stream import Stream


def gains(rows: Stream) -> np.ndarray:
    """How many of the rows gained each of YARDS."""
    yards = rows.collect(["yards"])["yards"].to_numpy()
    return np.bincount(yards - int(YARDS[0]), minlength=len(YARDS))


class Empirical(RushModel):
    def fit(self, split: Split) -> None:
        self.counts = gains(split.past)

    def forecast(self, rows: pa.Table) -> np.ndarray:
        return np.tile(self.counts.cumsum() / self.counts.sum(), (len(rows), 1))

    def state(self) -> State:
        return {"counts": self.counts}

    def restore(self, state: State) -> None:
        self.counts = state["counts"]

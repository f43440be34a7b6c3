"""A distribution over the final margin: who wins, by `win`, and then by how many runs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import keras
import numpy as np
import pyarrow as pa
from keras import layers, ops
from scipy.special import softmax

from sportlake.training import network
from sportlake.training.encode import Standard, numbers
from sportlake.training.games.ensemble import MOST_DEVIATIONS, Ensemble
from sportlake.training.games.model import expand

if TYPE_CHECKING:
    from sportlake.lake.snapshot import Snapshot
    from sportlake.training.model import State
    from sportlake.training.split import Split

LONGEST = 8  # The last class holds every larger win too.
RUNS = np.arange(1, LONGEST + 1)
MARGINS = np.concatenate([-RUNS[::-1], RUNS])
SCORES = ["home_score", "away_score"]


class RunLine(Ensemble):
    """Each side has its own margins, since a home team stops batting once it has won."""

    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        scoring = expand(self.settings["scoring_inputs"], snapshot.schema.names)
        return list(dict.fromkeys([*super().choose_inputs(snapshot), *scoring]))

    def form_inputs(self) -> list[str]:
        return [name for name in super().form_inputs() if name not in self._scoring_inputs()]

    def fit(self, split: Split) -> None:
        super().fit(split)
        past = self.recent(split.past)
        self.context_scaler = Standard.fit(self._context(past.sample(self.inputs)))
        self.margin_network = self._build_margins(past.count)

        def prepare(rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
            home, away = numbers(rows, SCORES).T
            happened = (home - away).clip(-LONGEST, LONGEST)[:, None] == np.stack([-RUNS, RUNS])[
                :, None
            ]
            return self._scaled_context(rows), happened.swapaxes(0, 1).astype(np.float32)

        self.learn(self.margin_network, past, [*self.inputs, *SCORES], prepare, _loss)

    def margins(self, rows: pa.Table) -> np.ndarray:
        """[game, margin]: the chance of each of `MARGINS`, the home score less the away score."""
        logits = network.run(self.margin_network, self._scaled_context(rows)).astype(float)
        away, home = softmax(logits, axis=2).swapaxes(0, 1)
        chance = self.chances(rows)[:, None]
        return np.hstack([(1 - chance) * away[:, ::-1], chance * home])

    def cover_chances(self, rows: pa.Table, handicap: np.ndarray) -> np.ndarray:
        """Given that the bet is not a push."""
        chances, lead = self.margins(rows), MARGINS + handicap[:, None]
        covers = (chances * (lead > 0)).sum(axis=1) / (chances * (lead != 0)).sum(axis=1)
        return np.where(np.isnan(handicap), np.nan, covers)

    def state(self) -> State:
        return super().state() | {
            "context_scaler": vars(self.context_scaler),
            "margin_weights": self.margin_network.get_weights(),
        }

    def restore(self, state: State) -> None:
        super().restore(state)
        self.context_scaler = Standard(**state["context_scaler"])
        self.margin_network = self._build_margins(rows=1)
        self.margin_network.set_weights(state["margin_weights"])

    def _scoring_inputs(self) -> list[str]:
        return expand(self.settings["scoring_inputs"], self.inputs)

    def _context(self, rows: pa.Table) -> np.ndarray:
        context = [self.log_odds(rows), numbers(rows, self._scoring_inputs())]
        return np.column_stack(context).astype(np.float32)

    def _scaled_context(self, rows: pa.Table) -> np.ndarray:
        return self.context_scaler(self._context(rows)).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)

    def _build_margins(self, rows: int) -> keras.Model:
        """Each side's usual margins, tilted toward long or short wins by the game's context."""
        context = keras.Input((len(self.context_scaler.mean),))
        ridge = keras.regularizers.L2(self.settings["margin_penalty"] / rows)
        tilt = layers.Dense(2, None, False, "zeros", kernel_regularizer=ridge)(context)
        shape = np.log(RUNS, dtype=np.float32)
        usual = layers.Dense(2 * LONGEST, None, False, "zeros")(ops.ones_like(context[:, :1]))
        logits = layers.Reshape((2, LONGEST))(usual) + (ops.expand_dims(tilt, 2) - 1) * shape
        return keras.Model(context, logits)


def _loss(happened: Any, logits: Any) -> Any:
    return -ops.sum(happened * ops.log_softmax(logits, axis=2), axis=(1, 2))

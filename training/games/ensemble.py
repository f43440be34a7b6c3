"""Our win model: a calibrated ensemble that corrects the betting line, or does without one.

A result says little about a game's true chance, so each member has three heads, in log odds:

- `form`, for games without a line, learns from the margin, which says more than who won;
- `move` learns where the line will close, which is far less noisy than any result;
- `miss` learns, under a heavy penalty, what even the closing line overlooks.

With a line the forecast is line + move + miss. Closing lines and margins are targets on earlier
games, never inputs. Each member leaves out its own share of the weeks, and the forecasts for those
weeks calibrate the whole.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import keras
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from keras import layers, ops
from scipy.special import expit, logit

from sportlake.lake.errors import UsageError
from sportlake.training import network
from sportlake.training.encode import Standard, numbers
from sportlake.training.games.calibration import Calibration
from sportlake.training.games.model import LABEL, GameModel, labels, matchup

if TYPE_CHECKING:
    from sportlake.lake.snapshot import Snapshot
    from sportlake.training.model import State
    from sportlake.training.split import Split
    from sportlake.training.stream import Stream

MARKET = ["market_prob", "market_doubt"]
TARGETS = [LABEL, "game_date", "home_score", "away_score"]
CLOSING = "home_close_prob"
# On 2010-2015, a margin cut off at 8 runs averages 2.25 runs for each unit of log odds, less 0.2
# because a home team that leads does not bat in the ninth.
MOST_RUNS, RUNS_PER_LOG_ODDS, HOME_SHORTFALL = 8, 2.25, 0.2
MOST_DEVIATIONS = 5
PRICE_TERMS = 3


class Ensemble(GameModel):
    @property
    def line(self) -> str:
        return f"home_{self.price}_prob"

    @property
    def price_inputs(self) -> list[str]:
        return [self.line, *MARKET] if self.settings["use_prices"] else []

    def choose_inputs(self, snapshot: Snapshot) -> list[str]:
        return list(dict.fromkeys([*super().choose_inputs(snapshot), *self.price_inputs]))

    def form_inputs(self) -> list[str]:
        return [name for name in self.inputs if name not in self.price_inputs]

    def fit(self, split: Split) -> None:
        if self.settings["members"] < 2:
            raise UsageError(f"{self.name} needs two members or more, to calibrate each other.")
        past = self.recent(split.past)
        columns = [*self.inputs, *TARGETS, *[CLOSING] * self.settings["use_prices"]]
        self.scaler = Standard.fit(self._unscaled(past.sample(self.inputs)))
        network.seed_everything(self.seed)
        self.network = self._build(past.count)
        self.history = self.learn(
            self.network, past, columns, lambda r: (self._scaled(r), self._targets(r)), _loss
        )
        parts = [self._left_out(chunk) for chunk in past.chunks(columns)]
        log_odds, lined, won = map(np.concatenate, zip(*parts, strict=True))
        self.calibrations = [
            Calibration.fit(log_odds[~lined], won[~lined], doubt=0.3),
            Calibration.fit(log_odds[lined], won[lined], doubt=0.04),
        ]

    def recent(self, rows: Stream) -> Stream:
        last = pc.max(rows.collect(["game_date"])["game_date"]).as_py()
        return rows.where(("game_date", ">", last - timedelta(365 * self.settings["years"])))

    def learn(
        self, net: keras.Model, rows: Stream, columns: Sequence[str], prepare: Any, loss: Any
    ) -> dict[str, list[float]]:
        """The same number of steps whatever the number of rows; penalties stop it overfitting."""
        settings = self.settings
        size = -(-rows.count // settings["steps_per_epoch"])
        batches = rows.dataset(columns, prepare, size, self.seed)
        rate = keras.optimizers.schedules.CosineDecay(
            settings["learning_rate"], settings["epochs"] * len(batches)
        )
        optimizer = keras.optimizers.Adam(rate)
        return network.fit(
            net, batches, None, loss=loss, optimizer=optimizer, epochs=settings["epochs"]
        )

    def log_odds(self, rows: pa.Table) -> np.ndarray:
        without, with_line = (members.mean(axis=1) for members in self._members(rows))
        unlined, lined = self.calibrations
        return np.where(np.isnan(with_line), unlined(without), lined(with_line))

    def chances(self, rows: pa.Table) -> np.ndarray:
        return expit(self.log_odds(rows))

    def state(self) -> State:
        return {
            "scaler": vars(self.scaler),
            "weights": self.network.get_weights(),
            "calibrations": [vars(calibration) for calibration in self.calibrations],
        }

    def restore(self, state: State) -> None:
        self.scaler = Standard(**state["scaler"])
        self.network = self._build(rows=1)
        self.network.set_weights(state["weights"])
        self.calibrations = [Calibration(**fields) for fields in state["calibrations"]]

    def _log_odds_of(self, rows: pa.Table, column: str) -> np.ndarray:
        if not self.settings["use_prices"]:
            return np.full(len(rows), np.nan)
        return logit(numbers(rows, [column], np.float64)[:, 0])

    def _unscaled(self, rows: pa.Table) -> np.ndarray:
        """The matchup, then `PRICE_TERMS` more: the line, its square and the market's pull."""
        line = pull = self._log_odds_of(rows, self.line)
        if self.settings["use_prices"]:
            rating, doubt = numbers(rows, MARKET, np.float64).T
            pull = (logit(rating) - line) / doubt
        columns = [matchup(rows, self.form_inputs()), line, line * np.abs(line), pull]
        return np.column_stack(columns).astype(np.float32)

    def _scaled(self, rows: pa.Table) -> np.ndarray:
        return self.scaler(self._unscaled(rows)).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)

    def _fold(self, rows: pa.Table) -> np.ndarray:
        return numbers(rows, ["game_date"])[:, 0].astype(int) // 7 % self.settings["members"]

    def _targets(self, rows: pa.Table) -> np.ndarray:
        """[game, head, member], NaN where a member's head is not to learn from the game."""
        home, away = numbers(rows, ["home_score", "away_score"]).T
        result = ((home - away).clip(-MOST_RUNS, MOST_RUNS) + HOME_SHORTFALL) / RUNS_PER_LOG_ODDS
        line = self._log_odds_of(rows, self.line)
        move = self._log_odds_of(rows, CLOSING) - line
        heads = np.column_stack([result, move, result - line - np.nan_to_num(move)])
        left_out = self._fold(rows)[:, None] == np.arange(self.settings["members"])
        return np.where(left_out[:, None, :], np.nan, heads[:, :, None]).astype(np.float32)

    def _members(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """[game, member] log odds without the line, and with it (NaN where there is none)."""
        form, move, miss = network.run(self.network, self._scaled(rows)).swapaxes(0, 1)
        return form, self._log_odds_of(rows, self.line)[:, None] + move + miss

    def _left_out(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every game's log odds without a line, then with one, by the member that never saw it."""
        own = np.arange(len(rows)), self._fold(rows)
        both = np.concatenate([members[own] for members in self._members(rows)])
        lined, won = np.repeat([False, True], len(rows)), np.tile(labels(rows)[:, 0], 2)
        return both[known := ~np.isnan(both)], lined[known], won[known]

    def _build(self, rows: int) -> keras.Model:
        members, units = self.settings["members"], self.settings["units"]
        inputs = keras.Input((len(self.scaler.mean),))

        def head(values: Any, name: str) -> Any:
            # Penalties are set against the sum of squared errors, so more games outweigh them.
            ridge = keras.regularizers.L2(self.settings["penalties"][name] / rows)
            start = {"kernel_initializer": "zeros", "kernel_regularizer": ridge}
            output = layers.Dense(members, use_bias=name != "miss", **start)(values)
            if name != "move":  # Results are too noisy to show anything but straight lines.
                return output
            hidden = layers.EinsumDense(
                "bi,imu->bmu",
                (members, units),
                "relu",
                "mu",
                keras.initializers.RandomNormal(stddev=0.1),
                kernel_regularizer=keras.regularizers.L2(
                    self.settings["penalties"]["hidden"] / rows
                ),
            )(values)
            return output + layers.EinsumDense("bmu,mu->bm", (members,), **start)(hidden)

        heads = [head(inputs[:, :-PRICE_TERMS], "form"), head(inputs, "move"), head(inputs, "miss")]
        return keras.Model(inputs, ops.stack(heads, axis=1))


def _loss(targets: Any, outputs: Any) -> Any:
    errors = ops.where(ops.isnan(targets), outputs, targets) - outputs
    return ops.sum(ops.square(errors), axis=(1, 2))

"""The part of a pitch model's report that sets it against the per-pitcher baseline."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

if TYPE_CHECKING:
    from sportlake.training.report import Report


def gain_interval(rows: pa.Table, gains: np.ndarray) -> tuple[float, float]:
    """95% for the mean gain, taking games as independent but not their pitches."""
    by_game = pd.Series(gains - gains.mean()).groupby(rows["game_pk"].to_numpy()).sum()
    margin = 1.96 * np.sqrt((by_game**2).sum()) / len(gains)
    return gains.mean() - margin, gains.mean() + margin


def write(
    report: Report,
    rows: pa.Table,
    own: np.ndarray,
    usual: np.ndarray,
    interval: tuple[float, float],
    left_out: int,
) -> None:
    gain = usual.mean() - own.mean()
    report.verdict = (
        f"What was thrown is {np.exp(gain):.2f} times as likely under this model as under the "
        f"per-pitcher baseline: a gain of {gain:.3f} in log likelihood a pitch "
        f"(95% interval {interval[0]:.3f} to {interval[1]:.3f})."
    )
    report.text(
        f"nll is the negative log likelihood a pitch; lower is better. {left_out:,} test pitches "
        "are left out, being of types that were rare or absent in training."
    )
    pitches = rows.to_pandas().assign(nll=own, baseline=usual, gain=usual - own)
    pitches["count"] = pitches["balls"].astype(str) + "-" + pitches["strikes"].astype(str)
    report.heading("By count")
    with report.chart("Negative log likelihood in each count.", height=2.8) as figure:
        by_count, axes = pitches.groupby("count")[["nll", "baseline"]].mean(), figure.subplots()
        axes.plot(by_count.index, by_count["nll"], "o", label="this model")
        axes.plot(by_count.index, by_count["baseline"], "s", label="per pitcher")
        axes.set(xlabel="balls-strikes", ylabel="nll")
        figure.legend(loc="outside upper right", ncols=2)
    report.heading("By the type thrown")
    by_type = pitches.groupby("pitch_type")
    table = by_type[["nll", "baseline", "gain"]].mean().assign(pitches=by_type.size())
    report.table(table.sort_values("pitches", ascending=False).reset_index().to_dict("records"))

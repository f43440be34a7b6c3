"""What each strategy won, and whether the best of them did better than luck would have."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from sportlake.training.betting.prices import decimal_odds
from sportlake.training.betting.strategies import STRATEGY

RESAMPLES = 5000
LEVEL = 0.05
# A handful of bets that all won shows no spread, which the bootstrap would take for certainty.
FEWEST_BETS = 100


def decided(bets: pd.DataFrame) -> pd.DataFrame:
    return bets[bets["outcome"].isin(["won", "lost"])]


def by_day(bets: pd.DataFrame, column: str) -> pd.DataFrame:
    """[day, strategy]: the sum of a column."""
    return bets.pivot_table(column, "game_date", STRATEGY, "sum", fill_value=0.0)


def assess(bets: pd.DataFrame, model: str, tried: int = 1) -> pd.DataFrame:
    """One row a strategy, with 95% intervals from resampling whole days.

    `p_value` is the chance that the luckiest of the model's strategies, none having an edge,
    would look this good (White's reality check, on t statistics), in the best of `tried` backtests.
    """
    bets = decided(bets).assign(won=lambda b: b["outcome"] == "won")
    summary = bets.groupby(STRATEGY, sort=False).agg(
        bets=("stake", "size"),
        win_rate=("won", "mean"),
        staked=("stake", "sum"),
        profit=("profit", "sum"),
    )
    if summary.empty:
        return summary.reset_index()
    stakes, profits = (
        by_day(bets, column).reindex(columns=summary.index).to_numpy(float)
        for column in ("stake", "profit")
    )
    days = len(stakes)
    draws = np.random.default_rng(0).multinomial(days, np.full(days, 1 / days), RESAMPLES)
    roi = (summary["profit"] / summary["staked"]).to_numpy()
    with np.errstate(invalid="ignore"):
        resampled = (draws @ profits) / (draws @ stakes)

    judged = (summary.index.get_level_values("forecaster") == model) & (
        summary["bets"].to_numpy() >= FEWEST_BETS
    )
    p_value = np.full(len(summary), np.nan)
    if judged.any():
        spread = np.fmax(np.nanstd(resampled[:, judged], axis=0), 1e-9)
        luckiest = np.fmax.reduce((resampled[:, judged] - roi[judged]) / spread, axis=1)
        as_good = (luckiest[:, None] >= roi[judged] / spread).sum(axis=0)
        p_value[judged] = 1 - (1 - (as_good + 1) / (RESAMPLES + 1)) ** tried

    running = np.vstack([np.zeros(len(summary)), profits.cumsum(axis=0)])
    low, high = np.nanquantile(resampled, [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    return summary.assign(
        roi=roi,
        roi_low=low,
        roi_high=high,
        p_value=p_value,
        roi_at_close=_per_dollar(bets, bets["won"] * decimal_odds(bets["closing_line"]) - 1),
        closing_line_value=_per_dollar(bets, bets["closing_edge"]),
        drawdown=(np.maximum.accumulate(running) - running).max(axis=0),
    ).reset_index()


def _per_dollar(bets: pd.DataFrame, returns: pd.Series) -> pd.Series:
    """Each strategy's mean of `returns`, weighted by stake, over the bets that have one."""
    weighted = bets.assign(gain=bets["stake"] * returns, stake=bets["stake"].where(returns.notna()))
    sums = weighted.groupby(STRATEGY)[["gain", "stake"]].sum()
    return sums["gain"] / sums["stake"]


def verdict(strategies: pd.DataFrame, model: str, tried: int) -> dict[str, Any]:
    """Whether any edge was found, and the sentence that says so."""
    if strategies.empty or strategies["p_value"].isna().all():
        text = f"No edge can be told from luck: no strategy of {model} has {FEWEST_BETS} bets."
        return {"found": False, "p_value": None, "best": None, "verdict": text}
    judged = strategies.dropna(subset="p_value")
    best = judged.sort_values(["p_value", "roi"], ascending=[True, False]).iloc[0]
    found = bool(best["p_value"] < LEVEL and best["roi"] > 0)
    count = f"{len(judged)} strategies" + (f" in each of {tried} backtests" if tried > 1 else "")
    text = (
        f"{'The edge can' if found else 'No edge can'} be told from luck, allowing for the {count} "
        f"tried (p = {max(best['p_value'], 0.001):.3f}): the strongest, {label(best)}, returned "
        f"{best['roi']:+.1%} on {best['bets']:,} bets "
        f"(95% interval {best['roi_low']:+.1%} to {best['roi_high']:+.1%})."
    )
    if found and abs(best["roi_at_close"] - best["roi"]) > 0.0005:
        text += (
            " That needs the opening price, which may be gone by the morning: at the closing price "
            f"the same bets returned {best['roi_at_close']:+.1%}."
        )
    return {
        "found": found,
        "p_value": float(best["p_value"]),
        "best": best[STRATEGY].to_dict(),
        "verdict": text,
    }


def label(strategy: Any) -> str:
    text = f"{strategy['market']} {strategy['strategy']} at {strategy['staking']} stakes"
    return text.replace("_", " ").replace("kelly", "Kelly")

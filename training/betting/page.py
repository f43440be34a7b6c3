"""The backtest's report."""

from __future__ import annotations

from typing import Any

import pandas as pd

from sportlake.training.betting import luck
from sportlake.training.betting.settlement import HOUSE_RULES
from sportlake.training.betting.strategies import STRATEGIES, STRATEGY
from sportlake.training.games import scores
from sportlake.training.games.model import GameModel
from sportlake.training.report import Report
from sportlake.training.train import score_rows

FORMATS = {
    "win_rate": "{:.1%}",
    "staked": "{:,.0f}",
    "profit": "{:+,.0f}",
    "drawdown": "{:,.0f}",
    "p_value": "{:.3f}",
    "roi": "{:+.1%}",
    "roi_at_close": "{:+.1%}",
    "closing_line_value": "{:+.1%}",
}


def backtest_page(metrics: dict[str, Any], games: pd.DataFrame, bets: pd.DataFrame) -> Report:
    name, seasons, rules = metrics["model"], metrics["seasons"], metrics["rules"]
    span = "-".join(map(str, sorted({seasons[0], seasons[-1]})))
    page = Report(f"Backtest of {name}, {span}", metrics["simulated"], metrics["edge"]["verdict"])
    page.credits += GameModel.credits
    again = f" and every {metrics['retrain_days']} days" if metrics["retrain_days"] else ""
    moment = {"open": "opening", "close": "closing"}[metrics["price"]]
    page.text(
        f"Trained afresh on earlier games before each season{again}, from game_features version "
        f"{metrics['versions'][GameModel.table]} with seed {metrics['seed']}. Moneyline bets take "
        f"the {moment} price. Run lines have only a closing price."
    )
    page.heading("Forecasts")
    page.table(score_rows(metrics))
    scores.describe(page, name, games, metrics)

    bets = luck.decided(bets)
    if len(bets):
        page.heading("Bets")
        page.text(
            f"A flat stake is ${rules['flat_stake']:,.0f}. A Kelly stake is "
            f"{rules['kelly_fraction']:g} of the Kelly share of a fixed ${rules['bankroll']:,.0f}. "
            f"A discrepancy is an edge above {rules['min_edge']:.1%}. Closing line value is the "
            "return expected if the closing line, less its margin, is right: it settles far "
            "sooner than ROI. Drawdown is the largest fall from a peak, in dollars."
        )
        page.table([_strategy_row(row, name) for row in metrics["strategies"]], FORMATS)
        _intervals(page, metrics["strategies"], name)
        _curves(page, bets, name)

    page.heading("By season")
    by_season = metrics["by_season"].items()
    page.table([scores.log_loss_row("season", season, name, part) for season, part in by_season])
    if len(bets):
        _season_returns(page, bets, name)

    page.heading("House rules")
    page.text(HOUSE_RULES)
    page.text(
        "The backtest assumes that every bet is accepted at the listed price. Opening lines have "
        "low limits, and are often posted before the previous day's games, which the model has "
        "seen. It also knows who started, where the opening line may have expected someone else."
    )
    return page


def _title(strategy: Any, model: str) -> str:
    return luck.label(strategy) if strategy["forecaster"] == model else strategy["forecaster"]


def _strategy_row(row: dict[str, Any], model: str) -> dict[str, Any]:
    return (
        {"strategy": _title(row, model)}
        | {key: row[key] for key in ("bets", "win_rate", "staked", "profit", "roi")}
        | {key: row[key] for key in ("p_value", "roi_at_close", "closing_line_value", "drawdown")}
    )


def _intervals(page: Report, strategies: list[dict[str, Any]], model: str) -> None:
    rows = [row for row in strategies if row["bets"] >= luck.FEWEST_BETS][::-1]
    if not rows:
        return
    caption = (
        f"ROI of the strategies with {luck.FEWEST_BETS} bets or more, with 95% intervals from "
        "resampling days. Each interval stands alone; the p-value allows for trying them all."
    )
    with page.chart(caption, height=1.2 + 0.24 * len(rows)) as figure:
        axes, frame = figure.subplots(), pd.DataFrame(rows)
        titles = [_title(row, model) for row in rows]
        axes.axvline(0, color="#555555", linewidth=0.8)
        axes.hlines(titles, frame["roi_low"], frame["roi_high"])
        axes.plot(frame["roi"], titles, "o", label="ROI")
        axes.plot(
            frame["closing_line_value"].astype(float), titles, "d", label="closing line value"
        )
        axes.xaxis.set_major_formatter("{x:+.0%}")
        figure.legend(loc="outside upper right", ncols=2)


def _curves(page: Report, bets: pd.DataFrame, model: str) -> None:
    running = luck.by_day(bets, "profit").cumsum()
    years = bets.groupby("game_date")["season"].first()
    openers = years.reset_index(drop=True).drop_duplicates()
    labels = [name.replace("_", " ") for name in (*STRATEGIES, "fivethirtyeight", "favourite")]
    for market in bets["market"].unique():
        caption = f"Running profit on the {market.replace('_', ' ')}, off-seasons left out."
        with page.chart(caption) as figure:
            panels = dict(zip(["flat", "kelly"], figure.subplots(1, 2), strict=True))
            for key in running:
                strategy = dict(zip(STRATEGY, key, strict=True))
                if strategy["market"] == market:
                    own = strategy["forecaster"] == model
                    label = strategy["strategy" if own else "forecaster"].replace("_", " ")
                    panels[strategy["staking"]].plot(
                        running[key].to_numpy(),
                        "-" if own else ":",
                        linewidth=1.2,
                        label=label if strategy["staking"] == "flat" else None,
                        color=f"C{labels.index(label)}",
                    )
            for staking, axes in panels.items():
                axes.set(title=f"{staking.title()} stakes", ylabel="dollars")
                axes.set_xticks(openers.index, map(str, openers))
                axes.yaxis.set_major_formatter("{x:,.0f}")
            figure.legend(loc="outside lower center", ncols=len(labels))


def _season_returns(page: Report, bets: pd.DataFrame, model: str) -> None:
    rows = []
    for _, placed in bets.groupby(STRATEGY, sort=False):
        sums = placed.groupby("season")[["profit", "stake"]].sum()
        returns = (sums["profit"] / sums["stake"]).rename(str).to_dict()
        rows.append({"ROI": _title(placed.iloc[0], model)} | returns)
    page.table(rows, {str(season): "{:+.1%}" for season in bets["season"].unique()})

"""Scoring chances of a home win, always beside the baselines on the very same games."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from sportlake.training.report import Report

LINES = {"opening_line": "home_open_prob", "closing_line": "home_close_prob"}
BASELINES = {
    "home_rate": "home_rate",
    "elo": "elo_prob",
    "fivethirtyeight": "rating_prob_538",
} | LINES
ENOUGH_LINES = 200


def log_losses(won: Any, chance: Any) -> np.ndarray:
    given = np.where(np.asarray(won, bool), chance, 1 - np.asarray(chance, float))
    return -np.log(given.clip(1e-7))


def scores(won: Any, chance: Any) -> dict[str, float]:
    won, chance = np.asarray(won, bool), np.asarray(chance, float)
    return {
        "games": len(won),
        "log_loss": float(log_losses(won, chance).mean()),
        "brier": float(np.mean((chance - won) ** 2)),
        "accuracy": float(np.mean((chance >= 0.5) == won)),
    }


def with_lines(games: pd.DataFrame) -> pd.DataFrame:
    """The games with a winner, narrowed to those with each line that enough of them have."""
    games = games.dropna(subset="home_win")
    for line in LINES.values():
        if games[line].count() >= min(ENOUGH_LINES, len(games) / 2):
            games = games.dropna(subset=line)
    return games


def compare(games: pd.DataFrame) -> dict[str, Any]:
    """The model, and each baseline that has a chance for all of these games."""
    won = games["home_win"]
    own = log_losses(won, games["home_chance"])
    baselines = {}
    for name, column in BASELINES.items():
        if games[column].notna().all():
            gain = log_losses(won, games[column]) - own
            baselines[name] = scores(won, games[column]) | {
                "model_gain": float(gain.mean()),
                "gain_error": float(gain.std() / np.sqrt(len(gain))),
            }
    return {"test": scores(won, games["home_chance"]), "baselines": baselines}


def score_games(games: pd.DataFrame) -> dict[str, Any]:
    """`test` and `baselines` on the games with lines, and the same for other useful `subsets`."""
    decided = games.dropna(subset="home_win")
    subsets = {
        "all_games": decided,
        "regular_season": decided[decided["game_type"] == "regular"],
        "rated_by_fivethirtyeight": with_lines(decided.dropna(subset="rating_prob_538")),
    }
    metrics = compare(with_lines(games))
    metrics["subsets"] = {name: compare(part) for name, part in subsets.items() if len(part)}
    if "cover_chance" in games and (covers := _score_covers(decided)):
        metrics["run_line"] = covers
    return metrics


def _score_covers(games: pd.DataFrame) -> dict[str, Any]:
    games = games.assign(lead=games["home_score"] - games["away_score"] + games["run_line"])
    games = games[games["lead"] != 0].dropna(subset=["lead", "home_cover_prob"])
    if games.empty:
        return {}
    covered = games["lead"] > 0
    return {
        "test": scores(covered, games["cover_chance"]),
        "baselines": {"closing_run_line": scores(covered, games["home_cover_prob"])},
    }


def describe(report: Report, name: str, games: pd.DataFrame, metrics: dict[str, Any]) -> None:
    """What follows the table of scores in a report."""
    report.text(
        "Model gain is the baseline's log loss less the model's, and gain error its standard "
        "error. Lines have the bookmaker's margin removed in proportion."
    )
    closing = metrics["baselines"].get("closing_line")
    if closing and closing["model_gain"] > 2 * closing["gain_error"] and not report.simulated:
        report.text(
            "The model beats the closing line by more than chance explains. Take that for a leak "
            "until `sportlake check --leaks` and a later season say otherwise."
        )
    parts = metrics["subsets"] | {k: metrics[k] for k in ["run_line"] if k in metrics}
    report.text("Log loss on other sets of games:")
    report.table([log_loss_row("set", part.replace("_", " "), name, parts[part]) for part in parts])
    report.heading("Calibration")
    _calibration(report, name, with_lines(games))


def log_loss_row(kind: str, label: str, name: str, part: dict[str, Any]) -> dict[str, Any]:
    row = {kind: label, "games": part["test"]["games"], name: part["test"]["log_loss"]}
    return row | {baseline: found["log_loss"] for baseline, found in part["baselines"].items()}


def _calibration(report: Report, name: str, games: pd.DataFrame) -> None:
    shown = {name: "home_chance"} | {k: c for k, c in LINES.items() if games[c].notna().all()}
    caption = "Home wins in each tenth of the games, ordered by forecast, with 95% intervals."
    with report.chart(caption, width=3 * len(shown), height=3.1) as figure:
        panels = figure.subplots(1, len(shown), sharex=True, sharey=True, squeeze=False)[0]
        for index, (axes, (title, column)) in enumerate(zip(panels, shown.items(), strict=True)):
            tenth = (games[column].rank(method="first") - 1) * 10 // len(games)
            forecast = games[column].groupby(tenth).mean()
            won = games["home_win"].groupby(tenth)
            axes.axline((0.5, 0.5), slope=1, color="#999999", linewidth=0.8)
            axes.errorbar(forecast, won.mean(), 1.96 * won.sem(), fmt="o", ms=4, color=f"C{index}")
            axes.set(title=title.replace("_", " "), xlabel="forecast chance of a home win")
        panels[0].set_ylabel("share won by the home team")

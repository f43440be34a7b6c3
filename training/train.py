"""Train a model, score it on later rows, and save it with its metrics and report."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from sportlake.lake.logs import noise_to
from sportlake.lake.reader import Lake
from sportlake.training.model import Model, model_class, settings_of
from sportlake.training.report import Report, cell
from sportlake.training.saved import LOG, save
from sportlake.training.split import VALID_SHARE, Split, split_by_time
from sportlake.training.stream import Stream


def train(
    name: str,
    lake: Lake | str | Path,
    out: str | Path,
    test_from: date | None = None,
    seed: int = 0,
    valid_from: date | None = None,
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Write the model, metrics.json and report.html to `out`, and return the metrics."""
    lake, out = lake if isinstance(lake, Lake) else Lake(lake), Path(out)
    chosen = settings_of(name, settings)
    with noise_to(out / LOG):
        model = model_class(chosen)(name, chosen, seed)
        rows = pinned_rows(model, lake, out)
        split = fit(model, rows.where(*model.usable()), test_from, valid_from)
        details = Report(f"{name}: trained before {split.test_from}", lake.simulated)
        details.credits += model.credits
        metrics = provenance(model, lake) | {
            "valid_from": str(split.valid_from),
            "test_from": str(split.test_from),
            "rows": {part: getattr(split, part).count for part in ("train", "valid", "test")},
            **model.evaluate(split, details),
        }
        save(model, out)
    write_metrics(metrics, out)
    _with_summary(details, metrics).write(out / "report.html")
    return metrics


def pinned_rows(model: Model, lake: Lake, out: Path) -> Stream:
    """The model's table, at a version that clean-up will keep for the sake of `out`."""
    rows = model.rows(lake)
    with suppress(PermissionError):  # Someone who may only read a lake can still train on it.
        lake.pin(model.table, rows.snapshot.version, str(out.resolve()))
    model.versions = {model.table: rows.snapshot.version}
    return rows


def fit(
    model: Model, rows: Stream, test_from: date | None, valid_from: date | None = None
) -> Split:
    share = model.settings.get("valid_share", VALID_SHARE)
    split = split_by_time(
        rows, model.date_column, test_from, valid_from, share, model.settled_column
    )
    model.test_from = split.test_from
    model.fit(split)
    return split


def provenance(model: Model, lake: Lake) -> dict[str, Any]:
    return {
        "model": model.name,
        "seed": model.seed,
        "simulated": lake.simulated,
        "versions": model.versions,
    }


def write_metrics(metrics: Mapping[str, Any], out: Path) -> None:
    text = json.dumps(metrics, indent=2, default=lambda number: number.item())
    (out / "metrics.json").write_text(text + "\n", encoding="utf-8")


def score_rows(metrics: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The model's scores above each baseline's."""
    scored = {metrics["model"]: metrics["test"], **metrics["baselines"]}
    return [
        {"forecast": name} | {k: v for k, v in scores.items() if not isinstance(v, dict | list)}
        for name, scores in scored.items()
    ]


def summary(metrics: Mapping[str, Any]) -> str:
    """The scores as lines for a terminal."""
    rows = score_rows(metrics)
    names = [name for name in rows[0] if all(name in row for row in rows)]
    lines = [names, *([cell(row.get(name)) for name in names] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    text = ["  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in lines]
    return "\n".join(["Simulated data:"] * metrics["simulated"] + text)


def _with_summary(details: Report, metrics: Mapping[str, Any]) -> Report:
    page = Report(details.title, details.simulated, details.verdict, details.credits)
    rows = metrics["rows"]
    tables = ", ".join(f"{name} version {v}" for name, v in metrics["versions"].items())
    page.text(
        f"{rows['train']:,} training rows, {rows['valid']:,} validation rows from "
        f"{metrics['valid_from']} and {rows['test']:,} test rows from {metrics['test_from']}. "
        f"Read from {tables}; seed {metrics['seed']}."
    )
    page.heading("Scores on the test rows")
    page.table(score_rows(metrics))
    page.blocks += details.blocks
    return page

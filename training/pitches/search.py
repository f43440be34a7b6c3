"""Random search over a pitch model's settings, judged on the validation period alone."""

from __future__ import annotations

import itertools
import json
import random
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path

import pyarrow as pa

from sportlake.lake.errors import UsageError
from sportlake.lake.logs import noise_to
from sportlake.lake.reader import Lake
from sportlake.training.model import create
from sportlake.training.pitches.base import PitchModel
from sportlake.training.saved import LOG
from sportlake.training.split import split_by_time


def search(
    name: str,
    lake: Lake,
    out: Path,
    trials: int,
    test_from: date | None = None,
    seed: int = 0,
    say: Callable[[str], None] = print,
) -> pa.Table:
    """Try the model's own settings, then draws from its `search` lists. The best comes first."""
    with noise_to(out / LOG):
        model = create(name, seed)
    if not isinstance(model, PitchModel):
        raise UsageError(f"{name} is not a pitch model, and has no settings to search.")
    space = model.settings["search"]
    own = tuple(model.settings[setting] for setting in space)
    others = [values for values in itertools.product(*space.values()) if values != own]
    random.Random(seed).shuffle(others)
    split = split_by_time(model.rows(lake).where(*model.usable()), model.date_column, test_from)
    # Models without a stopping rule learn from `past`, which must not hold what judges them.
    split = replace(split, past=split.train)
    results = []
    for number, values in enumerate([own, *others][:trials], 1):
        settings = dict(zip(space, values, strict=True))
        trial = type(model)(name, model.settings | settings, seed)
        trial.inputs = model.inputs
        began = time.perf_counter()
        with noise_to(out / LOG):
            trial.fit(split)
            nll = float(trial.losses_on(trial.of_classes(split).valid).mean())
        results.append({"valid_nll": nll, "seconds": time.perf_counter() - began} | settings)
        results.sort(key=lambda result: result["valid_nll"])
        (out / "search.json").write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
        say(f"Trial {number}: {nll:.4f}")
    return pa.Table.from_pylist(
        [{k: str(v) if isinstance(v, list) else v for k, v in row.items()} for row in results]
    )

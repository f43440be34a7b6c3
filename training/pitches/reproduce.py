"""The three result tables of McKenna, Xu and Allman's "Contextual Pitch Prediction With Mixture
Density Networks", on the study's own random split."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from sportlake.lake.errors import UsageError
from sportlake.lake.files import RawFile
from sportlake.lake.logs import noise_to
from sportlake.lake.reader import Lake
from sportlake.lake.settings import model_settings
from sportlake.lake.table import TEXT
from sportlake.lake.tabular import read_rows
from sportlake.training.encode import codes
from sportlake.training.model import create
from sportlake.training.pitches.base import MLBAM_NOTICE, PitchModel
from sportlake.training.pitches.baselines import dirichlet_shares
from sportlake.training.report import Report
from sportlake.training.saved import LOG
from sportlake.training.split import Split
from sportlake.training.stream import Stream
from sportlake.training.train import write_metrics

Rows = list[dict[str, Any]]

STUDY_CLASSES = ["FF", "SL", "FT", "SI", "CH", "CU", "FC", "KC", "FS", "KN"]
# Of a hundred folds. Networks stop on the last few of the study's training share.
VALID_FROM, TEST_FROM = 70, 75
FEATURE_SETS = [("original", False), ("original", True), ("computed", False), ("computed", True)]
# The published scores, then seconds, on each feature set.
CLASSIFIERS = {
    "Random forest": ("forest", (1.474, 1.479, 1.442, 1.443), (884, 858, 456, 293)),
    "Linear SVM": ("svm", (1.333, 1.905, 1.481, 1.458), (1800, 1259, 815, 1204)),
    "Logistic, SGD": ("sgd", (1.425, 1.268, 1.420, 1.423), (1911, 2086, 459, 426)),
    "Logistic, SAG": ("sag", (1.258, 1.257, 1.493, 1.493), (585, 7474, 1625, 1416)),
}
# The study's first table shows each linear model on the feature set that suited it best.
HEADLINES = [
    ("type", "Baseline", "pitch-type-baseline", None, 1.30),
    ("type", "Logistic regression", "pitch-type-sag", FEATURE_SETS[1], 1.26),
    ("type", "SVM", "pitch-type-svm", FEATURE_SETS[0], 1.32),
    ("type", "Neural network", "pitch-type-embedding", None, 1.15),
    ("location", "Baseline", "pitch-location-baseline", None, 2.40),
    ("location", "Mixture density network", "pitch-location-mdn", None, 2.28),
]


def random_split(rows: Stream) -> Split:
    """By pitch, which lets a model learn from the games that it is tested on."""
    past = rows.where(("fold", "<", TEST_FROM))
    train, valid = (past.where(("fold", test, VALID_FROM)) for test in ("<", ">="))
    test = rows.where(("fold", ">=", TEST_FROM))
    return Split(rows, date.max, date.max, train, valid, test, past)


def baseline_on(file: RawFile, seed: int = 0) -> float:
    """The type baseline's score on any table of pitch_type and pitcher, or Savant's player_name."""
    rows = read_rows(
        file, {"pitcher": TEXT, "pitch_type": TEXT}, aliases={"player_name": "pitcher"}
    )
    kind = codes(rows["pitch_type"], STUDY_CLASSES)
    pitcher = codes(rows["pitcher"], rows["pitcher"].unique().drop_null().to_pylist())
    usable = (kind > 0) & (pitcher > 0)
    test = np.random.default_rng(seed).integers(100, size=len(rows)) >= TEST_FROM
    train, test = usable & ~test, usable & test
    if not (train.any() and test.any()):
        raise UsageError(
            f"{file.name} has too few pitches of the types {', '.join(STUDY_CLASSES)}."
        )
    alpha = model_settings("pitch-type-baseline")["alpha"]
    shares = dirichlet_shares(pitcher[train], kind[train], len(STUDY_CLASSES), alpha)
    met = np.where(pitcher < len(shares), pitcher, 0)
    return float(-np.log(shares[met[test], kind[test] - 1]).mean())


@dataclass
class _Runs:
    lake: Lake
    season: int
    log: Path
    seed: int
    say: Callable[[str], None]

    def __post_init__(self) -> None:
        self.done: dict[Any, tuple[float, float]] = {}

    def of(self, name: str, features: tuple[str, bool] | None) -> tuple[float, float]:
        """The model's test score, and the seconds that it took to fit."""
        if (name, features) not in self.done:
            settings = {"features": features[0], "standardize": features[1]} if features else {}
            with noise_to(self.log):
                model = create(name, self.seed, settings)
                assert isinstance(model, PitchModel)
                rows = model.rows(self.lake).where(*model.usable(), ("season", "==", self.season))
                if not rows.count:
                    raise UsageError(f"The lake has no tracked pitches of {self.season}.")
                split, began = random_split(rows), time.perf_counter()
                model.fit(split)
                seconds = time.perf_counter() - began
                nll = float(model.losses_on(model.of_classes(split).test).mean())
            self.done[name, features] = nll, seconds
            self.say(f"{name} {_label(features) if features else ''}: {nll:.3f}, {seconds:.0f} s")
        return self.done[name, features]


def _label(features: tuple[str, bool]) -> str:
    return features[0] + " standardized" * features[1]


def reproduce(
    lake: Lake,
    out: Path,
    season: int | None = None,
    seed: int = 0,
    say: Callable[[str], None] = print,
) -> dict[str, Rows]:
    """Each table by its title, with the published figures in brackets. Also writes a report."""
    latest = lake.arrow("select max(season) as season from pitch_features")["season"][0].as_py()
    runs = _Runs(lake, season or latest, out / LOG, seed, say)
    headlines = [
        {"target": target, "model": label, "nll": f"{runs.of(name, features)[0]:.2f} ({paper:.2f})"}
        for target, label, name, features, paper in HEADLINES
    ]
    scores: Rows = []
    times: Rows = []
    for label, (kind, published_scores, published_times) in CLASSIFIERS.items():
        scores.append({"model": label})
        times.append({"model": label})
        for features, score, took in zip(
            FEATURE_SETS, published_scores, published_times, strict=True
        ):
            nll, seconds = runs.of(f"pitch-type-{kind}", features)
            scores[-1][_label(features)] = f"{nll:.3f} ({score:.3f})"
            times[-1][_label(features)] = f"{seconds:.0f} ({took})"
    tables = {
        f"Negative log likelihood, {runs.season} (published, 2010-2014)": headlines,
        "Pitch type by feature set (published)": scores,
        "Seconds to fit (published, on 2.6 million pitches)": times,
    }
    page = Report(f"The pitch prediction study on {runs.season}", lake.simulated)
    page.credits.append(MLBAM_NOTICE)
    page.text("The split is random by pitch, 75 to 25, as in the study. It flatters every model.")
    for title, rows in tables.items():
        page.heading(title)
        page.table(rows)
    page.write(out / "report.html")
    results = [
        {"model": name, "features": features and _label(features), "nll": nll, "seconds": seconds}
        for (name, features), (nll, seconds) in runs.done.items()
    ]
    write_metrics({"season": runs.season, "simulated": lake.simulated, "runs": results}, out)
    return tables

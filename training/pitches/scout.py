"""What a pitcher is likely to throw, and where, on a given day."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.logs import noise_to
from sportlake.lake.names import Names
from sportlake.lake.reader import Lake
from sportlake.training.pitches.base import MLBAM_NOTICE, LocationModel, TypeModel, joint_density
from sportlake.training.pitches.heat_maps import GRID_X, GRID_Z, draw, share_in_zone
from sportlake.training.report import Report
from sportlake.training.saved import DESCRIPTION, LOG, load
from sportlake.training.train import train

Case = dict[str, Any]
Suppose = Callable[[pa.Table, pa.Table, int, date, list[Case]], list[pa.Table]]
"""`features.pitches.replay.supposed_pitches`."""

SIDES = {"L": "left", "R": "right"}
NAMES = {
    "CH": "changeup",
    "CU": "curveball",
    "FC": "cutter",
    "FF": "four-seamer",
    "FS": "splitter",
    "FT": "two-seamer",
    "KC": "knuckle curve",
    "KN": "knuckleball",
    "SI": "sinker",
    "SL": "slider",
    "ST": "sweeper",
    "SV": "slurve",
}
LEAST_CHANCE = 0.01
FEW_PITCHES = 100
FORMATS = {
    **dict.fromkeys(["chance", "share thrown", "in the zone", "whiffs a swing"], "{:.0%}"),
    "mph": "{:.1f}",
}


@dataclass
class Scouting:
    page: Report
    mix: list[dict[str, Any]]


def scout(
    lake: Lake,
    models: Path,
    suppose: Suppose,
    pitcher: str,
    day: date | None = None,
    batter: str | None = None,
    hand: str | None = None,
    count: tuple[int, int] | None = None,
    say: Callable[[str], None] = print,
) -> Scouting:
    """From games that ended before `day`. Models missing from the folder `models` are trained."""
    pitcher_key, name = _player(lake, "pitcher", pitcher)
    (latest,) = lake.arrow("select max(known_on) + 1 as day from pitches")["day"].to_pylist()
    day = day or latest
    pitches = _season_before(lake, pitcher_key, name, day)
    own = pitches.filter(pc.field("pitcher") == pitcher_key)
    situation: Case = {"balls": count[0], "strikes": count[1]} if count else {}
    cases: dict[str, Case]
    if batter:
        batter_key, batter_name = _player(lake, "batter", batter)
        stand = hand or _side(lake, batter_key, own["p_throws"][-1].as_py())
        cases = {f"{batter_name}, batting {SIDES[stand]}": {"stand": stand, "batter": batter_key}}
    else:
        cases = {f"{SIDES[side]}-handed batters": {"stand": side} for side in hand or SIDES}
    types, locations = (_model(lake, models, kind, say) for kind in ("type", "location"))
    if not (isinstance(types, TypeModel) and isinstance(locations, LocationModel)):
        raise UsageError(f"{models} must hold a pitch-type model and a pitch-location model.")

    season, last_game = own["season"][0].as_py(), pc.max(own["known_on"]).as_py()
    # Priors fade by the day, and should not fade away over a winter.
    as_of = min(day, pc.max(pitches["known_on"]).as_py() + timedelta(1))
    last_season = lake.arrow("from pitches where season = ?", [season - 1])
    supposed = suppose(
        pitches, last_season, pitcher_key, as_of, [case | situation for case in cases.values()]
    )
    when = f"in a {count[0]}-{count[1]} count" if count else "over all counts"
    page = Report(f"{name} on {day}, {when}", lake.simulated, credits=[MLBAM_NOTICE])
    page.text(f"From his {len(own):,} tracked pitches of {season}, up to {last_game}.")
    if any(model.test_from and model.test_from > day for model in (types, locations)):
        page.text("The models were trained on pitches after this date, so this is not a forecast.")
    mix = []
    for (against, case), rows in zip(cases.items(), supposed, strict=True):
        with noise_to(models / LOG):
            density = joint_density(types, locations, rows, GRID_X, GRID_Z)
            chances = types.probabilities(rows).mean(axis=0)
        arsenal = _arsenal(lake, pitcher_key, day, case["stand"])
        page.heading(f"Against {against}")
        found = _section(
            page, types.classes, chances, density, rows, own, arsenal, case | situation
        )
        mix += [{"against": against} | row for row in found]
    return Scouting(page, mix)


def _section(
    page: Report,
    classes: list[str],
    chances: np.ndarray,
    density: np.ndarray,
    rows: pa.Table,
    own: pa.Table,
    arsenal: dict[str, dict[str, Any]],
    case: Case,
) -> list[dict[str, Any]]:
    alike = own.to_pandas()
    for name in case.keys() - {"batter"}:
        alike = alike[alike[name] == case[name]]
    thrown = alike["pitch_type"].value_counts()
    zone = pc.mean(rows["zone_bottom"]).as_py() or 1.6, pc.mean(rows["zone_top"]).as_py() or 3.4
    likely = [index for index in np.argsort(-chances) if chances[index] >= LEAST_CHANCE]
    mix = [
        {
            "type": (kind := classes[index]),
            "pitch": NAMES.get(kind, kind),
            "chance": chances[index],
            "in the zone": share_in_zone(density[index], zone) / chances[index],
            "thrown": int(thrown.get(kind, 0)),
            "share thrown": thrown.get(kind, 0) / len(alike) if len(alike) else None,
            "mph": arsenal.get(kind, {}).get("speed"),
            "whiffs a swing": arsenal.get(kind, {}).get("whiff_rate"),
            "swings": arsenal.get(kind, {}).get("swings"),
        }
        for index in likely
    ]
    page.table(mix, FORMATS)
    sample = f"He has thrown {len(alike):,} pitches to this side" + " in this count" * (
        "balls" in case
    )
    if "batter" in case:
        faced = len(own.filter(pc.field("batter") == case["batter"]))
        sample += f", and {faced:,} to this batter in all"
    caution = " That is few, so the forecast leans on his other pitches and on the league's."
    page.text(
        f"{sample}.{caution * (len(alike) < FEW_PITCHES)} Chance and zone are forecasts; "
        "speed and whiffs are his season's to this side."
    )
    maps = {"all pitches": density.sum(axis=0)}
    for row, index in zip(mix, likely, strict=True):
        maps[f"{row['pitch']}, {row['chance']:.0%}"] = density[index]
    draw(page, maps, zone, case["stand"])
    return mix


def _player(lake: Lake, role: str, typed: str) -> tuple[int, str]:
    tracked = lake.arrow(
        f"select distinct {role} as mlbam, {role}_id as id, name from pitches "
        f"left join players on player_id = {role}_id order by all"
    ).to_pylist()
    if not tracked:
        raise SportlakeError("The lake has no pitches. Put Savant files in RAW/pitches and build.")
    names = {row["mlbam"]: [row["name"], row["id"]] for row in tracked}
    found = Names(f"tracked {role}", names).one(typed)
    return found, names[found][0] or names[found][1]


def _season_before(lake: Lake, pitcher: int, name: str, day: date) -> pa.Table:
    """Everyone's pitches before the day, in the last season in which he threw any."""
    pitches = lake.arrow(
        "select * from pitches where known_on < $day and season = "
        "(select max(season) from pitches where known_on < $day and pitcher = $pitcher)",
        {"day": day, "pitcher": pitcher},
    )
    if not len(pitches):
        raise UsageError(f"{name} has no tracked pitches before {day}.")
    return pitches


def _side(lake: Lake, batter: int, throws: str) -> str:
    """A switch hitter's side depends on the pitcher's hand."""
    found = lake.arrow(
        "select stand from pitches where batter = ? and stand is not null "
        "order by p_throws = ? desc, game_date desc limit 1",
        [batter, throws],
    )
    return str(found["stand"][0].as_py())


def _arsenal(lake: Lake, pitcher: int, day: date, stand: str) -> dict[str, dict[str, Any]]:
    rows = lake.arrow(
        "select * from pitcher_arsenal where pitcher = ? and date <= ? and stand = ? "
        "qualify date = max(date) over ()",
        [pitcher, day, stand],
    )
    return {row["pitch_type"]: row for row in rows.to_pylist()}


def _model(lake: Lake, models: Path, kind: str, say: Callable[[str], None]) -> object:
    folder = models / (name := f"pitch-{kind}")
    if not (folder / DESCRIPTION).exists():
        say(f"Training {name} into {folder}, once.")
        train(name, lake, folder)
    with noise_to(models / LOG):
        return load(folder)

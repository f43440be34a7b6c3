"""The leak check: features built from the files of one morning must equal those built today.

Raw files are cut at each sampled morning, that day's games are supplied as a slate, and a scratch
lake is brought up to date. Mornings go forward in time, so nothing in that lake has ever seen a
later game.
"""

from __future__ import annotations

import random
import tempfile
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from sportlake.features.timeline import COMPETITIVE
from sportlake.jobs.catalog import Catalog, discover
from sportlake.jobs.cutting import CutFolders
from sportlake.jobs.runner import build
from sportlake.jobs.runner.build import load_tables
from sportlake.jobs.runner.plan import Request, plan_step, require_raw
from sportlake.lake import session
from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.reader import Lake
from sportlake.lake.sql import connect, define, identifier
from sportlake.lake.storage import Place, address
from sportlake.lake.table import DATE, LONG, TEXT, Derived, Table, date_column

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

REPORT = pa.schema(
    {"cut": DATE, "occasion": TEXT, "table": TEXT, "rows": LONG, "columns": LONG, "changed": TEXT}
)
OCCASIONS = {
    "inside a suspended game": "exists (from games s where s.game_date < g.game_date"
    " and g.game_date <= s.known_on)",
    "double header": "game_number = 2",
    "opening day": "game_date = (select min(game_date) from games s where s.season = g.season"
    " and game_type = 'regular')",
}


def features_of(table: Table, *labels: str) -> list[str]:
    fixed = {*table.key, "season", date_column(table.names)}
    return [c.name for c in table.columns if c.known in labels and c.name not in fixed]


def sample_mornings(lake: Lake, count: int, seed: int) -> dict[date, str]:
    """One morning of each awkward kind, then ordinary ones from each season in turn."""
    chance = random.Random(seed)

    def days(condition: str) -> list[date]:
        played = f"known_on is not null and {COMPETITIVE} and {condition}"
        sql = f"select distinct game_date from games g where {played} order by 1"
        return list(lake.arrow(sql)["game_date"].to_pylist())

    mornings: dict[date, str] = {}
    for occasion, condition in OCCASIONS.items():
        if found := [day for day in days(condition) if day not in mornings]:
            mornings[found[-1] if occasion == "opening day" else chance.choice(found)] = occasion
    others = [day for day in days("true") if day not in mornings]
    chance.shuffle(others)
    while others and len(mornings) < count:
        sampled = [day.year for day in mornings]
        others.remove(day := min(others, key=lambda day: sampled.count(day.year)))
        mornings[day] = "sampled"
    return mornings


def slate_of(lake: Lake, morning: date) -> pa.Table:
    """What was known that morning of the games then due or suspended."""
    known = [name for name, label in lake.snapshot("games").known.items() if label == "morning"]
    return lake.arrow(
        f"select {', '.join(known)}, game_date < $day as suspended from games"
        " where game_date <= $day and known_on >= $day order by game_id",
        {"day": morning},
    )


def compare(full: Lake, cut: Lake, table: Table, morning: date, slate: pa.Table) -> dict[str, Any]:
    """How the table's rows up to that morning differ between the two lakes.

    `morning` columns must agree on every row that could be foreseen, and `first_pitch` columns on
    those of finished games.
    """
    day, key = date_column(table.names), ", ".join(map(identifier, table.key))
    early, late = features_of(table, "morning"), features_of(table, "first_pitch")
    finished = f"{day} < $day"
    if "game_id" in table.names:
        finished += " and (game_id is null or game_id not in (select game_id from slate))"
    keys_foreseen = all(c.known == "morning" for c in table.columns if c.name in table.key)
    due = f"{day} <= $day" if early and keys_foreseen else finished
    tests = {
        "rows missing": "cut._finished is null",
        "rows added": "whole._finished is null",
        **{
            name: f"cut._finished = whole._finished and {when} and "
            f"cut.{identifier(name)} is distinct from whole.{identifier(name)}"
            for names, when in ((early, "true"), (late, "whole._finished"))
            for name in names
        },
    }
    with connect(full.path) as connection:
        connection.register("slate", slate)
        for name, lake in (("whole_rows", full), ("cut_rows", cut)):
            found = lake.snapshot(table.name)
            define(connection, name, found.files, found.schema, found.partitioned)
        (rows, first, *counts), *_ = connection.execute(
            f"""
            with whole as (select *, {finished} as _finished from whole_rows where {due}),
                cut as (select *, {finished} as _finished from cut_rows where {due})
            select count(*),
                min(concat_ws(' ', {key})) filter ({" or ".join(tests.values())}),
                {", ".join(f"count(*) filter ({test})" for test in tests.values())}
            from whole full join cut using ({key})
            """,
            {"day": morning},
        ).fetchall()
    changed = [f"{name} ({count:,})" for name, count in zip(tests, counts, strict=True) if count]
    return {
        "table": table.name,
        "rows": rows,
        "columns": len(early + late),
        "changed": f"{', '.join(changed)}; first at {first}" if changed else None,
    }


def _latest_seasons(catalog: Catalog, request: Request) -> range:
    steps = catalog.ordered(["games"])
    held = plan_step(catalog.maker("games"), load_tables(request.lake, steps), request).stale
    if not held:
        raise UsageError("The raw folders hold no games, so there is nothing to check for leaks.")
    return range(int(max(held)) - 1, int(max(held)) + 1)


def check_leaks(
    raw: Iterable[Place],
    seasons: range | None = None,
    *,
    dates: Sequence[date] = (),
    samples: int = 4,
    seed: int = 0,
    tables: Sequence[str] = (),
    spark: SparkSession | None = None,
    catalog: Catalog | None = None,
    master: str | None = None,
    say: Callable[[str], None] = lambda line: None,
) -> pa.Table:
    """A row for each cut and dated feature table; `changed` is null unless something leaked.

    Without `seasons` the latest two are built, and without `dates` at least `samples` mornings are
    drawn. `tables` limits the check to those tables and what they need. No existing lake is read
    or written.
    """
    catalog, roots = catalog or discover(), [address(root) for root in raw]
    require_raw(roots)
    checked = [
        step.table
        for step in catalog.ordered(tables)
        if isinstance(step, Derived) and date_column(step.table.names)
        if features_of(step.table, "morning", "first_pitch")
    ]
    names = ["games", *(table.name for table in checked)]
    report = []
    with tempfile.TemporaryDirectory(prefix="sportlake-leaks-") as folder:
        full, cut = address(Path(folder, "full")), address(Path(folder, "cut"))
        seasons = seasons or _latest_seasons(catalog, Request(full, roots))
        spark = spark or session.start(master, s3=False)
        say(f"Building {seasons[0]}-{seasons[-1]} from the whole files.")
        build(full, roots, names, seasons, spark, catalog)
        mornings = dict.fromkeys(dates, "chosen") or sample_mornings(Lake(full), samples, seed)
        slates = {morning: slate_of(Lake(full), morning) for morning in sorted(mornings)}
        if not slates:
            raise SportlakeError("Those seasons hold no finished game, so nothing was checked.")
        for morning, slate in slates.items():
            if morning not in slate["game_date"].to_pylist():
                raise UsageError(f"No game of those seasons was played on {morning}.")
        copies = CutFolders(
            Path(folder, "raw"), catalog.ordered(names), Request(full, roots, seasons)
        )
        for morning, slate in slates.items():
            say(f"Building from the files of the morning of {morning} ({mornings[morning]}).")
            copies.cut_at(morning, slate)
            build(cut, copies.folders, names, seasons, spark, catalog, drop_missing=True)
            report += [
                {"cut": morning, "occasion": mornings[morning]}
                | compare(Lake(full), Lake(cut), table, morning, slate)
                for table in checked
            ]
    return pa.Table.from_pylist(report, REPORT)

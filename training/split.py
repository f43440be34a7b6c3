"""Training, validation and test rows, always divided by time."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import pyarrow.compute as pc

from sportlake.lake.errors import UsageError
from sportlake.training.stream import Stream

TEST_SHARE = 0.2
VALID_SHARE = 0.12
# Months without play. A shorter gap, such as the All-Star break, does not end a season.
OFF_SEASON_DAYS = 75


@dataclass(frozen=True)
class Split:
    """`train` is before `valid_from`, `test` from `test_from` on, and `valid` lies between."""

    rows: Stream
    valid_from: date
    test_from: date
    train: Stream
    valid: Stream
    test: Stream
    past: Stream  # `train` and `valid` together, for a model that needs no stopping rule.


def split_by_time(
    rows: Stream,
    column: str,
    test_from: date | None = None,
    valid_from: date | None = None,
    valid_share: float = VALID_SHARE,
    settled_column: str | None = None,
) -> Split:
    """Without `test_from`, test on the last of three or more seasons, or on the last fifth if
    there are fewer or that season holds most of the rows.

    A row whose label was not settled before `test_from`, as in a suspended game, teaches nothing.
    """
    days: Counter[date] = Counter()
    for chunk in rows.where((column, "is not", None)).chunks([column]):
        days.update({n["values"]: n["counts"] for n in pc.value_counts(chunk[column]).to_pylist()})
    if len(days) < 3:
        raise UsageError(f"Training needs rows from three dates or more, and found {len(days)}.")
    test_from = test_from or _default_test_from(days)
    before = {day: count for day, count in days.items() if day < test_from}
    if len(before) < 2 or test_from > max(days):
        raise UsageError(
            f"Testing from {test_from} leaves nothing to "
            f"{'train' if len(before) < 2 else 'test'} on: "
            f"the rows run from {min(days)} to {max(days)}."
        )
    valid_from = valid_from or _start_of_last(valid_share, before, leave=1)
    if not min(before) < valid_from <= max(before):
        raise UsageError(f"Validation must start after {min(before)} and by {max(before)}.")
    past = rows.where((column, "<", test_from), (settled_column or column, "<", test_from))
    return Split(
        rows,
        valid_from,
        test_from,
        train=past.where((column, "<", valid_from)),
        valid=past.where((column, ">=", valid_from)),
        test=rows.where((column, ">=", test_from)),
        past=past,
    )


def _default_test_from(days: dict[date, int]) -> date:
    ordered = sorted(days)
    openers = [
        day for previous, day in pairwise(ordered) if (day - previous).days > OFF_SEASON_DAYS
    ]
    if len(openers) >= 2:
        last_season = sum(count for day, count in days.items() if day >= openers[-1])
        if last_season < sum(days.values()) / 2:
            return openers[-1]
    return _start_of_last(TEST_SHARE, days, leave=2)


def _start_of_last(share: float, days: dict[date, int], leave: int) -> date:
    """The day on which the last `share` of the rows begins, leaving some days before it."""
    wanted = share * sum(days.values())
    for day in reversed(sorted(days)[leave:]):
        wanted -= days[day]
        if wanted <= 0:
            break
    return day

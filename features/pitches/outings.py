"""Counts of a pitcher's pitches by outing, the rates made of them, and the mornings they serve."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql.functions import expr

from sportlake.features.pitches.calls import BALL_RADIUS, HALF_WIDTH, SWINGS, WHIFFS

# A pitcher has rows for this many days after an outing. Rows thus never depend on what follows.
DAYS_CURRENT = 30

WHIFF, SWING = f"description in {WHIFFS}", f"description in {SWINGS}"
IN_ZONE = (
    f"abs(plate_x) <= {HALF_WIDTH} "
    f"and plate_z between sz_bot - {BALL_RADIUS} and sz_top + {BALL_RADIUS}"
)

COUNTS = {
    "pitches": "count(*)",
    "located": "count(plate_x + plate_z + sz_top + sz_bot)",
    "in_zone": f"count_if({IN_ZONE})",
    "swings": f"count_if({SWING})",
    "whiffs": f"count_if({WHIFF})",
}


def measured(name: str, value: str) -> dict[str, str]:
    """The two counts behind a mean. Whole hundredths add up the same in any order."""
    return {
        f"{name}_sum": f"sum(try_cast(rint(({value}) * 100) as int))",
        f"{name}_count": f"count({value})",
    }


def mean(name: str) -> str:
    return f"try_divide({name}_sum, {name}_count) / 100"


def zone_rate(prefix: str = "") -> str:
    return f"try_divide({prefix}in_zone, {prefix}located)"


def whiff_rate(prefix: str = "") -> str:
    return f"try_divide({prefix}whiffs, {prefix}swings)"


def by_outing(pitches: DataFrame, split: Sequence[str], counts: dict[str, str]) -> DataFrame:
    """Counts for each day on which a pitcher's game ended. Games that do not count are left out."""
    return (
        pitches.where("known_on is not null and pitch_type is not null")
        .where("coalesce(game_type, '') not in ('spring', 'exhibition', 'allstar')")
        .groupBy("season", "pitcher", "pitcher_id", "known_on", *split)
        .agg(*(expr(f"{count} as {name}") for name, count in counts.items()))
    )


def next_outing() -> str:
    return "lead(known_on) over (partition by season, pitcher order by known_on) as next_outing"


def each_morning() -> str:
    """The days from the one after an outing up to that of the next."""
    last = f"least(next_outing, date_add(known_on, {DAYS_CURRENT}))"
    return f"explode(sequence(date_add(known_on, 1), {last})) as date"

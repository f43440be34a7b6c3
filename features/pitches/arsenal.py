"""What each pitcher throws, and how well, entering each date."""

from __future__ import annotations

from pyspark.sql import DataFrame

from sportlake.features.pitches import outings
from sportlake.lake.table import DATE, INT, REAL, SEASON, TEXT, Column, between, table

SPLIT = ["pitch_type", "stand"]
MEANS = {
    "speed": ("release_speed", "Mean miles an hour."),
    "spin_rate": ("release_spin_rate", "Mean turns a minute."),
    "pfx_x": ("pfx_x", "Mean movement to the catcher's right, in feet."),
    "pfx_z": ("pfx_z", "Mean movement upwards, gravity aside, in feet."),
}


@table(
    key=["pitcher", "date", "pitch_type", "stand"],
    columns=[
        Column("pitcher", INT, "MLB's id for the pitcher.", "morning"),
        Column("date", DATE, f"Any of {outings.DAYS_CURRENT} days after an outing.", "morning"),
        Column("pitch_type", TEXT, "MLB's two-letter class.", "morning"),
        Column("stand", TEXT, "The side that the batters hit from: L or R.", "morning"),
        SEASON,
        Column("pitcher_id", TEXT, "The pitcher's `player_id`.", "morning"),
        Column("last_outing", DATE, "When his latest game ended.", "morning"),
        Column("pitches", INT, "Pitches of this type to this side.", "morning"),
        Column("located", INT, "Those whose location was tracked.", "morning"),
        Column("in_zone", INT, "Those that touched the strike zone.", "morning"),
        Column("swings", INT, "Those swung at, bunts aside.", "morning"),
        Column("whiffs", INT, "Those swung at and missed or tipped.", "morning"),
        Column("usage", REAL, "The type's share of his pitches to this side.", "morning"),
        *(Column(name, REAL, meaning, "morning") for name, (_, meaning) in MEANS.items()),
        Column("zone_rate", REAL, "in_zone over located.", "morning"),
        Column("whiff_rate", REAL, "whiffs over swings.", "morning"),
    ],
    checks=[between(rate, 0, 1) for rate in ("usage", "zone_rate", "whiff_rate")],
)
def pitcher_arsenal(pitches: DataFrame) -> DataFrame:
    """Each pitcher's season to date by pitch type and batter's side, entering each day."""
    counts = dict(outings.COUNTS)
    for name, (column, _) in MEANS.items():
        counts |= outings.measured(name, column)
    thrown = outings.by_outing(
        pitches.where("stand is not null").repartition("season", "pitcher"), SPLIT, counts
    )
    own = "partition by season, pitcher, pitch_type, stand order by known_on"
    totals = thrown.selectExpr(
        *("season", "pitcher", *SPLIT, "known_on as since"),
        f"lead(known_on, 1, date '9999-12-31') over ({own}) as until",
        *(f"sum({name}) over ({own} rows unbounded preceding) as {name}" for name in counts),
    )
    days = thrown.select("season", "pitcher", "pitcher_id", "known_on").distinct()
    side = "partition by season, pitcher, known_on, stand"
    return (
        days.selectExpr("*", outings.next_outing())
        .join(totals, on=["season", "pitcher"], how="inner")
        .where("since <= known_on and known_on < until")
        .selectExpr(
            *("season", "pitcher", "pitcher_id", "known_on", "next_outing"),
            *SPLIT,
            *outings.COUNTS,
            f"pitches / sum(pitches) over ({side}) as usage",
            *(f"{outings.mean(name)} as {name}" for name in MEANS),
            f"{outings.zone_rate()} as zone_rate",
            f"{outings.whiff_rate()} as whiff_rate",
        )
        .selectExpr("*", "known_on as last_outing", outings.each_morning())
    )

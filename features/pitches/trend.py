"""Whether a pitcher's stuff has lately been better or worse than his season's."""

from __future__ import annotations

from pyspark.sql import DataFrame

from sportlake.features.pitches import outings
from sportlake.lake.table import DATE, REAL, SEASON, TEXT, Column, table

RECENT_DAYS = 14
FASTBALL_SPEED = "if(pitch_type in ('FF', 'SI', 'FT', 'FA'), release_speed, null)"

_RECENT = f"in the {RECENT_DAYS} days up to his last outing"
TREND = [
    Column("fastball_speed", REAL, f"Mean fastball miles an hour {_RECENT}.", "morning"),
    Column(
        "fastball_speed_trend", REAL, f"Fastball speed {_RECENT}, less his season's.", "morning"
    ),
    Column("whiff_rate_trend", REAL, f"Whiffs a swing {_RECENT}, less his season's.", "morning"),
    Column("zone_rate_trend", REAL, f"Share in the zone {_RECENT}, less his season's.", "morning"),
]


@table(
    key=["player_id", "date"],
    columns=[
        Column("player_id", TEXT, "The pitcher.", "morning"),
        Column("date", DATE, f"Any of {outings.DAYS_CURRENT} days after an outing.", "morning"),
        SEASON,
        *TREND,
    ],
)
def pitcher_trend(pitches: DataFrame) -> DataFrame:
    """Each pitcher's recent speed, whiffs and control against his season's, entering each day."""
    counts = outings.COUNTS | outings.measured("speed", FASTBALL_SPEED)
    own = "partition by season, pitcher order by unix_date(known_on)"
    totals = outings.by_outing(pitches, [], counts).selectExpr(
        *("season", "pitcher_id", "known_on", outings.next_outing()),
        *(f"sum({name}) over ({own} range unbounded preceding) as {name}" for name in counts),
        *(
            f"sum({name}) over ({own} range {RECENT_DAYS - 1} preceding) as recent_{name}"
            for name in counts
        ),
    )
    return totals.selectExpr(
        "pitcher_id as player_id",
        outings.each_morning(),
        "season",
        f"{outings.mean('recent_speed')} as fastball_speed",
        f"{outings.mean('recent_speed')} - {outings.mean('speed')} as fastball_speed_trend",
        f"{outings.whiff_rate('recent_')} - {outings.whiff_rate()} as whiff_rate_trend",
        f"{outings.zone_rate('recent_')} - {outings.zone_rate()} as zone_rate_trend",
    )

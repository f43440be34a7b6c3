"""What was known as each pitch was about to be thrown."""

from __future__ import annotations

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.functions import expr
from pyspark.sql.pandas.types import from_arrow_schema

from sportlake.features.pitches.columns import COLUMNS, KEY
from sportlake.lake.table import between, table

UNUSED = (
    "release_spin_rate",
    "release_extension",
    "pfx_x",
    "pfx_z",
    "launch_speed",
    "launch_angle",
)
BATCH_ROWS = 16_384


def _of_season(pitches: pa.Table, last_season: pa.Table) -> pa.Table:
    from sportlake.features.pitches.season import season_features

    features = season_features(pitches, last_season)
    return pa.Table.from_batches(features.to_batches(BATCH_ROWS), features.schema)


@table(
    key=KEY,
    columns=COLUMNS,
    checks=[between("option1_share", 0, 1.001), between("lineup_slot", 1, 9)],
    history=["pitcher_arsenal"],
    # Small groups, so that a shuffle buffer holds games from several parks.
    group_rows=8192,
)
def pitch_features(pitches: DataFrame, pitcher_arsenal: DataFrame) -> DataFrame:
    """Each pitch's situation, the pitches before it, and running priors for its type and place."""
    last_season = (
        pitcher_arsenal.where("date = date_add(last_outing, 1)")
        .groupBy(expr("season + 1 as season"), "pitcher", "stand", "pitch_type")
        .agg(expr("max(pitches) as pitches"))
    )
    schema = from_arrow_schema(pa.schema({column.name: column.type for column in COLUMNS}))
    return (
        pitches.drop(*UNUSED)
        .groupBy("season")
        .cogroup(last_season.groupBy("season"))
        .applyInArrow(_of_season, schema)
    )

"""What was known as each pitch was about to be thrown."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from sportlake.features.pitches.columns import COLUMNS, KEY
from sportlake.lake.table import between, table

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset


@table(
    key=KEY,
    columns=COLUMNS,
    checks=[between("option1_share", 0, 1.001), between("lineup_slot", 1, 9)],
    history=["pitches"],
    # Small groups, so that a shuffle buffer holds games from several parks.
    group_rows=8192,
)
def pitch_features(pitches: Dataset, season: int) -> pa.Table:
    """Each pitch's situation, the pitches before it, and running priors for its type and place."""
    from sportlake.features.pitches.season import CARRIED, season_features

    return season_features(
        pitches.to_table(filter=pc.field("season") == season),
        pitches.to_table(CARRIED, pc.field("season") == season - 1),
    )

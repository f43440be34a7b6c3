"""A season's `pitch_features`, computed in memory."""

from __future__ import annotations

import pyarrow as pa

from sportlake.features.pitches import records
from sportlake.features.pitches.columns import COLUMNS, COPIED, KEY
from sportlake.features.pitches.earlier import Timeline
from sportlake.features.pitches.lifts import lifts
from sportlake.features.pitches.places import places
from sportlake.features.pitches.priors import Priors
from sportlake.features.pitches.situation import situation

CARRIED = ["pitcher", "stand", "pitch_type"]
SCHEMA = pa.schema({column.name: column.type for column in COLUMNS})


def season_features(pitches: pa.Table, last_season: pa.Table) -> pa.Table:
    """`last_season` is the pitches of the season before, of which it needs only `CARRIED`."""
    if not len(pitches):
        return SCHEMA.empty_table()
    pitches = pitches.sort_by([(name, "ascending") for name in ("game_date", *KEY)])
    frame = pitches.to_pandas(date_as_object=False, strings_to_categorical=True)
    timeline = Timeline.of(frame)
    computed = situation(frame, timeline)
    mix = last_season.select(CARRIED).to_pandas().value_counts().reset_index(name="pitches")
    priors = Priors(frame.assign(**computed), timeline, mix)
    computed |= priors.columns({"share": priors.share, "pitches_seen": priors.seen})
    for family in (lifts, records.usage, records.results, records.flight, places):
        computed |= priors.columns(family(priors))
    columns = {column.name: pitches[column.name] for column in COPIED}
    for name in list(computed):
        columns[name] = pa.array(computed.pop(name), from_pandas=True)
    return pa.table([columns[field.name].cast(field.type) for field in SCHEMA], schema=SCHEMA)

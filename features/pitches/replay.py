"""`pitch_features` for a pitch yet to be thrown, from the code that builds the table."""

from __future__ import annotations

from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sportlake.features.pitches.columns import KEY
from sportlake.features.pitches.season import season_features

MOMENTS = 60
# Above any of MLB's ids.
FIRST_GAME_PK = 10**15


def supposed_pitches(
    pitches: pa.Table, last_season: pa.Table, pitcher: int, day: date, cases: list[dict[str, Any]]
) -> list[pa.Table]:
    """For each case, the features of some moments at which the pitcher might meet it on `day`.

    A case gives `stand`, and perhaps `batter`, `balls` and `strikes`. What it leaves open, such as
    runners and previous pitches, comes from his latest moments like it. Each one's game is played
    again up to that pitch, on `day`, when no game sees another. `pitches` are one season's.
    """
    own = pitches.filter(pc.field("pitcher") == pitcher)["game_pk"].unique()
    games = pitches.filter(pc.field("game_pk").isin(own))
    games = games.sort_by([(name, "ascending") for name in ("game_date", *KEY)])
    frame = games.to_pandas()
    replays: list[pd.DataFrame] = []
    owners = []
    for index, case in enumerate(cases):
        for moment in _moments_like(case, frame[frame["pitcher"] == pitcher]):
            game = frame[frame["game_pk"] == frame.at[moment, "game_pk"]].loc[:moment].copy()
            at_bat = game["at_bat_number"] == game.at[moment, "at_bat_number"]
            for name, value in case.items():
                game.loc[at_bat if name in ("stand", "batter") else moment, name] = value
            game_pk = FIRST_GAME_PK + len(replays)
            replays.append(game.assign(game_pk=game_pk, game_date=day, known_on=day))
            owners.append(index)
    supposed = pa.Table.from_pandas(pd.concat(replays), pitches.schema, preserve_index=False)
    features = season_features(pa.concat_tables([pitches, supposed]), last_season)
    last_pitches = len(pitches) + np.cumsum([len(game) for game in replays]) - 1
    return [features.take(last_pitches[np.equal(owners, index)]) for index in range(len(cases))]


def _moments_like(case: dict[str, Any], own: pd.DataFrame) -> pd.Index:
    for name in ("stand", "strikes", "balls"):
        if name in case and (alike := own[name] == case[name]).any():
            own = own[alike]
    # With the count left open, more moments are needed to take in every count.
    return own.index[-MOMENTS * (1 if "balls" in case else 3) :]

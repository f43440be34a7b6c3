"""A point-in-time join of a user's own rows to a table of the lake."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from sportlake.lake.errors import UsageError, unknown
from sportlake.lake.sql import connect, define, identifier
from sportlake.lake.table import date_column

if TYPE_CHECKING:
    from sportlake.lake.reader import Lake
    from sportlake.lake.snapshot import Snapshot

# 06:00 Eastern in summer. Before it, last night's games may not be over.
MORNING_UTC = pd.Timedelta(hours=10)
PLAIN_DATE = r"[\d/-]+([ T]00:00(:00(\.0+)?)?)?"


def features_as_of(
    lake: Lake,
    frame: pd.DataFrame,
    table: str,
    *,
    on: str | Sequence[str] | Mapping[str, str] | None = None,
    date: str | None = None,
    columns: Sequence[str] | None = None,
) -> pd.DataFrame:
    """`frame`, row for row, with the latest row of `table` that was known on each row's morning.

    on: the columns to match, or {frame's column: table's}. By default, the key less its date.
    date: the frame's column of dates. By default `date` or `game_date`.
    columns: those of the table to add. By default, all.

    `as_of` is the date of the row that was found. Its values that came later than that morning,
    such as the score of the day's own game, are null. A name that `frame` has gets `_<table>`.
    """
    snapshot = lake.snapshot(table)
    names = snapshot.schema.names
    dated = _date_column(names, f"{table} has no date, so it cannot be read as of one.")
    date = date or _date_column(list(frame), "Name the frame's column of dates: date='...'.")
    on = [on] if isinstance(on, str) else on
    on = [name for name in snapshot.key if name != dated] if on is None else on
    pairs = dict(on) if isinstance(on, Mapping) else {name: name for name in on}
    added = list(columns or (name for name in names if name not in (dated, *pairs.values())))
    for name in (date, *pairs):
        if name not in frame:
            raise UsageError(
                f"The frame has no column '{name}'. Say which of its columns to match, as in "
                f"on={{'its column': '{pairs.get(name, 'team')}'}}, date='its dates'."
            )
    for name in {*added, *pairs.values()}.difference(names):
        raise unknown(f"{table} column", name, names)

    mine = {"place": pa.array(np.arange(len(frame))), "morning": _mornings(frame[date])}
    for index, (name, matched) in enumerate(pairs.items()):
        mine[f"match_{index}"] = _as_type(frame[name], snapshot.schema.field(matched).type)
    with connect(lake.path) as connection:
        define(connection, "stored", snapshot.files, snapshot.schema, snapshot.partitioned)
        connection.register("mine", pa.table(mine))
        _warn_of_strangers(connection, table, list(pairs.values()))
        found = connection.execute(_join(snapshot, dated, list(pairs.values()), added)).df()
    found.columns = pd.Index(
        [f"{name}_{table}" if name in frame else name for name in ("as_of", *added)]
    )
    return pd.concat([frame, found.set_axis(frame.index)], axis=1)


def _date_column(names: Sequence[str], otherwise: str) -> str:
    if name := date_column(names):
        return name
    raise UsageError(otherwise)


def _mornings(values: pd.Series) -> pa.Array:
    """The latest morning that each value has seen. A time without a zone is taken as UTC."""
    text = values.astype("string")
    moments = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    if len(unread := text[moments.isna() & text.notna()]):
        raise UsageError(
            f"Column '{values.name}' holds '{unread.iloc[0]}'. "
            "Write dates as YYYY-MM-DD, or convert them with pandas.to_datetime."
        )
    if not text.drop_duplicates().str.fullmatch(PLAIN_DATE).all():
        moments = moments - MORNING_UTC
    return pa.array(moments.dt.floor("D")).cast(pa.date32())


def _as_type(values: pd.Series, kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values.astype(object), from_pandas=True).cast(kind)
    except pa.ArrowException as error:
        raise UsageError(f"Column '{values.name}' must hold {kind} values: {error}") from error


def _warn_of_strangers(
    connection: duckdb.DuckDBPyConnection, table: str, matched: Sequence[str]
) -> None:
    """NYY for NYA would otherwise look like a team with no history."""
    for index, name in enumerate(matched):
        strangers = connection.execute(
            f"select distinct match_{index} from mine anti join stored "
            f"on match_{index} = {identifier(name)} where match_{index} is not null "
            "order by 1 limit 5"
        ).fetchall()
        if listed := ", ".join(str(value) for (value,) in strangers):
            warnings.warn(f"{table} has no {name} {listed}; such rows get nulls.", stacklevel=4)


def _join(snapshot: Snapshot, dated: str, matched: Sequence[str], added: Sequence[str]) -> str:
    day = f"stored.{identifier(dated)}"
    # A suspended game is over only on its `known_on`, and an unplayed one never.
    ended = "stored.known_on" if "known_on" in snapshot.schema.names else day
    first_mornings = {"morning": day, "first_pitch": f"{day} + 1", "after": f"{ended} + 1"}
    labels = {dated: "morning"} | snapshot.known

    def first_morning(*names: str) -> str:
        """Of the latest of these columns. One without a label is taken to come last."""
        used = {labels.get(name, "after") for name in names}
        return [sql for label, sql in first_mornings.items() if label in used][-1]

    def listed(form: str, names: Sequence[str]) -> str:
        return "".join(form.format(identifier(name), i=i) for i, name in enumerate(names))

    # Which players took part is itself news, so a row exists only once its key is known.
    since = first_morning(dated, *snapshot.key, *matched)
    values = (f"if({first_morning(n)} <= morning, stored.{identifier(n)}, null)" for n in added)
    # Of the rows that appear on one morning, as a double header's do, the last stands.
    return f"""
        with arrivals as (
            select {since} as since {listed(", {} as match_{i}", matched)}
                {listed(", {} as key_{i}", snapshot.key)}
            from stored
            where {since} <= (select max(morning) from mine)
                {listed(" and {} in (select match_{i} from mine)", matched)}
            qualify 1 = row_number() over (
                partition by {since} {listed(", {}", matched)}
                order by {day} desc {listed(", {} desc", snapshot.key)}
            )
        ), chosen as (
            select place, morning {listed(", key_{i}", snapshot.key)}
            from mine asof left join arrivals
                on morning >= since {listed(" and mine.match_{i} = arrivals.match_{i}", matched)}
        )
        select {", ".join([day, *values])}
        from chosen left join stored
            on true {listed(" and key_{i} = stored.{}", snapshot.key)}
        order by place
    """

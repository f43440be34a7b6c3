"""The time rule, written once: running totals of finished games, as they stood each morning.

A feature is SQL in which each running total stands between << and >>. The totals run over one
subject's lines (a team's, a pitcher's, a park's) in the order in which they became known. That
order has no ties, so even a sum of floats has the same bits whichever later games exist.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sportlake.lake.table import DATE, REAL, Column, Known

MORNING = Column("date", DATE, "The morning on which these values stood.", "morning")
COMPETITIVE = "game_type not in ('allstar', 'exhibition')"

_ORDER = "known_on, game_date, game_id, team"
_IN_SEASON = f"partition by subject, season order by {_ORDER}"
_IN_CAREER = f"partition by subject order by season, {_ORDER}"
THIS_SEASON = f"({_IN_SEASON} rows unbounded preceding)"
CAREER = f"({_IN_CAREER} rows unbounded preceding)"
LAST_SEASON = "(partition by subject order by season range between 1 preceding and 1 preceding)"

_TOTAL = re.compile("<<(.+?)>>")


@dataclass(frozen=True)
class Feature:
    """A declared column and the Spark SQL that computes it."""

    column: Column
    sql: str

    @property
    def selected(self) -> str:
        return f"{self.sql} as {self.column.name}"


def feature(
    name: str, description: str, sql: str, kind: pa.DataType = REAL, known: Known = "morning"
) -> Feature:
    return Feature(Column(name, kind, description, known), sql)


def columns_of(features: Sequence[Feature]) -> list[Column]:
    return [each.column for each in features]


def last_games(count: int, *, across_seasons: bool = False) -> str:
    return f"({_IN_CAREER if across_seasons else _IN_SEASON} rows {count - 1} preceding)"


def total(value: str, window: str) -> str:
    # Doubles hold counts exactly, and spare Spark an overflow check on every addition.
    return f"<<sum(double({value})) over {window}>>"


def faded_total(value: str, half_life: int) -> str:
    """A career total in which each line loses half its weight every `half_life` days.

    A winter counts as about 75 days, so a year is 260. Lines are scaled up from a fixed origin
    and the sum scaled back down, which needs only a running sum.
    """
    if half_life < 40:
        raise ValueError("A half-life under 40 days would overflow on the oldest seasons.")

    def age(day: str) -> str:
        return f"{math.log(2) / half_life}D * ((season - 2000) * 260 + dayofyear({day}))"

    grown = total(f"({value}) * exp({age('known_on')})", CAREER)
    return f"(coalesce({grown}, 0) * exp(-{age('date')}))"


def _split(features: Sequence[Feature]) -> tuple[list[str], list[str]]:
    """The distinct running totals, and the features in terms of them."""
    names: dict[str, str] = {}

    def name(match: re.Match[str]) -> str:
        return names.setdefault(match[1], f"total_{len(names)}")

    outputs = [_TOTAL.sub(name, each.selected) for each in features]
    # With career totals first, Spark drops the seasons not being built before the other windows.
    ordered = sorted(names, key=lambda sql: _IN_SEASON in sql)
    return [f"{sql} as {names[sql]}" for sql in ordered], outputs


def each_morning(
    lines: DataFrame,
    listed: DataFrame,
    games: DataFrame,
    *,
    key: str,
    features: Sequence[Feature],
    league: DataFrame | None = None,
    listed_days_only: bool = False,
) -> DataFrame:
    """`features` for each subject on each morning, from its `lines` that ended before that day.

    A subject's season opens on its first `game_date` in `listed` or the morning after its first
    line, since nobody knew earlier that it would play. It closes the morning after the season's
    last game in `games`. `league`, one row a date, is joined before the features are computed.
    """
    totals, outputs = _split(features)
    openings = listed.groupBy(key, "season").agg(F.expr("min(game_date) as since"))
    closings = (
        games.where(COMPETITIVE)
        .groupBy("season")
        .agg(F.expr("max(coalesce(known_on, game_date)) + 1 as closing"))
    )
    # An opening has no known_on, so it sorts first in its season and sees only earlier ones.
    changes = (
        lines.where("known_on is not null")
        .selectExpr("*", "known_on + 1 as since")
        .unionByName(openings, allowMissingColumns=True)
        .withColumn("subject", F.col(key))
        .selectExpr(
            "subject", "season", "since", *totals, f"lead(since) over ({_IN_SEASON}) - 1 as until"
        )
    )
    if listed_days_only:
        days = listed.selectExpr(f"{key} as subject", "season", "game_date as date").distinct()
        mornings = changes.join(F.broadcast(days), ["subject", "season"], "inner").where(
            "date between since and coalesce(until, date)"
        )
    else:
        mornings = (
            changes.join(F.broadcast(closings), "season", "inner")
            .where("since <= coalesce(until, closing)")
            .selectExpr("*", "explode(sequence(since, coalesce(until, closing))) as date")
        )
    if league is not None:
        mornings = mornings.join(F.broadcast(league), "date", "left")
    return mornings.selectExpr(f"subject as {key}", "season", "date", *outputs)


def entering_games(
    lines: DataFrame, listed: DataFrame, *, key: str, features: Sequence[Feature]
) -> DataFrame:
    """`features` for each row of `listed` (a subject in a game), on the morning of that game."""
    totals, outputs = _split(features)
    # Dated the evening before, a listing sorts after that day's lines and before the next day's.
    mornings = listed.selectExpr("*", "game_date as date", "game_date - 1 as known_on")
    return (
        lines.unionByName(mornings, allowMissingColumns=True)
        .withColumn("subject", F.col(key))
        .selectExpr("subject", "season", "game_id", "team", "date", *totals)
        .where("date is not null")
        .selectExpr(f"subject as {key}", "season", "game_id", "team", "date", *outputs)
    )

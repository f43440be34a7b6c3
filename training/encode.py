"""Arrow columns as the NumPy arrays that networks take, and the scalers fitted on training rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import ndtri

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.training.buffers import empty


def numbers(rows: pa.Table, columns: Sequence[str], dtype: type = np.float32) -> np.ndarray:
    """[row, column]. Flags are 0 or 1, dates are days since 1970, and null is NaN."""
    # Padded: lines a power of two apart would fight over the same places in the CPU's cache.
    by_column = empty((len(columns), len(rows) + 16), dtype)[:, : len(rows)]
    for values, name in zip(by_column, columns, strict=True):
        column = rows[name]
        if pa.types.is_date32(column.type):
            column = column.cast(pa.int32())
        elif pa.types.is_boolean(column.type):
            column = column.cast(pa.int8())
        elif pa.types.is_string(column.type):
            raise UsageError(f"Column '{name}' holds text, and this model takes only numbers.")
        elif pa.types.is_floating(column.type) and column.null_count:
            column = column.fill_null(np.nan)  # Faster than leaving it to `to_numpy`.
        values[:] = column.to_numpy()
    matrix = empty((len(rows), len(columns)), dtype)
    matrix[:] = by_column.T
    return matrix


def lists(rows: pa.Table, name: str, length: int) -> np.ndarray:
    """[row, length] from a column of lists of one length. A null list or item is NaN."""
    column = rows[name].combine_chunks()
    if pc.any(pc.not_equal(pc.list_value_length(column), length)).as_py():
        raise SportlakeError(f"Every list in column '{name}' must hold {length} values.")
    matrix = np.full((len(column), length), np.nan, np.float32)
    present = column.is_valid().to_numpy(zero_copy_only=False)
    matrix[present] = column.flatten().to_numpy(zero_copy_only=False).reshape(-1, length)
    return matrix


def codes(column: pa.ChunkedArray, vocabulary: Sequence[Any]) -> np.ndarray:
    """Each value's place in the vocabulary, from 1. Null and unseen values get 0."""
    places = pc.index_in(column, value_set=pa.array(vocabulary, column.type))
    return (places.fill_null(-1).to_numpy() + 1).astype(np.int32)


@dataclass
class Standard:
    """Zero mean and unit variance. A missing value becomes the mean."""

    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray) -> Standard:
        seen = np.ma.masked_invalid(values.astype(np.float64))
        spread = seen.std(axis=0).filled(0)
        # A column that never varied in training has untrained weights, so it must stay at zero.
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        return cls(seen.mean(axis=0).filled(0).astype(np.float32), scale.astype(np.float32))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        scaled = empty(values.shape, np.result_type(values, self.mean))
        np.subtract(values, self.mean, out=scaled)
        scaled *= self.scale
        np.copyto(scaled, 0, where=~np.isfinite(scaled))
        return scaled


@dataclass
class GaussRank:
    """Maps each column's ranks onto a normal curve. A missing value becomes the median.

    Past the training range it keeps rising, ever more slowly, so no row is dropped and one wild
    value cannot swamp the others.
    """

    quantiles: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, knots: int = 256) -> GaussRank:
        quantiles = np.zeros((values.shape[1], knots))
        for row, column in zip(quantiles, values.T, strict=True):
            if (seen := column[np.isfinite(column)]).size:
                row[:] = np.quantile(seen, np.linspace(0, 1, knots), method="nearest")
        return cls(quantiles)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        scaled = np.zeros(values.shape, np.float32)
        for index, quantiles in enumerate(self.quantiles):
            knots, first, ties = np.unique(quantiles, return_index=True, return_counts=True)
            if len(knots) > 1:
                column = values[:, index]
                inside = np.interp(column, knots, ndtri((first + ties / 2) / len(quantiles)))
                beyond = column - column.clip(knots[0], knots[-1])
                scaled[:, index] = inside + np.arcsinh(beyond / (knots[-1] - knots[0]))
        scaled[~np.isfinite(scaled)] = 0
        return scaled

"""Reducing the rows of a tensor that share a segment id. Other families use the public functions."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import numpy as np

from tfjava_py._kernels import Array
from tfjava_py._kernels.math.elementwise import BLOCK
from tfjava_py._kernels.math.folding import fold, neutral

_WIDE = 12  # elements in a row, from which moving whole rows repays sorting them
_SHORT_SEGMENT = 100  # rows


def reduce_segments(
    ufunc: np.ufunc, data: Array, ids: Array, count: int, *, empty: Any = None, rows: Array | None = None
) -> Array:
    """A new array of `count` rows, of which row `s` reduces all `data[i]` with `ids[i] == s`.

    `ids` is a vector in any order, already checked to lie in [0, count). A segment without rows is
    `empty`, by default the ufunc's neutral element. With `rows`, also checked, `data[rows]` stands for
    `data`. The result has the type of `data`, so widen half and bfloat16 first.
    """
    width = math.prod(data.shape[1:])
    table = data.reshape(len(data), width)
    result = np.full((count, width), neutral(ufunc, data.dtype), data.dtype)
    if width >= _WIDE and ids.size * width > BLOCK:
        _reduce_rows(ufunc, table, ids, rows, result)
    elif width and rows is None and ids.size > max(BLOCK, 8 * count) and _is_sorted(ids):
        starts = _starts(ids, count)
        used = np.flatnonzero(np.diff(starts))
        result[used] = ufunc.reduceat(table, starts[used], 0, data.dtype)
    elif width:
        _reduce_by_element(ufunc, table if rows is None else table.take(rows, 0), ids, result)
    if empty is not None:
        is_empty = np.ones(count, bool)
        is_empty[ids] = False
        result[is_empty] = empty
    return result.reshape(count, *data.shape[1:])


def segment_sizes(ids: Array, count: int, rank: int = 1) -> Array:
    """How many rows each segment has, shaped to broadcast against a result of this rank."""
    is_long_runs = ids.size > 32 * count and _is_sorted(ids)
    sizes = np.diff(_starts(ids, count)) if is_long_runs else np.bincount(ids, minlength=count)
    return sizes.reshape(count, *(1,) * (rank - 1))


def _is_sorted(ids: Array) -> bool:
    return not (ids[1:] < ids[:-1]).any()


def _starts(ids: Array, count: int) -> Array:
    """Where each segment begins among sorted ids, and then where the last one ends."""
    numbers = np.arange(count)
    fits = count <= np.iinfo(ids.dtype).max  # or else searching would convert all the ids
    return np.append(ids.searchsorted(numbers.astype(ids.dtype) if fits else numbers), ids.size)


def _reduce_by_element(ufunc: np.ufunc, table: Array, ids: Array, result: Array) -> None:
    """`ufunc.at` is fast only on vectors."""
    width = table.shape[1]
    if width < _WIDE and len(ids) > width:
        for column in range(width):
            ufunc.at(result[:, column], ids, table[:, column])
    else:
        places = ids.astype(np.intp)[:, None] * width + np.arange(width)
        ufunc.at(result.reshape(-1), places.reshape(-1), table.reshape(-1))


def _reduce_rows(ufunc: np.ufunc, table: Array, ids: Array, rows: Array | None, result: Array) -> None:
    order = np.arange(ids.size) if _is_sorted(ids) else _stable_order(ids, len(result))
    sizes = segment_sizes(ids, len(result))
    used = np.flatnonzero(sizes)
    used = used[_stable_order(sizes[used], len(ids) + 1)]
    starts, sizes = (sizes.cumsum() - sizes)[used], sizes[used]
    reduce = _by_place if sizes[-1] <= _SHORT_SEGMENT else _by_length
    result[used] = reduce(ufunc, table, order if rows is None else rows[order], starts, sizes)


def _by_place(ufunc: np.ufunc, table: Array, order: Array, starts: Array, sizes: Array) -> Array:
    """The first rows of all segments, then the second, and so on. Sizes ascend, so short ones drop out."""
    totals = table.take(order.take(starts), 0)
    for place, first in enumerate(sizes.searchsorted(np.arange(1, sizes[-1]), "right").tolist(), 1):
        ufunc(totals[first:], table.take(order[place:].take(starts[first:]), 0), out=totals[first:])
    return totals


def _by_length(ufunc: np.ufunc, table: Array, order: Array, starts: Array, sizes: Array) -> Array:
    """Segments of one length make a regular block, and n rows have at most sqrt(2n) different lengths."""
    totals = np.empty((len(sizes), table.shape[1]), table.dtype)
    for first, end in pairwise([0, *(np.flatnonzero(np.diff(sizes)) + 1).tolist(), len(sizes)]):
        offsets = np.arange(sizes[first])
        step = max(4 * BLOCK // (len(offsets) * table.shape[1]), 1)
        for start in range(first, end, step):
            part = slice(start, min(start + step, end))
            totals[part] = fold(ufunc, table.take(order[starts[part, None] + offsets], 0))
    return totals


def _stable_order(keys: Array, limit: int) -> Array:
    narrow = keys.astype(np.uint16) if limit <= 1 << 16 else keys  # 16 bits are sorted by radix
    return np.argsort(narrow, kind="stable")

"""Feature crosses: for each row, every way to take one value from each column, joined or hashed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tfjava_py._kernels import (
    Array,
    DataType,
    Dim,
    Dims,
    Kernel,
    Spec,
    check_indices,
    kernel,
    require,
    scalar,
)
from tfjava_py._kernels.ragged.splits import row_count, row_lengths
from tfjava_py._kernels.shapes import merge_dim, ranked
from tfjava_py._kernels.sparse.coordinates import (
    checked_shape,
    count_and_rank,
    dense_dims,
    ranges,
    rows_of,
    sparse_shapes,
    splits_of,
)
from tfjava_py._kernels.text.elements import mapped, sparse_layout, tensor
from tfjava_py._kernels.text.hashing import combine_fingerprints, fingerprints, keyed_hashes

_BATCH_SIZES = "The numbers of rows of the inputs"


class _Column(NamedTuple):
    lengths: Array
    values: Array
    is_dense: bool = False


_Crosser: TypeAlias = Callable[[Sequence[_Column]], tuple[Array, Array]]
"""Gives the number of crosses in each row, and the crosses."""


def _columns(
    indices: list[Array], values: list[Array], shapes: list[Array], dense: list[Array]
) -> list[_Column]:
    columns = []
    for where, features, shape in zip(indices, values, shapes, strict=True):
        rows, count = where[:, 0], checked_shape(shape)[0]
        check_indices(rows, count, "The row of indices")
        columns.append(_Column(np.bincount(rows, minlength=count), features[np.argsort(rows, kind="stable")]))
    return columns + [
        _Column(np.full(len(matrix), matrix.shape[1]), matrix.ravel(), True) for matrix in dense
    ]


def _one_batch_size(sizes: Sequence[Dim]) -> Dim:
    return reduce(partial(merge_dim, what=_BATCH_SIZES), sizes) if sizes else 0


def _combinations(
    columns: Sequence[_Column], encode: Callable[[_Column], Array]
) -> tuple[Array, list[Array]]:
    """How many crosses each row has, and what each column gives to each cross. The last varies fastest."""
    if not columns:
        return np.empty(0, np.int64), [np.empty(0, np.uint64)]
    _one_batch_size([len(column.lengths) for column in columns])
    counts = np.prod([column.lengths for column in columns], axis=0)
    rows, rest, parts = rows_of(counts), ranges(0, counts), []
    for column in reversed(columns):
        rest, place = np.divmod(rest, column.lengths[rows])
        parts.append(encode(column)[splits_of(column.lengths)[rows] + place])
    return counts, parts[::-1]


def _as_text(column: _Column) -> Array:
    text: Array = column.values if column.values.dtype.hasobject else mapped(b"%d".__mod__)(column.values)
    return text


def _joining(separator: bytes) -> _Crosser:
    def cross(columns: Sequence[_Column]) -> tuple[Array, Array]:
        counts, parts = _combinations(columns, _as_text)
        return counts, tensor(map(separator.join, zip(*parts, strict=True)))

    return cross


def _as_fingerprint(column: _Column) -> Array:
    return fingerprints(column.values) if column.values.dtype.hasobject else column.values.astype(np.uint64)


def _hashing(encode: Callable[[_Column], Array], buckets: int, key: int | None = None) -> _Crosser:
    start = [] if key is None else [np.array([key % 2**64], np.uint64)]
    modulus = np.uint64(buckets if buckets > 0 else 2**63 - 1)

    def cross(columns: Sequence[_Column]) -> tuple[Array, Array]:
        counts, parts = _combinations(columns, encode)
        return counts, reduce(combine_fingerprints, start + parts) % modulus

    return cross


def _crosser(hashed: bool, buckets: int, key: int, dtype: DataType) -> _Crosser:
    require(
        hashed == (dtype is DataType.DT_INT64),
        f"Hashed crosses are int64 and others strings, but the output type is {dtype.label}",
    )
    return _hashing(_as_fingerprint, buckets, key) if hashed else _joining(b"_X_")


def _batch_sizes(indices: list[Spec], values: list[Spec], shapes: list[Spec], dense: list[Spec]) -> list[Dim]:
    require(
        len(values) == len(indices), f"There are {len(indices)} lists of indices, but {len(values)} of values"
    )
    for rank in map(count_and_rank, indices, values, shapes):
        merge_dim(rank[1], 2, "The ranks of a sparse input and of a matrix")
    sizes = [(dense_dims(shape) or (None,))[0] for shape in shapes]
    return sizes + [ranked(matrix, 2, "A dense input")[0] for matrix in dense]


def _sparse_cross_shape(
    indices: list[Spec], values: list[Spec], shapes: list[Spec], dense: list[Spec]
) -> list[Dims]:
    _one_batch_size(_batch_sizes(indices, values, shapes, dense))
    return sparse_shapes(None, 2)


def _sparsely(cross: _Crosser) -> Kernel:
    def run(*inputs: list[Array]) -> tuple[Array, Array, Array]:
        counts, values = cross(_columns(*inputs))
        indices, shape = sparse_layout(counts)
        return indices, values, shape

    return run


@kernel("SparseCross", shape=_sparse_cross_shape, fresh=True, needs=("farmhash",))
def sparse_cross(
    *, hashed_output: bool, num_buckets: int, hash_key: int, out_type: DataType, **attrs: Any
) -> Kernel:
    """Cross the rows of sparse and dense matrices, into strings or hashes."""
    require(
        DataType.DT_INT64 not in attrs["sparse_types"] + attrs["dense_types"]
        or attrs["internal_type"] is DataType.DT_INT64,
        "With int64 inputs, internal_type must be int64 too",
    )
    return _sparsely(_crosser(hashed_output, num_buckets, hash_key, out_type))


@kernel("SparseCrossV2", shape=_sparse_cross_shape, fresh=True)
def sparse_cross_v2(*, sep: Array) -> Kernel:
    """Cross the rows of sparse and dense matrices, joining the values with a separator."""
    require(not sep.ndim, f"sep must be a scalar, but has shape {list(sep.shape)}")
    return _sparsely(_joining(sep.item()))


@kernel("SparseCrossHashed", shape=_sparse_cross_shape, fresh=True, needs=("farmhash", "siphash24"))
def sparse_cross_hashed(*, num_buckets: Array, strong_hash: Array, salt: Array) -> Kernel:
    """Cross the rows of sparse and dense matrices into hashes, which may be salted."""
    require(salt.shape == (2,), f"salt must have shape [2], but has shape {list(salt.shape)}")
    is_strong = scalar(strong_hash, "strong_hash")

    def encode(column: _Column) -> Array:
        if column.is_dense and not is_strong:
            return _as_fingerprint(column)
        values = column.values
        if not values.dtype.hasobject:  # models were trained on hashes of only the low four bytes
            values = tensor(values.astype("<u4").view("V4").tolist())
        return keyed_hashes(values, salt.tolist()) if is_strong else fingerprints(values)

    return _sparsely(_hashing(encode, scalar(num_buckets, "num_buckets")))


def _ragged_cross_shape(
    values: list[Spec], splits: list[Spec], *others: list[Spec], input_order: str
) -> list[Dims]:
    require(
        len(values) == len(splits), f"There are {len(values)} ragged values, but {len(splits)} row splits"
    )
    expected = "D" * len(others[3]) + "R" * len(values) + "S" * len(others[0])
    require(
        sorted(input_order) == list(expected),
        f"input_order must have a letter for each input, '{expected}' in some order, but is '{input_order}'",
    )
    for flat in values:
        ranked(flat, 1, "The values of a ragged input")
    ragged_sizes = [row_count([cuts], flat) for cuts, flat in zip(splits, values, strict=True)]
    rows = _one_batch_size(ragged_sizes + _batch_sizes(*others))
    return [(None,), (None if rows is None else rows + 1,)]


@kernel("RaggedCross", shape=_ragged_cross_shape, fresh=True, needs=("farmhash",))
def ragged_cross(*, input_order: str, num_buckets: int, hash_key: int, out_values_type: DataType) -> Kernel:
    """Cross the rows of ragged, sparse and dense matrices, into a ragged tensor of strings or hashes."""
    cross = _crosser(out_values_type is DataType.DT_INT64, num_buckets, hash_key, out_values_type)

    def run(values: list[Array], splits: list[Array], *others: list[Array]) -> tuple[Array, Array]:
        columns = _columns(*others)
        of_kind = {
            "R": (
                _Column(row_lengths(cuts, len(flat)), flat) for cuts, flat in zip(splits, values, strict=True)
            ),
            "S": (column for column in columns if not column.is_dense),
            "D": (column for column in columns if column.is_dense),
        }
        counts, crosses = cross([next(of_kind[kind]) for kind in input_order])
        return crosses, splits_of(counts)

    return run

"""Moving the entries of sparse tensors: reshaping, sorting, joining and cutting."""

from __future__ import annotations

import math
from functools import reduce

import numpy as np

from tfjava_py._kernels import Array, Dims, Kernel, Spec, kernel, plain_kernel, require, wrap_axis
from tfjava_py._kernels.shapes import add_dims, merge_dim, pattern, ranked
from tfjava_py._kernels.sparse.coordinates import (
    check_bounds,
    checked_shape,
    count_and_rank,
    locate,
    offsets,
    row_major_order,
    sparse_shapes,
    splits_of,
    unravel,
)


@plain_kernel("SparseReshape", shape=pattern("(n, r), (r), (s) -> (n, s), (s)"))
def sparse_reshape(indices: Array, input_shape: Array, new_shape: Array) -> tuple[Array, list[int]]:
    """The indices of a sparse tensor's entries in another shape, of which one size may be -1."""
    old, new = checked_shape(input_shape), new_shape.tolist()
    size, problem = math.prod(old), f"A sparse tensor of shape {old} cannot take shape {new}"
    require(
        new.count(-1) <= 1 and min(new, default=0) >= -1, f"{problem}: only one size may be -1, none less"
    )
    if -1 in new:
        require(0 not in new, f"{problem}: beside a 0, the missing size could be any")
        new[new.index(-1)] = size // -math.prod(new)
    require(math.prod(new) == size, f"{problem}: the numbers of elements differ")
    if new == old:
        return indices, new
    require(size or not len(indices), f"{problem}: it has entries, but no room for any")
    return unravel(offsets(indices, old), new), new


def _reorder_shape(indices: Spec, values: Spec, shape: Spec) -> list[Dims]:
    return sparse_shapes(*count_and_rank(indices, values, shape))[:2]


@plain_kernel("SparseReorder", shape=_reorder_shape, fresh=True)
def sparse_reorder(indices: Array, values: Array, shape: Array) -> tuple[Array, Array]:
    """Sort the entries of a sparse tensor into row-major order."""
    order = row_major_order(indices)
    return indices.take(order, axis=0), values[order]


def _concat_shape(indices: list[Spec], values: list[Spec], shapes: list[Spec]) -> list[Dims]:
    counts, ranks = zip(*map(count_and_rank, indices, values, shapes), strict=True)
    rank = reduce(lambda a, b: merge_dim(a, b, "The ranks of the sparse tensors"), ranks)
    return sparse_shapes(add_dims(counts), rank)


@kernel("SparseConcat", shape=_concat_shape, fresh=True)
def sparse_concat(*, concat_dim: int) -> Kernel:
    """Join sparse tensors along an axis."""

    def concat(indices: list[Array], values: list[Array], shapes: list[Array]) -> tuple[Array, Array, Array]:
        axis = wrap_axis(concat_dim, len(shapes[0]), "concat_dim")
        sizes = np.array([checked_shape(shape) for shape in shapes])
        require(
            np.delete(sizes == sizes[0], axis, axis=1).all(),
            f"The dense shapes may differ only on axis {axis}, but are {sizes.tolist()}",
        )
        starts = splits_of(sizes[:, axis])
        joined = np.concatenate(indices)
        joined[:, axis] += np.repeat(starts[:-1], [len(part) for part in indices])
        sizes[0, axis] = starts[-1]
        order = row_major_order(joined)
        return joined.take(order, axis=0), np.concatenate(values)[order], sizes[0]

    return concat


def _slice_shape(indices: Spec, values: Spec, shape: Spec, start: Spec, size: Spec) -> list[Dims]:
    rank = count_and_rank(indices, values, shape)[1]
    for name, vector in (("start", start), ("size", size)):
        rank = merge_dim(rank, ranked(vector, 1, name)[0], f"The rank and the length of {name}")
    return sparse_shapes(None, rank)


@plain_kernel("SparseSlice", shape=_slice_shape, fresh=True)
def sparse_slice(
    indices: Array, values: Array, shape: Array, start: Array, size: Array
) -> tuple[Array, Array, list[int]]:
    """The part of a sparse tensor that lies in a box, which is cut off at the tensor's edges."""
    require((size >= 0).all(), f"size must not be negative, but is {size.tolist()}")
    box = zip(checked_shape(shape), start.tolist(), size.tolist(), strict=True)
    lengths = [max(0, min(n, end - first)) for end, first, n in box]
    inside = np.ones(len(indices), bool)
    for column, first, length in zip(indices.T, start.tolist(), lengths, strict=True):
        inside &= (column >= first) & (column < first + length)
    return indices[inside] - start, values[inside], lengths


@plain_kernel("SparseSliceGrad", shape=pattern("(m), (n, r), (r), (m, r) -> (n)"), fresh=True)
def sparse_slice_grad(gradient: Array, input_indices: Array, start: Array, output_indices: Array) -> Array:
    """The gradient of `SparseSlice` with respect to the values."""
    found, at = locate(output_indices + start, input_indices)
    require(found.all(), f"{np.count_nonzero(~found)} of the slice's indices are not among the input's")
    result = np.zeros(len(input_indices), gradient.dtype)
    result[at] = gradient
    return result


def _split_shape(axis: Spec, indices: Spec, values: Spec, shape: Spec) -> list[Dims]:
    ranked(axis, 0, "The axis")
    return sparse_shapes(None, count_and_rank(indices, values, shape)[1])


@kernel("SparseSplit", shape=_split_shape, fresh=True)
def sparse_split(*, split_dim: Array, num_split: int) -> Kernel:
    """Split a sparse tensor along an axis as evenly as can be, the longer pieces first."""

    def split(indices: Array, values: Array, shape: Array) -> list[list[Array]]:
        size = checked_shape(shape)
        check_bounds(indices, size)
        axis = wrap_axis(split_dim, len(size))
        require(num_split <= size[axis], f"An axis of size {size[axis]} cannot be split into {num_split}")
        length, longer = divmod(size[axis], num_split)
        lengths = length + (np.arange(num_split) < longer)
        starts = splits_of(lengths)
        owners = starts[1:].searchsorted(indices[:, axis], "right")
        order = owners.astype(np.min_scalar_type(num_split)).argsort(kind="stable")  # by radix, if short
        members = np.split(order, np.bincount(owners, minlength=num_split).cumsum()[:-1])
        pieces = [indices.take(rows, axis=0) for rows in members]
        for piece, start in zip(pieces, starts, strict=False):
            piece[:, axis] -= start
        shapes = [np.array([*size[:axis], each, *size[axis + 1 :]]) for each in lengths.tolist()]
        return [pieces, [values[rows] for rows in members], shapes]

    return split

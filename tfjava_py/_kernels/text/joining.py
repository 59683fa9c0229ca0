"""Making one string of several."""

from __future__ import annotations

import math
from functools import reduce
from itertools import pairwise, repeat

import numpy as np

from tfjava_py._ir.attributes import to_bytes
from tfjava_py._kernels import (
    Array,
    Dims,
    Kernel,
    Spec,
    check_indices,
    kernel,
    plain_kernel,
    require,
    scalar,
    wrap_axis,
)
from tfjava_py._kernels.shapes import at_least, merge, pattern, show_dims
from tfjava_py._kernels.sparse.coordinates import splits_of
from tfjava_py._kernels.text.elements import elements, lengths, rows, tensor


def _join_shape(inputs: list[Spec]) -> Dims:
    shapes = [spec.shape for spec in inputs if spec.shape != ()]
    return reduce(merge, shapes) if shapes else ()


@kernel("StringJoin", shape=_join_shape, fresh=True)
def string_join(inputs: list[Spec], *, separator: str, inferred: Spec) -> Kernel:
    """Join tensors of strings element by element; a scalar is joined to every element."""
    require(inputs, "There must be at least one input to join")
    join, shape = to_bytes(separator).join, inferred.dims
    if not shape:
        return lambda parts: join([part.item() for part in parts])

    def join_elements(parts: list[Array]) -> Array:
        columns = [elements(part) if part.ndim else repeat(part.item()) for part in parts]
        return tensor(map(join, zip(*columns, strict=False)), shape)

    return join_elements


def _reduced_axes(indices: Array, rank: int) -> list[int]:
    axes = [wrap_axis(axis, rank, "reduction_indices") for axis in elements(indices)]
    require(len(set(axes)) == len(axes), f"reduction_indices must not repeat an axis, but are {indices}")
    return axes


def _reduce_join_shape(inputs: Spec, indices: Spec, *, keep_dims: bool) -> Dims:
    if inputs.shape is None or indices.value is None:
        return (None,) * len(inputs.shape) if keep_dims and inputs.shape is not None else None
    axes = _reduced_axes(indices.value, len(inputs.shape))
    return tuple(
        1 if axis in axes else size for axis, size in enumerate(inputs.shape) if keep_dims or axis not in axes
    )


@kernel("ReduceJoin", shape=_reduce_join_shape, fresh=True)
def reduce_join(inputs: Spec, *, reduction_indices: Array, separator: str, inferred: Spec) -> Kernel:
    """Join strings along axes, of which the first listed varies fastest."""
    axes = _reduced_axes(reduction_indices, len(inputs.dims))
    order = [axis for axis in range(len(inputs.dims)) if axis not in axes] + axes[::-1]
    matrix = math.prod(inferred.dims), math.prod(inputs.dims[axis] for axis in axes)
    join = to_bytes(separator).join
    return lambda x: tensor(map(join, x.transpose(order).reshape(matrix).tolist()), inferred.dims)


def _segment_join_shape(inputs: Spec, ids: Spec, num_segments: Spec) -> Dims:
    require(not num_segments.shape, f"num_segments must be a scalar, not {show_dims(num_segments.shape)}")
    count = None if num_segments.value is None else scalar(num_segments.value, "num_segments")
    require((count or 0) >= 0, f"num_segments must not be negative, but is {count}")
    at_least(ids, 1, "segment_ids")
    if inputs.shape is None or ids.shape is None:
        return None
    merge(inputs.shape[: len(ids.shape)], ids.shape, "The first axes of inputs and the shape of segment_ids")
    return (count, *inputs.shape[len(ids.shape) :])


@kernel("UnsortedSegmentJoin", shape=_segment_join_shape, fresh=True)
def unsorted_segment_join(*, num_segments: Array, separator: str, inferred: Spec) -> Kernel:
    """Join the strings of each segment, in their order."""
    count, width, glue = int(num_segments), math.prod(inferred.dims[1:]), to_bytes(separator)

    def join_segments(inputs: Array, ids: Array) -> Array:
        check_indices(ids, count, "segment_ids")
        ids = ids.ravel()
        columns = inputs.reshape(ids.size, width)[ids.argsort(kind="stable")].T.tolist()
        bounds = pairwise(splits_of(np.bincount(ids, minlength=count)).tolist())
        segments = (column[start:end] for start, end in bounds for column in columns)
        return tensor((_joined_from_first_text(segment, glue) for segment in segments), inferred.dims)

    return join_segments


def _joined_from_first_text(items: list[bytes], glue: bytes) -> bytes:
    """TensorFlow puts no separator after the empty strings that a segment begins with."""
    return glue.join(items[next((index for index, item in enumerate(items) if item), len(items)) :])


@kernel("StringNGrams", shape=pattern("(?), (n) -> (?), (n)"), fresh=True)
def string_n_grams(
    *,
    separator: str,
    ngram_widths: tuple[int, ...],
    left_pad: str,
    right_pad: str,
    pad_width: int,
    preserve_short_sequences: bool,
) -> Kernel:
    """The n-grams of each row of a ragged tensor of tokens."""
    require(min(ngram_widths, default=1) > 0, f"ngram_widths must be positive, but are {list(ngram_widths)}")
    join, left, right = to_bytes(separator).join, [to_bytes(left_pad)], [to_bytes(right_pad)]

    def of_row(tokens: list[bytes]) -> list[bytes]:
        grams: list[bytes] = []
        for width in ngram_widths:
            pad = width - 1 if pad_width < 0 else min(pad_width, width - 1)
            require(pad < 2**30, f"Padding of {pad} tokens on each side is more than int32 can count")
            padded = left * pad + tokens + right * pad
            grams += [join(padded[start : start + width]) for start in range(len(padded) - width + 1)]
        if preserve_short_sequences and tokens and not grams:
            require(pad_width >= 0, f"To preserve short sequences, pad_width must not be {pad_width}")
            return [join(left * pad_width + tokens + right * pad_width)]
        return grams

    def n_grams(data: Array, splits: Array) -> tuple[Array, Array]:
        if not data.size and not splits.any():
            return tensor([]), np.zeros_like(splits)
        grams = [of_row(row) for row in rows(data.tolist(), splits, "data_splits")]
        return tensor(gram for row in grams for gram in row), splits_of(lengths(grams))

    return n_grams


@plain_kernel("ShardedFilename", shape=pattern("(), (), () -> ()"), fresh=True)
def sharded_filename(basename: Array, shard: Array, num_shards: Array) -> bytes:
    """The name of one shard of a file, such as `data-00002-of-00010`."""
    return b"%s-%05d-of-%05d" % (basename.item(), shard.item(), num_shards.item())


@plain_kernel("ShardedFilespec", shape=pattern("(), () -> ()"), fresh=True)
def sharded_filespec(basename: Array, num_shards: Array) -> bytes:
    """The pattern that matches the names of all the shards of a file."""
    return b"%s-?????-of-%05d" % (basename.item(), num_shards.item())

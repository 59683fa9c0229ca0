"""From flat indices to coordinates."""

from __future__ import annotations

import math

import numpy as np

from tfjava_py._kernels import Array, Dims, Kernel, Spec, check_indices, kernel, require
from tfjava_py._kernels.parallel import share
from tfjava_py._kernels.shapes import ranked, show_dims

_BLOCK = 1 << 17  # indices; the passes over one block stay in the cache
_FEW = 256  # up to which the number of NumPy calls counts for more than the cost of division


def _unravel_shape(indices: Spec, dims: Spec) -> Dims:
    (rank,) = ranked(dims, 1, "dims")
    if dims.value is not None:
        sizes = dims.value.tolist()
        require(min(sizes, default=1) >= 1, f"Every dimension must be at least 1, but dims are {sizes}")
        limit = np.iinfo(dims.value.dtype).max
        require(math.prod(sizes) <= limit, f"The product of dims {sizes} overflows {dims.dtype.label}")
    if indices.shape is None:
        return None
    shown = show_dims(indices.shape)
    require(len(indices.shape) <= 1, f"indices must be a scalar or a vector, but has shape {shown}")
    return (rank, *indices.shape)


@kernel("UnravelIndex", shape=_unravel_shape, fresh=True)
def unravel_index(indices: Spec, *, dims: Array, inferred: Spec) -> Kernel:
    """Turn indices into a flattened array into coordinates, with a row for each dimension."""
    sizes, shape = dims.tolist(), inferred.dims
    total = math.prod(sizes)
    if math.prod(indices.dims) > _FEW and sizes:
        return lambda flat: _unravel_in_blocks(flat, sizes)
    column = (-1, *[1] * len(indices.dims))
    strides = np.array([math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))], dims.dtype)
    strides, moduli = (np.broadcast_to(x.reshape(column), shape).copy() for x in (strides, dims))

    def unravel(flat: Array) -> Array:
        listed = flat.ravel().tolist()
        if listed and (min(listed) < 0 or max(listed) >= total):
            check_indices(flat, total)
        return np.asarray(flat // strides % moduli)

    return unravel


def _unravel_in_blocks(flat: Array, sizes: list[int]) -> Array:
    """NumPy divides fast only by a scalar, and fastest when unsigned; it has no fast remainder at all."""
    unsigned = np.dtype(f"u{flat.itemsize}")
    result = np.empty((len(sizes), flat.size), flat.dtype)
    source, rows, total = flat.view(unsigned), result.view(unsigned), math.prod(sizes)

    def unravel(start: int) -> None:
        rest, block = source[start : start + _BLOCK], rows[:, start : start + _BLOCK]
        if rest.max() >= total:
            check_indices(flat, total)
        for axis in range(len(sizes) - 1, 0, -1):
            quotient = np.floor_divide(rest, sizes[axis], out=block[axis - 1])
            np.subtract(rest, quotient * sizes[axis], out=block[axis])
            rest = quotient
        if len(sizes) == 1:
            block[0] = rest

    share(unravel, range(0, flat.size, _BLOCK), uses_blas=False)
    return result

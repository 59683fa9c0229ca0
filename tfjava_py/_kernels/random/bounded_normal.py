"""Normal values between given bounds, by rejection from one of three proposals (Robert, 1995).

TensorFlow reads one stream through all the distributions in turn, but cuts large work into pieces that
depend on its number of threads. So only a modest number of distributions has values to agree with.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from tfjava_py._kernels import Array, Dims, Spec, require
from tfjava_py._kernels.random.bits import DType, to_normal, to_uniform
from tfjava_py._kernels.random.philox import Philox
from tfjava_py._kernels.random.rejection import ending_with_parameters, fill
from tfjava_py._kernels.random.sources import Distribution, Sizes
from tfjava_py._kernels.shapes import merge_dim, show_dims
from tfjava_py.exceptions import TFInvalidArgumentException

_Proposal: TypeAlias = Callable[[Array, Array, Array], tuple[Array, Array]]

_MOST_IN_TURN = 512
_SHARED_RUN = 100  # with scalar parameters, TensorFlow starts a new block after so many values
_MOST_ATTEMPTS = 1000


def _from_normal(blocks: Array, low: Array, high: Array) -> tuple[Array, Array]:
    z = to_normal(blocks, low.dtype).astype(low.dtype, copy=False)
    return z, (z >= low) & (z <= high)


def _from_uniform(blocks: Array, low: Array, high: Array) -> tuple[Array, Array]:
    first, second = np.split(to_uniform(blocks, low.dtype), 2, axis=1)
    z, nearest = first * (high - low) + low, np.maximum(low, 0)
    return z, ~(second > np.exp((nearest * nearest - z * z) / 2))


def _from_exponential(blocks: Array, low: Array, high: Array) -> tuple[Array, Array]:
    u = to_uniform(blocks, low.dtype)
    rate = low / 2 + np.hypot(low, 2) / 2
    z = low - np.log(u[:, ::2]) / rate
    return z, (u[:, 1::2] <= np.exp(-np.square(rate - z) / 2)) & (z <= high) & (u[:, ::2] > 0)


_PROPOSALS: tuple[tuple[_Proposal, int], ...] = (
    (_from_normal, 1),
    (_from_uniform, 2),
    (_from_exponential, 1),
)
"""Each takes a row of so many blocks for every attempt."""


def _in_turn(philox: Philox, kinds: Array, low: Array, high: Array, run: int) -> Array:
    out = np.empty((len(kinds), run), low.dtype)
    for row, kind, a, b in zip(out, kinds, low, high, strict=True):
        (propose, width), done = _PROPOSALS[kind], 0
        while done < run:
            attempts = min((run - done) // 2 + 4, 2**16)
            z, accepted = propose(philox.blocks(attempts * width).reshape(attempts, -1), a, b)
            found = np.flatnonzero(accepted)[: run - done]
            row[done : done + len(found)] = z.ravel()[found]
            done += len(found)
            philox = philox.skip(width * (attempts if done < run else int(found[-1]) // z.shape[1] + 1))
    return out


def _at_once(philox: Philox, kinds: Array, low: Array, high: Array, run: int) -> Array:
    kinds, low, high = (x.repeat(run) for x in (kinds, low, high))

    def attempt(lanes: Array) -> tuple[Array, Array]:
        nonlocal philox
        propose, width = _PROPOSALS[kinds[lanes[0]]]
        blocks, philox = philox.blocks(len(lanes) * width), philox.skip(len(lanes) * width)
        z, accepted = propose(blocks.reshape(len(lanes), -1), low[lanes, None], high[lanes, None])
        return z[np.arange(len(lanes)), accepted.argmax(axis=1)], accepted.any(axis=1)

    out = np.empty_like(low)
    for kind in range(len(_PROPOSALS)):
        fill(out, kinds == kind, attempt)
    return out.reshape(-1, run)


def _runs(philox: Philox, run: int, mean: Array, stddev: Array, minval: Array, maxval: Array) -> Array:
    """A row of `run` values for each distribution in vectors of parameters."""
    flip = (minval == -np.inf) | (maxval < mean)
    scale = np.where(flip, -stddev, stddev)
    low, high = ((np.where(flip, a, b) - mean) / scale for a, b in ((maxval, minval), (minval, maxval)))
    valid = (stddev > 0) & (minval < maxval) & (low <= high) & (low < np.inf)
    valid &= np.isfinite(minval) | np.isfinite(maxval)  # `low` and `high` may overflow even so
    if not valid.all():
        bad = ", ".join(str(x[valid.argmin()]) for x in (mean, stddev, minval, maxval))
        expected = "a positive stddev and minval < maxval, one of them finite"
        raise TFInvalidArgumentException(f"Expected {expected}, but the mean, stddev and bounds are {bad}")
    root = np.hypot(low, 2)
    widest_uniform = 2 * np.exp(0.5 - low / (low + root)) / (low + root)
    holds_the_bulk = (low < -1.3) & (high >= 0) | (high > 1.3) & (low <= 0)
    kinds = np.select([holds_the_bulk, high - low < widest_uniform], [0, 1], 2)
    draw = _in_turn if len(kinds) <= _MOST_IN_TURN else _at_once
    z = draw(philox, kinds, low.astype(mean.dtype), high.astype(mean.dtype), run)
    return np.asarray(z * scale[:, None] + mean[:, None])


def _by_last_axes(philox: Philox, sizes: Sizes, dtype: DType, *parameters: Array) -> Array:
    if not math.prod(sizes):
        return np.empty(sizes, dtype)
    flat = [x.ravel() for x in np.broadcast_arrays(*parameters)]
    return _runs(philox, math.prod(sizes) // len(flat[0]), *flat).T.reshape(sizes)


def _rows_shape(shape: Dims, *parameters: Spec) -> Dims:
    require(shape != (), "shape must not be empty")
    for spec in parameters:
        require((spec.rank or 0) <= 1, f"Parameters must be scalars or vectors, not {show_dims(spec.shape)}")
        if shape and spec.size != 1:
            merge_dim(spec.size, shape[0], "The length of a parameter and shape[0]")
    return shape


def _rows_and_run(sizes: Sizes, *parameters: Array) -> tuple[int, int]:
    if any(parameter.ndim for parameter in parameters):
        return sizes[0], math.prod(sizes[1:])
    return -(-math.prod(sizes) // _SHARED_RUN), _SHARED_RUN


def _by_rows(philox: Philox, sizes: Sizes, dtype: DType, *parameters: Array) -> Array:
    if not (count := math.prod(sizes)):
        return np.empty(sizes, dtype)
    rows, run = _rows_and_run(sizes, *parameters)
    values = _runs(philox, run, *(np.broadcast_to(x, rows) for x in parameters))
    return values.ravel()[:count].reshape(sizes)


def _blocks(sizes: Sizes, *parameters: Array) -> int:
    rows, run = _rows_and_run(sizes, *parameters)
    return rows * 2 * _MOST_ATTEMPTS * (run + 3) // 4


_SUMMARY = "Normal values with the given means, deviations and bounds"
Distribution(_SUMMARY, _by_rows, _rows_shape, _blocks).register(own="ParameterizedTruncatedNormal")
Distribution(_SUMMARY, _by_last_axes, ending_with_parameters).register(
    seed="StatelessParameterizedTruncatedNormal"
)

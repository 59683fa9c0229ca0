"""Uniform, normal and truncated normal values."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from tfjava_py._kernels import Array, Dims, Spec, require
from tfjava_py._kernels.random.bits import DType, per_block, to_normal, to_uniform, to_unsigned
from tfjava_py._kernels.random.philox import Philox
from tfjava_py._kernels.random.sources import Distribution, Sizes
from tfjava_py._kernels.shapes import ranked
from tfjava_py.exceptions import TFInvalidArgumentException

_TRUNCATION = 2
_WORDS_PER_TRUNCATED_VALUE = 256


def _fill(convert: Callable[[Array, DType], Array], philox: Philox, sizes: Sizes, dtype: DType) -> Array:
    count = math.prod(sizes)
    return convert(philox.blocks(-(-count // per_block(dtype))), dtype).ravel()[:count].reshape(sizes)


def _require_kind(dtype: DType, *, floats: bool) -> None:
    """The ops that keep their state in a variable leave their type open."""
    if not (dtype.kind in "fV" if floats else dtype.kind in "iu" and dtype.itemsize >= 4):
        raise TFInvalidArgumentException(
            f"dtype must be {'a float' if floats else 'an integer of 32 or 64 bits'}, not {dtype}"
        )


def uniform(philox: Philox, sizes: Sizes, dtype: DType) -> Array:
    _require_kind(dtype, floats=True)
    return _fill(to_uniform, philox, sizes, dtype)


def _normal(philox: Philox, sizes: Sizes, dtype: DType) -> Array:
    _require_kind(dtype, floats=True)
    return _fill(to_normal, philox, sizes, dtype)


def _any_integers(philox: Philox, sizes: Sizes, dtype: DType) -> Array:
    _require_kind(dtype, floats=False)
    return _fill(to_unsigned, philox, sizes, dtype).view(dtype)


def _bounded_shape(shape: Dims, minval: Spec, maxval: Spec) -> Dims:
    ranked(minval, 0, "minval")
    ranked(maxval, 0, "maxval")
    return shape


def _integers(philox: Philox, sizes: Sizes, dtype: DType, minval: Array, maxval: Array) -> Array:
    values = _any_integers(philox, sizes, dtype)
    if values.size:
        low, high = int(minval), int(maxval)
        require(low < high, f"minval must be less than maxval, but they are {low} and {high}")
        bits = values.view(f"u{dtype.itemsize}")
        bits -= bits // (high - low) * (high - low)  # NumPy vectorises this division, but not `%`
        values += minval
    return values


def _truncated_normal(philox: Philox, sizes: Sizes, dtype: DType) -> Array:
    """Each block's worth of results has a stretch of the stream, and takes its first values that fit."""
    _require_kind(dtype, floats=True)
    count, width = math.prod(sizes), per_block(dtype)
    starts = np.arange(-(-count // width), dtype=np.uint64) * (width * _WORDS_PER_TRUNCATED_VALUE // 4)
    values = to_normal(philox.blocks_at(starts), dtype)
    rows = np.flatnonzero((np.abs(values) >= _TRUNCATION).view(f"u{width}"))
    drawn = values[rows]
    while rows.size:
        more = to_normal(philox.blocks_at(starts[rows] + drawn.shape[1] // width), dtype)
        drawn = np.concatenate([drawn, more], axis=1)
        fits = np.abs(drawn) < _TRUNCATION
        rank = fits.cumsum(axis=1, dtype=np.int16)
        done = rank[:, -1] >= width
        values[rows[done]] = drawn[fits & (rank <= width) & done[:, None]].reshape(-1, width)
        rows, drawn = rows[~done], drawn[~done]
    return values.ravel()[:count].reshape(sizes)


Distribution("Uniform values in [0, 1)", uniform).register(
    own="RandomUniform",
    seed="StatelessRandomUniform",
    key="StatelessRandomUniformV2",
    variable="StatefulUniform",
)
Distribution("Standard normal values", _normal).register(
    own="RandomStandardNormal",
    seed="StatelessRandomNormal",
    key="StatelessRandomNormalV2",
    variable="StatefulStandardNormal StatefulStandardNormalV2",
)
Distribution("Standard normal values between -2 and 2", _truncated_normal).register(
    own="TruncatedNormal",
    seed="StatelessTruncatedNormal",
    key="StatelessTruncatedNormalV2",
    variable="StatefulTruncatedNormal",
)
Distribution("Uniform integers in [minval, maxval)", _integers, _bounded_shape).register(
    own="RandomUniformInt",
    seed="StatelessRandomUniformInt",
    key="StatelessRandomUniformIntV2",
    variable="StatefulUniformInt",
)
Distribution("Uniform integers over the whole range of their type", _any_integers).register(
    own="NonDeterministicInts",
    seed="StatelessRandomUniformFullInt",
    key="StatelessRandomUniformFullIntV2",
    variable="StatefulUniformFullInt",
)

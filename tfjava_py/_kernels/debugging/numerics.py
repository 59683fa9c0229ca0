"""Refusing NaN and infinity."""

from __future__ import annotations

import math

import numpy as np

from tfjava_py._kernels import Array, Kernel, Spec, kernel
from tfjava_py._kernels.parallel import cut, share
from tfjava_py._kernels.shapes import same_as_input
from tfjava_py.exceptions import TFInvalidArgumentException

_SMALL = 1 << 13  # elements, above which BLAS would start threads
_BLOCK = 1 << 18  # elements, which are checked while they are still in the cache


@kernel("CheckNumerics", "CheckNumericsV2", shape=same_as_input, checks=True, fresh=True)
def check_numerics(tensor: Spec, *, message: str, op_type: str) -> Kernel:
    """Pass a tensor on, unless it holds a NaN or an infinity."""
    is_signed = op_type == "CheckNumericsV2"

    def check_closely(x: Array) -> Array:
        if not np.isfinite(x).all():
            raise TFInvalidArgumentException(f"{message} : {_describe(x, is_signed)}")
        return x.copy()

    # A sum is finite only if every element is. It may overflow, so it never decides alone.
    def check_small(x: Array) -> Array:
        flat = (result := x.copy()).ravel()
        return result if math.isfinite(flat.dot(flat)) else check_closely(x)

    def check_large(x: Array) -> Array:
        result, sums = np.empty(x.shape, x.dtype), []
        source, target = x.reshape(-1), result.reshape(-1)

        def copy(part: slice) -> None:
            block = target[part]
            block[...] = source[part]
            sums.append(np.einsum("i->", block))  # as quick as BLAS, which would have to be held

        share(copy, cut(x.size, -(-x.size // _BLOCK)), uses_blas=False)
        return result if math.isfinite(sum(sums)) else check_closely(x)

    if tensor.dtype.numpy.itemsize < 4:
        return check_closely
    return check_small if math.prod(tensor.dims) <= _SMALL else check_large


def _describe(x: Array, is_signed: bool) -> str:
    kinds = {"-Inf": x == -np.inf, "+Inf": x == np.inf} if is_signed else {"Inf": np.isinf(x)}
    found = [name for name, where in {**kinds, "NaN": np.isnan(x)}.items() if where.any()]
    what = " and ".join(found) if len(found) < 3 else "{}, {}, and {}".format(*found)
    bad = ~np.isfinite(x)
    first = np.unravel_index(np.argmax(bad), x.shape)
    return (
        f"Tensor had {what} values: {bad.sum()} of {x.size}, the first {x[first]} at {list(map(int, first))}"
    )

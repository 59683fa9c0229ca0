"""Every position of a sliding window, laid out along the channels."""

from __future__ import annotations

from typing import Any

import numpy as np

from tfjava_py._kernels import Dims, Kernel, Spec, kernel, require
from tfjava_py._kernels.nn.sliding import Sliding
from tfjava_py._kernels.shapes import multiply_dims, ranked
from tfjava_py.exceptions import TFOutOfRangeException, TFUnimplementedException


def _sliding(op_type: str, attrs: dict[str, Any]) -> Sliding:
    rank = 4 if op_type == "ExtractImagePatches" else 5
    ksizes, strides, rates = (attrs.get(name, (1,) * rank) for name in ("ksizes", "strides", "rates"))
    for name, values in (("ksizes", ksizes), ("strides", strides), ("rates", rates)):
        require(len(values) == rank, f"{name} must hold {rank} values, but is {list(values)}")
        if values[0] != 1 or values[-1] != 1:
            raise TFUnimplementedException(f"{name} must start and end with 1, but is {list(values)}")
    if min(ksizes) < 1:
        raise TFOutOfRangeException(f"ksizes must be positive, but is {list(ksizes)}")
    return Sliding.of(rank, strides=strides, dilations=rates, padding=attrs["padding"])


def _shape(x: Spec, *, op_type: str, **attrs: Any) -> Dims:
    sliding, size = _sliding(op_type, attrs), attrs["ksizes"][1:-1]
    shape = ranked(x, len(size) + 2)
    return (shape[0], *sliding.spatial_output(shape, size), multiply_dims((*size, shape[-1])))


@kernel("ExtractImagePatches", "ExtractVolumePatches", shape=_shape, fresh=True)
def extract_patches(x: Spec, *, op_type: str, inferred: Spec, **attrs: Any) -> Kernel:
    """Put the patch round each position into that position's channels."""
    if not inferred.size:
        return lambda x: np.empty(inferred.dims, x.dtype)
    window = _sliding(op_type, attrs).spatial_window(x.dims, attrs["ksizes"][1:-1])
    return lambda x: window.view(window.pad(x)).copy().reshape(inferred.dims)

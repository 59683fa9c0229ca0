"""Reshaping and joining quantized tensors."""

from __future__ import annotations

import numpy as np

from tfjava_py._kernels import Array, Dims, Kernel, Spec, kernel, wrap_axis
from tfjava_py._kernels.array.join import concat_shape
from tfjava_py._kernels.array.reshape import reshape_shape
from tfjava_py._kernels.quantization.levels import Levels, Real, with_range_shapes


def _reshape_shape(x: Spec, shape: Spec, *limits: Spec) -> list[Dims]:
    return with_range_shapes(reshape_shape(x, shape), *limits)


@kernel("QuantizedReshape", shape=_reshape_shape)
def reshape(*, shape: Array, inferred: list[Spec]) -> Kernel:
    """Give a quantized tensor another shape."""
    return lambda x, low, high: (x.reshape(inferred[0].dims), low, high)


def _concat_shape(axis: Spec, values: list[Spec], lows: list[Spec], highs: list[Spec]) -> list[Dims]:
    return with_range_shapes(concat_shape(values, axis), *lows, *highs)


@kernel("QuantizedConcat", shape=_concat_shape, fresh=True)
def concat(*, concat_dim: Array) -> Kernel:
    """Join quantized tensors along an axis, in a range that covers them all."""

    def run(values: list[Array], lows: list[Array], highs: list[Array]) -> tuple[Array, Real, Real]:
        joint = Levels(values[0].dtype, np.min(lows, initial=0), np.max(highs))
        if joint.lowest:
            joint = Levels.around_zero(joint.dtype, joint.reach)
        parts = [
            x
            if (low, high) == (joint.low, joint.high)
            else joint.encode(Levels(x.dtype, low, high).decode(x))
            for x, low, high in zip(values, lows, highs, strict=True)
        ]
        return np.concatenate(parts, wrap_axis(concat_dim, values[0].ndim)), joint.low, joint.high

    return run

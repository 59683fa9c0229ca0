"""Dense and sparse gradients, and their sums."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import attrs

from tfjava_py._core.operand import Operand
from tfjava_py._gradients.building import INT64, cast, zeros_like
from tfjava_py.op import Ops


@attrs.frozen(eq=False)
class IndexedSlices:
    """A tensor of `dense_shape` that is zero but for some rows. Rows with the same index add up."""

    indices: Operand[Any]
    """A vector."""
    values: Operand[Any]
    """One row for each index."""
    dense_shape: Operand[Any]


Gradient: TypeAlias = Operand[Any] | IndexedSlices


def dense(tf: Ops, gradient: Gradient) -> Operand[Any]:
    if not isinstance(gradient, IndexedSlices):
        return gradient
    return tf.math.unsortedSegmentSum(gradient.values, gradient.indices, gradient.dense_shape[0])


def or_zeros(tf: Ops, gradient: Gradient | None, x: Operand[Any]) -> Operand[Any]:
    """The gradient for `x` as a tensor, even if there is none."""
    return zeros_like(tf, x) if gradient is None else dense(tf, gradient)


def total(tf: Ops, parts: Sequence[Gradient]) -> Gradient:
    """The sum, which is sparse if all its parts are."""
    if len(parts) == 1:
        return parts[0]
    slices = [part for part in parts if isinstance(part, IndexedSlices)]
    if len(slices) < len(parts):
        return tf.math.addN([dense(tf, part) for part in parts])
    indices = [part.indices for part in slices]
    if len({index.dataType() for index in indices}) > 1:
        indices = [cast(tf, index, INT64) for index in indices]
    values = tf.concat([part.values for part in slices], 0)
    return IndexedSlices(tf.concat(indices, 0), values, slices[0].dense_shape)

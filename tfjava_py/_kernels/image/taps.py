"""Resampling as a sparse linear map along one axis: each result is a weighted sum of a few pixels."""

from __future__ import annotations

import attrs
import numpy as np

from tfjava_py._kernels import Array, Kernel
from tfjava_py._kernels.parallel import cut, share

BAND = 1 << 17
"""Elements of a result that are made together, in the cache."""


@attrs.frozen(eq=False)
class Taps:
    """Column `i` of both arrays says which pixels make result `i`, and how much of each."""

    index: Array
    weight: Array

    def apply(self, images: Array, axis: int) -> Array:
        """Resample the rows (axis 1) or the columns (axis 2) of a batch."""
        total: Array | None = None
        for index, weight in zip(self.index, self.weight, strict=True):
            term = images.take(index, axis)
            term *= spread(weight.astype(images.dtype), axis, images.shape[3])
            total = term if total is None else np.add(total, term, out=total)
        assert total is not None
        return total

    def band(self, results: slice) -> tuple[slice, Taps]:
        """The pixels that make these results, and the taps from those alone."""
        index = self.index[:, results]
        return slice(index.min(), index.max() + 1), Taps(index - index.min(), self.weight[:, results])

    def transposed(self, size: int) -> Taps:
        """The adjoint map, onto `size` pixels. It reads zeros from one place past the end of its input."""
        tap, result = np.nonzero(self.weight)
        source = self.index[tap, result]
        order = np.argsort(source, kind="stable")
        tap, result, source = tap[order], result[order], source[order]
        place = np.arange(len(source)) - np.searchsorted(source, source)
        index = np.full((place.max(initial=0) + 1, size), self.index.shape[1])
        weight = np.zeros(index.shape, self.weight.dtype)
        index[place, source], weight[place, source] = result, self.weight[tap, result]
        return Taps(index, weight)


def spread(weight: Array, axis: int, channels: int) -> Array:
    """Weights shaped so that NumPy's inner loop runs along a whole row, not over one pixel's channels."""
    return weight[:, None, None] if axis == 1 else weight.repeat(channels).reshape(len(weight), channels)


def resampler(rows: Taps, columns: Taps) -> Kernel:
    height, width = rows.index.shape[1], columns.index.shape[1]

    def resample(images: Array) -> Array:
        result = np.empty((len(images), height, width, images.shape[3]), np.float32)

        def fill(part: slice) -> None:
            sources, own = rows.band(part)
            x = images[:, sources].astype(np.float32, copy=False)
            if height < images.shape[1]:  # columns cost more, so they meet the fewest rows
                result[:, part] = columns.apply(own.apply(x, 1), 2)
            else:
                result[:, part] = own.apply(columns.apply(x, 2), 1)

        if result.size:
            share(fill, cut(height, result.size // BAND))
        return result

    return resample


def adjoint_resampler(rows: Taps, columns: Taps, height: int, width: int) -> Kernel:
    rows, columns = rows.transposed(height), columns.transposed(width)

    def resample(grads: Array, *unused: Array) -> Array:
        return columns.apply(rows.apply(np.pad(grads, ((0, 0), (0, 1), (0, 1), (0, 0))), 1), 2)

    return resample


def round_half_away(x: Array) -> Array:
    return np.asarray(np.trunc(x + np.copysign(np.float64(0.5), x)))

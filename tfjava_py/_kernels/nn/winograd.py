"""Convolution by Winograd's minimal filtering, which needs several times fewer multiplications.

The image is cut into overlapping tiles. Small matrices take tiles and filter to a space in which convolving
is one matrix product for each place in the tile, and take the products back. Tensors are [batch, height,
width, channels], and strides and dilations are 1.

A result's rounding error follows the largest input of its tile, not of its own window: a sum that should be
exactly 0 may not be. So results of very uneven size are not trusted.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import attrs
import numpy as np

from tfjava_py._kernels import Array, Kernel
from tfjava_py._kernels.nn.im2col import shared_sum
from tfjava_py._kernels.nn.weights import prepared
from tfjava_py._kernels.nn.window import Span, Window
from tfjava_py._kernels.parallel import THREADS, cut, hold_blas, share

# By the side of a tile, the points beside infinity that round least.
_POINTS = {4: (0, 1, -1), 6: (0, 0.625, -0.625, 1.5, -1.5), 8: (0, 1, -1, 2, -2, 0.5, -0.5)}

_BLOCK = 1 << 19  # elements of transformed tiles that are made together
_LARGEST_IMAGE = 1 << 22  # elements of transformed tiles
_LEAST_GAIN = 1.2
_SAMPLE = np.arange(256) * 2_654_435_761  # a large prime, so that the places follow no row or channel
_SPREAD = 16

# Costs, in multiplications of a large matrix product.
_COPY, _TRANSFORM, _READ_WEIGHT = 20, 50, 24
_WORTH_TILING = 1 << 23


@cache
def _matrices(outputs: int, size: int, dtype: np.dtype[Any]) -> tuple[Array, Array, Array]:
    """Toom and Cook's, which transform one axis of a tile, a whole filter, and a whole tile back."""
    count = outputs + size - 1

    def values(terms: int) -> Array:
        """From a polynomial's coefficients to its values at the points."""
        return np.vstack([np.vander(_POINTS[count], terms, increasing=True), np.eye(terms)[-1]])

    return (
        np.ascontiguousarray(np.linalg.inv(values(count)).T, dtype),
        np.kron(values(size), values(size)).astype(dtype),
        np.kron(values(outputs), values(outputs)).T.astype(dtype, order="C"),
    )


@attrs.frozen(slots=False)
class Tiling:
    """One convolution, with tiles that give `step` by `step` outputs each."""

    window: Window
    batch: int
    channels: int
    filters: int
    step: int

    @classmethod
    def best(
        cls, window: Window, batch: int, channels: int, filters: int, *, is_known: bool
    ) -> Tiling | None:
        """None where the plain product would be about as quick. A filter that `is_known` is constant."""
        if window.size not in ((3, 3), (5, 5)) or any(s.stride * s.dilation > 1 for s in window.spans):
            return None
        depth = math.prod(window.size) * channels
        plain = depth * (batch * math.prod(window.output) * (filters + _COPY) + filters * _READ_WEIGHT)
        choices = [cls(window, batch, channels, filters, step) for step in (2, 4)]
        tiling = min(choices, key=lambda choice: choice._cost(is_known))
        is_worth_it = tiling._cost(is_known) * _LEAST_GAIN < plain and tiling._image_size <= _LARGEST_IMAGE
        return tiling if is_worth_it and plain > _WORTH_TILING else None

    def forward(self, plain: Kernel, known: Array | None) -> Kernel:
        shape = (self.batch, *self.window.output, self.filters)
        ready = None if known is None else prepared(known, ("tiles", self.step), self._filter)

        def run(x: Array, filter: Array) -> Array:
            weights = self._filter(filter) if ready is None else ready.array
            result = np.empty(shape, x.dtype)
            share(lambda part: self._untile(self._tiles(x[part]) @ weights, result[part]), self._parts)
            return result

        return _guarded(run, _is_even, plain)

    def backprop_filter(self, plain: Kernel) -> Kernel:
        shape = (*self.window.size, self.channels, self.filters)

        def run(x: Array, grad: Array) -> Array:
            total = shared_sum(
                lambda part: self._tiles(x[part]).swapaxes(1, 2) @ self._gradient_tiles(grad[part]),
                self._parts,
            ).reshape(self._side**2, -1)
            return np.asarray((self._for(x)[1].T @ total).reshape(shape))

        return _guarded(run, lambda sums: bool(np.isfinite(sums).all()), plain)  # each spans all the tiles

    @cached_property
    def _side(self) -> int:
        return self.step + self.window.size[0] - 1

    @cached_property
    def _counts(self) -> tuple[int, ...]:
        """Of the tiles, down and across."""
        return tuple(-(-size // self.step) for size in self.window.output)

    @cached_property
    def _image_size(self) -> int:
        return math.prod(self._counts) * self._side**2 * max(self.channels, self.filters)

    @cached_property
    def _parts(self) -> list[slice]:
        threads = THREADS.get()
        return cut(self.batch, -(-self.batch * self._image_size // (_BLOCK * threads)) * threads)

    @cached_property
    def _input_tiles(self) -> Window:
        return self._cover(self.window.spans, self._side)

    @cached_property
    def _output_tiles(self) -> Window:
        return self._cover([Span(size, 1) for size in self.window.output], self.step)

    def _cover(self, spans: Sequence[Span], side: int) -> Window:
        lengths = [(count - 1) * self.step + side for count in self._counts]
        return Window(
            tuple(
                Span(span.length, side, self.step, 1, span.before, length - span.before - span.length)
                for span, length in zip(spans, lengths, strict=True)
            )
        )

    def _cost(self, is_known: bool) -> int:
        tiles, weights = self.batch * math.prod(self._counts), self.channels * self.filters
        for_weights = weights * (_READ_WEIGHT * len(self._parts) + (0 if is_known else 2 * _TRANSFORM))
        return self._side**2 * (tiles * (weights + _TRANSFORM * (self.channels + self.filters)) + for_weights)

    def _for(self, x: Array) -> tuple[Array, Array, Array]:
        return _matrices(self.step, self.window.size[0], x.dtype)

    def _filter(self, filter: Array) -> Array:
        """[places, channels, filters]"""
        flat = filter.reshape(math.prod(self.window.size), -1)
        return np.asarray((self._for(filter)[1] @ flat).reshape(-1, self.channels, self.filters))

    def _tiles(self, x: Array) -> Array:
        """[places, tiles, channels]"""
        side, matrix = self._side, self._for(x)[0]
        tiles = self._input_tiles.view(self._input_tiles.pad(x)).transpose(3, 4, 0, 1, 2, 5).copy()
        halfway = (matrix @ tiles.reshape(side, -1)).reshape(side, side, -1)
        return np.asarray(np.matmul(matrix, halfway, tiles.reshape(halfway.shape))).reshape(
            side**2, -1, self.channels
        )

    def _gradient_tiles(self, grad: Array) -> Array:
        """[places, tiles, filters]"""
        tiles = self._output_tiles.view(self._output_tiles.pad(grad)).transpose(3, 4, 0, 1, 2, 5)
        flat = self._for(grad)[2].T @ tiles.reshape(self.step**2, -1)
        return np.asarray(flat.reshape(self._side**2, -1, self.filters))

    def _untile(self, products: Array, result: Array) -> None:
        flat = self._for(result)[2] @ products.reshape(len(products), -1)
        tiles = flat.reshape(self.step, self.step, len(result), *self._counts, -1)
        for place, in_tiles, in_result in self._output_tiles.taps:
            result[in_result] = tiles[place][in_tiles]


def _guarded(
    run: Callable[[Array, Array], Array], is_sound: Callable[[Array], bool], plain: Kernel
) -> Kernel:
    """A NaN, an infinity or an outlier would spoil its whole tile. After the first, `plain` takes over."""
    is_trusted = True

    def checked(a: Array, b: Array) -> Any:
        nonlocal is_trusted
        if is_trusted:
            hold_blas()
            if is_sound(result := run(a, b)):
                return result
            is_trusted = False
        return plain(a, b)

    return checked


def _is_even(x: Array) -> bool:
    """Whether the mean square is finite, and not far above the squares of a tenth of the elements."""
    flat = x.reshape(-1)
    least = float(flat.dot(flat)) / (flat.size * _SPREAD**2)
    sample = np.square(flat[_SAMPLE % flat.size])
    return math.isfinite(least) and bool(np.count_nonzero(sample >= least) > len(sample) // 10)

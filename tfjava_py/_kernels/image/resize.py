"""Resizing images by the nearest pixel, by bilinear or bicubic interpolation, or by area."""

from __future__ import annotations

import math
from collections.abc import Callable

import attrs
import numpy as np

from tfjava_py._kernels import Array, Dim, Dims, Kernel, Spec, kernel, require
from tfjava_py._kernels.image.taps import BAND, Taps, adjoint_resampler, resampler, round_half_away, spread
from tfjava_py._kernels.parallel import cut, share
from tfjava_py._kernels.shapes import dims_from, match, merge_dim, ranked, show_dims

_CUBIC_STEPS = 1024  # TensorFlow reads its cubic from a table of this resolution


@attrs.frozen
class _Axis:
    """How the pixels of a result lie over those of its source. All is float32, as ties depend on that."""

    source: int
    target: int
    align_corners: bool
    half_pixel_centers: bool

    @property
    def scale(self) -> np.float32:
        ends = self.align_corners and self.target > 1
        return np.float32(self.source - ends) / np.float32(self.target - ends)

    def centres(self) -> Array:
        steps = np.arange(self.target, dtype=np.float32)
        return (steps + 0.5 if self.half_pixel_centers else steps) * self.scale

    def positions(self) -> Array:
        return self.centres() - 0.5 if self.half_pixel_centers else self.centres()

    def clipped(self, index: Array) -> Array:
        return np.clip(index, 0, self.source - 1).astype(np.intp)

    def nearest(self) -> Taps:
        index = self.clipped((round_half_away if self.align_corners else np.floor)(self.centres()))
        return Taps(index[None], np.ones((1, self.target), np.float32))

    def linear(self) -> Taps:
        at = self.positions()
        part = at - np.floor(at)
        return Taps(self.clipped(np.stack([np.floor(at), np.ceil(at)])), np.stack([1 - part, part]))

    def cubic(self) -> Taps:
        at, steps = self.positions(), np.arange(-1, 3)[:, None]
        index = np.floor(at) + steps
        x = np.abs(np.rint((at - np.floor(at)) * _CUBIC_STEPS) / _CUBIC_STEPS - steps)
        a = -0.5 if self.half_pixel_centers else -0.75
        weight = np.where(x <= 1, ((a + 2) * x - a - 3) * x * x + 1, a * (((x - 5) * x + 8) * x - 4))
        if self.half_pixel_centers:
            weight *= index == self.clipped(index)
            weight /= weight.sum(axis=0)
        return Taps(self.clipped(index), weight.astype(np.float32))

    def area(self) -> Taps:
        if not self.scale:
            return self.nearest()
        edges = np.arange(self.target + 1, dtype=np.float32) * self.scale
        first, end = np.floor(edges[:-1]), np.ceil(edges[1:])
        index = first + np.arange((end - first).max(), dtype=np.float32)[:, None]
        covered = np.minimum(index + 1, edges[1:]) - np.maximum(index, edges[:-1])
        return Taps(self.clipped(np.minimum(index, end - 1)), np.maximum(covered, 0) / self.scale)


def _axes(source: Spec, target: Spec, align_corners: bool, half_pixel_centers: bool) -> list[_Axis]:
    require(not (align_corners and half_pixel_centers), "half_pixel_centers rules out align_corners")
    for spec in (source, target):
        require(min(spec.dims[1:]) > 0, f"Images must not be empty, but have shape {show_dims(spec.shape)}")
    return [_Axis(source.dims[axis], target.dims[axis], align_corners, half_pixel_centers) for axis in (1, 2)]


def height_and_width(size: Spec, name: str = "size") -> tuple[Dim, ...]:
    merge_dim(ranked(size, 1, name)[0], 2, f"The length of {name} and 2")
    return dims_from(size, name) or (None, None)


def resized_shape(images: Spec, size: Spec) -> Dims:
    batch, _, _, channels = ranked(images, 4, "images")
    return (batch, *height_and_width(size), channels)


def bilinear_resizer(
    images: Spec, resized: Spec, align_corners: bool, half_pixel_centers: bool = False
) -> Kernel:
    """Interpolates as `a + (b - a) * t`, columns first, so that a later cast rounds as in TensorFlow."""
    rows, columns = (axis.linear() for axis in _axes(images, resized, align_corners, half_pixel_centers))
    dtype = resized.dtype.numpy
    if images.shape == resized.shape:
        return lambda x: x.astype(dtype)
    channels = images.dims[3]
    down, across = spread(rows.weight[1], 1, channels), spread(columns.weight[1], 2, channels)
    parts = cut(resized.dims[1], math.prod(resized.dims) // BAND)
    bands = [(part, *np.unique(rows.index[:, part], return_inverse=True)) for part in parts]

    def between(x: Array, index: Array, part: Array, axis: int, out: Array | None = None) -> Array:
        low, high = (x.take(side, axis).astype(dtype, copy=False) for side in index)
        high -= low
        high *= part
        return np.asarray(np.add(high, low, high if out is None else out))

    def resize(x: Array) -> Array:
        result = np.empty(resized.dims, dtype)

        def fill(band: tuple[slice, Array, Array]) -> None:
            part, used, renumbered = band
            is_run = used[-1] - used[0] < len(used)
            wide = between(x[:, used[0] : used[-1] + 1] if is_run else x[:, used], columns.index, across, 2)
            between(wide, renumbered.reshape(2, -1), down[part], 1, result[:, part])

        share(fill, bands)
        return result

    return resize


@kernel("ResizeBilinear", shape=resized_shape, fresh=True)
def bilinear(
    images: Spec, *, size: Array, align_corners: bool, half_pixel_centers: bool, inferred: Spec
) -> Kernel:
    """Resize images by bilinear interpolation."""
    return bilinear_resizer(images, inferred, align_corners, half_pixel_centers)


@kernel("ResizeNearestNeighbor", shape=resized_shape, fresh=True)
def nearest(
    images: Spec, *, size: Array, align_corners: bool, half_pixel_centers: bool, inferred: Spec
) -> Kernel:
    """Resize images by taking the nearest pixel."""
    rows, columns = (x.nearest().index[0] for x in _axes(images, inferred, align_corners, half_pixel_centers))
    if len(rows) < images.dims[1]:
        return lambda x: x.take(rows, 1).take(columns, 2)
    return lambda x: x.take(columns, 2).take(rows, 1)


@kernel("ResizeBicubic", shape=resized_shape, fresh=True)
def bicubic(
    images: Spec, *, size: Array, align_corners: bool, half_pixel_centers: bool, inferred: Spec
) -> Kernel:
    """Resize images by bicubic interpolation."""
    return resampler(*map(_Axis.cubic, _axes(images, inferred, align_corners, half_pixel_centers)))


@kernel("ResizeArea", shape=resized_shape, fresh=True)
def area(images: Spec, *, size: Array, align_corners: bool, inferred: Spec) -> Kernel:
    """Resize images by averaging over the area that each new pixel covers."""
    return resampler(*map(_Axis.area, _axes(images, inferred, align_corners, False)))


def original_shape(grads: Spec, original_image: Spec) -> Dims:
    sizes = match("(n, ?, ?, c), (n, h, w, c)", grads, original_image)
    return tuple(sizes[name] for name in "nhwc")


def _gradient(taps: Callable[[_Axis], Taps]) -> Callable[..., Kernel]:
    def factory(
        grads: Spec, *, align_corners: bool, half_pixel_centers: bool, inferred: Spec, size: object = None
    ) -> Kernel:
        if not grads.size:
            return lambda *inputs: np.zeros(inferred.dims, inferred.dtype.numpy)
        rows, columns = map(taps, _axes(inferred, grads, align_corners, half_pixel_centers))
        return adjoint_resampler(rows, columns, *inferred.dims[1:3])

    return factory


for _name, _rule, _taps in (
    ("ResizeBilinear", original_shape, _Axis.linear),
    ("ResizeBicubic", original_shape, _Axis.cubic),
    ("ResizeNearestNeighbor", resized_shape, _Axis.nearest),
):
    _doc = f"The gradient of {_name} with respect to its images."
    kernel(f"{_name}Grad", shape=_rule, doc=_doc, fresh=True, widen=True)(_gradient(_taps))

"""Convolution of each channel with its own filters, and its backprops, by `einsum` over the windows.

Tensors are [batch, *space, channels] and not empty; a filter is [*window, channels, multiplier].
"""

from __future__ import annotations

import math

import numpy as np

from tfjava_py._kernels import Array, Kernel
from tfjava_py._kernels.nn.window import Window

_FEW_CHANNELS = 48  # below which a copy of strided windows costs less than short inner loops do


class _Sums:
    """The operands of the two sums. Where it can, it merges width and channels into one long inner axis."""

    def __init__(self, window: Window, batch: int, channels: int, multiplier: int) -> None:
        rank = len(window.spans)
        self._window, self._multiplier = window, multiplier
        self._width_axis = rank
        growth = math.prod(span.size / span.stride for span in window.spans)
        is_merged = window.spans[-1].stride == 1 or (channels * multiplier < _FEW_CHANNELS and growth < 2.5)
        self.copies = window.output[-1] if is_merged else 1
        """How many times the channels repeat along the inner axis."""
        self.outputs = (batch, *window.output[:-1], window.output[-1] // self.copies, -1)
        self._windows = (*self.outputs[:-1], *window.size, -1)
        outer, places = "n" + "dhw"[-rank:], "ijk"[:rank]
        self.over_places = f"{outer}{places}x,{places}x->{outer}x"
        self.over_outputs = f"{outer}{places}x,{outer}x->{places}x"

    def windows(self, x: Array) -> Array:
        if self._multiplier > 1:
            x = x.repeat(self._multiplier, -1)
        windows = self._window.view(np.ascontiguousarray(self._window.pad(x)))
        if self.copies > 1:
            axis = self._width_axis
            windows = windows.transpose(*range(axis), *range(axis + 1, 2 * axis + 1), axis, -1)
        return windows.reshape(self._windows)

    def tiled(self, filter: Array) -> Array:
        size = self._window.size
        return filter.reshape(*size, 1, -1).repeat(self.copies, -2).reshape(*size, -1)


def forward(window: Window, batch: int, channels: int, multiplier: int, known: Array | None = None) -> Kernel:
    """`known` is the filter, if it is a constant."""
    sums, shape = _Sums(window, batch, channels, multiplier), (batch, *window.output, channels * multiplier)
    tiled = None if known is None else sums.tiled(known)

    def run(x: Array, filter: Array) -> Array:
        weights = sums.tiled(filter) if tiled is None else tiled
        result = np.empty(shape, x.dtype)
        np.einsum(sums.over_places, sums.windows(x), weights, out=result.reshape(sums.outputs))
        return result

    return run


def backprop_filter(window: Window, batch: int, channels: int, multiplier: int) -> Kernel:
    sums = _Sums(window, batch, channels, multiplier)

    def run(x: Array, grad: Array) -> Array:
        tiled = np.einsum(sums.over_outputs, sums.windows(x), grad.reshape(sums.outputs))
        return np.asarray(tiled.reshape(*window.size, sums.copies, channels, multiplier).sum(-3))

    return run


def backprop_input(window: Window, batch: int, channels: int, multiplier: int) -> Kernel:
    def scatter(filter: Array, grad: Array) -> Array:
        result = np.zeros((batch, *window.input, channels), grad.dtype)
        for place, outputs, inputs in window.taps:
            result[inputs] += grad[outputs] * filter[place]
        return result

    def gather(filter: Array, grad: Array) -> Array:
        return np.asarray(convolve(grad, np.flip(filter, tuple(range(len(window.spans))))))

    back = window.reversed()
    if back is not None:
        convolve = forward(back, batch, channels, 1)
    one = scatter if back is None else gather

    def run(filter: Array, grad: Array) -> Array:
        result = one(filter[..., 0], grad[..., ::multiplier])
        for copy in range(1, multiplier):
            result += one(filter[..., copy], grad[..., copy::multiplier])
        return result

    return run

"""Convolution of each channel with its own filters, and its backprops, by `einsum` over the windows.

Tensors are [batch, *space, channels] and not empty; a filter is [*window, channels, multiplier].
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tfjava_py._kernels import Array, Kernel
from tfjava_py._kernels.nn.window import Span, Window
from tfjava_py._kernels.views import contiguous

_MANY_OUTPUTS = 256  # places, from which a short inner loop for each costs more than a few more calls


class _Sums:
    """The operands of the two sums. Where it can, it merges width and channels into one long inner axis."""

    def __init__(self, window: Window, batch: int, multiplier: int) -> None:
        rank = len(window.spans)
        self._window, self._multiplier = window, multiplier
        self._width_axis = rank
        self.copies = window.output[-1] if window.spans[-1].stride == 1 else 1
        """How many times the channels repeat along the inner axis."""
        self.outputs = (batch, *window.output[:-1], window.output[-1] // self.copies, -1)
        self._windows = (*self.outputs[:-1], *window.size, -1)
        outer, places = "n" + "dhw"[-rank:], "ijk"[:rank]
        self.over_places = f"{outer}{places}x,{places}x->{outer}x"
        self.over_outputs = f"{outer}{places}x,{outer}x->{places}x"

    def windows(self, x: Array) -> Array:
        if self._multiplier > 1:
            x = x.repeat(self._multiplier, -1)
        windows = self._window.view(contiguous(self._window.pad(x)))
        if self.copies > 1:
            axis = self._width_axis
            windows = windows.transpose(*range(axis), *range(axis + 1, 2 * axis + 1), axis, -1)
        return windows.reshape(self._windows)

    def tiled(self, filter: Array) -> Array:
        size = self._window.size
        return filter.reshape(*size, 1, -1).repeat(self.copies, -2).reshape(*size, -1)


def forward(window: Window, batch: int, channels: int, multiplier: int, known: Array | None = None) -> Kernel:
    """`known` is the filter, if it is a constant."""
    across = window.spans[-1]
    if across.stride > across.dilation == 1 and batch * math.prod(window.output) >= _MANY_OUTPUTS:
        return _by_phase(window, batch, channels, multiplier, known)
    sums, shape = _Sums(window, batch, multiplier), (batch, *window.output, channels * multiplier)
    tiled = None if known is None else sums.tiled(known)

    def run(x: Array, filter: Array) -> Array:
        weights = sums.tiled(filter) if tiled is None else tiled
        result = np.empty(shape, x.dtype, like=x)
        np.einsum(sums.over_places, sums.windows(x), weights, out=result.reshape(sums.outputs))
        return result

    return run


def _by_phase(window: Window, batch: int, channels: int, multiplier: int, known: Array | None) -> Kernel:
    """With a stride of n across, every nth column meets every nth weight: n sums with long inner axes."""
    *others, across = window.spans
    phases = []
    for phase in range(min(across.stride, across.size)):
        columns, span = _phase(across, phase)
        weights = (*[slice(None)] * len(others), slice(phase, None, across.stride))
        own = None if known is None else known[weights]
        phases.append((forward(Window((*others, span)), batch, channels, multiplier, own), columns, weights))

    def run(x: Array, filter: Array) -> Any:
        total, *rest = (
            convolve(x[..., columns, :], filter[weights]) for convolve, columns, weights in phases
        )
        for term in rest:
            total += term
        return total

    return run


def _phase(span: Span, phase: int) -> tuple[slice, Span]:
    """The inputs that meet the weights at `phase`, `phase + stride` and so on, and the path over those."""
    size = len(range(phase, span.size, span.stride))
    places = range(phase - span.before, span.length + span.after, span.stride)[: span.output + size - 1]
    before = sum(place < 0 for place in places)
    inside = [place for place in places if 0 <= place < span.length]
    columns = slice(inside[0], inside[-1] + 1, span.stride) if inside else slice(0)
    return columns, Span(len(inside), size, before=before, after=len(places) - before - len(inside))


def backprop_filter(window: Window, batch: int, channels: int, multiplier: int) -> Kernel:
    sums = _Sums(window, batch, multiplier)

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

"""The geometry of a window that slides over a tensor, shared by convolution, dilation and pooling."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import attrs
import numpy as np
from numpy.lib.stride_tricks import as_strided

from tfjava_py._kernels import Array
from tfjava_py._kernels.views import viewed

Index: TypeAlias = tuple[slice, ...]

ALL = slice(None)


@attrs.frozen
class Span:
    """A window's path along one axis."""

    length: int
    """The input's size, without padding."""
    size: int
    stride: int = 1
    dilation: int = 1
    before: int = 0
    after: int = 0

    @property
    def reach(self) -> int:
        """The distance that one window covers."""
        return (self.size - 1) * self.dilation + 1

    @property
    def output(self) -> int:
        return max(0, (self.before + self.length + self.after - self.reach) // self.stride + 1)

    @property
    def is_trivial(self) -> bool:
        return self == Span(self.length, 1, dilation=self.dilation)

    def padded_to_same(self) -> Span:
        """With the least padding that gives one output for each stride; the odd element goes after."""
        last_start = (-(-self.length // self.stride) - 1) * self.stride
        total = max(0, last_start + self.reach - self.length)
        return attrs.evolve(self, before=total // 2, after=total - total // 2)

    def behind(self, outputs: slice) -> tuple[slice, tuple[int, int]]:
        """The inputs that some outputs need, and the padding before and after those."""
        first = outputs.start * self.stride - self.before
        last = (outputs.stop - 1) * self.stride - self.before + self.reach
        return slice(max(first, 0), min(last, self.length)), (max(-first, 0), max(last - self.length, 0))

    def taps(self) -> list[tuple[int, slice, slice]]:
        """Each place in the window that is not always padding, with the outputs and inputs that it joins."""
        taps = []
        lowest = max(0, (self.before - (self.output - 1) * self.stride) // self.dilation)
        for place in range(lowest, min(self.size, (self.before + self.length) // self.dilation + 1)):
            shift = place * self.dilation - self.before
            first = max(0, -(shift // self.stride))
            last = min(self.output - 1, (self.length - 1 - shift) // self.stride)
            if first <= last:
                inputs = slice(first * self.stride + shift, last * self.stride + shift + 1, self.stride)
                taps.append((place, slice(first, last + 1), inputs))
        return taps

    def bounds(self) -> tuple[Array, Array]:
        """Where each window starts and ends within the input."""
        starts = np.arange(self.output) * self.stride - self.before
        return starts.clip(0, self.length), (starts + self.reach).clip(0, self.length)


class Tap(NamedTuple):
    """One place in the window: `x[inputs]` is what it holds for `y[outputs]`."""

    place: tuple[int, ...]
    outputs: Index
    inputs: Index


@attrs.frozen(slots=False)
class Window:
    """A span for each axis after the batch axis. Further axes, such as the channels, are left whole."""

    spans: tuple[Span, ...]

    @cached_property
    def input(self) -> tuple[int, ...]:
        return tuple(span.length for span in self.spans)

    @cached_property
    def size(self) -> tuple[int, ...]:
        return tuple(span.size for span in self.spans)

    @cached_property
    def output(self) -> tuple[int, ...]:
        return tuple(span.output for span in self.spans)

    @cached_property
    def is_padded(self) -> bool:
        return any(span.before or span.after for span in self.spans)

    @cached_property
    def is_trivial(self) -> bool:
        return all(span.is_trivial for span in self.spans)

    @cached_property
    def overlaps(self) -> bool:
        return any(span.reach > span.stride for span in self.spans)

    @cached_property
    def taps(self) -> list[Tap]:
        """In row-major order. Working tap by tap needs no padded copy."""
        parts = (zip(*taps, strict=True) for taps in itertools.product(*map(Span.taps, self.spans)))
        return [Tap(place, (ALL, *outputs), (ALL, *inputs)) for place, outputs, inputs in parts]

    def reversed(self) -> Window | None:
        """The window that slides over the outputs and gives the inputs, if there is one."""
        if any(span.stride > 1 or max(span.before, span.after) >= span.reach for span in self.spans):
            return None
        return Window(
            tuple(
                Span(s.output, s.size, 1, s.dilation, s.reach - 1 - s.before, s.reach - 1 - s.after)
                for s in self.spans
            )
        )

    def pad(self, x: Array, fill: float = 0) -> Array:
        if not self.is_padded:
            return x
        sizes, inside, borders = self._padding
        padded = np.empty((len(x), *sizes, *x.shape[len(sizes) + 1 :]), x.dtype, like=x)
        padded[inside] = x
        for border in borders:
            padded[border] = fill
        return padded

    @cached_property
    def _padding(self) -> tuple[list[int], Index, list[Index]]:
        sizes, inside, borders = [], [ALL], []
        for axis, span in enumerate(self.spans, 1):
            end = span.before + span.length
            sizes.append(end + span.after)
            inside.append(slice(span.before, end))
            edges = (slice(0, span.before), slice(end, end + span.after))
            borders += [(ALL,) * axis + (edge,) for edge in edges if edge.start < edge.stop]
        return sizes, tuple(inside), borders

    def view(self, padded: Array) -> Array:
        """Every window without a copy, shaped [batch, *output, *size, *further axes]."""
        return viewed(self._strided, padded)

    def _strided(self, padded: Array) -> Array:
        end = len(self.spans) + 1
        steps = list(zip(padded.strides[1:end], self.spans, strict=True))
        strides = (
            padded.strides[0],
            *[step * span.stride for step, span in steps],
            *[step * span.dilation for step, span in steps],
            *padded.strides[end:],
        )
        shape = (len(padded), *self.output, *self.size, *padded.shape[end:])
        if padded.flags.c_contiguous and padded.size:
            return np.ndarray(shape, padded.dtype, padded, 0, strides)  # far cheaper than as_strided
        return as_strided(padded, shape, strides, writeable=False)


def blocks(shape: Sequence[int], most: int) -> Iterator[tuple[Index, slice]]:
    """Cut a shape into even blocks of at most `most` positions: the index and the flat range of each."""
    axis = next(axis for axis in range(len(shape)) if math.prod(shape[axis + 1 :]) <= most)
    length, inner = shape[axis], math.prod(shape[axis + 1 :])
    pieces = -(-length // (most // inner))
    for number, outer in enumerate(np.ndindex(*shape[:axis])):
        for start, end in itertools.pairwise(length * piece // pieces for piece in range(pieces + 1)):
            index = (*[slice(at, at + 1) for at in outer], slice(start, end))
            yield index, slice((number * length + start) * inner, (number * length + end) * inner)

"""Maximum and average pooling and their gradients, as functions of a `Window` and arrays.

A window's maximum or sum is taken one axis at a time, by whole-array steps over strided slices.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from tfjava_py._kernels import Array, Kernel
from tfjava_py._kernels.nn.window import ALL, Span, Tap, Window


def lowest(x: Array) -> float:
    """What no element of this array's type is below."""
    return np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -np.inf


def _along(combine: np.ufunc, axis: int, span: Span) -> Kernel:
    lead, count = (ALL,) * axis, span.output

    def blank(x: Array) -> Array:
        shape = (*x.shape[:axis], count, *x.shape[axis + 1 :])
        return np.full(shape, 0 if combine is np.add else lowest(x), x.dtype)

    def by_output(x: Array) -> Array:
        result = blank(x)
        for at, (start, end) in enumerate(bounds):
            if start < end:
                # Not by `out`, with which NumPy before 2.2 may skip an element of a reversed array.
                result[*lead, at : at + 1] = combine.reduce(x[*lead, start:end], axis, x.dtype, keepdims=True)
        return result

    if span.size > 4 * count:
        bounds = np.transpose(span.bounds()).tolist()
        return by_output
    taps = [((*lead, outputs), (*lead, inputs)) for _, outputs, inputs in span.taps()]
    whole = [tap for tap in taps if tap[0][-1] == slice(0, count)][:2]
    others = [tap for tap in taps if tap not in whole]

    def by_tap(x: Array) -> Array:
        first = [x[inputs] for _, inputs in whole]
        result: Array = combine(*first) if len(first) == 2 else first[0].copy() if first else blank(x)
        for outputs, inputs in others:
            part = result[outputs]
            combine(part, x[inputs], out=part)
        return result

    return by_tap


def _pool(combine: np.ufunc, window: Window) -> Kernel:
    steps = [_along(combine, axis, span) for axis, span in enumerate(window.spans, 1) if not span.is_trivial]
    return (lambda x: reduce(lambda y, step: step(y), steps, x)) if steps else np.copy


def max_pool(window: Window) -> Kernel:
    return _pool(np.maximum, window)


def sum_pool(window: Window) -> Kernel:
    return _pool(np.add, window)


def counts(window: Window, rank: int) -> Array:
    """How many inputs each window holds, padding left out, to broadcast against outputs of this rank."""
    total = np.ones((1,) * rank, np.int64)
    for axis, span in enumerate(window.spans, 1):
        starts, ends = span.bounds()
        sizes = ends - starts if span.before or span.after else np.array([span.size])
        total = total * sizes.reshape(-1, *(1,) * (rank - axis - 1))
    return total


def spread(window: Window, grad: Array) -> Array:
    """The gradient of `sum_pool`: each input gets the sum over the windows that hold it."""
    result = grad
    for axis, span in reversed(list(enumerate(window.spans, 1))):
        if span.is_trivial:
            continue
        lead, source = (ALL,) * axis, result
        if span.size == span.stride and span.size * span.output == span.length and not span.before:
            result = source.repeat(span.size, axis)
            continue
        result = np.zeros((*source.shape[:axis], span.length, *source.shape[axis + 1 :]), source.dtype)
        for _, outputs, inputs in span.taps():
            result[*lead, inputs] += source[*lead, outputs]
    return result


def first_hits(
    window: Window, seen: Callable[[Tap], Array], maxima: Array, misses: np.ufunc = np.less
) -> Iterator[tuple[Tap, Array]]:
    """Each tap, and a mask of those of its outputs for which it is the first to see the maximum."""
    pending = np.ones(maxima.shape, bool)
    for tap in window.taps:
        waiting = pending[tap.outputs]
        hit = misses(seen(tap), maxima[tap.outputs])
        np.greater(waiting, hit, hit)
        waiting ^= hit
        yield tap, hit


def masked(x: Array, mask: Array, out: Array | None = None) -> Array:
    """Zero where the mask is false. This is quicker than `where`, and `x * mask` would let NaNs through."""
    bits = f"u{x.itemsize}"
    result: Array = np.multiply(x.view(bits), mask, None if out is None else out.view(bits))
    return result.view(x.dtype)


def route(window: Window, hits: Iterator[tuple[Tap, Array]], grad: Array, shape: tuple[int, ...]) -> Array:
    """Send each output's gradient to the inputs that were hit."""
    result = np.zeros(shape, grad.dtype)
    for tap, hit in hits:
        if window.overlaps:
            result[tap.inputs] += masked(grad[tap.outputs], hit)
        else:
            masked(grad[tap.outputs], hit, result[tap.inputs])
    return result


def pick(hits: Iterator[tuple[Tap, Array]], values: Array, shape: tuple[int, ...]) -> Array:
    """For each output, the element of `values` at the input that was hit."""
    result = np.zeros(shape, values.dtype)
    for tap, hit in hits:
        result[tap.outputs] += masked(values[tap.inputs], hit)
    return result

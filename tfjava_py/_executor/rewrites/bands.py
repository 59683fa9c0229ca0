"""Runs a chain of large steps one band of rows at a time, and the bands on every core.

A band's intermediate results stay in the cache, so this also fuses a layer with its bias and activation.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from tfjava_py._dtypes import Array
from tfjava_py._executor.compiler import Compiled, compile_program
from tfjava_py._executor.program import Program, Step
from tfjava_py._executor.rewrites.specialize import specialize
from tfjava_py._executor.rewrites.splitting import CONVOLUTIONS, Split, cost_of, depth_of, split_of
from tfjava_py._kernels.context import Runtime
from tfjava_py._kernels.nn.sliding import Sliding
from tfjava_py._kernels.parallel import THREADS, cut, share

BAND = 1 << 18  # elements of a band's largest tensor
WORTH_CUTTING = 250_000  # nanoseconds of work in a chain
_FEWEST_ROWS = 60  # of a band's matrix product, as each band reads all the weights
_AMPLE_ROWS = 256


@attrs.define
class _Chain:
    axis: int
    length: int
    steps: dict[Step, Split] = attrs.Factory(dict)
    made: set[int] = attrs.Factory(set)


def fuse_bands(program: Program, runtime: Runtime) -> Program:
    last_use = program.last_readers()
    steps: list[Step] = []
    chain: _Chain | None = None
    for position, step in enumerate([*program.steps, None]):
        if step and chain and _join(chain, step, program):
            continue
        following = _start(step, program) if step else None
        if step and chain and not following and step.is_pure and chain.made.isdisjoint(step.inputs):
            steps.append(step)  # it can go first
            continue
        if chain and sum(cost_of(member, program) for member in chain.steps) >= WORTH_CUTTING:
            results = [slot for slot in sorted(chain.made) if last_use.get(slot, -1) >= position]
            steps.append(_Banded(chain, results, program, runtime).step)
        elif chain:
            steps += chain.steps
        chain = following
        if step and not chain:
            steps.append(step)
    return attrs.evolve(program, steps=steps)


def _start(step: Step, program: Program) -> _Chain | None:
    if len(step.outputs) != 1 or not program.is_known(step.outputs[0]):
        return None
    if (
        not step.inputs
        or not all(map(program.is_known, step.inputs))
        or cost_of(step, program) < WORTH_CUTTING / 100
    ):
        return None
    shape, threads = program.dims(step.outputs[0]), THREADS.get()
    # A small batch divides badly among the threads, so then the rows are cut if they can be.
    for axis in sorted(
        range(min(len(shape), 2)), key=lambda axis: shape[axis] < 4 * threads and shape[axis] % threads > 0
    ):
        chain = _Chain(axis, shape[axis])
        if shape[axis] > 1 and 0 not in shape and _join(chain, step, program):
            return chain
    return None


def _join(chain: _Chain, step: Step, program: Program) -> bool:
    if len(step.outputs) != 1 or not program.is_known(step.outputs[0]):
        return False
    shape = program.dims(step.outputs[0])
    split = (
        split_of(step, chain.axis, program) if shape[chain.axis : chain.axis + 1] == (chain.length,) else None
    )
    if split is None or 0 in shape or _rows(step, program) < _FEWEST_ROWS * THREADS.get():
        return False
    inner = [axis for slot, axis in zip(step.inputs, split.axes, strict=True) if slot in chain.made]
    if any(axis != chain.axis for axis in inner) or (inner and split.span):
        return False
    chain.steps[step] = split
    chain.made.update(step.outputs)
    return True


def _rows(step: Step, program: Program) -> float:
    """Of the matrix that a step multiplies by its weights."""
    return math.prod(program.dims(step.outputs[0])[:-1]) if step.type in ("MatMul", "Conv2D") else math.inf


class _Banded:
    """One step in place of a chain."""

    def __init__(self, chain: _Chain, results: list[int], program: Program, runtime: Runtime) -> None:
        self._chain, self._results, self._program, self._runtime = chain, results, program, runtime
        self._compiled: dict[Any, Compiled] = {}
        self._blanks = [(program.dims(slot), program.types[slot].numpy) for slot in results]
        self._inputs = list(
            dict.fromkeys(
                slot
                for step, split in chain.steps.items()
                for slot, axis in zip(step.inputs, split.axes, strict=True)
                if slot not in chain.made and (axis is not None or slot not in program.constants)
            )
        )
        self._bands = list(map(self._band, cut(chain.length, self._count())))
        node = next(iter(chain.steps)).node
        self.step = Step(node, self._run, tuple(self._inputs), tuple(results), is_banded=True)

    def _run(self, *inputs: Array) -> Array | list[Array]:
        results = [np.empty(shape, dtype) for shape, dtype in self._blanks]
        arrays = [*inputs, *results]
        share(lambda band: band[0](*[arrays[index][part] for index, part in band[1]]), self._bands)
        return results[0] if len(results) == 1 else results

    def _count(self) -> int:
        program, threads = self._program, THREADS.get()
        largest = max(math.prod(program.dims(slot)) for slot in self._chain.made)
        heavy = [
            step
            for step in self._chain.steps
            if depth_of(step, program) * program.dims(step.outputs[0])[-1] > BAND / 16
        ]
        most = min([_rows(step, program) / _AMPLE_ROWS for step in heavy], default=math.inf)
        return threads * max(1, round(min(largest / BAND, most) / threads))

    def _band(self, rows: slice) -> tuple[Compiled, Sequence[tuple[int, Any]]]:
        """A function for these rows, and which part of which array each of its arguments is."""
        whole, band = self._program, Program(types=list(self._program.types))
        parts: list[tuple[int, Any]] = []
        shapes = []

        def parameter(slot: int, index: int, axis: int | None, part: slice) -> int:
            shape = list(whole.dims(slot))
            if axis is not None:
                shape[axis] = part.stop - part.start
            shapes.append(tuple(shape))
            parts.append((index, ... if axis is None else (*[slice(None)] * axis, part)))
            band.parameters.append(band.new_slot(whole.types[slot]))
            return band.parameters[-1]

        paddings = []
        for step, split in self._chain.steps.items():
            part, padding = rows, None
            if span := split.span:
                first = rows.start * span.stride - span.before
                last = (rows.stop - 1) * span.stride - span.before + span.reach
                part, padding = (
                    slice(max(first, 0), min(last, span.length)),
                    (max(-first, 0), max(last - span.length, 0)),
                )
                step = _padded(step, padding, whole)
            paddings.append(padding)
            inputs = []
            for slot, axis in zip(step.inputs, split.axes, strict=True):
                if slot in whole.constants and axis is None:
                    band.constants[slot] = whole.constants[slot]
                elif slot not in self._chain.made:
                    slot = parameter(slot, self._inputs.index(slot), axis, part)
                inputs.append(slot)
            band.steps.append(attrs.evolve(step, inputs=tuple(inputs), binding=None))
        for index, slot in enumerate(self._results, len(self._inputs)):
            band.destinations[slot] = parameter(slot, index, self._chain.axis, rows)
        band.results = self._results
        key = (*shapes, *paddings)
        if key not in self._compiled:
            self._compiled[key] = compile_program(specialize(band, shapes, self._runtime))
        return self._compiled[key], parts


def _padded(step: Step, rows: tuple[int, int], program: Program) -> Step:
    """A convolution with this padding above and below, and its own to the left and right."""
    assert step.operator
    assert step.type in CONVOLUTIONS
    x, filter = map(program.dims, step.inputs)
    across = Sliding.of(4, **step.operator.attrs).span(2, x[2], filter[1])
    changes = {"padding": "EXPLICIT", "explicit_paddings": (0, 0, *rows, across.before, across.after, 0, 0)}
    return Step.of(step.type, {**step.operator.attrs, **changes}, step.node, step.inputs, step.outputs)

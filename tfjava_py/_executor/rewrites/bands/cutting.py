"""Makes a script for each band of a chain. Bands that differ only in where they lie share one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from tfjava_py._executor.capture import capture
from tfjava_py._executor.capture.memory import blank_of
from tfjava_py._executor.capture.script import Script
from tfjava_py._executor.program import Program, Step
from tfjava_py._executor.rewrites.bands.chains import Chain
from tfjava_py._executor.rewrites.bands.splitting import span_of
from tfjava_py._executor.rewrites.specialize import specialize
from tfjava_py._kernels.context import Runtime
from tfjava_py._kernels.parallel import alone


@attrs.frozen(eq=False)
class Band:
    script: Script
    parts: Sequence[tuple[int, Any]]
    """Each argument of the script, as a slot and an index into that."""


def bands_of(chain: Chain, program: Program, runtime: Runtime) -> list[Band]:
    scripts: dict[Any, Script] = {}
    bands = []
    for rows in chain.cuts(program):
        band, parts, key = _part_of(chain, rows, program)
        index = _index(chain.axis, rows)
        if key not in scripts:
            shapes = [_blank(program, slot)[at].shape for slot, at in parts]
            destinations = [_blank(program, slot)[index] for slot in chain.outputs]
            with alone():
                scripts[key] = capture(specialize(band, shapes, runtime), destinations)
        bands.append(Band(scripts[key], [*parts, *((slot, index) for slot in chain.outputs)]))
    return bands


def _part_of(chain: Chain, rows: slice, whole: Program) -> tuple[Program, list[tuple[int, Any]], Any]:
    """A program for these rows, what its parameters are, and what sets it apart from those of other rows."""
    band = Program(results=list(chain.outputs), types=list(whole.types))
    parts: list[tuple[int, Any]] = []
    key: list[Any] = [rows.stop - rows.start]
    for step, split in chain.steps.items():
        part = rows
        if split.span:
            part, padding = split.span.behind(rows)
            step = _padded(step, padding, whole)
            key.append(padding)
        inputs = []
        for slot, axis in zip(step.inputs, split.axes, strict=True):
            constant = whole.constants.get(slot)
            if step.type == "Reshape" and axis is None:
                sizes = np.array([-1, *whole.dims(step.outputs[0])[1:]], whole.types[slot].numpy)
                slot = band.new_constant(sizes, whole.types[slot])
            elif constant is not None and axis is None:
                band.constants[slot] = constant
            elif constant is not None and chain.is_by_channel:
                slot = band.new_constant(constant[_index(axis, part)], whole.types[slot])
                key.append(part.start)
            elif slot not in chain.made:
                parts.append((slot, _index(axis, part)))
                band.parameters.append(slot := band.new_slot(whole.types[slot]))
            inputs.append(slot)
        band.steps.append(attrs.evolve(step, inputs=tuple(inputs), binding=None))
    return band, parts, tuple(key)


def _padded(step: Step, rows: tuple[int, int], program: Program) -> Step:
    """A convolution with this padding above and below, and its own to the left and right."""
    assert step.operator
    across = span_of(step, 2, program)
    changes = {"padding": "EXPLICIT", "explicit_paddings": (0, 0, *rows, across.before, across.after, 0, 0)}
    return Step.of(step.type, {**step.operator.attrs, **changes}, step.node, step.inputs, step.outputs)


def _index(axis: int | None, part: slice) -> Any:
    return ... if axis is None else (*[slice(None)] * axis, part)


def _blank(program: Program, slot: int) -> Any:
    return blank_of(program.dims(slot), program.types[slot].numpy)

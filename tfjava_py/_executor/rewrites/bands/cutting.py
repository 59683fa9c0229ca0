"""Makes a script for each band of a chain. Bands that differ only in where they lie share one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

from tfjava_py._executor.capture import capture
from tfjava_py._executor.capture.memory import blank_of
from tfjava_py._executor.capture.script import Script
from tfjava_py._executor.program import Program, Step
from tfjava_py._executor.rewrites.bands.chains import Chain
from tfjava_py._executor.rewrites.bands.splitting import Split, span_of
from tfjava_py._executor.rewrites.specialize import specialize
from tfjava_py._ir.spec import Dims
from tfjava_py._kernels.context import Runtime
from tfjava_py._kernels.parallel import alone


@attrs.frozen(eq=False)
class Band:
    script: Script
    parts: Sequence[tuple[int, Any]]
    """Each argument of the script, as a slot and an index into that."""


class _Piece(NamedTuple):
    """What one step does for a band."""

    step: Step
    operands: list[tuple[int, Any]]
    """For each input, the slot and an index into that."""
    padding: tuple[int, int] | None


def bands_of(chain: Chain, program: Program, runtime: Runtime) -> list[Band]:
    scripts: dict[Any, Script] = {}
    bands = []
    for rows in chain.cuts(program):
        pieces = [_piece(step, split, rows) for step, split in chain.steps.items()]
        results = [(slot, _index(chain.axis, rows)) for slot in chain.outputs]
        key = rows.stop - rows.start, chain.is_by_channel and rows.start, *(x.padding for x in pieces)
        if key not in scripts:
            with alone():
                band = specialize(*_program(pieces, chain, program), runtime)
                scripts[key] = capture(band, [_blank(program, slot)[index] for slot, index in results])
        given = [x for piece in pieces for x in piece.operands if _is_argument(*x, chain, program)]
        bands.append(Band(scripts[key], given + results))
    return bands


def _piece(step: Step, split: Split, rows: slice) -> _Piece:
    part, padding = split.span.behind(rows) if split.span else (rows, None)
    operands = [(slot, _index(axis, part)) for slot, axis in zip(step.inputs, split.axes, strict=True)]
    return _Piece(step, operands, padding)


def _is_argument(slot: int, index: Any, chain: Chain, program: Program) -> bool:
    """A constant that is cut by rows is one too, so that bands can still share a script."""
    is_own_constant = slot in program.constants and (index is ... or chain.is_by_channel)
    return not is_own_constant and slot not in chain.made


def _program(pieces: list[_Piece], chain: Chain, whole: Program) -> tuple[Program, list[Dims]]:
    """A band's steps, and the shapes of their parameters."""
    band, shapes = Program(), list[Dims]()
    made = {slot: band.new_slot(whole.types[slot]) for slot in chain.made}

    def own_slot(step: Step, slot: int, index: Any) -> int:
        dtype = whole.types[slot]
        if _is_argument(slot, index, chain, whole):
            shapes.append(_blank(whole, slot)[index].shape)
            band.parameters.append(band.new_slot(dtype))
            return band.parameters[-1]
        if slot in made:
            return made[slot]
        if index is not ...:
            return band.new_constant(whole.constants[slot][index], dtype)
        if step.type == "Reshape":
            return band.new_constant(np.array([-1, *whole.dims(step.outputs[0])[1:]], dtype.numpy), dtype)
        return band.new_constant(whole.constants[slot], dtype)

    for step, operands, padding in pieces:
        inputs, outputs = tuple(own_slot(step, *x) for x in operands), (made[step.outputs[0]],)
        own = _padded(step, padding, whole) if padding else step
        band.steps.append(attrs.evolve(own, inputs=inputs, outputs=outputs, binding=None))
    band.results = [made[slot] for slot in chain.outputs]
    return band, shapes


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

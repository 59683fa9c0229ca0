"""Runs a region. What its chains hand each other has a fixed place, so the views of that are made once."""

from __future__ import annotations

import math
import threading
from operator import itemgetter
from typing import Any

import numpy as np

from tfjava_py._dtypes import Array
from tfjava_py._executor.capture.memory import Lifetime, allocate, pack
from tfjava_py._executor.capture.script import Action, Late, follow
from tfjava_py._executor.capture.stand_in import View
from tfjava_py._executor.program import Program, Step
from tfjava_py._executor.rewrites.bands.cutting import Band, bands_of
from tfjava_py._executor.rewrites.bands.regions import Region
from tfjava_py._executor.rewrites.bands.splitting import ELEMENTWISE
from tfjava_py._kernels.context import Runtime
from tfjava_py._kernels.parallel import THREADS, hold_blas, share_rounds

_LARGEST_KEPT = 1 << 26  # bytes that a thread keeps for a program between runs


class _Memory:
    def __init__(self, shared: int, scratch: int, lanes: int) -> None:
        self.shared = allocate(shared)
        self.scratch = [allocate(scratch) for _ in range(lanes)]
        self.arrays: list[Array] = []
        """The inputs and results of the region that is running."""
        self.actions: dict[tuple[Band, int], list[Action]] = {}


class Workspace:
    """The memory that the regions of a program take turns to use. Each thread that runs it has its own."""

    def __init__(self) -> None:
        self.lanes = THREADS.get()
        self.shared = self.scratch = 0
        """The most bytes that a region needs, of those small enough to keep."""
        self.own = threading.local()


def step_for(region: Region, program: Program, runtime: Runtime, workspace: Workspace) -> Step:
    running = _Running(region, program, runtime, workspace)
    node = next(iter(region.chains[0].steps)).node
    return Step(node, running, running.inputs, region.outputs, is_fused=True)


class _Running:
    def __init__(self, region: Region, program: Program, runtime: Runtime, workspace: Workspace) -> None:
        self._rounds = [bands_of(chain, program, runtime) for chain in region.chains]
        self._sources, self._workspace = region.sources, workspace
        self._uses_blas = any(step.type not in ELEMENTWISE for chain in region.chains for step in chain.steps)
        read = {slot: None for bands in self._rounds for slot, _ in bands[0].parts}
        self.inputs = tuple(slot for slot in read if slot not in region.sources)
        self._positions = {slot: at for at, slot in enumerate(self.inputs + region.outputs)}
        self._blanks = {
            slot: (program.dims(slot), program.types[slot].numpy)
            for chain in region.chains
            for slot in chain.outputs
        }
        self._results = [self._blanks[slot] for slot in region.outputs]
        self._offsets, shared = pack(self._lifetimes())
        scratch = max(band.script.size for bands in self._rounds for band in bands)
        self._sizes = shared, scratch, workspace.lanes
        self._is_kept = shared + scratch * workspace.lanes <= _LARGEST_KEPT
        if self._is_kept:
            workspace.shared = max(workspace.shared, shared)
            workspace.scratch = max(workspace.scratch, scratch)

    def __call__(self, *inputs: Array) -> Array | list[Array]:
        space = self._workspace
        # It is put back only after a success, as a failure may leave a worker writing to it.
        own = vars(space.own) if self._is_kept else {}
        sizes = (space.shared, space.scratch, space.lanes) if self._is_kept else self._sizes
        memory = own.pop("memory", None) or _Memory(*sizes)
        results = [np.empty(*blank) for blank in self._results]
        memory.arrays += [*inputs, *results]

        def play(band: Band, lane: int) -> None:
            actions = memory.actions.get((band, lane))
            if actions is None:
                arguments = [self._argument(slot, index, memory) for slot, index in band.parts]
                actions = memory.actions[band, lane] = band.script.bind(arguments, memory.scratch[lane])
            for action in actions:
                action()

        if self._uses_blas:
            hold_blas()
        share_rounds(play, self._rounds, space.lanes)
        memory.arrays.clear()
        own["memory"] = memory
        return results[0] if len(results) == 1 else results

    def _lifetimes(self) -> dict[int, Lifetime]:
        lifetimes: dict[int, Lifetime] = {}
        for position, bands in enumerate(self._rounds):
            for slot, _ in bands[0].parts:
                root, _ = self._sources.get(slot, (slot, ()))
                if root not in self._positions:
                    shape, dtype = self._blanks[root]
                    first = lifetimes[root].first if root in lifetimes else position
                    lifetimes[root] = Lifetime(first, position, math.prod(shape) * dtype.itemsize)
        return lifetimes

    def _argument(self, slot: int, index: Any, memory: _Memory) -> Array | Late:
        root, views = self._sources.get(slot, (slot, ()))
        path: tuple[View, ...] = (*views, itemgetter(index))
        if root in self._positions:
            return Late(memory.arrays, self._positions[root], path)
        return follow(np.ndarray(*self._blanks[root], memory.shared, self._offsets[root]), path)

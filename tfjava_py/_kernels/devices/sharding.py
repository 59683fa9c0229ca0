"""Cutting a tensor into a grid of equal blocks and joining them, and layouts on a mesh of one device."""

from __future__ import annotations

import math
from itertools import product
from typing import Any

import numpy as np

from tfjava_py._kernels import Array, DataType, Dims, Kernel, Spec, kernel, plain_kernel, require
from tfjava_py._kernels.shapes import merge_inputs, ranked, same_as_input
from tfjava_py._kernels.state.access import held_shape, variable_of
from tfjava_py.exceptions import TFInvalidArgumentException

Sizes = tuple[int, ...]


def _paddings(count: int, grid: Sizes, paddings: Sizes) -> Sizes:
    require(min(grid, default=1) >= 1, f"Each axis must have at least one block, but they have {list(grid)}")
    require(math.prod(grid) == count, f"A grid of {list(grid)} has {math.prod(grid)} blocks, not {count}")
    require(len(paddings) in (0, len(grid)), f"There are {len(paddings)} paddings for {len(grid)} axes")
    require(min(paddings, default=0) >= 0, f"paddings must not be negative, but are {list(paddings)}")
    return paddings or (0,) * len(grid)


def _places(grid: Sizes, block: Sizes) -> list[Any]:
    """Where each block lies, in row-major order."""
    along = [[slice(i * size, (i + 1) * size) for i in range(n)] for n, size in zip(grid, block, strict=True)]
    return [(*place, ...) for place in product(*along)]


def _block_shape(x: Spec, *, N: int, num_splits: Sizes, paddings: Sizes, T: DataType) -> Dims:
    shape = ranked(Spec(T, held_shape(x)), len(num_splits))
    block: list[int | None] = []
    for size, count, padding in zip(shape, num_splits, _paddings(N, num_splits, paddings), strict=True):
        if size is not None and (size + padding) % count:
            raise TFInvalidArgumentException(
                f"A size of {size} with a padding of {padding} does not divide into {count} blocks"
            )
        block.append(None if size is None else (size + padding) // count)
    return tuple(block)


@kernel("XlaSplitND", "ReadVariableXlaSplitND", shape=_block_shape)
def split_grid(*, N: int, num_splits: Sizes, paddings: Sizes, T: DataType, op_type: str) -> Kernel:
    """Pad a tensor or a variable's value with zeros at its ends, and cut it into a grid of equal blocks."""

    def split(x: Array) -> list[Array]:
        if op_type != "XlaSplitND":
            x = variable_of(x, T).read()
        block = Spec(T, _block_shape(Spec(T, x.shape), N=N, num_splits=num_splits, paddings=paddings, T=T))
        if any(paddings):
            zero = b"" if T is DataType.DT_STRING else 0
            padded = np.full(np.add(x.shape, paddings), zero, x.dtype)
            padded[tuple(map(slice, x.shape))] = x
            x = padded
        return [x[place] for place in _places(num_splits, block.dims)]

    return split


def _joined_shape(blocks: list[Spec], *, num_concats: Sizes, paddings: Sizes) -> Dims:
    shape = ranked(Spec(blocks[0].dtype, merge_inputs(*blocks)), len(num_concats), "Each block")
    paddings = _paddings(len(blocks), num_concats, paddings)
    sizes = [
        None if size is None else size * count - padding
        for size, count, padding in zip(shape, num_concats, paddings, strict=True)
    ]
    require(all((size or 0) >= 0 for size in sizes), f"paddings {list(paddings)} exceed the joined blocks")
    return tuple(sizes)


@kernel("XlaConcatND", shape=_joined_shape, fresh=True)
def join_grid(blocks: list[Spec], *, num_concats: Sizes, paddings: Sizes) -> Kernel:
    """Join a grid of equal blocks, and drop the padding at the ends."""
    shape = _joined_shape(blocks, num_concats=num_concats, paddings=paddings)
    whole, places = Spec(blocks[0].dtype, shape), _places(num_concats, blocks[0].dims)

    def join(blocks: list[Array]) -> Array:
        joined = np.empty(whole.dims, whole.dtype.numpy)
        for place, block in zip(places, blocks, strict=True):
            target = joined[place]
            target[...] = block[tuple(map(slice, target.shape))]
        return joined

    return join


def _assign_shape(resource: Spec, blocks: list[Spec], *, num_concats: Sizes, paddings: Sizes) -> None:
    _joined_shape(blocks, num_concats=num_concats, paddings=paddings)


@kernel("AssignVariableXlaConcatND", shape=_assign_shape)
def assign_grid(resource: Spec, blocks: list[Spec], *, num_concats: Sizes, paddings: Sizes) -> Kernel:
    """Join a grid of equal blocks, drop the padding at the ends, and give a variable that value."""
    join, dtype = join_grid(blocks, num_concats=num_concats, paddings=paddings), blocks[0].dtype

    def assign(resource: Array, blocks: list[Array]) -> None:
        variable_of(resource, dtype).value = join(blocks)

    return assign


@plain_kernel("Relayout", "RelayoutLike", "CopyToMesh", "CopyToMeshGrad", shape=same_as_input)
def relayout(x: Array, *model: Array) -> Array:
    """The same tensor, as the one device holds all of it in any layout."""
    return x

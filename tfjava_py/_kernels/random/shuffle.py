"""Random permutations: of the rows of a tensor, and of a range too long to write out."""

from __future__ import annotations

import numpy as np

from tfjava_py._kernels import Array, Context, Dims, Kernel, Spec, kernel, plain_kernel, require
from tfjava_py._kernels.random.philox import Philox, reserve
from tfjava_py._kernels.random.sources import keyed, keyed_shape
from tfjava_py._kernels.shapes import broadcast, same_as_input, show_dims
from tfjava_py.exceptions import TFInvalidArgumentException

_SIMON_CONSTANT, _SIMON_SEQUENCE = 0xFFFFFFFC, 0x7369F885192C0EF5
_NARROWEST_HALF = 8
_SHORT_RANGE = 4096


def _blocks(value: Array) -> int:
    return (len(value) + 2) // 4 if value.size > 1 else 0


def _shuffled(philox: Philox, value: Array) -> Array:
    """Fisher and Yates's shuffle, in which each swap depends on those before it."""
    if value.size <= 1:
        return value.copy()
    count = len(value)
    places = np.arange(count - 1)
    partners = places + philox.blocks(_blocks(value)).ravel()[: count - 1] % (count - places)
    order = list(range(count))
    for place, partner in enumerate(partners.tolist()):
        order[place], order[partner] = order[partner], order[place]
    return value.take(order, axis=0)


@kernel("RandomShuffle", shape=same_as_input, fresh=True)
def shuffle(*, seed: int, seed2: int, context: Context) -> Kernel:
    """Shuffle a tensor along its first axis, anew in each run."""
    if not (seed or seed2):
        return lambda value: np.random.default_rng().permutation(value) if value.ndim else value.copy()
    return lambda value: _shuffled(reserve(context, seed, seed2, _blocks(value)), value)


@plain_kernel("StatelessShuffle", shape=keyed_shape, fresh=True)
def stateless_shuffle(value: Array, key: Array, counter: Array, alg: Array) -> Array:
    """Shuffle a tensor along its first axis, determined by a key and a counter."""
    return _shuffled(keyed(key, counter, alg), value)


def _index_shuffle_shape(index: Spec, seed: Spec, max_index: Spec) -> Dims:
    require(
        seed.shape is None or (seed.rank in (1, 2) and seed.shape[-1] in (None, 3)),
        f"seed must have shape [3] or [n, 3], but has shape {show_dims(seed.shape)}",
    )
    return broadcast(broadcast(index.shape, max_index.shape), seed.shape and seed.shape[:-1])


def _rotate(x: Array, left: Array | int, width: Array) -> Array:
    return np.asarray((x << left | x >> width - left) & (1 << width) - 1)


def _encrypt(value: Array, width: Array, keys: Array) -> Array:
    """The Simon cipher (Beaulieu et al., 2013) on two halves of `width` bits."""
    mask = (1 << width) - 1
    a, b = value & mask, value >> width & mask
    for key in keys:
        a, b = b ^ _rotate(a, 1, width) & _rotate(a, 8, width) ^ _rotate(a, 2, width) ^ key, a
    return np.asarray(b << width | a)


def _round_keys(seed: Array, width: Array, rounds: int) -> Array:
    mask = (1 << width) - 1
    keys = list(seed.T & mask & 0xFFFFFFFF)
    for step in range(rounds - 3):
        mixed = keys[-3] ^ _rotate(keys[-1], width - 3, width) ^ _rotate(keys[-1], width - 4, width)
        keys.append((mixed ^ _SIMON_CONSTANT ^ (mask & _SIMON_SEQUENCE) >> step & 1) & mask)
    return np.array(keys)


def _whole_permutation(limit: Array, width: Array, keys: Array) -> Array:
    """A walk back into a short range is long, so the cipher is tabulated and each step doubles the stride."""
    table = _encrypt(np.arange(1 << 2 * width, dtype=np.uint64), width, keys).astype(np.intp)
    while (table[: limit + 1] > limit).any():
        table = np.where(table > limit, table[table], table)
    return table


@kernel("RandomIndexShuffle", shape=_index_shuffle_shape, fresh=True)
def index_shuffle(*, rounds: int, inferred: Spec) -> Kernel:
    """Where each index goes in a permutation of [0, max_index] that the seed determines."""
    require(rounds >= 4 and rounds % 2 == 0, f"rounds must be even and at least 4, but is {rounds}")

    def permute(index: Array, seed: Array, max_index: Array) -> Array:
        is_one_permutation = seed.size == 3 and max_index.size == 1
        index, limit = (np.broadcast_to(x, inferred.dims).ravel() for x in (index, max_index))
        if (bad := (index < 0) | (index > limit)).any():
            raise TFInvalidArgumentException(f"index {index[bad][0]} is not in [0, {limit[bad][0]}]")
        value, limit = index.astype(np.uint64), limit.astype(np.uint64)
        width = np.maximum(np.ceil(np.log2(limit) / 2), _NARROWEST_HALF).astype(np.uint64)
        seed = np.broadcast_to(seed, (*inferred.dims, 3)).reshape(-1, 3).astype(np.uint64)
        keys, lanes = _round_keys(seed, width, rounds), np.flatnonzero(limit)
        if lanes.size and is_one_permutation and limit[0] < _SHORT_RANGE:
            return (
                _whole_permutation(limit[0], width[0], keys[:, 0])
                .take(value.astype(np.intp))
                .reshape(inferred.dims)
            )
        while lanes.size:  # walking a cycle until it re-enters the range keeps the map one to one
            value[lanes] = _encrypt(value[lanes], width[lanes], keys[:, lanes])
            lanes = lanes[value[lanes] > limit[lanes]]
        return value.reshape(inferred.dims)

    return permute

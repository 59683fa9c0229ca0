"""Tensor maps: variants that map tensors to tensors."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import count
from operator import attrgetter

import attrs

from tfjava_py._kernels import Array, DataType, Kernel, kernel, plain_kernel, require
from tfjava_py._kernels.context import handle
from tfjava_py._kernels.lists import elements
from tfjava_py._kernels.lists.vector import Vector
from tfjava_py._kernels.shapes import scalar_shape, unknown
from tfjava_py._kernels.state.access import opened
from tfjava_py.exceptions import TFInvalidArgumentException

_BUCKET_SIZE = 16  # entries on average, beyond which a map gets more buckets
_ages = count()


@attrs.frozen(eq=False)
class _Entry:
    age: int
    key: Array
    value: Array


@attrs.frozen(eq=False)
class TensorMap:
    """Never changed once made. A changed copy shares all but one bucket with it."""

    buckets: Vector[dict[Hashable, _Entry]]
    """The entries by their keys' `_identity`, whose hash chooses the bucket."""
    size: int

    @staticmethod
    def of(entries: Sequence[_Entry]) -> TensorMap:
        buckets: list[dict[Hashable, _Entry]] = [{} for _ in range(4 * len(entries) // _BUCKET_SIZE + 1)]
        for entry in entries:
            identity = _identity(entry.key)
            buckets[hash(identity) % len(buckets)][identity] = entry
        return TensorMap(Vector.of(buckets), len(entries))

    def entries(self) -> list[_Entry]:
        """The oldest first, so that the order does not hang on hashes."""
        entries = [entry for bucket in filter(None, self.buckets.to_list()) for entry in bucket.values()]
        return sorted(entries, key=attrgetter("age"))

    def find(self, key: Array) -> _Entry | None:
        identity = _identity(key)
        return (self.buckets.get(hash(identity) % self.buckets.size) or {}).get(identity)

    def value_of(self, key: Array) -> Array:
        if (entry := self.find(key)) is None:
            raise TFInvalidArgumentException(f"The map has no key {key}")
        return entry.value

    def set(self, key: Array, value: Array | None) -> TensorMap:
        """A copy in which the key has this value or, for None, is gone."""
        identity = _identity(key)
        index = hash(identity) % self.buckets.size
        bucket = dict(self.buckets.get(index) or ())
        old = bucket.pop(identity, None)
        if value is not None:
            bucket[identity] = _Entry(old.age if old else next(_ages), key, value)
        changed = TensorMap(self.buckets.set(index, bucket), self.size + (value is not None) - bool(old))
        return TensorMap.of(changed.entries()) if changed.size > _BUCKET_SIZE * self.buckets.size else changed

    def add(self, other: object) -> TensorMap:
        """It costs what the smaller holds, as the gradient of each lookup is a map of one entry."""
        sums, smaller = sorted((self, opened(other, TensorMap)), key=lambda x: -x.size)
        for entry in smaller.entries():
            found = sums.find(entry.key)
            sums = sums.set(entry.key, elements.add(found.value, entry.value) if found else entry.value)
        return sums

    def zeros_like(self) -> TensorMap:
        return TensorMap.of([])


def _identity(key: Array) -> Hashable:
    return key.dtype, key.shape, tuple(key.flat) if key.dtype.hasobject else key.tobytes()


@plain_kernel("EmptyTensorMap", shape=scalar_shape)
def empty_map() -> Array:
    """A map with no entries."""
    return handle(TensorMap.of([]))


@plain_kernel("TensorMapSize", shape=scalar_shape, fresh=True)
def size(input_handle: Array) -> int:
    """The number of entries in a map."""
    return opened(input_handle, TensorMap).size


@plain_kernel("TensorMapHasKey", shape=scalar_shape, fresh=True)
def has_key(input_handle: Array, key: Array) -> bool:
    """Whether a map has this key."""
    return opened(input_handle, TensorMap).find(key) is not None


@plain_kernel("TensorMapInsert", shape=scalar_shape)
def insert(input_handle: Array, key: Array, value: Array) -> Array:
    """A map in which `key` has this value."""
    return handle(opened(input_handle, TensorMap).set(key, value))


@plain_kernel("TensorMapErase", shape=scalar_shape)
def erase(input_handle: Array, key: Array) -> Array:
    """A map without `key`, which it must have."""
    found = opened(input_handle, TensorMap)
    found.value_of(key)
    return handle(found.set(key, None))


def _of_type(tensor: Array, dtype: DataType) -> Array:
    if tensor.dtype != dtype.numpy:
        raise TFInvalidArgumentException(f"The map holds {tensor.dtype}, not {dtype.label}")
    return tensor


@kernel("TensorMapLookup", shape=unknown)
def lookup(*, value_dtype: DataType) -> Kernel:
    """The value of a key that a map has."""
    return lambda input_handle, key: _of_type(opened(input_handle, TensorMap).value_of(key), value_dtype)


@kernel("TensorMapStackKeys", shape=unknown, fresh=True)
def stack_keys(*, key_dtype: DataType) -> Kernel:
    """The keys of a map along a new first axis."""

    def stack(input_handle: Array) -> Array:
        keys = [_of_type(entry.key, key_dtype) for entry in opened(input_handle, TensorMap).entries()]
        require(keys, "The map is empty, so the shape of its keys is not known")
        return elements.stacked(keys, None, key_dtype)

    return stack

"""A table with open addressing.

Its export is its buckets, and TensorFlow restores those as they are, so each key must lie where
TensorFlow's hash and probing would look for it.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from tfjava_py._dtypes import Array
from tfjava_py._resources.table import Entries, Table
from tfjava_py.exceptions import TFInvalidArgumentException

_TAKEN = -1
_FREE = np.iinfo(np.intp).max


class DenseTable(Table):
    _size: int
    _used: int
    """How many buckets hold a key, or the mark of a deleted one."""

    def __init__(
        self,
        container: str,
        name: str,
        entries: Entries,
        markers: list[Array],
        hashes: Callable[[Array], Array],
        buckets: int,
        max_load: float,
    ) -> None:
        """`markers` are the key of an empty bucket and, if keys can be removed, that of a deleted one."""
        super().__init__(container, name, entries)
        self._markers = [marker.reshape(-1) for marker in markers]
        self._hashes, self._initial_buckets, self._max_load = hashes, buckets, max_load
        self._clear()

    @property
    def size(self) -> int:
        return self._size

    def insert(self, keys: Array, values: Array) -> None:
        keys, values = self.entries.flat_pairs(keys, values)
        keys = self._usable(keys)
        buckets = len(self._keys)
        while self._size + len(keys) > buckets * self._max_load:
            buckets *= 2
        # A search for a missing key ends only at an empty bucket, and removing a key frees none.
        is_clogged = self._used > self._size and buckets - self._used < buckets * (1 - self._max_load) / 4
        if buckets > len(self._keys) or is_clogged:
            live = self._claims == _TAKEN
            self._rebuild(buckets, self._keys[live], self._values[live])
        rows = self._search(keys)
        if (is_new := rows < 0).any():
            rows[is_new] = self._place(keys[is_new])
        self._values[rows] = values

    def remove(self, keys: Array) -> None:
        if len(self._markers) < 2:
            raise TFInvalidArgumentException(f"{self} has no deleted_key, so no key can be removed")
        rows = self._locate(self.entries.flat_keys(keys))
        rows = np.unique(rows[rows >= 0])
        self._keys[rows], self._claims[rows] = self._markers[1], _FREE
        self._size -= len(rows)

    def export(self) -> tuple[Array, Array]:
        return self._keys.copy(), self._values.reshape(len(self._keys), -1).copy()

    def restore(self, keys: Array, values: Array) -> None:
        count = len(keys) if keys.ndim else 1
        key_size, value_size = len(self._markers[0]), math.prod(self.entries.value_shape)
        if (keys.size, values.size) != (count * key_size, count * value_size):
            raise TFInvalidArgumentException(
                f"keys and values must have shapes {[count, key_size]} and {[count, value_size]}, "
                f"but have {list(keys.shape)} and {list(values.shape)}"
            )
        keys, values = keys.reshape(count, key_size), values.reshape(count, *self.entries.value_shape)
        live = np.flatnonzero(~self._is_marker(keys))
        if count > len(live) and count.bit_count() == 1:
            self._keys, self._values, self._size = keys.copy(), values.copy(), len(live)
            self._claims = np.full(count, _FREE)
            self._claims[live] = _TAKEN
            self._used = count - self._count_empty(keys)
            if np.array_equal(self._search(keys[live]), live):
                return
        self._rebuild(max(2 << count.bit_length(), 4), keys[live], values[live])  # they were not buckets

    def _locate(self, keys: Array) -> Array:
        return self._search(self._usable(keys))

    def _usable(self, keys: Array) -> Array:
        keys = keys.reshape(len(keys), len(self._markers[0]))
        if self._is_marker(keys).any():
            raise TFInvalidArgumentException("The table's empty_key and deleted_key cannot be used as keys")
        return keys

    def _is_marker(self, keys: Array) -> Array:
        matches: Array = np.any([(keys == marker).all(1) for marker in self._markers], 0)
        return matches

    def _count_empty(self, keys: Array) -> int:
        return int(np.count_nonzero((keys == self._markers[0]).all(1)))

    def _first_buckets(self, keys: Array) -> Array:
        return self._hashes(keys).view(np.int64) & (len(self._keys) - 1)

    def _search(self, keys: Array) -> Array:
        """All the keys take their first step together, then those not settled their second, and so on."""
        rows, pending, buckets = np.full(len(keys), -1), np.arange(len(keys)), self._first_buckets(keys)
        for step in range(1, len(self._keys) + 1):
            met = self._keys.take(buckets, 0)
            found = (met == keys).all(1)
            rows[pending[found]] = buckets[found]
            goes_on = ~found & (met != self._markers[0]).any(1)
            if not goes_on.any():
                break
            pending, keys = pending[goes_on], keys[goes_on]
            buckets = (buckets[goes_on] + step) & (len(self._keys) - 1)
        return rows

    def _place(self, keys: Array) -> Array:
        """The buckets of new keys. Where two want one, the earlier gets it, as if they came one by one."""
        first: dict[object, int] = {}
        listed = keys[:, 0].tolist() if keys.shape[1] == 1 else map(tuple, keys.tolist())
        original = np.fromiter(map(first.setdefault, listed, range(len(keys))), np.intp, len(keys))
        placed = pending = np.fromiter(first.values(), np.intp, len(first))
        buckets, steps = self._first_buckets(keys), np.zeros(len(keys), np.intp)
        while len(pending):
            wanted = buckets[pending]
            before = self._claims[wanted]
            np.minimum.at(self._claims, wanted, pending)
            won = self._claims[wanted] == pending
            pending = np.concatenate([pending[~won], before[won & (before != _FREE)]])
            steps[pending] += 1
            buckets[pending] = (buckets[pending] + steps[pending]) & (len(self._keys) - 1)
        filled = buckets[placed]
        self._used += self._count_empty(self._keys[filled])
        self._keys[filled], self._claims[filled] = keys[placed], _TAKEN
        self._size += len(placed)
        return buckets.take(original)

    def _rebuild(self, buckets: int, keys: Array, values: Array) -> None:
        self._keys = np.tile(self._markers[0], (buckets, 1))
        self._values = self.entries.blank_values(buckets)
        self._claims = np.full(buckets, _FREE)  # while keys are being placed, also the position of a claimant
        self._size = self._used = 0
        self._values[self._place(keys)] = values

    def _clear(self) -> None:
        self._rebuild(self._initial_buckets, self._markers[0][None][:0], self.entries.blank_values(0))

"""Staging areas: tuples of tensors in order of arrival, or under integer keys."""

from __future__ import annotations

import heapq
import math
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence
from typing import Any

from tfjava_py._dtypes import Array, DataType
from tfjava_py._resources.blocking import Blocking, Element
from tfjava_py._resources.mutex import Wait
from tfjava_py.exceptions import TFInvalidArgumentException, TFResourceExhaustedException


def _bytes_of(tensors: Iterable[Array]) -> int:
    return sum(
        x.nbytes + (sum(len(item) for item in x.flat if isinstance(item, bytes)) if x.dtype.hasobject else 0)
        for x in tensors
    )


class Area(Blocking):
    """Bounded by a number of tuples and a number of bytes. Zero means no bound."""

    def __init__(self, container: str, name: str, settings: dict[str, Any]) -> None:
        super().__init__(container, name, settings)
        self.types: tuple[DataType, ...] = settings["dtypes"]
        self._capacity: float = settings["capacity"] or math.inf
        self._memory_limit: float = settings["memory_limit"] or math.inf
        self._bytes = 0
        self.whole: Any = deque()
        self.incomplete: dict[int, dict[int, Array]] = {}

    def clear(self) -> None:
        with self.changed:
            self.whole.clear()
            self.incomplete.clear()
            self._release(self._bytes)

    def _wait_for_room(self, size: int, wait: Wait, *, is_whole: bool = True) -> None:
        if size > self._memory_limit:
            raise TFResourceExhaustedException(
                f"Tensors of {size} bytes can never fit {self}, whose memory limit is {self._memory_limit}"
            )
        most = self._capacity if is_whole else math.inf
        wait(self.changed, lambda: len(self.whole) < most and self._bytes + size <= self._memory_limit)
        self.changed.notify_all()

    def _release(self, size: int) -> None:
        self._bytes -= size
        self.changed.notify_all()


class StagingArea(Area):
    def put(self, element: Element, wait: Wait) -> None:
        with self.changed:
            self._wait_for_room(size := _bytes_of(element), wait)
            self.whole.append(element)
            self._bytes += size

    def peek(self, index: int, wait: Wait) -> Element:
        with self.changed:
            wait(self.changed, lambda: index < len(self.whole))
            element: Element = self.whole[index]
            return element

    def take(self, wait: Wait) -> Element:
        with self.changed:
            element = self.peek(0, wait)
            self.whole.popleft()
            self._release(_bytes_of(element))
            return element


class MapStagingArea(Area):
    """A tuple may arrive in parts, and leave in parts once it has been whole."""

    def __init__(self, container: str, name: str, settings: dict[str, Any]) -> None:
        super().__init__(container, name, settings)
        self.whole = OrderedDict()  # a plain dict is slow to find its oldest key after removals
        self._heap: list[int] = []
        """The keys of `whole` and some that have left it, or nothing until the smallest is asked for."""

    def put(self, key: int, parts: dict[int, Array], wait: Wait) -> None:
        with self.changed:
            is_whole = len(parts) == len(self.types)
            self._wait_for_room(size := _bytes_of(parts.values()), wait, is_whole=is_whole)
            earlier = {} if is_whole else self.incomplete.get(key, {})
            if twice := earlier.keys() & parts:
                raise TFInvalidArgumentException(f"Key {key} already has component {min(twice)} in {self}")
            parts = earlier | parts
            self._bytes += size
            if len(parts) < len(self.types):
                self.incomplete[key] = parts
                return
            if earlier:
                del self.incomplete[key]
            if self.whole.setdefault(key, parts) is not parts:  # the first tuple under a key stays
                self._release(_bytes_of(parts.values()))
            elif 0 < len(self._heap) <= 2 * len(self.whole):
                heapq.heappush(self._heap, key)
            else:
                self._heap.clear()

    def peek(self, key: int, indices: Sequence[int], wait: Wait) -> Element:
        with self.changed:
            wait(self.changed, lambda: key in self.whole)
            parts = self.whole[key]
            if gone := set(indices) - parts.keys():
                raise TFInvalidArgumentException(
                    f"Component {min(gone)} of key {key} has already been removed from {self}"
                )
            return [parts[index] for index in indices]

    def take(self, key: int, indices: Sequence[int], wait: Wait) -> Element:
        with self.changed:
            element = self.peek(key, indices, wait)
            for index in indices:
                del self.whole[key][index]
            if not self.whole[key]:
                del self.whole[key]
            self._release(_bytes_of(element))
            return element

    def take_any(self, indices: Sequence[int], wait: Wait, *, smallest: bool) -> tuple[int, Element]:
        with self.changed:
            wait(self.changed, lambda: self.whole)
            key = self._smallest() if smallest else next(iter(self.whole))
            return key, self.take(key, indices, wait)

    def _smallest(self) -> int:
        self._heap = self._heap or sorted(self.whole)
        while self._heap[0] not in self.whole:
            heapq.heappop(self._heap)
        return self._heap[0]

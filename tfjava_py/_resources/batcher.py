"""Joining the inputs of concurrent runs into one batch, and handing tensors from run to run."""

from __future__ import annotations

import secrets
import time
from collections.abc import Hashable, Sequence
from typing import Any

from tfjava_py._dtypes import Array
from tfjava_py._resources.blocking import Blocking, Element
from tfjava_py._resources.mutex import Wait
from tfjava_py.exceptions import TFInvalidArgumentException


class Batcher(Blocking):
    def __init__(self, container: str, name: str, settings: dict[str, Any]) -> None:
        super().__init__(container, name, settings)
        self._most: int = settings["max_batch_size"]
        self._open: dict[int, Element] = {}

    def join(self, tensors: Element, wait: Wait) -> tuple[int, dict[int, Element]]:
        """A new id and, for the last to join a batch, all its members by id. The others get none.

        A batch ends when it is full, or when the wait of one of its members does.
        """
        key = secrets.randbits(63)
        with self.changed:
            if self._rows() + len(tensors[0]) > self._most:
                self._end()
            batch = self._open
            for other in batch.values():
                if (own := [x.shape[1:] for x in tensors]) != (theirs := [x.shape[1:] for x in other]):
                    raise TFInvalidArgumentException(f"Rows of shapes {own} cannot join a batch of {theirs}")
            batch[key] = tensors
            try:
                wait(self.changed, lambda: batch is not self._open or self._rows() >= self._most)
            except BaseException:
                del batch[key]
                raise
            if batch is self._open:
                self._end()
            return key, dict(batch) if key == next(reversed(batch)) else {}

    def _rows(self) -> int:
        return sum(len(tensors[0]) for tensors in self._open.values())

    def _end(self) -> None:
        self._open = {}
        self.changed.notify_all()


class Mailbox(Blocking):
    """Tensors that wait, under keys, for whoever comes to collect them."""

    def __init__(self, container: str, name: str, settings: dict[str, Any]) -> None:
        super().__init__(container, name, settings)
        self._letters: dict[Hashable, tuple[Array, float]] = {}

    def post(self, key: Hashable, tensor: Array, seconds: float = float("inf")) -> None:
        """What nobody collects within `seconds` may be dropped."""
        now = time.monotonic()
        with self.changed:
            self._letters = {key: letter for key, letter in self._letters.items() if letter[1] >= now}
            self._letters[key] = tensor, now + seconds
            self.changed.notify_all()

    def collect(self, keys: Sequence[Hashable], wait: Wait) -> list[Array] | None:
        """The tensors under all the keys, or None if the wait ends without them."""

        def are_there() -> bool:
            return all(key in self._letters for key in keys)

        with self.changed:
            wait(self.changed, are_there)
            return [self._letters.pop(key)[0] for key in keys] if are_there() else None

    def collect_any(self, preferred: Hashable, wait: Wait) -> Array:
        with self.changed:
            wait(self.changed, lambda: self._letters)
            key = preferred if preferred in self._letters else next(iter(self._letters))
            return self._letters.pop(key)[0]

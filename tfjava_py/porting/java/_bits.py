"""`java.util.BitSet`."""

import itertools
import operator
from typing import Any

_OPERATIONS: dict[str, Any] = {
    "and": operator.iand,
    "or": operator.ior,
    "xor": operator.ixor,
    "andNot": operator.isub,
}


class BitSet(set[int]):
    """The positions of the bits that are set. Methods take one position, or the two ends of a range."""

    @staticmethod
    def valueOf(data: bytes) -> "BitSet":
        return BitSet(bit for bit in range(8 * len(data)) if data[bit // 8] >> bit % 8 & 1)

    def set(self, start: int, end: int | None = None) -> None:
        self.update([start] if end is None else range(start, end))

    def flip(self, start: int, end: int | None = None) -> None:
        self.symmetric_difference_update([start] if end is None else range(start, end))

    def clear(self, start: int | None = None, end: int | None = None) -> None:
        self.difference_update(list(self) if start is None else [start] if end is None else range(start, end))

    def combine(self, operation: str, other: "BitSet") -> None:
        _OPERATIONS[operation](self, other)

    def nextSetBit(self, start: int) -> int:
        # Stepping is quick where bits are dense, and one pass over them all where they are sparse.
        for bit in range(start, start + len(self)):
            if bit in self:
                return bit
        return min((bit for bit in self if bit >= start), default=-1)

    def nextClearBit(self, start: int) -> int:
        return next(bit for bit in itertools.count(start) if bit not in self)

    def __str__(self) -> str:
        return f"{{{', '.join(map(str, sorted(self)))}}}"

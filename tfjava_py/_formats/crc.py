"""The masked CRC32C that guards checkpoints and TFRecord files."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import google_crc32c
import numpy as np

if TYPE_CHECKING:
    from tfjava_py._dtypes import Array

_Crc = TypeVar("_Crc", int, "Array")

_BLOCK = 1 << 20  # bytes; the library takes only `bytes`, so other buffers are copied a block at a time


def masked_crc(*parts: bytes | bytearray | memoryview | Array) -> int:
    """The checksum of the parts, joined. An array counts as its row-major bytes."""
    crc = 0
    for part in parts:
        if isinstance(part, bytes):
            crc = google_crc32c.extend(crc, part)
            continue
        octets = np.asarray(part).ravel().view(np.uint8)
        for start in range(0, octets.size, _BLOCK):
            crc = google_crc32c.extend(crc, octets[start : start + _BLOCK].tobytes())
    return _masked(crc)


class RunningCrc:
    """The checksum of bytes that come a part at a time."""

    def __init__(self) -> None:
        self._crc = 0

    def add(self, part: bytes) -> int:
        """The checksum of all the parts so far."""
        self._crc = google_crc32c.extend(self._crc, part)
        return _masked(self._crc)


def masked_crcs(records: list[bytes]) -> Array:
    """The checksum of each record, as uint32."""
    return _masked(np.fromiter(map(google_crc32c.value, records), np.uint32, len(records)))


def _masked(crc: _Crc) -> _Crc:
    return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF

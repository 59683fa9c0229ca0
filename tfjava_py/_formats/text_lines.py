"""Text files, a line at a time."""

from __future__ import annotations

import codecs
from collections.abc import Generator
from contextlib import closing
from itertools import chain

from tfjava_py._formats.contents import read_contents
from tfjava_py.exceptions import TFInvalidArgumentException

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def read_text(path: str, compression: str = "") -> Generator[bytes]:
    """The contents without a byte-order mark, in pieces of whole lines, each with its ending.

    Lines end in LF or CRLF, or in CR if the file starts with such lines only.
    """
    with closing(read_contents(path, compression)) as chunks:
        first = next(chunks, b"")
        if b"\0" in first and (first.startswith(_WIDE_MARKS) or _is_unmarked_utf16(first)):
            raise TFInvalidArgumentException(f"'{path}' seems to be in UTF-16 or UTF-32: save it as UTF-8")
        ending = b"\r" if b"\n" not in first and b"\r" in first[:-1] else b"\n"
        pending: list[bytes] = []
        for chunk in chain([first.removeprefix(codecs.BOM_UTF8)], chunks):
            if end := chunk.rfind(ending) + 1:
                yield b"".join([*pending, chunk[:end]])
                pending.clear()
            pending.append(chunk[end:])
        if any(pending):
            yield b"".join(pending)


def _is_unmarked_utf16(start: bytes) -> bool:
    low, high = sorted([start[0:64:2], start[1:64:2]], key=any)
    return len(start) >= 4 and all(high) and not any(low)


def read_lines(path: str, compression: str = "") -> Generator[bytes]:
    """The lines, without their endings. As in TensorFlow, a CR inside a line is dropped."""
    with closing(read_text(path, compression)) as pieces:
        has_feeds = False
        for piece in pieces:
            has_feeds = has_feeds or b"\n" in piece
            yield from (piece.replace(b"\r", b"") if has_feeds else piece).splitlines()

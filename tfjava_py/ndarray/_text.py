"""Text kept as byte strings."""

from __future__ import annotations

import codecs
from typing import Any

import numpy as np

from tfjava_py._dtypes import Array
from tfjava_py.exceptions import IllegalArgumentException
from tfjava_py.ndarray._convert import objects
from tfjava_py.ndarray._stores import Coordinates, Layer, read, write

# Unless a mark says otherwise, these are big-endian in Java. In Python they have the machine's byte order.
_MARKS = {
    "utf-16": (codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE),
    "utf-32": (codecs.BOM_UTF32_BE, codecs.BOM_UTF32_LE),
}


class Bytes(Layer):
    """Byte strings, which stay so whatever is written. The rule is the charset for text."""

    def read(self, at: Coordinates) -> Array:
        return read(self.inner, at)

    def write(self, at: Coordinates, values: Array) -> None:
        write(self.inner, at, encoded(values, self.rule))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.inner, dtype, copy=copy)


class Text(Bytes):
    """Byte strings read as text."""

    def read(self, at: Coordinates) -> Array:
        raw = read(self.inner, at)
        return objects(decode(each, self.rule) for each in raw.flat).reshape(raw.shape)

    __array__ = Layer.__array__


def charset_name(name: str) -> str:
    try:
        "".encode(name)  # not every codec is for text
        return codecs.lookup(name).name
    except LookupError:
        raise IllegalArgumentException(f"Unknown charset {name!r}") from None


def encoded(values: Array, charset: str) -> Array:
    items = values.ravel().tolist()
    return objects(each if type(each) is bytes else encode(each, charset) for each in items).reshape(
        values.shape
    )


def encode(item: Any, charset: str) -> bytes:
    if isinstance(item, bytes | bytearray | memoryview):
        return bytes(item)
    if not isinstance(item, str):
        raise IllegalArgumentException(f"A string tensor holds str or bytes, not {type(item).__name__}")
    try:
        return to_bytes(item, charset, "surrogateescape")
    except UnicodeEncodeError as error:
        raise IllegalArgumentException(str(error)) from None


def decode(item: bytes, charset: str) -> str:
    try:
        return to_text(item, charset, "surrogateescape")  # so that bytes that are not text survive a copy
    except UnicodeDecodeError:
        return to_text(item, charset, "replace")


def to_bytes(text: str, charset: str, errors: str) -> bytes:
    if charset not in _MARKS:
        return text.encode(charset, errors)
    mark = "\ufeff" if text and charset == "utf-16" else ""
    return (mark + text).encode(f"{charset}-be", errors)


def to_text(data: bytes, charset: str, errors: str) -> str:
    is_unmarked = charset in _MARKS and not data.startswith(_MARKS[charset])
    return data.decode(f"{charset}-be" if is_unmarked else charset, errors)

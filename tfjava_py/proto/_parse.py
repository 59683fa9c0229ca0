"""A message from whatever a user may hand over in its place."""

from __future__ import annotations

from typing import Any, Protocol, TypeAlias, TypeVar

from google.protobuf import text_format
from google.protobuf.message import DecodeError, Message

from tfjava_py.exceptions import IllegalArgumentException, TFInvalidArgumentException

M = TypeVar("M", bound=Message)


class Serializable(Protocol):
    """A message of any protobuf library, such as one of TensorFlow's own classes."""

    def SerializeToString(self) -> bytes: ...


MessageSource: TypeAlias = bytes | bytearray | memoryview | Serializable


def parse(message_class: type[M], source: object, what: str) -> M:
    """Read `source` as a `message_class`. `what` names the source in errors, as in "the session's config"."""
    if isinstance(source, message_class):
        return source
    name = message_class.DESCRIPTOR.name
    data = _wire_bytes(source, name, what)
    try:
        return message_class.FromString(data)
    except (DecodeError, UnicodeDecodeError) as error:
        raise TFInvalidArgumentException(f"Cannot read {what} as {name}: {error}") from error


def parse_text(message_class: type[M], text: str | bytes, what: str) -> M:
    """Read protobuf's text format, as found in .pbtxt files."""
    descriptor: Any = message_class.DESCRIPTOR
    try:
        decoded = text if isinstance(text, str) else text.decode()
        return text_format.Parse(decoded, message_class(), descriptor_pool=descriptor.file.pool)
    except (text_format.ParseError, ValueError, RecursionError) as error:
        raise TFInvalidArgumentException(f"Cannot read {what} as {descriptor.name} text: {error}") from error


def _wire_bytes(source: object, name: str, what: str) -> bytes:
    if isinstance(source, bytes):
        return source
    serialize = getattr(source, "SerializeToString", None)
    # The wire does not say what it holds, so the wrong kind of message would often parse, as nonsense.
    kind = getattr(getattr(source, "DESCRIPTOR", None), "name", name)
    if callable(serialize) and kind == name and not isinstance(source, type):
        return bytes(serialize())
    try:
        return memoryview(source).tobytes()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise IllegalArgumentException(
            f"Expected {name} or its bytes for {what}, but got {type(source).__name__}"
        ) from None

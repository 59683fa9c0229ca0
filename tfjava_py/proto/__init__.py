"""TensorFlow's wire messages: Java's `org.tensorflow.proto`. Protobuf is imported when the first is used."""

from tfjava_py._dtypes import DataType as DataType
from tfjava_py.proto._index import FILES as _FILES

_HOMES = {name: file for file, (*_, names) in _FILES.items() for name in names}

__all__ = sorted({*_HOMES, "ByteString", "DataType"})


def __getattr__(name: str) -> object:
    if name == "ByteString":
        from tfjava_py.proto._accessors import ByteString

        return ByteString
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tfjava_py.proto._pool import load

    return globals().setdefault(name, load(_HOMES[name])[name])


def __dir__() -> list[str]:
    return __all__

"""TensorFlow's wire messages: Java's `org.tensorflow.proto`. A class is built when it is first used."""

from tfjava_py._dtypes import DataType as DataType
from tfjava_py.proto._accessors import ByteString as ByteString
from tfjava_py.proto._pool import HOMES as _HOMES
from tfjava_py.proto._pool import exports_of as _exports_of

__all__ = sorted({*_HOMES, "ByteString"})


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, _exports_of(_HOMES[name])[name])


def __dir__() -> list[str]:
    return __all__

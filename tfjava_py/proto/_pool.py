"""The message classes, built a file at a time in a pool of our own, so as not to clash with TensorFlow's."""

import os
import threading
from importlib import import_module
from typing import Any

from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from tfjava_py.proto._index import FILES
from tfjava_py.proto._java import add_java_methods

_PACKAGE = "tfjava_py.proto"
_DESCRIPTORS = os.path.join(os.path.dirname(__file__), "descriptors.binpb")

_pool = DescriptorPool()
_lock = threading.RLock()  # so that racing threads all get the same classes
_loaded: dict[str, dict[str, object]] = {}


def load(file: str) -> dict[str, object]:
    """The messages and enums of a .proto file, by name."""
    with _lock:
        if file not in _loaded:
            _loaded[file] = _load_ours(file) if file in FILES else _load_well_known(file)
        return _loaded[file]


def _load_ours(file: str) -> dict[str, object]:
    start, end, imports, _ = FILES[file]
    for imported in imports:
        load(imported)
    with open(_DESCRIPTORS, "rb") as stream:
        added = _pool.AddSerializedFile(stream.read(end)[start:])
    return {
        **{name: _message_class(each, name) for name, each in added.message_types_by_name.items()},
        **{name: EnumTypeWrapper(each) for name, each in added.enum_types_by_name.items()},
    }


def _load_well_known(file: str) -> dict[str, object]:
    module = import_module(file.replace("/", ".").removesuffix(".proto") + "_pb2")
    _pool.AddSerializedFile(module.DESCRIPTOR.serialized_pb)
    return {}


def _reduce(message: Message) -> tuple[Any, ...]:
    """Pickle by class: protobuf would look a nested message up in its default pool."""
    return type(message), (), message.__getstate__()


def _message_class(descriptor: Any, qualified_name: str) -> type[Message]:
    message_class: Any = GetMessageClass(descriptor)
    message_class.__module__ = _PACKAGE
    message_class.__qualname__ = qualified_name
    message_class.__reduce__ = _reduce
    add_java_methods(message_class)
    for nested in descriptor.nested_types:
        setattr(message_class, nested.name, _message_class(nested, f"{qualified_name}.{nested.name}"))
    return message_class  # type: ignore[no-any-return]

"""TensorProto and TensorShapeProto, to arrays and back."""

from __future__ import annotations

import math
from collections.abc import Sequence

import attrs
import numpy as np

from tfjava_py import proto
from tfjava_py._dtypes import Array, DataType
from tfjava_py._ir.attributes import TensorAttr
from tfjava_py._ir.spec import Dims, show_dims
from tfjava_py.exceptions import TFInvalidArgumentException, TFUnimplementedException

_TYPES = {int(dtype): dtype for dtype in DataType}  # calling an enum is slow
VALUE_FIELDS = {
    "float32": "float_val",
    "float64": "double_val",
    "complex64": "scomplex_val",
    "complex128": "dcomplex_val",
    "int64": "int64_val",
    "uint32": "uint32_val",
    "uint64": "uint64_val",
    "bool": "bool_val",
}


@attrs.define(eq=False)
class VariantData:
    """An item of a variant tensor in the form that files hold: a name, some bytes and some tensors."""

    type_name: str
    metadata: bytes
    types: tuple[DataType, ...]
    tensors: Sequence[Array]


def read_variant(message: proto.VariantTensorDataProto) -> VariantData:
    tensors = list(map(read_tensor, message.tensors))
    types = tuple(tensor.dtype for tensor in tensors)
    return VariantData(message.type_name, message.metadata, types, [tensor.array for tensor in tensors])


def write_variant(item: object, message: proto.VariantTensorDataProto) -> None:
    """An item of another class can be written if it has a `to_data` method."""
    data = item.to_data() if hasattr(item, "to_data") else item
    if not isinstance(data, VariantData):
        raise TFUnimplementedException(f"A variant that holds a {type(item).__name__} cannot be serialized")
    message.type_name, message.metadata = data.type_name, data.metadata
    for array, dtype in zip(data.tensors, data.types, strict=True):
        write_tensor(array, dtype, message.tensors.add())


def read_type(number: int) -> DataType:
    dtype = _TYPES.get(number) or DataType.forNumber(number)
    if dtype is None:
        raise TFInvalidArgumentException(f"There is no data type number {number}")
    return dtype


def read_shape(message: proto.TensorShapeProto) -> Dims:
    if message.unknown_rank:
        return None
    return tuple([None if (size := dim.size) < 0 else size for dim in message.dim])


def write_shape(shape: Dims, message: proto.TensorShapeProto) -> None:
    message.SetInParent()
    message.unknown_rank = shape is None
    for size in shape or ():
        message.dim.add(size=-1 if size is None else size)


def read_tensor(message: proto.TensorProto) -> TensorAttr:
    """A read-only array. One value repeated takes no memory, however large the shape."""
    dtype = read_type(message.dtype)
    layout = message.tensor_shape
    shape = tuple([dim.size for dim in layout.dim[:]])  # a slice, as iterating ends in a costly exception
    if layout.unknown_rank or min(shape, default=0) < 0 or dtype is DataType.DT_INVALID:
        shown = show_dims(read_shape(layout))
        raise TFInvalidArgumentException(
            f"A tensor needs a type and a full shape, but is {dtype.label}{shown}"
        )
    size = math.prod(shape)
    if content := message.tensor_content:
        flat = (
            _unpack_strings(content, size) if dtype is DataType.DT_STRING else _unpack(content, size, dtype)
        )
    else:
        flat = _listed_values(message, dtype)[:size]
    try:
        array = _filled(flat, shape, dtype)
    except ValueError as error:
        raise TFInvalidArgumentException(f"A tensor of shape {list(shape)} is too large") from error
    array.setflags(write=False)
    return TensorAttr(array, dtype)


def write_tensor(array: Array, dtype: DataType, message: proto.TensorProto) -> None:
    message.dtype = dtype
    write_shape(array.shape, message.tensor_shape)
    if dtype is DataType.DT_RESOURCE:
        raise TFUnimplementedException("A resource handle cannot be serialized")
    if dtype is DataType.DT_VARIANT:
        for item in array.flat:
            write_variant(item, message.variant_val.add())
    elif dtype is DataType.DT_STRING:
        message.string_val.extend(array.flat)
    elif array.size > 1 and not any(array.strides) and array.dtype.kind in "fiub" and array.itemsize != 2:
        getattr(message, VALUE_FIELDS.get(dtype.label, "int_val")).append(array.flat[0].item())
    else:
        message.tensor_content = array.tobytes()


def _filled(flat: Array, shape: tuple[int, ...], dtype: DataType) -> Array:
    """A short list of values stands for one that repeats its last value, and an empty one for zeros."""
    size = math.prod(shape)
    if flat.size == size:
        return flat.reshape(shape)
    if not flat.size:
        flat = np.full(1, b"", object) if dtype is DataType.DT_STRING else np.zeros(1, dtype.numpy)
    if flat.size == 1:
        return np.broadcast_to(flat.reshape(()), shape)
    return np.concatenate([flat, np.broadcast_to(flat[-1:], size - flat.size)]).reshape(shape)


def _listed_values(message: proto.TensorProto, dtype: DataType) -> Array:
    storage = dtype.numpy
    if dtype.is_handle:
        return np.array([*map(read_variant, message.variant_val), *message.resource_handle_val], object)
    if dtype is DataType.DT_STRING:
        return np.array(message.string_val[:], object)
    if dtype.is_floating and storage.itemsize == 2:
        return np.array(message.half_val[:], np.int64).astype(np.uint16).view(storage)
    if dtype.is_floating and storage.itemsize == 1:
        return np.frombuffer(message.float8_val, storage)
    values = np.array(getattr(message, VALUE_FIELDS.get(dtype.label, "int_val"))[:], wire_type(dtype))
    return values[: values.size // 2 * 2].view(storage) if dtype.is_complex else values.astype(storage)


def wire_type(dtype: DataType) -> np.dtype[np.generic]:
    if dtype.is_complex:
        return np.dtype(f"f{dtype.numpy.itemsize // 2}")
    return dtype.numpy if dtype.label in VALUE_FIELDS else np.dtype(np.int32)


def _unpack(content: bytes, size: int, dtype: DataType) -> Array:
    if dtype.is_handle:
        raise TFUnimplementedException(f"A packed {dtype.label} tensor cannot be read")
    if len(content) != (expected := size * dtype.numpy.itemsize):
        raise TFInvalidArgumentException(
            f"A tensor of {size} {dtype.label} elements takes {expected} bytes, but has {len(content)}"
        )
    return np.frombuffer(content, dtype.numpy)


def _unpack_strings(content: bytes, count: int) -> Array:
    """Packed strings are all their lengths, as varints, and then all their bytes."""
    lengths: list[int] = []
    position = length = shift = 0
    while len(lengths) < count and position < len(content):
        byte = content[position]
        position, length, shift = position + 1, length | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            lengths.append(length)
            length = shift = 0
    if len(lengths) != count or position + sum(lengths) != len(content):
        raise TFInvalidArgumentException(f"{len(content)} bytes of content do not hold {count} strings")
    strings = np.empty(count, object)
    for index, length in enumerate(lengths):
        strings[index] = content[position : position + length]
        position += length
    return strings

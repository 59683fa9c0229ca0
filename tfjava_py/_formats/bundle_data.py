"""The bytes of one tensor in a checkpoint's data file, and their checksum."""

from __future__ import annotations

import math
from io import BufferedReader
from itertools import accumulate, pairwise

import numpy as np

from tfjava_py import proto
from tfjava_py._dtypes import Array, DataType
from tfjava_py._formats.crc import RunningCrc, masked_crc
from tfjava_py._formats.varint import decode_varint, encode_varint
from tfjava_py._ir.tensor_proto import read_variant, write_variant
from tfjava_py.exceptions import TensorFlowException, TFUnimplementedException

_CHECK_SIZE = 4


def encode(array: Array, dtype: DataType) -> tuple[bytes | memoryview, int]:
    if dtype is DataType.DT_RESOURCE:
        raise TFUnimplementedException("A resource handle cannot be saved; read the variable first")
    if dtype is DataType.DT_STRING:
        return _encode_strings(array.ravel().tolist())
    if dtype is DataType.DT_VARIANT:
        return _encode_variants(array.ravel().tolist())
    octets = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return octets.data, masked_crc(octets)


def decode(file: BufferedReader, size: int, dtype: DataType, shape: tuple[int, ...]) -> tuple[Array, int]:
    """The tensor in the next `size` bytes. Numbers go straight into their array."""
    count = math.prod(shape)
    if not dtype.numpy.hasobject:
        if size != count * dtype.numpy.itemsize:
            raise TensorFlowException(f"{size} bytes are not a {dtype.label} tensor of shape {list(shape)}")
        array = np.empty(shape, dtype.numpy)
        file.readinto(array.reshape(-1).view(np.uint8).data)
        return array, masked_crc(array)
    if count > size:
        raise TensorFlowException(f"{size} bytes cannot hold {count} elements")
    items, checksum = (_decode_strings if dtype is DataType.DT_STRING else _decode_variants)(
        file.read(size), count
    )
    return np.fromiter(items, object, count).reshape(shape), checksum


def _packed(checksum: int) -> bytes:
    return checksum.to_bytes(_CHECK_SIZE, "little")


def _encode_strings(strings: list[bytes]) -> tuple[bytes, int]:
    """The lengths are stored as varints, but checked as uint32."""
    lengths = list(map(len, strings))
    packed = np.array(lengths, "<u4")
    rest = b"".join([_packed(masked_crc(packed)), *strings])
    return b"".join([*map(encode_varint, lengths), rest]), masked_crc(packed, rest)


def _decode_strings(data: bytes, count: int) -> tuple[list[object], int]:
    lengths, position = [], 0
    for _ in range(count):
        length, position = decode_varint(data, position)
        lengths.append(length)
    ends = list(accumulate(lengths, initial=position + _CHECK_SIZE))
    if ends[-1] != len(data):
        raise TensorFlowException("the lengths of its strings do not add up")
    checksum = masked_crc(np.array(lengths, "<u4"), memoryview(data)[position:])
    return [data[start:end] for start, end in pairwise(ends)], checksum


def _encode_variants(items: list[object]) -> tuple[bytes, int]:
    """The lengths are stored as varints, but checked as uint64. Each check covers all before it."""
    stored, crc = [], RunningCrc()
    for item in items:
        write_variant(item, message := proto.VariantTensorDataProto())
        data = message.SerializeToString()
        check = _packed(crc.add(len(data).to_bytes(8, "little") + data))
        crc.add(check)
        stored += [encode_varint(len(data)), data, check]
    return b"".join(stored), crc.add(b"")


def _decode_variants(data: bytes, count: int) -> tuple[list[object], int]:
    items: list[object] = []
    checked, position = [], 0
    for _ in range(count):
        length, start = decode_varint(data, position)
        position = start + length + _CHECK_SIZE
        if position > len(data):
            raise TensorFlowException("the lengths of its variants do not add up")
        checked += [length.to_bytes(8, "little"), data[start:position]]
        items.append(read_variant(proto.VariantTensorDataProto.FromString(data[start : start + length])))
    return items, masked_crc(*checked)

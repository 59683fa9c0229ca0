"""The checkpoint of `Save` and `SaveSlices`: one sorted table, with the values inside."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from tfjava_py import proto
from tfjava_py._dtypes import Array, DataType
from tfjava_py._formats.checkpoint import Checkpoint, Piece, Stored, note, read_rows, reading, shown
from tfjava_py._formats.regions import Region
from tfjava_py._formats.sorted_table import encode_table
from tfjava_py._ir.tensor_proto import VALUE_FIELDS, read_tensor, read_type, wire_type, write_shape
from tfjava_py.exceptions import TensorFlowException, TFUnimplementedException


class OldCheckpoint(Checkpoint):
    def __init__(self, pattern: str, files: Sequence[str]) -> None:
        super().__init__(pattern)
        self._rows: dict[bytes, tuple[str, bytes]] = {}
        for path in files:
            with reading(path):
                rows = read_rows(path)
                for tensor in proto.SavedTensorSlices.FromString(rows[b""]).meta.tensor:
                    name, shape = tensor.name.encode(), tuple(dim.size for dim in tensor.shape.dim)
                    for region in (Region.read(part, shape) for part in tensor.slice):
                        note(self.tensors, name, read_type(tensor.type), region)
                        if (key := region.key(name)) not in rows:
                            raise TensorFlowException(f"it lacks a slice of {shown(name)}")
                        self._rows[key] = path, rows[key]

    def _piece(self, name: bytes, region: Region) -> Array:
        path, row = self._rows[region.key(name)]
        with reading(path):
            values = proto.SavedTensorSlices.FromString(row).data.data
            values.dtype = self.tensors[name].dtype
            values.ClearField("tensor_shape")
            write_shape(region.shape, values.tensor_shape)
            return read_tensor(values).array.copy()


def encode_old_checkpoint(pieces: Iterable[Piece]) -> bytes:
    tensors: dict[bytes, Stored] = {}
    rows = {}
    for piece in pieces:
        note(tensors, piece.name, piece.dtype, piece.region)
        row = proto.SavedTensorSlices()
        row.data.name = piece.name.decode()
        piece.region.write(row.data.slice)
        _list_values(piece.array.ravel(), piece.dtype, row.data.data)
        rows[piece.region.key(piece.name)] = row.SerializeToString()
    header = proto.SavedTensorSlices()
    header.meta.versions.producer = 1
    for name, stored in tensors.items():
        tensor = header.meta.tensor.add(name=name.decode(), type=stored.dtype)
        write_shape(stored.shape, tensor.shape)
        for region in stored.regions:
            region.write(tensor.slice.add())
    return encode_table({**rows, b"": header.SerializeToString()})


def _list_values(flat: Array, dtype: DataType, message: proto.TensorProto) -> None:
    """TensorFlow's reader of this format does not look at `tensor_content`."""
    if dtype.is_handle or (dtype.is_floating and flat.itemsize == 1):
        raise TFUnimplementedException(f"This format cannot hold {dtype.label}; use SaveV2")
    if dtype is DataType.DT_STRING:
        message.string_val.extend(flat)
    elif dtype.is_floating and flat.itemsize == 2:
        message.half_val.extend(flat.view(np.uint16).tolist())
    else:
        numbers = flat.view(wire_type(dtype)) if dtype.is_complex else flat.astype(wire_type(dtype))
        getattr(message, VALUE_FIELDS.get(dtype.label, "int_val")).extend(numbers.tolist())

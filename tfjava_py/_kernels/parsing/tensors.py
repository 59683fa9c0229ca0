"""Whole tensors as serialized messages."""

from __future__ import annotations

from itertools import accumulate, pairwise

import numpy as np

from tfjava_py import proto
from tfjava_py._formats import snappy
from tfjava_py._ir.tensor_proto import read_tensor, write_shape, write_tensor
from tfjava_py._kernels import Array, DataType, Dims, Kernel, Spec, kernel, require
from tfjava_py._kernels.context import handle
from tfjava_py._kernels.shapes import pattern, ranked, scalar_shape
from tfjava_py._kernels.text.elements import elements, tensor
from tfjava_py.exceptions import TFInvalidArgumentException
from tfjava_py.proto._parse import parse


def tensor_proto(x: Array, dtype: DataType) -> proto.TensorProto:
    """With every element written out, as TensorFlow does: a broadcast value would be written once."""
    message = proto.TensorProto()
    write_tensor(np.asarray(x, order="C"), dtype, message)
    return message


@kernel("SerializeTensor", shape=scalar_shape, fresh=True)
def serialize_tensor(*, T: DataType) -> Kernel:
    """A tensor as a serialized `TensorProto`."""
    return lambda x: tensor_proto(x, T).SerializeToString()


@kernel("ParseTensor", shape=pattern("() -> *"))
def parse_tensor(*, out_type: DataType) -> Kernel:
    """The tensor in a serialized `TensorProto`."""

    def parsed(serialized: Array) -> Array:
        found = read_tensor(parse(proto.TensorProto, serialized.item(), "the input"))
        _check_type(found.dtype, out_type)
        return found.array

    return parsed


def _check_type(found: DataType, expected: DataType) -> None:
    if found is not expected:
        raise TFInvalidArgumentException(
            f"Type mismatch: the tensor is {found.label}, but {expected.label} was asked for"
        )


@kernel("CompressElement", shape=scalar_shape)
def compress_element(*, input_types: tuple[DataType, ...]) -> Kernel:
    """Pack the tensors of a dataset's element into one Snappy-compressed variant."""

    def compress(components: list[Array]) -> Array:
        element = proto.CompressedElement()
        contents: list[bytes] = []
        for x, dtype in zip(components, input_types, strict=True):
            pieces = elements(x) if dtype is DataType.DT_STRING else [tensor_proto(x, dtype).tensor_content]
            metadata = element.component_metadata.add(dtype=dtype, uncompressed_bytes=map(len, pieces))
            write_shape(x.shape, metadata.tensor_shape)
            contents += pieces
        element.data = snappy.compress(b"".join(contents))
        return handle(element)

    return compress


def _uncompressed_shapes(
    compressed: Spec, *, output_types: tuple[DataType, ...], output_shapes: tuple[Dims, ...]
) -> list[Dims]:
    ranked(compressed, 0, "compressed")
    require(len(output_shapes) == len(output_types), "output_shapes and output_types must be equally long")
    return list(output_shapes)


@kernel("UncompressElement", shape=_uncompressed_shapes, declared=True)
def uncompress_element(*, output_types: tuple[DataType, ...]) -> Kernel:
    """The tensors that CompressElement packed."""

    def uncompress(compressed: Array) -> list[Array]:
        element = compressed.item()
        require(isinstance(element, proto.CompressedElement), "The input is not a compressed element")
        count = len(element.component_metadata)
        require(count == len(output_types), f"Expected {len(output_types)} components, but got {count}")
        data, start, components = snappy.decompress(element.data), 0, []
        for metadata, dtype in zip(element.component_metadata, output_types, strict=True):
            _check_type(DataType(metadata.dtype), dtype)
            bounds = list(accumulate(metadata.uncompressed_bytes, initial=start))
            pieces, start = [data[begin:end] for begin, end in pairwise(bounds)], bounds[-1]
            flat = tensor(pieces) if dtype is DataType.DT_STRING else np.frombuffer(pieces[0], dtype.numpy)
            components.append(flat.reshape([dim.size for dim in metadata.tensor_shape.dim]))
        return components

    return uncompress

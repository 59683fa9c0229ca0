import pickle
import struct
import subprocess
import sys

import numpy as np
import pytest

from tfjava_py import types
from tfjava_py._dtypes import DataType
from tfjava_py.exceptions import (
    BufferUnderflowException,
    IllegalArgumentException,
    IllegalRankException,
    IllegalStateException,
    UnsupportedOperationException,
)
from tfjava_py.ndarray import ByteNdArray, FloatNdArray, NdArrays, Shape
from tfjava_py.ndarray.buffer import DataBuffers
from tfjava_py.types import TBfloat16, TBool, TFloat32, TFloat64, TInt8, TInt32, TInt64, TUint8, TUint64
from tfjava_py.types._registry import TENSOR_CLASSES, wrap
from tfjava_py.types._tensor import Tensor
from tfjava_py.types.family import TFloating, TIntegral, TNumber

PLAIN = [dtype for dtype in TENSOR_CLASSES if not dtype.is_handle and dtype is not DataType.DT_STRING]


def test_every_data_type_has_a_public_class():
    assert set(TENSOR_CLASSES) == set(DataType) - {DataType.DT_INVALID}
    assert {cls.__name__ for cls in TENSOR_CLASSES.values()} == set(types.__all__)
    assert not hasattr(TNumber, "_DATA_TYPE")
    assert all(issubclass(TBfloat16, base) for base in (TFloating, TNumber, Tensor, FloatNdArray))
    assert all(issubclass(TUint8, base) for base in (TIntegral, ByteNdArray))
    assert not issubclass(TBool, TNumber)


@pytest.mark.parametrize("dtype", PLAIN, ids=str)
def test_each_type(dtype):
    cls = TENSOR_CLASSES[dtype]
    tensor = cls.tensorOf(Shape.of(2), lambda t: t.setObject(1, 1))
    assert (tensor.type(), tensor.dataType(), np.asarray(tensor).dtype) == (cls, dtype, dtype.numpy)
    assert (list(tensor), tensor.numBytes()) == ([0, 1], 2 * dtype.numpy.itemsize)
    raw = Tensor.of(int(dtype), Shape.of(2), tensor.asRawTensor().data())
    for same in cls.vectorOf(0, 1), cls.tensorOf(np.arange(2)), raw, pickle.loads(pickle.dumps(tensor)):
        assert (type(same), same, hash(same)) == (cls, tensor, hash(tensor))
    assert cls.sparseTensorOf([[1]], [1], [2]) == tensor
    assert repr(tensor).startswith(cls.__name__)
    assert not hasattr(tensor, "__dict__")


def test_factories_copy_and_numpy_does_not():
    source = np.zeros(2, np.float32)
    made = TFloat32.tensorOf(source), TFloat32.vectorOf(source), TFloat32.tensorOf(Shape.of(2), source)
    for tensor in *made, Tensor.of(TFloat32, Shape.of(2), source):
        assert not np.shares_memory(np.asarray(tensor), source)
        np.asarray(tensor)[0], np.asarray(tensor.get(1))[()] = 1, 2
        np.array(tensor)[0] = 9
        assert list(tensor) == [1, 2]
    assert np.asarray(wrap(source, DataType.DT_FLOAT)) is source


def test_numbers_keep_their_precision():
    assert TFloat64.vectorOf(0.1).getDouble(0) == 0.1
    assert TFloat64.tensorOf(Shape.of(1), DataBuffers.of([0.1])).getDouble(0) == 0.1
    assert list(TUint64.vectorOf(1, 2**64 - 1)) == [1, 2**64 - 1]
    assert TBfloat16.scalarOf(1 + 2**-9).getFloat() == 1


def test_unsigned_bytes_take_javas_signed_ones():
    tensor, signed = TUint8.vectorOf(-1, 200), bytearray(2)
    assert list(tensor) == list(TUint8.vectorOf(b"\xff\xc8")) == [255, 200]
    tensor.copyTo(DataBuffers.of(signed))
    assert signed == b"\xff\xc8"


def test_scalars_convert():
    assert (float(TFloat32.scalarOf(0.5)), int(TInt64.scalarOf(3)), bool(TBool.scalarOf(False))) == (
        0.5,
        3,
        False,
    )
    assert "abc"[TInt32.scalarOf(1)] == "b"
    assert TInt32.vectorOf(TInt32.scalarOf(1), np.array(2)) == NdArrays.vectorOf(1, 2)


def test_raw_data_is_the_same_memory():
    for tensor in TInt32.tensorOf([[1, 2], [3, 4]]), wrap(np.int32([[1, 3], [2, 4]]).T, DataType.DT_INT32):
        data = tensor.asRawTensor().data()
        assert bytes(data) == struct.pack("=4i", 1, 2, 3, 4)
        data.asInts().setInt(7, 1)
        assert tensor.getInt(0, 1) == 7
    assert str(tensor.asRawTensor()) == "DT_INT32 tensor with shape [2, 2]"


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: TInt32.scalarOf(2**31), IllegalArgumentException),
        (lambda: TInt8.scalarOf(200), IllegalArgumentException),
        (lambda: TUint8.scalarOf(256), IllegalArgumentException),
        (lambda: TUint64.vectorOf(-1, 2**63), IllegalArgumentException),
        (lambda: types.TInt4.scalarOf(8), IllegalArgumentException),
        (lambda: TBool.scalarOf(2), IllegalArgumentException),
        (lambda: TFloat32.vectorOf("1"), IllegalArgumentException),
        (lambda: TFloat32.tensorOf(None), IllegalArgumentException),
        (lambda: TFloat32.tensorOf([[1], [2, 3]]), IllegalArgumentException),
        (lambda: TFloat32.tensorOf(Shape.of(-1)), IllegalArgumentException),
        (lambda: TFloat32.scalarOf([1]), IllegalRankException),
        (lambda: TFloat32.tensorOf(Shape.of(3), DataBuffers.ofFloats(2)), BufferUnderflowException),
        (lambda: Tensor.of(TInt32, Shape.of(2), 7), IllegalArgumentException),
        (lambda: Tensor.of(TInt32, Shape.of(2), bytes(7)), IllegalArgumentException),
        (lambda: Tensor.of(TNumber, Shape.of(2)), IllegalArgumentException),
        (lambda: Tensor.of(types.TVariant, Shape.of()).asRawTensor().data(), UnsupportedOperationException),
        (lambda: TFloat32([1]), TypeError),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call()


def test_use_after_close_raises():
    with TInt32.tensorOf([[1, 2]]) as tensor:
        row, data = tensor.get(0), tensor.asRawTensor().data()
        views = [tensor, row, row[[1, 0]], tensor.withShape([2]), *tensor.scalars(), data, data.asInts()]
    tensor.close()
    for view in views:
        for use in np.asarray, lambda v: v.getObject(), lambda v: v.setObject(0):
            with pytest.raises(IllegalStateException, match="close"):
                use(view)
    with pytest.raises(IllegalStateException):
        tensor.numBytes()
    assert repr(tensor) == "TInt32(<closed>, shape=[1, 2])"


def test_importing_loads_nothing_heavy():
    code = "import sys, tfjava_py.types; print({'ml_dtypes', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

from typing import TypeVar, get_args

import numpy as np
import pytest

from tests.support import fetch
from tfjava_py import Operand
from tfjava_py.exceptions import IllegalArgumentException, TFInvalidArgumentException
from tfjava_py.ndarray import NdArrays, Shape
from tfjava_py.ndarray.buffer import DataBuffers
from tfjava_py.ndarray.index import Indices
from tfjava_py.op import Ops, RawOp
from tfjava_py.op.core import BooleanMask, Constant, StridedSlice
from tfjava_py.types import TBool, TFloat32, TFloat64, TInt32, TInt64, TString, TUint8

eager = Ops.create()
CUBE = np.arange(24, dtype=np.int32).reshape(2, 3, 4)


def seen(operand):
    return operand.type(), np.asarray(operand).tolist()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((Shape.of(2, -1),), (TInt64, [2, -1])),
        ((TFloat64, 0.1), (TFloat64, 0.1)),
        ((TString, []), (TString, [])),
        ((TInt32, 2.9), (TInt32, 2)),
        ((TUint8, -1), (TUint8, 255)),
        ((NdArrays.ofLongs(Shape.of(1)),), (TInt64, [0])),
        ((Shape.of(1, 2), DataBuffers.of(np.array([1, 2], np.float32))), (TFloat32, [[1, 2]])),
        ((TInt32, Shape.of(1), b"\1\1\0\0"), (TInt32, [257])),
        (("UTF-16LE", "a"), (TString, b"a\0")),
    ],
)
def test_the_overloads_of_constant(arguments, expected):
    assert seen(eager.constant(*arguments)) == expected


def test_the_other_ways_to_a_constant():
    assert seen(eager.array(1, 2)) == seen(eager.array([1, 2])) == (TInt32, [1, 2])
    assert seen(eager.array("ab", "c")) == (TString, [b"ab", b"c"])
    assert seen(eager.constantOfSameType(eager.constant(1.0), 2)) == (TFloat32, 2)
    with pytest.raises(IllegalArgumentException, match="rank 0"):
        Constant.scalarOf(eager.scope(), [1])
    with pytest.raises(IllegalArgumentException, match="string constant of int32"):
        eager.constant(TString, 1)


def test_zeros_and_ones(tf):
    assert seen(eager.zeros([2], TString)) == (TString, [b"", b""])
    assert seen(eager.ones(Shape.of(1, 1), TBool)) == (TBool, [[True]])
    assert tf.withName("z").zeros([2], TFloat32).op().name() == "z/Fill"
    with pytest.raises(IllegalArgumentException, match="no ones"):
        tf.ones([2], TString)


def test_slicing_by_indices_or_by_bounds():
    indices = Indices.at(-1), Indices.newAxis(), Indices.ellipsis(), Indices.slice(3, None, -2)
    np.testing.assert_array_equal(eager.stridedSlice(CUBE, *indices), CUBE[-1, None, ..., 3::-2])
    np.testing.assert_array_equal(eager.stridedSlice(CUBE, [1], [0], [1], StridedSlice.endMask(1)), CUBE[1:])


def test_assigning_to_a_slice(tf, session):
    assigned = tf.stridedSliceAssign(tf.variable([1, 2, 3]), [8, 9], Indices.even())
    assert fetch(session, assigned).tolist() == [8, 2, 9]


def test_a_variable_needs_an_initial_value_of_known_shape(tf):
    with pytest.raises(IllegalArgumentException, match="fully known shape"):
        tf.variable(tf.placeholder(TFloat32))


@pytest.mark.parametrize(("axis", "rank"), [(0, 1), (0, 2), (1, 2), (-1, 1), (0, 3)])
def test_masks_agree_with_numpy(axis, rank):
    first = axis % 3
    mask = np.random.default_rng(1).random(CUBE.shape[first : first + rank]) < 0.6
    key = (*[slice(None)] * first, mask)
    np.testing.assert_array_equal(eager.booleanMask(CUBE, mask, BooleanMask.axis(axis)), CUBE[key])
    for updates in -1, -CUBE[key]:
        expected = CUBE.copy()
        expected[key] = updates
        np.testing.assert_array_equal(eager.booleanMaskUpdate(CUBE, mask, updates, axis=axis), expected)


def test_a_mask_of_the_wrong_size_is_refused_when_building_or_else_when_running(tf, session):
    with pytest.raises(IllegalArgumentException, match=r"Mask shape \[1\]"):
        tf.booleanMask(CUBE, [True])
    mask = tf.placeholder(TBool, shape=Shape.of(-1))
    for masked in tf.booleanMask(CUBE, mask), tf.booleanMaskUpdate(CUBE, mask, 0):
        with pytest.raises(TFInvalidArgumentException):
            fetch(session, masked, feed={mask: [True, False, True]})


@pytest.mark.parametrize("size_type", [TInt32, TInt64])
@pytest.mark.parametrize(
    ("method", "arguments", "expected"),
    [
        ("flatten", [], [24]),
        ("size", [], 24),
        ("size", [2], [3]),
        ("numDimensions", [], 4),
        ("reduceDims", [-2], [2, 1, 12]),
        ("squeeze", [], [2, 3, 4]),
        ("head", [], [2]),
        ("tail", [], [4]),
        ("take", [3], [2, 1, 3]),
        ("takeLast", [2], [3, 4]),
        ("takeLast", [0], []),
    ],
)
def test_arithmetic_on_shapes(method, arguments, expected, size_type):
    shape = eager.shape(CUBE[:, None], size_type)
    operands = [eager.constant(size_type, argument) for argument in arguments]
    for rest in arguments, [*operands, size_type]:
        assert seen(getattr(eager.shape, method)(shape, *rest)) == (size_type, expected)


def test_shapes_can_be_extended_and_operands_reshaped():
    x = eager.constant(CUBE)
    assert seen(eager.shape.prepend(eager.shape.append(eager.shape(x), 5), [0, 1])) == (
        TInt32,
        [0, 1, 2, 3, 4, 5],
    )
    assert [eager.shape.flatten(x).shape(), eager.shape.reduceDims(x, 1).shape()] == [
        Shape.of(24),
        Shape.of(2, 12),
    ]


def test_an_array_or_a_buffer_of_bytes_makes_an_unsigned_constant():
    tf, buffer = Ops.create(), DataBuffers.of(np.array([-1, 1], np.int8))
    for constant in (tf.constant(NdArrays.wrap(Shape.of(2), buffer)), tf.constant(Shape.of(2), buffer)):
        assert constant.type() is TUint8
        assert np.asarray(constant.asTensor()).tolist() == [255, 1]


def test_the_other_bases_of_a_users_wrapper_hear_of_it():
    tags, element = [], TypeVar("element")

    class Tagged:
        def __init_subclass__(cls, tag, **keywords):
            super().__init_subclass__(**keywords)
            tags.append(tag)

    class Mine(RawOp, Operand[element], Tagged, tag="mine"):
        pass

    assert (tags, Mine.__parameters__, get_args(Mine[TInt32])) == (["mine"], (element,), (TInt32,))


def test_a_users_wrapper_may_have_an_index_of_its_own(tf, session):
    class Negated(RawOp, Operand):
        def __init__(self, ops, values, index):
            super().__init__(ops.math.neg(values[index]).op(), "Neg")
            self._index = index

        def asOutput(self):
            return self.op().output(0)

    for _ in range(2):
        assert seen(eager.math.add(Negated(eager, [1, 2, 3], 2), eager.constant(1))) == (TInt32, -2)
        assert fetch(session, tf.math.abs(Negated(tf, [1, 2, 3], 2))) == 3

import weakref

import numpy as np
import pytest

from tfjava_py import EagerSession, GradientTape
from tfjava_py.exceptions import IllegalArgumentException, IllegalStateException, TFInvalidArgumentException
from tfjava_py.ndarray import Shape
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32, TInt32


def test_ops_run_as_they_are_made():
    tf = Ops.create()
    total = tf.math.add(tf.constant([1, 2]), 3)
    assert (total.asTensor(), total.shape(), total.type()) == (TInt32.vectorOf(4, 5), Shape.of(2), TInt32)


def test_a_constant_follows_neither_its_source_nor_its_tensor():
    tf, source = Ops.create(), np.ones(2, np.int32)
    x = tf.constant(source)
    source[0] = 5
    tf.identity(x).asTensor().setInt(6, 1)
    x.asTensor().close()
    assert np.asarray(x).tolist() == [1, 1]


def test_what_needs_a_graph_is_refused():
    tf = Ops.create()
    for use in (
        lambda: tf.placeholder(TFloat32),
        lambda: tf.variable(1.0),
        lambda: tf.assign(tf.constant(1), 2),
    ):
        with pytest.raises(IllegalArgumentException, match="not valid in eager mode"):
            use()


def test_each_resource_variable_is_a_new_one():
    tf = Ops.create()
    handles = [tf.varHandleOp(TInt32, Shape.scalar()) for _ in range(2)]
    for value, handle in enumerate(handles):
        tf.assignVariableOp(handle, value)
    assert [tf.readVariableOp(handle, TInt32).asTensor().getInt() for handle in handles] == [0, 1]


def test_a_failure_names_the_op_its_inputs_and_the_line():
    tf = Ops.create()
    with pytest.raises(
        TFInvalidArgumentException, match=r"(?s)\(Add\).*x: int32\[2\], y: int32\[3\].*test_eager.py"
    ):
        tf.math.add([1, 2], [1, 2, 3])


def test_a_closed_session_cannot_be_used_and_the_default_cannot_be_closed():
    with EagerSession.create() as session:
        tf = Ops.create(session)
        x = tf.math.neg(tf.constant(1))
    for use in (
        x.asTensor,
        lambda: tf.math.neg(x),
        lambda: Ops.create().math.neg(x),
        EagerSession.getDefault().close,
    ):
        with pytest.raises(IllegalStateException):
            use()


def test_a_result_does_not_keep_its_inputs_alive():
    tf = Ops.create()
    x = tf.constant([1.0, 2.0])
    watched = weakref.ref(x.op()._arrays[0])
    y = tf.math.neg(x)
    del x
    assert (watched(), np.asarray(y).tolist()) == (None, [-1, -2])


def test_a_repeated_call_tells_apart_its_plain_values_and_attributes():
    tf = Ops.create()
    x, matrix = tf.constant([1.0, 2.0]), tf.constant([[1.0, 2.0], [3.0, 4.0]])
    for _ in range(2):
        assert [np.asarray(x / zero)[0] for zero in (0.0, -0.0)] == [np.inf, -np.inf]
        assert [np.asarray(tf.reduceSum(matrix, axis)).tolist() for axis in (0, 1, [0, 1])] == [
            [4, 6],
            [3, 7],
            10,
        ]
        assert np.asarray(tf.reduceSum(matrix, 0, keepDims=True)).tolist() == [[4, 6]]
        with pytest.raises(TFInvalidArgumentException, match="keep_dims"):
            tf.reduceSum(matrix, 0, keepDims=1)


@pytest.mark.parametrize("large", ["x" * 100_000, np.ones((8, 8, 8)).tolist()], ids=["text", "numbers"])
def test_a_large_plain_value_is_not_kept(large):
    with EagerSession.create() as session:
        watched = weakref.ref(Ops.create(session).identity(large).op()._arrays[0])
        assert watched() is None


def test_a_tape_sees_a_call_that_has_been_made_before():
    tf = Ops.create()
    x = tf.constant([1.0, 2.0])
    for _ in range(2):
        tf.reduceSum(x * 3 * x, 0)
        with GradientTape(tf) as tape:
            y = tf.reduceSum(x * 3 * x, 0)
        assert np.asarray(tape.gradient(y, x)).tolist() == [6, 12]

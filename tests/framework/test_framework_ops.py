import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import fetch
from tfjava_py.exceptions import IllegalArgumentException
from tfjava_py.framework.op import FrameworkOps
from tfjava_py.framework.op.sets import Sets
from tfjava_py.framework.utils import ShapeUtils, SparseTensor
from tfjava_py.ndarray import Shape
from tfjava_py.types import TFloat64, TInt32

A, B = np.arange(24.0).reshape(2, 3, 4), np.arange(24.0).reshape(3, 4, 2) - 9
EAGER = FrameworkOps.create()


@pytest.mark.parametrize("shape", [Shape.of(2, 3, 4), Shape.of(-1, 3, 4), Shape.unknown()])
@pytest.mark.parametrize("axes", [0, 2, [0, -1], [[-1, 0], [1, 2]], [[0, 1, 2], [2, 0, 1]]])
def test_tensordot_is_numpys(tf, graph, session, axes, shape):
    a, expected = tf.placeholder(TFloat64, shape=shape), np.tensordot(A, B, axes)
    for given in (axes, tf.constant(axes)):
        product = FrameworkOps.create(tf).math.tensordot(a, B, given)
        assert_allclose(fetch(session, product, feed={a: A}), expected, strict=True)
        assert shape.hasUnknownDimension() or product.shape() == Shape.of(expected.shape)
    gradient = fetch(session, graph.addGradients(product, [a])[0], feed={a: A})
    assert_allclose((gradient * A).sum(), expected.sum())


def test_matmul_of_matrices_and_of_batches():
    c = A + 1j * A[::-1]
    assert_allclose(EAGER.linalg.matmul(A[0], A[1], False, True), A[0] @ A[1].T)
    assert_allclose(EAGER.linalg.matmul(c, c, transposeA=True), c.mT @ c)
    assert_allclose(EAGER.linalg.matmul(c, c, adjointB=True), c @ c.mT.conj())
    assert_allclose(EAGER.linalg.matmul(c[0], c[1], adjointA=True), c[0].T.conj() @ c[1])


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("axes", [None, [1], [0, -1]])
def test_log_sum_exp_does_not_overflow(axes, keep):
    expected = np.logaddexp.reduce(A * 100, axes and tuple(axes), keepdims=keep)
    assert_allclose(np.asarray(EAGER.math.reduceLogSumExp(A * 100, axes, keep)), expected, strict=True)


def test_small_formulas():
    assert_allclose(EAGER.math.l2Normalize([[3.0, 4], [0, 0]], [1]), [[0.6, 0.8], [0, 0]], rtol=1e-6)
    assert_allclose(EAGER.math.confusionMatrix([0, 1, 1], [1, 1, 1]), [[0, 1], [0, 2]])
    assert_allclose(EAGER.math.confusionMatrix([0], [0], [0.5], 2), [[0.5, 0], [0, 0]])
    assert_allclose(EAGER.math.allAxes(A), [0, 1, 2])


def test_sigmoid_cross_entropy_is_right_at_zero_and_far_from_it(tf, graph, session):
    logits = tf.constant([-1000.0, 0, 1000])
    loss = FrameworkOps.create(graph).nn.sigmoidCrossEntropyWithLogits([1, 1, 1], logits)
    assert_allclose(
        fetch(session, loss, *graph.addGradients(loss, [logits])), [[1000, np.log(2), 0], [-1, -0.5, 0]]
    )


def test_sets(tf, session):
    a, b, sets = [[3, 1, 2], [5, 5, 4]], [[2, 9], [4, 5]], FrameworkOps.create(tf).sets
    fed = tf.placeholder(TInt32)
    results = (
        sets.difference(a, b),
        sets.difference(a, b, False),
        sets.union(fed, b),
        Sets.intersection(tf.scope(), a, b),
    )
    assert [x.tolist() for x in fetch(session, *results, feed={fed: a})] == [
        [[1, 3], [0, 0]],
        [[9], [0]],
        [[1, 2, 3, 9], [4, 5, 0, 0]],
        [[2, 0], [4, 5]],
    ]
    assert results[0].shape() == Shape.of(2, 2)


def test_scopes_carry_over(tf):
    first = tf.noOp()
    result = FrameworkOps.create(tf).withSubScope("a").withControlDependencies([first]).nn.gelu([1.0])
    assert result.op().name().startswith("a/")
    assert result.op().controlInputs() == {first.op()}


def test_utilities(tf):
    assert ShapeUtils.toShape(tf.scope(), tf.constant([2, 3]) * 2) == Shape.of(4, 6)
    assert ShapeUtils.getLongArray(TInt32.vectorOf(1, 2)) == [1, 2]
    assert ShapeUtils.reduce(Shape.of(2, 3, 4), 2) == Shape.of(2, 12)
    assert ShapeUtils.reduce(Shape.of(2, -1, 4), 1).asArray() == [-1]
    parts = tf.constant([[0]]), tf.constant([1.0]), tf.constant([2])
    sparse = SparseTensor(*parts)
    assert (sparse.getIndices(), sparse.getValues(), sparse.getDenseShape()) == parts


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: EAGER.math.tensordot(A, B, 4), "Cannot sum over 4"),
        (lambda: EAGER.math.tensordot(A, B, [[1, 2], [1, 0]]), "Cannot pair axes of sizes"),
        (lambda: EAGER.math.confusionMatrix([-1], [0]), "must be in"),
        (lambda: EAGER.linalg.matmul(A, A, True, adjointA=True), "Only one of"),
        (lambda: EAGER.nn.sigmoidCrossEntropyWithLogits([1.0], [1.0, 2.0]), "shape"),
        (lambda: EAGER.nn.sparseSoftmaxCrossEntropyWithLogits([0, 0], A), "must be like the logits"),
        (lambda: ShapeUtils.getLongArray([0.5]), "integers"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(IllegalArgumentException, match=message):
        misuse()


def test_the_confusion_matrix_of_no_samples_is_empty():
    nothing = np.zeros(0, np.int32)
    assert np.asarray(FrameworkOps.create().math.confusionMatrix(nothing, nothing)).shape == (0, 0)

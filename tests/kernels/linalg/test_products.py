import tracemalloc

import numpy as np
import pytest

from tests.support import fetch, refuses, run_op
from tfjava_py._dtypes import DataType
from tfjava_py.types import TFloat32


def test_mat_mul_transposes_without_conjugating(random):
    a, b = random(3, 2), random(4, 3)
    np.testing.assert_allclose(run_op("MatMul", a, b, transpose_a=True, transpose_b=True), (b @ a).T)


@pytest.mark.parametrize(
    ("x", "y"), [((2, 1, 3, 4), (5, 2, 4)), ((2, 3, 4), (5, 4)), ((2, 3, 1), (2, 2, 1)), ((2, 3, 0), (2, 0))]
)
def test_batch_mat_mul_broadcasts_and_conjugates(random, x, y):
    x, y = random(*x), random(*y)
    expected = np.einsum("...ij,...kj->...ik", x, y.conj())
    np.testing.assert_allclose(run_op("BatchMatMulV2", x, y, adj_y=True), expected, strict=True)


@pytest.mark.parametrize("peak", [2**15, 2**30])
def test_large_integer_products_wrap_exactly(peak):
    a = np.random.default_rng(0).integers(-peak, peak, (64, 64), np.int32)
    np.testing.assert_array_equal(run_op("MatMul", a, a), np.einsum("ij,jk", a, a), strict=True)


def test_batch_mat_mul_v3_multiplies_in_the_type_of_its_result():
    assert (
        run_op("BatchMatMulV3", np.int8([[100, -1]]), np.uint8([[200], [1]]), Tout=DataType.DT_INT32) == 19999
    )


def test_cross():
    assert run_op("Cross", [1, 0, 0], [0, 2, 0]).tolist() == [0, 0, 2]


def test_shapes_that_disagree_are_refused():
    refuses("inner sizes", "MatMul", np.ones((2, 3)), np.ones((2, 3)))
    refuses("batch shapes", "BatchMatMul", np.ones((1, 2, 2)), np.ones((3, 2, 2)))


def test_steps_that_share_constant_weights_share_one_copy_of_them(tf, session):
    matrix = np.roll(np.eye(256, dtype=np.float32), 1, 1)
    row = np.arange(256, dtype=np.float32)[None]
    weights = tf.constant(matrix)
    x = y = tf.placeholder(TFloat32)
    for _ in range(40):
        y = tf.linalg.matMul(y, weights)
    fetch(session, y, feed={x: row})
    tracemalloc.start()
    try:
        compiled = fetch(session, y, feed={x: row})
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    np.testing.assert_array_equal(compiled, np.roll(row, 40))
    assert kept < 20 * matrix.nbytes

import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import build_op, fetch, run_op
from tfjava_py.types import TFloat64

pytest.importorskip("scipy")


def test_the_exponential_undoes_the_logarithm(random):
    x = random(2, 3, 3).astype(complex)
    assert_allclose(run_op("MatrixExponential", run_op("MatrixLogarithm", x)), x)


def test_square_root(random):
    x = random(2, 3, 3) + 5 * np.eye(3)
    assert_allclose(run_op("MatrixSquareRoot", x @ x), x)


def test_what_does_not_exist_is_nan():
    assert np.isnan(run_op("MatrixSquareRoot", -np.eye(2))).all()
    assert np.isnan(run_op("MatrixLogarithm", np.ones((2, 2), complex))).all()


def test_concurrent_runs_leave_the_warning_filters_alone(tf, session, monkeypatch):
    def slow_root(matrix):
        time.sleep(matrix.item())  # so that the run which starts first would also end first
        return np.sqrt(matrix)

    monkeypatch.setattr("scipy.linalg.sqrtm", slow_root)
    x = tf.placeholder(TFloat64)
    root = build_op(tf, "MatrixSquareRoot", x).output(0)
    fetch(session, root, feed={x: np.zeros((1, 1))})
    before = list(warnings.filters)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda seconds: fetch(session, root, feed={x: np.full((1, 1), seconds)}), [0.03, 0.06]))
    assert warnings.filters == before

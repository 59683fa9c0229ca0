import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import refuses, run_op
from tfjava_py._dtypes import DataType


def test_self_adjoint_eig_reads_the_lower_triangle(random):
    x = random(2, 3, 3)
    x = x + x.mT.conj()
    values, vectors = run_op("SelfAdjointEigV2", np.tril(x))
    assert_allclose(x @ vectors, vectors * values[:, None])
    assert_allclose(run_op("SelfAdjointEigV2", x, compute_v=False)[0], np.sort(values))


def test_the_old_self_adjoint_eig_packs_its_results():
    assert np.abs(run_op("SelfAdjointEig", np.diag([3.0, 2.0]))).tolist() == [[2, 3], [0, 1], [1, 0]]


def test_eig_sorts_by_magnitude(random):
    x = random(2, 4, 4)
    values, vectors = run_op("Eig", x, Tout=DataType.DT_COMPLEX128)
    assert_allclose(x @ vectors, vectors * values[:, None])
    assert (np.diff(np.abs(values)) >= 0).all()
    refuses("not finite", "Eig", np.float32([[np.nan]]), Tout=DataType.DT_COMPLEX64)


@pytest.mark.parametrize("full", [False, True])
def test_svd(random, full):
    x = random(2, 3, 5)
    values, left, right = run_op("Svd", x, full_matrices=full)
    assert right.shape == (2, 5, 5 if full else 3)
    assert_allclose((left * values[:, None]) @ right[..., :3].mT.conj(), x)


def test_svd_spoils_only_the_matrix_that_is_not_finite():
    assert_allclose(run_op("Svd", [[[np.inf]], [[-2.0]]], compute_uv=False)[0], [[np.nan], [2]])


def test_eig_keeps_the_precision():
    refuses("precision of the input", "Eig", np.eye(2, dtype=np.float32), Tout=DataType.DT_COMPLEX128)

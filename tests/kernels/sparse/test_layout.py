import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.sparse.examples import assert_same, dense_arrays, int64, sparse
from tests.support import refuses, run_op


@settings(max_examples=10)
@given(dense_arrays())
def test_reshape_moves_entries_as_numpy_does(x):
    indices, _, shape = sparse(x)
    expected = sparse(x.reshape(x.shape[-1], -1))
    assert_same(run_op("SparseReshape", indices, shape, int64([x.shape[-1], -1])), expected[::2])


@pytest.mark.parametrize(
    ("shape", "message"),
    [([-1, -1], "only one"), ([4], "differ"), ([4, -1], "differ"), ([0, -1], "beside a 0")],
)
def test_reshape_refuses(shape, message):
    refuses(message, "SparseReshape", int64([[0, 1]]), int64([2, 3]), int64(shape))


def test_reorder_sorts_indices_too_large_to_flatten():
    indices = int64([[2**62, 1], [3, 2**62], [3, 0]])
    got = run_op("SparseReorder", indices, ["a", "b", "c"], int64([2**62 + 1] * 2))
    assert_same(got, (indices[::-1], [b"c", b"b", b"a"]))


@settings(max_examples=10)
@given(dense_arrays(count=2), st.sampled_from([0, -1]))
def test_concat_agrees_with_numpy(parts, axis):
    got = run_op("SparseConcat", *map(list, zip(*map(sparse, parts), strict=True)), concat_dim=axis)
    assert_same(got, sparse(np.concatenate(parts, axis)))


def test_concat_refuses_other_sizes_that_differ():
    parts = zip(sparse(np.eye(2)), sparse(np.eye(3)), strict=True)
    refuses("may differ only on axis 0", "SparseConcat", *map(list, parts), concat_dim=0)


def test_slice_stops_at_the_edge_and_its_gradient_goes_back():
    x = np.arange(12.0).reshape(3, 4) % 3
    got = run_op("SparseSlice", *sparse(x), int64([1, 2]), int64([9, 1]))
    assert_same(got, sparse(x[1:, 2:3]))
    kept = np.zeros_like(x)
    kept[1:, 2:3] = x[1:, 2:3]
    assert_same([run_op("SparseSliceGrad", got[1], sparse(x)[0], int64([1, 2]), got[0])], [kept[x != 0]])


def test_split_puts_the_longer_pieces_first():
    x = np.arange(10).reshape(2, 5) % 3
    got = run_op("SparseSplit", int64(-1), *sparse(x), num_split=3)
    for at, piece in enumerate(np.array_split(x, 3, 1)):
        assert_same(got[at::3], sparse(piece))
    refuses("cannot be split into 3", "SparseSplit", int64(0), *sparse(x), num_split=3)
    refuses("out of bounds", "SparseSplit", int64(0), int64([[2]]), [1], int64([2]), num_split=2)


def test_split_keeps_the_order_of_entries_and_leaves_empty_pieces():
    indices = int64([[299, 0], [0, 1], [299, 1], [0, 0]])
    got = run_op("SparseSplit", int64(0), indices, [1, 2, 3, 4], int64([300, 2]), num_split=300)
    assert [part.tolist() for part in got[::300]] == [[[0, 1], [0, 0]], [2, 4], [1, 2]]
    assert [part.tolist() for part in got[299::300]] == [[[0, 0], [0, 1]], [1, 3], [1, 2]]
    assert [part.shape for part in got[1::300]] == [(0, 2), (0,), (2,)]

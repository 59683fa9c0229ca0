import time

import numpy as np
import pytest

from tests.support import build_op, fetch, refuses, run_op
from tfjava_py import Graph, Session
from tfjava_py.op import Ops

X = np.float32([[-np.inf, -1, 0], [4, np.nan, np.nan]])


@pytest.mark.parametrize("op_type", ["Copy", "CheckPinned", "DebugGradientIdentity"])
def test_identities(op_type):
    np.testing.assert_array_equal(run_op(op_type, X), X)


def test_a_watch_publishes_nothing(tmp_path):
    assert run_op("DebugIdentityV2", 3, debug_urls=[f"file://{tmp_path}"]) == 3
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (2, [9, 1]),
        (3, [9, 6, 1, 0, 2]),
        (4, [9, -1, 1, 2, 6, 1, 0, 2, 1, 1, 1]),
        (5, [9, 1, 2, 6, 2, 3, 0, 0, 0, 0]),
        (8, [-np.inf, 0, np.nan]),
    ],
)
def test_summary_modes(mode, expected):
    np.testing.assert_array_equal(
        run_op("DebugNumericSummaryV2", X, tensor_debug_mode=mode, tensor_id=9), expected
    )


def test_counts_and_moments():
    assert run_op("DebugNanCount", X).tolist() == [2]
    expected = [1, 6, 2, 1, 1, 1, 1, 0, -1, 4, 1, 14 / 3, 1, 2, 2, 3]
    np.testing.assert_allclose(run_op("DebugNumericSummary", X), expected)


def test_a_timestamp_is_taken_in_each_run():
    graph = Graph()
    now, session = build_op(Ops.create(graph), "Timestamp").output(0), Session(graph)
    for _ in range(3):
        assert time.time() <= fetch(session, now) <= time.time()


def test_a_watched_variable_can_still_be_assigned(tf, session):
    variable = build_op(tf, "VariableV2", shape=[], dtype=np.int32).output(0)
    watched = build_op(tf, "DebugGradientRefIdentity", variable).output(0)
    assert fetch(session, tf.assign(watched, 3)) == fetch(session, variable) == 3


def test_a_numeric_summary_refuses_complex_numbers():
    refuses("Only real numbers", "DebugNumericSummary", np.complex64([1j]))

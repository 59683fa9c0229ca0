import contextvars
import threading
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from tests.support import fetch
from tfjava_py._kernels import parallel
from tfjava_py._kernels.parallel import THREADS, product, share, share_rounds
from tfjava_py.exceptions import TFInvalidArgumentException
from tfjava_py.types import TFloat32


def with_threads(count, function, *arguments):
    context = contextvars.Context()
    context.run(THREADS.set, count)
    return context.run(function, *arguments)


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_work_is_shared_among_as_many_threads_as_are_allowed(threads):
    meeting, seen = threading.Barrier(threads, timeout=30), {}

    def task(item):
        meeting.wait()
        seen[item] = threading.get_ident()

    with_threads(threads, share, task, range(8))
    assert (sorted(seen), len(set(seen.values()))) == (list(range(8)), threads)


def test_an_error_in_any_thread_reaches_the_caller_and_sharing_goes_on():
    for bad in range(4):
        with pytest.raises(ZeroDivisionError):
            with_threads(2, share, lambda item: 1 / item, [item - bad for item in range(4)])
    done = []
    with_threads(2, share, lambda outer: share(done.append, range(outer)), [2, 3])
    assert sorted(done) == [0, 0, 1, 1, 2]


@pytest.mark.parametrize(("threads", "lanes"), [(1, 1), (1, 3), (2, 2), (4, 4), (2, 5)])
def test_a_round_ends_before_the_next_begins_and_a_lane_has_one_thread(threads, lanes):
    rounds, seen = [[(number, item) for item in range(number % 7 + 1)] for number in range(50)], []

    def task(item, lane):
        time.sleep(0)
        seen.append((item, lane, threading.get_ident()))

    with_threads(threads, share_rounds, task, rounds, lanes)
    items = [item for items in rounds for item in items]
    assert sorted(item for item, _, _ in seen) == items
    assert [number for (number, _), _, _ in seen] == [number for number, _ in items]
    assert len({(lane, thread) for _, lane, thread in seen}) == len({lane for _, lane, _ in seen})


@pytest.mark.parametrize("bad", range(1, 7))
def test_an_error_in_a_round_ends_the_waiting_and_the_later_rounds(bad):
    done = []
    with pytest.raises(ZeroDivisionError):
        with_threads(
            3,
            share_rounds,
            lambda item, _: done.append(item + 0 / (item - bad)),
            [[1, 2, 3], [4, 5, 6], [7]],
            3,
        )
    assert 7 not in done


@pytest.mark.parametrize(("rows", "columns"), [(301, 200), (7, 9001)])
def test_a_shared_product_is_the_product(rows, columns):
    rng = np.random.default_rng(0)
    a, b = rng.random((rows, 150)), rng.random((columns, 150)).T
    np.testing.assert_allclose(with_threads(3, product, a, b), a @ b, rtol=1e-12)


def test_blas_has_its_threads_back_after_a_run_even_a_failed_one(tf, session):
    def blas_threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    x = tf.placeholder(TFloat32)
    y = tf.debugging.checkNumerics(tf.linalg.matMul(x, x), "y")
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        fetch(session, y, feed={x: np.ones((200, 200), np.float32)})
        with pytest.raises(TFInvalidArgumentException) as kept:
            fetch(session, y, feed={x: np.full((200, 200), 1e30, np.float32)})
        assert (blas_threads(), "+Inf" in str(kept.value)) == (before, True)


def test_a_task_has_one_thread_whether_or_not_the_workers_are_busy():
    def counts():
        THREADS.set(3)
        seen = []
        share(lambda _: seen.append(THREADS.get()), range(3))
        return [*seen, THREADS.get()]

    assert contextvars.Context().run(counts) == [1, 1, 1, 3]
    with parallel._pool.lock:
        assert contextvars.Context().run(counts) == [1, 1, 1, 3]

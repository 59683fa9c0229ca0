from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.nn.references import close, normal, windows
from tests.support import fetch
from tfjava_py._kernels.nn.window import Span, Window
from tfjava_py._kernels.nn.winograd import Tiling
from tfjava_py.types import TFloat32
from tools.audit import compiled_at_once

PADDING = st.tuples(st.integers(0, 4), st.integers(0, 4))
ONES = [1, 1, 1, 1]


@settings(max_examples=40)
@given(
    size=st.sampled_from([3, 5]),
    step=st.sampled_from([2, 4]),
    shape=st.tuples(st.integers(1, 3), st.integers(5, 11), st.integers(5, 11)),
    paddings=st.tuples(PADDING, PADDING),
)
def test_tiles_give_the_sums_over_the_windows(size, step, shape, paddings):
    x, filter = normal(*shape, 3), normal(size, size, 3, 2)
    spans = [Span(length, size, 1, 1, *pair) for length, pair in zip(shape[1:], paddings, strict=True)]
    tiling = Tiling(Window(tuple(spans)), shape[0], 3, 2, step)
    patches = windows(x, (size, size), (1, 1), (1, 1), paddings, 0)
    expected = np.tensordot(patches, filter, 3)
    close(tiling.forward(None, None)(x, filter), expected)
    close(tiling.forward(None, filter)(x, filter), expected)
    grad = normal(*expected.shape, seed=1)
    close(tiling.backprop_filter(None)(x, grad), np.tensordot(patches, grad, [[0, 1, 2]] * 2))


@pytest.mark.parametrize("spoiled", [0.0, np.nan, np.inf])
def test_a_compiled_plan_tiles_and_keeps_a_bad_number_within_its_windows(tf, session, spoiled):
    image, filter = normal(4, 16, 16, 32, dtype=np.float32), normal(5, 5, 32, 48, dtype=np.float32)
    image[1, 7, 7, 0] = spoiled
    x = tf.placeholder(TFloat32)
    y = tf.nn.conv2d(x, filter, ONES, "VALID")
    with (
        compiled_at_once(),
        mock.patch.object(Tiling, "_tiles", autospec=True, side_effect=Tiling._tiles) as spy,
    ):
        got = fetch(session, y, feed={x: image})
    assert spy.called
    with np.errstate(all="ignore"):
        patches = windows(image.astype(np.float64), (5, 5), (1, 1), (1, 1), [(0, 0)] * 2, 0)
        np.testing.assert_allclose(got, np.tensordot(patches, filter, 3), atol=2e-3)  # of results up to 130

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.nn.references import close, normal, windows
from tests.support import build_op, fetch
from tfjava_py import Session
from tfjava_py._kernels.nn.window import Span, Window
from tfjava_py._kernels.nn.winograd import Tiling
from tfjava_py.proto import ConfigProto
from tfjava_py.types import TFloat32, TFloat64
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


@pytest.mark.parametrize("spoiled", [0.0, np.nan, np.inf, -1e9])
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
        np.testing.assert_allclose(
            got, np.tensordot(patches, filter, 3), rtol=1e-5 * (spoiled < 0), atol=2e-3
        )  # of results up to 130


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("data_format", ["NHWC", "NCHW"])
def test_both_backprops_tile_in_either_layout_on_any_number_of_threads(tf, graph, threads, data_format):
    image, filter, grad = normal(5, 13, 18, 32), normal(5, 5, 32, 48), normal(5, 12, 18, 48)
    pairs = [(0, 0), (1, 2), (4, 0), (0, 0)]
    order = (0, 3, 1, 2) if data_format == "NCHW" else (0, 1, 2, 3)
    options = {
        "strides": ONES,
        "padding": "EXPLICIT",
        "explicit_paddings": [size for axis in order for size in pairs[axis]],
        "data_format": data_format,
    }
    x, dy = image.transpose(order), tf.placeholder(TFloat64)
    backprops = [
        build_op(tf, "Conv2DBackpropInput", np.int32(x.shape), filter, dy, **options),
        build_op(tf, "Conv2DBackpropFilter", x, np.int32(filter.shape), dy, **options),
    ]
    back = windows(grad, (5, 5), (1, 1), (1, 1), [(3, 2), (0, 4)], 0)
    expected = [
        np.tensordot(back, filter[::-1, ::-1].swapaxes(2, 3), 3).transpose(order),
        np.tensordot(windows(image, (5, 5), (1, 1), (1, 1), pairs[1:3], 0), grad, [[0, 1, 2]] * 2),
    ]
    with compiled_at_once(), Session(graph, ConfigProto(intra_op_parallelism_threads=threads)) as session:
        for backprop, wanted in zip(backprops, expected, strict=True):
            with mock.patch.object(Tiling, "_tiles", autospec=True, side_effect=Tiling._tiles) as spy:
                close(fetch(session, backprop.output(0), feed={dy: grad.transpose(order)}), wanted)
            assert spy.called

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.nn.references import check_gradient, close, normal, same_padding, windows
from tests.support import fetch, refuses, run_op
from tfjava_py.exceptions import TFUnimplementedException

PAIRS = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "VALID"}


def pooled(reduce, x, size, strides, padding):
    ones = [1] * len(size)
    paddings = same_padding(x.shape[1:-1], size, strides, ones) if padding == "SAME" else [(0, 0)] * len(size)
    return reduce(windows(x, size, strides, ones, paddings, np.nan), tuple(range(-1 - len(size), -1)))


@settings(max_examples=25)
@given(st.data(), st.sampled_from(["SAME", "VALID"]), st.booleans())
def test_pooling_and_its_gradients(data, padding, channels_first):
    size, strides = (data.draw(st.tuples(*[st.integers(1, most)] * 2)) for most in (6, 3))
    order = [0, 3, 1, 2] if channels_first else [0, 1, 2, 3]
    attrs = {
        "ksize": np.take([1, *size, 1], order).tolist(),
        "strides": np.take([1, *strides, 1], order).tolist(),
        "padding": padding,
        "data_format": "NCHW" if channels_first else "NHWC",
    }

    def reference(reduce):
        return lambda x: pooled(reduce, x.transpose(np.argsort(order)), size, strides, padding).transpose(
            order
        )

    x = normal(2, 6, 7, 3).transpose(order)
    y = run_op("MaxPool", x, **attrs)
    grad = normal(*y.shape, seed=1)
    close(y, reference(np.nanmax)(x))
    close(run_op("AvgPool", x, **attrs), reference(np.nanmean)(x))
    check_gradient(reference(np.nanmax), x, grad, run_op("MaxPoolGrad", x, y, grad, **attrs))
    check_gradient(reference(np.nanmean), x, grad, run_op("AvgPoolGrad", list(x.shape), grad, **attrs))
    close(run_op("MaxPoolGradGrad", x, y, 2 * x, **attrs), 2 * y)


def test_three_dimensions():
    x = normal(2, 3, 4, 5, 2, dtype=np.float32)
    attrs = {"ksize": [1, 2, 3, 2, 1], "strides": [1, 1, 2, 2, 1], "padding": "SAME"}
    for op, reduce in (("MaxPool3D", np.nanmax), ("AvgPool3D", np.nanmean)):
        close(run_op(op, x, **attrs), pooled(reduce, x, (2, 3, 2), (1, 2, 2), "SAME"), 1e-6)


def test_a_tie_goes_to_the_first_in_two_dimensions_and_to_all_in_three():
    x, y = np.float32([0, 7, 7, 7]).reshape(1, 2, 2, 1), np.full((1, 1, 1, 1), 7, np.float32)
    assert run_op("MaxPoolGrad", x, y, y * np.inf, **PAIRS).ravel().tolist() == [0, np.inf, 0, 0]
    cube = {"ksize": [1, 1, 2, 2, 1], "strides": [1] * 5, "padding": "VALID"}
    assert run_op("MaxPool3DGrad", x[None], y[None], y[None], **cube).ravel().tolist() == [0, 7, 7, 7]


def test_padding_never_wins():
    x = np.full((1, 1, 1, 1), -5, np.int8)
    attrs = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 1, 1, 1, 0, 0]}
    assert run_op("MaxPoolV2", x, [1, 3, 3, 1], [1, 1, 1, 1], padding="SAME").item() == -5
    close(run_op("MaxPool", x, ksize=[1, 2, 2, 1], strides=[1] * 4, **attrs), np.full((1, 2, 2, 1), -5))


def test_pooling_over_the_channels():
    x = normal(1, 2, 2, 6)
    result = run_op("MaxPool", x, ksize=[1, 1, 1, 3], strides=[1, 1, 1, 3], padding="SAME")
    close(result, x.reshape(1, 2, 2, 2, 3).max(-1))


@pytest.mark.parametrize("include_batch", [False, True])
def test_argmax_points_at_the_maxima(include_batch):
    x, attrs = normal(2, 8, 8, 3), PAIRS | {"include_batch_in_index": include_batch}
    y, argmax = run_op("MaxPoolWithArgmax", x, **attrs)
    close(y, x.reshape(2, 4, 2, 4, 2, 3).max((2, 4)))
    for image in range(2):
        close((x if include_batch else x[image]).take(argmax[image]), y[image])
    is_maximum = x == y.repeat(2, 1).repeat(2, 2)
    close(run_op("MaxPoolGradWithArgmax", x, y, argmax, **attrs), x * is_maximum)
    close(run_op("MaxPoolGradGradWithArgmax", x, 2 * x, argmax, **attrs), 2 * y)
    refuses("argmax", "MaxPoolGradWithArgmax", x, y, argmax - 999, **attrs)


def test_refusals():
    x = normal(2, 4, 4, 3)
    refuses("ksize must hold 4 positive", "MaxPoolV2", x, [1, 0, 1, 1], [1] * 4, padding="SAME")
    refuses("of its gradient", "AvgPoolGrad", [2, 4, 4, 3], x, **PAIRS)
    refuses("batch cannot", "AvgPool", x, **PAIRS | {"ksize": [2, 1, 1, 1]}, error=TFUnimplementedException)
    refuses("the channels", "MaxPool", x, **PAIRS | {"ksize": [1, 1, 1, 2]}, error=TFUnimplementedException)


def test_a_reversed_axis_is_pooled_whole(tf, session):
    x = normal(4, 20, 1, 128)
    y = tf.nn.maxPool(tf.reverse(x, [1]), [1, 20, 1, 1], [1, 1, 1, 1], "VALID")
    np.testing.assert_array_equal(fetch(session, y), x.max(1, keepdims=True))

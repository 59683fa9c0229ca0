import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.nn.references import close, normal, same_padding, windows
from tests.support import refuses, run_op
from tfjava_py import Graph
from tfjava_py._kernels.nn import im2col
from tfjava_py.exceptions import TFUnimplementedException
from tfjava_py.ndarray import Shape
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32

UNIT = {"strides": [1, 1, 1, 1], "padding": "VALID"}


def convolved(x, filter, strides, dilations=None, paddings=None):
    *size, depth, _ = filter.shape
    dilations = dilations or [1] * len(size)
    paddings = paddings or same_padding(x.shape[1:-1], size, strides, dilations)
    patches, groups = windows(x, size, strides, dilations, paddings, 0), x.shape[-1] // depth
    pairs = zip(np.split(patches, groups, -1), np.split(filter, groups, -1), strict=True)
    return np.concatenate([np.tensordot(part, bank, len(size) + 1) for part, bank in pairs], -1)


def check_with_backprops(op, x, filter, expected, version="", **attrs):
    """Convolution is linear in each operand, so each backprop must be its adjoint."""
    close(run_op(op, x, filter, **attrs), expected)
    grad = normal(*expected.shape, seed=1)
    d_x = run_op(f"{op}BackpropInput{version}", list(x.shape), filter, grad, **attrs)
    d_filter = run_op(f"{op}BackpropFilter{version}", x, list(filter.shape), grad, **attrs)
    for operand, gradient in ((x, d_x), (filter, d_filter)):
        assert gradient.shape == operand.shape
        assert np.vdot(operand, gradient) == pytest.approx(np.vdot(expected, grad))


@settings(max_examples=40)
@given(
    width=st.integers(1, 9),
    size=st.integers(1, 5),
    stride=st.integers(2, 4),
    padding=st.tuples(st.integers(0, 5), st.integers(4, 5)),
    copies=st.integers(1, 2),
)
def test_a_strided_depthwise_convolution_of_many_rows(width, size, stride, padding, copies):
    x, filter = normal(100, 7, width, 2), normal(3, size, 2, copies)
    expected = convolved(x, filter.reshape(3, size, 1, -1), [stride] * 2, None, [(2, 2), padding])
    pairs = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 2, 2, *padding, 0, 0]}
    close(run_op("DepthwiseConv2dNative", x, filter, strides=[1, stride, stride, 1], **pairs), expected)


def pairs(low, high):
    return st.lists(st.integers(low, high), min_size=2, max_size=2)


@settings(max_examples=50)
@given(
    size=pairs(1, 3),
    strides=st.just([1, 1]) | pairs(1, 3),
    dilations=pairs(1, 2),
    paddings=st.none() | st.tuples(pairs(0, 3), pairs(0, 3)),
    banks=st.sampled_from([(1, 1, 6), (1, 3, 2), (1, 17, 3), (2, 2, 3), (3, 1, 1), (3, 1, 2)]),
    channels_first=st.booleans(),
)
def test_two_dimensions(size, strides, dilations, paddings, banks, channels_first):
    groups, depth, filters = banks
    x, filter = normal(2, 5, 8, groups * depth), normal(*size, depth, groups * filters)
    expected = convolved(x, filter, strides, dilations, paddings)
    order = [0, 3, 1, 2] if channels_first else [0, 1, 2, 3]
    attrs = {
        "strides": np.take([1, *strides, 1], order).tolist(),
        "dilations": np.take([1, *dilations, 1], order).tolist(),
        "padding": "EXPLICIT" if paddings else "SAME",
        "explicit_paddings": np.array([[0, 0], *paddings, [0, 0]])[order].ravel().tolist()
        if paddings
        else [],
        "data_format": "NCHW" if channels_first else "NHWC",
    }
    x, expected = x.transpose(order), expected.transpose(order)
    check_with_backprops("Conv2D", x, filter, expected, **attrs)
    if depth == 1:
        check_with_backprops("DepthwiseConv2dNative", x, filter.reshape(*size, groups, -1), expected, **attrs)


@pytest.mark.parametrize("filter_shape", [(2, 3, 2, 4, 3), (1, 1, 1, 4, 2), (2, 2, 2, 1, 4)])
@pytest.mark.parametrize("strides", [[1, 1, 1], [2, 1, 2]])
def test_three_dimensions(filter_shape, strides):
    x, filter = normal(2, 3, 4, 5, 4), normal(*filter_shape)
    expected = convolved(x, filter, strides)
    check_with_backprops("Conv3D", x, filter, expected, "V2", strides=[1, *strides, 1], padding="SAME")


@pytest.mark.parametrize("rows", [3, 20, 90])
def test_blocks_of_any_size_give_the_same(monkeypatch, rows):
    monkeypatch.setattr(im2col, "_BLOCK", 1)
    monkeypatch.setattr(im2col, "_FEWEST_ROWS", rows)
    x, filter = normal(3, 5, 8, 2), normal(3, 3, 2, 5)
    check_with_backprops("Conv2D", x, filter, convolved(x, filter, [1, 1]), **UNIT | {"padding": "SAME"})


@pytest.mark.parametrize("op", ["Conv2DBackpropInput", "Conv2DBackpropFilter"])
def test_a_backprop_may_take_the_tensor_in_place_of_its_sizes(op):
    x, filter, grad = normal(1, 3, 3, 2), normal(2, 2, 2, 3), normal(1, 2, 2, 3)
    sized = (list(x.shape), filter) if op.endswith("Input") else (x, list(filter.shape))
    close(run_op(op + "V2", x, filter, grad, **UNIT), run_op(op, *sized, grad, **UNIT))


def test_input_sizes_may_be_the_height_and_width():
    result = run_op("Conv2DBackpropInput", [2, 3], np.ones((1, 1, 4, 5)), np.ones((6, 2, 3, 5)), **UNIT)
    close(result, np.full((6, 2, 3, 4), 5))


def test_an_empty_batch_gives_the_filter_no_gradient():
    x, grad = normal(0, 3, 3, 2), normal(0, 2, 2, 1)
    assert run_op("Conv2D", x, normal(2, 2, 2, 1), **UNIT).shape == grad.shape
    close(run_op("Conv2DBackpropFilter", x, [2, 2, 2, 1], grad, **UNIT), np.zeros((2, 2, 2, 1)))


def test_integers_and_halves():
    for dtype in (np.int32, np.float16):
        result = run_op("Conv2D", np.ones((1, 2, 2, 1000), dtype), np.ones((2, 2, 1000, 1), dtype), **UNIT)
        assert (result.dtype, result.item()) == (dtype, 4000)


def test_conv_in_one_dimension_with_two_batch_axes():
    x, filter = normal(2, 3, 7, 4), normal(3, 2, 6)
    result = run_op("Conv", x, filter, strides=[1, 2, 1], padding="SAME", batch_dims=2, groups=2)
    close(result, convolved(x.reshape(6, 7, 4), filter, [2]).reshape(2, 3, 4, 6))


@pytest.mark.parametrize("mode", ["REFLECT", "SYMMETRIC"])
def test_fused_pad_conv(mode):
    x, filter, paddings = normal(2, 4, 3, 2), normal(3, 3, 2, 2), [[0, 0], [1, 2], [0, 1], [0, 0]]
    expected = convolved(np.pad(x, paddings, mode.lower()), filter, [1, 1], paddings=[(0, 0)] * 2)
    close(run_op("FusedPadConv2D", x, paddings, filter, mode=mode, **UNIT), expected)


def test_the_static_shape_keeps_what_is_known():
    tf = Ops.create(Graph())
    x = tf.placeholder(TFloat32, shape=Shape.of(-1, 9, -1, 3))
    result = tf.nn.conv2d(x, tf.constant(normal(3, 3, 3, 8, dtype=np.float32)), [1, 2, 2, 1], "VALID")
    assert list(result.shape().asArray()) == [-1, 4, -1, 8]


@pytest.mark.parametrize(
    ("filter_shape", "attrs", "message"),
    [
        ((1, 1, 3, 2), {}, "multiple of the filter's"),
        ((1, 1, 2, 3), {}, "among 2 groups"),
        ((7, 1, 4, 2), {}, "does not fit"),
        ((0, 1, 4, 2), {}, "must not be empty"),
        ((1, 4, 2), {}, "rank 4"),
        ((1, 1, 4, 2), {"strides": [1, 0, 1, 1]}, "4 positive values"),
        ((1, 1, 4, 2), {"padding": "EXPLICIT"}, "must hold 8 values"),
        ((1, 1, 4, 2), {"padding": "EXPLICIT", "explicit_paddings": [1] * 8}, "cannot be padded"),
    ],
)
def test_conv_refuses(filter_shape, attrs, message):
    refuses(message, "Conv2D", normal(1, 4, 4, 4), normal(*filter_shape), **UNIT | attrs)


def test_other_refusals():
    x, filter = normal(1, 4, 4, 4), normal(2, 2, 4, 1)
    refuses("of its gradient", "Conv2DBackpropInput", [1, 4, 4, 4], filter, normal(1, 4, 4, 1), **UNIT)
    refuses(
        "the batch", "Conv2D", x, filter, strides=[2, 1, 1, 1], padding="SAME", error=TFUnimplementedException
    )

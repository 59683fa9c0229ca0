import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

from tests.support import refuses, run_op
from tfjava_py._dtypes import DataType
from tfjava_py._kernels.image import taps

SIZES = st.tuples(st.integers(1, 9), st.integers(1, 9))
BOXES, OWNERS = np.float32([[0.1, 0.22, 0.83, 0.9], [1.24, 0.07, 0.3, 0.6]]), np.int32([1, 0])


def noise(*shape):
    return np.random.default_rng(shape).random(shape, np.float32)


def assert_adjoint(x, y, dy, dx):
    assert np.vdot(y, dy) == pytest.approx(np.vdot(x, dx), rel=1e-4)


@settings(max_examples=15)
@given(SIZES, SIZES)
def test_bilinear_agrees_with_scipy(source, target):
    x = noise(2, *source, 3)
    expected = ndimage.zoom(x, (1, *np.divide(target, source), 1), order=1, mode="nearest", grid_mode=True)
    assert_allclose(run_op("ResizeBilinear", x, list(target), half_pixel_centers=True), expected, atol=1e-5)


def test_nearest_and_area_by_whole_factors():
    x = np.arange(24, dtype=np.uint8).reshape(1, 4, 6, 1)
    assert_array_equal(run_op("ResizeNearestNeighbor", x, [8, 2]), x.repeat(2, 1)[:, :, ::3], strict=True)
    assert_allclose(run_op("ResizeArea", x, [2, 2]), x.reshape(1, 2, 2, 2, 3, 1).mean((2, 4)), 1e-6)


def test_bicubic_agrees_with_pillow():
    x = noise(5, 6)
    expected = Image.fromarray(x).resize((12, 20), Image.Resampling.BICUBIC)
    resized = run_op("ResizeBicubic", x[None, :, :, None], [20, 12], half_pixel_centers=True)
    assert_allclose(resized.squeeze(), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("lanczos3", "LANCZOS"), ("triangle", "BILINEAR"), ("keyscubic", "BICUBIC")]
)
def test_scaling_agrees_with_pillow(ours, theirs):
    x, dy, move = noise(1, 16, 5, 1), noise(1, 6, 8, 1), np.float32([[6 / 16, 8 / 5], [0, 0]])
    y = run_op("ScaleAndTranslate", x, [6, 8], *move, kernel_type=ours)
    assert_allclose(
        y.squeeze(), Image.fromarray(x.squeeze()).resize((8, 6), Image.Resampling[theirs]), atol=1e-5
    )
    assert_adjoint(x, y, dy, run_op("ScaleAndTranslateGrad", dy, x, *move, kernel_type=ours))


@settings(max_examples=15)
@given(SIZES, SIZES, st.sampled_from(["Bilinear", "Bicubic", "NearestNeighbor"]), st.integers(0, 2))
def test_resize_gradients_are_adjoint(source, target, method, grid):
    x, dy = noise(2, *source, 2), noise(2, *target, 2)
    attrs = {"align_corners": grid == 1, "half_pixel_centers": grid == 2}
    dx = run_op(f"Resize{method}Grad", dy, list(source) if method == "NearestNeighbor" else x, **attrs)
    assert_adjoint(x, run_op(f"Resize{method}", x, list(target), **attrs), dy, dx)


@pytest.mark.parametrize(("method", "order"), [("nearest", 0), ("bilinear", 1)])
def test_crops_and_their_image_gradient(method, order):
    x, dy = noise(2, 6, 7, 1), noise(2, 4, 3, 1)
    y = run_op("CropAndResize", x, BOXES, OWNERS, [4, 3], method=method)
    for crop, (top, left, bottom, right), owner in zip(y, BOXES, OWNERS, strict=True):
        at = np.meshgrid(5 * np.linspace(top, bottom, 4), 6 * np.linspace(left, right, 3), indexing="ij")
        assert_allclose(crop[..., 0], ndimage.map_coordinates(x[owner, ..., 0], at, order=order), atol=1e-5)
    dx = run_op(
        "CropAndResizeGradImage", dy, BOXES, OWNERS, list(x.shape), T=DataType.DT_FLOAT, method=method
    )
    assert_adjoint(x, y, dy, dx)


def test_the_box_gradient_is_the_derivative():
    x, dy, step = noise(2, 6, 7, 2), noise(2, 4, 3, 2), noise(2, 4) / 1000
    after, before = (run_op("CropAndResize", x, BOXES + move, OWNERS, [4, 3]) for move in (step, -step))
    slope = run_op("CropAndResizeGradBoxes", dy, x, BOXES, OWNERS)
    assert np.vdot(after - before, dy) / 2 == pytest.approx(np.vdot(slope, step), rel=1e-2)


@pytest.mark.parametrize("interpolation", ["NEAREST", "BILINEAR"])
@pytest.mark.parametrize(
    ("fill", "mode"),
    [("CONSTANT", "constant"), ("NEAREST", "edge"), ("REFLECT", "symmetric"), ("WRAP", "wrap")],
)
def test_a_whole_shift_is_a_padding(interpolation, fill, mode):
    x, shift = noise(2, 4, 5, 3), np.float32([[1, 0, -2, 0, 1, -1, 0, 0]])
    y = run_op("ImageProjectiveTransformV2", x, shift, [7, 9], interpolation=interpolation, fill_mode=fill)
    assert_array_equal(y, np.pad(x, [(0, 0), (1, 2), (2, 2), (0, 0)], mode))


def test_patches_and_glimpses():
    x = np.float32([[1, 2, 3], [4, 5, 6]]).reshape(1, 2, 3, 1)
    window = {"ksizes": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "rates": [1] * 4, "padding": "SAME"}
    assert run_op("ExtractImagePatches", x, **window).tolist() == [[[[1, 2, 4, 5], [3, 0, 6, 0]]]]
    plain = {"centered": False, "normalized": False}
    glimpse = run_op("ExtractGlimpseV2", x, [2, 2], [[-1.0, 1.0]], uniform_noise=False, noise="zero", **plain)
    assert glimpse.squeeze().tolist() == [[0, 0], [2, 3]]
    beyond = run_op("ExtractGlimpseV2", x, [2, 2], [[9.0, 9.0]], **plain)
    assert 1 <= beyond.min() < beyond.max() <= 6


def test_the_fused_op_is_its_three_parts():
    x, filter, paddings = noise(1, 3, 4, 2), noise(2, 2, 2, 3), np.int32([[0, 0], [1, 2], [0, 1], [0, 0]])
    attrs = {"strides": [1, 2, 1, 1], "padding": "VALID"}
    expected = run_op(
        "Conv2D", np.pad(run_op("ResizeBilinear", x, [5, 6]), paddings, "reflect"), filter, **attrs
    )
    fused = run_op("FusedResizeAndPadConv2D", x, [5, 6], paddings, filter, mode="REFLECT", **attrs)
    assert_allclose(fused, expected, 1e-5)


def test_refusals():
    x = noise(1, 2, 2, 1)
    refuses("must not be empty", "ResizeBilinear", x, [0, 2])
    refuses("rules out", "ResizeBicubic", x, [2, 2], align_corners=True, half_pixel_centers=True)
    refuses(r"box_ind\[0\] = 1 is not in", "CropAndResize", x, BOXES, OWNERS, [2, 2])
    refuses("scale must be positive", "ScaleAndTranslate", x, [2, 2], [0.0, 1.0], [0.0, 0.0])


@pytest.mark.parametrize("height", [50, 700])
def test_a_large_bilinear_resize_keeps_a_ramp_straight(height):
    def ramp(rows, columns):
        return (np.linspace(0, 1, rows)[:, None] + np.linspace(0, 2, columns))[None, ..., None] * np.ones(8)

    resized = run_op("ResizeBilinear", np.float32(ramp(300, 20)), [height, 900], align_corners=True)
    np.testing.assert_allclose(resized, ramp(height, 900), atol=1e-5)


@pytest.mark.parametrize("op", ["ResizeBicubic", "ResizeArea"])
@pytest.mark.parametrize("size", [[7, 9], [40, 31]])
def test_bands_of_rows_join_without_a_seam(op, size, monkeypatch):
    images = np.random.default_rng(0).random((2, 20, 12, 3), np.float32)
    whole = run_op(op, images, size)
    monkeypatch.setattr(taps, "BAND", 100)
    np.testing.assert_array_equal(run_op(op, images, size), whole)

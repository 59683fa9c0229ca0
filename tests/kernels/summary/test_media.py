import io
import wave

import numpy as np
import pytest
from PIL import Image

from tests.support import refuses, run_op
from tfjava_py import proto


def values(*arguments, **attrs):
    return proto.Summary.FromString(run_op(*arguments, **attrs).item()).value


def pixels(value):
    return np.atleast_3d(Image.open(io.BytesIO(value.image.encoded_image_string)))


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 9, 3), (9, 1, 4), (80, 70, 3)])
def test_pillow_reads_the_images(shape):
    images = np.random.default_rng(0).integers(0, 9, (4, *shape)).cumsum(1).cumsum(2).astype(np.uint8)
    found = values("ImageSummary", "t", images)
    assert [value.tag for value in found] == ["t/image/0", "t/image/1", "t/image/2"]
    np.testing.assert_array_equal([pixels(value) for value in found], images[:3])


@pytest.mark.parametrize(
    ("row", "expected"),
    [([0, 1, 4], [0, 63, 255]), ([-2, 0, 1], [1, 128, 191]), ([0, np.inf, 0], [0, 255, 0])],
)
def test_floats_are_scaled(row, expected):
    (value,) = values("ImageSummary", "t", np.float32(row).reshape(1, 1, 3, 1), max_images=1)
    assert (value.tag, pixels(value).ravel().tolist()) == ("t/image", expected)


def test_audio():
    (value,) = values("AudioSummaryV2", "t", [[0.0, 0.5, -2.0]], 8000.0)
    with wave.open(io.BytesIO(value.audio.encoded_audio_string)) as sound:
        assert (sound.getframerate(), sound.getnchannels(), value.audio.length_frames) == (8000, 1, 3)
        assert np.frombuffer(sound.readframes(3), np.int16).tolist() == [0, 16384, -32768]


def test_refusals():
    refuses("1, 3 or 4 channels", "ImageSummary", "t", np.zeros((1, 2, 2, 2), np.uint8))
    refuses("sample_rate", "AudioSummaryV2", "t", [[0.0]], 0.0)


def test_a_limit_far_above_the_batch_size_costs_nothing():
    images = values("ImageSummary", "x", np.zeros((2, 1, 1, 1), np.uint8), max_images=2**31 - 1)
    assert [value.tag for value in images] == ["x/image/0", "x/image/1"]

import numpy as np

from tests.support import run_op
from tfjava_py._dtypes import DataType


def test_patches_of_bfloat16():
    image = np.array([1, 2, 3, 4]).astype(DataType.DT_BFLOAT16.numpy).reshape(1, 2, 2, 1)
    ones = [1, 1, 1, 1]
    patches = run_op(
        "ExtractImagePatches", image, ksizes=[1, 1, 2, 1], strides=ones, rates=ones, padding="SAME"
    )
    assert patches.dtype == image.dtype
    assert patches.astype(int).tolist() == [[[[1, 2], [2, 0]], [[3, 4], [4, 0]]]]

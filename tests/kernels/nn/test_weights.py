import weakref

import numpy as np

from tfjava_py._kernels.nn.weights import prepared


def test_a_form_is_shared_and_goes_with_its_last_user():
    constant = np.arange(3.0)
    first, second = (prepared(constant, "negated", np.negative) for _ in range(2))
    assert first.array is second.array
    assert first.array.tolist() == [0, -1, -2]
    assert prepared(constant, "squared", np.square).array.tolist() == [0, 1, 4]
    assert prepared(constant + 1, "negated", np.negative).array.tolist() == [-1, -2, -3]
    array = weakref.ref(first.array)
    del first, second
    assert array() is None

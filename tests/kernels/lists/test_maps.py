import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tfjava_py._kernels.lists.maps import TensorMap


def pairs(tensor_map):
    return [(int(entry.key), int(entry.value)) for entry in tensor_map.entries()]


def filled(keys):
    tensor_map = TensorMap.of([])
    for key in keys:
        tensor_map = tensor_map.set(np.array(key), np.array(key))
    return tensor_map


@given(st.lists(st.tuples(st.integers(0, 40), st.none() | st.integers(0, 9)), max_size=30))
def test_every_version_behaves_as_a_copied_dict(changes):
    versions = [(filled(range(15)), {key: key for key in range(15)})]
    for key, value in changes:
        tensor_map, known = versions[-1]
        changed = tensor_map.set(np.array(key), None if value is None else np.array(value))
        versions.append((changed, {k: v for k, v in (known | {key: value}).items() if v is not None}))
    for tensor_map, known in versions:
        assert (tensor_map.size, pairs(tensor_map)) == (len(known), list(known.items()))


def test_a_change_or_a_small_sum_copies_one_small_bucket():
    large = filled(range(2000))
    for changed, value in ((large.set(np.array(7), np.array(1)), 1), (filled([7]).add(large), 14)):
        both = zip(large.buckets.to_list(), changed.buckets.to_list(), strict=True)
        (copied,) = [new for old, new in both if new is not old]
        assert len(copied) < 100
        assert (changed.value_of(np.array(7)), large.value_of(np.array(7))) == (value, 7)

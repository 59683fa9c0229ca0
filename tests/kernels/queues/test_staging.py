import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfjava_py._dtypes import DataType
from tfjava_py._resources.staging import MapStagingArea
from tfjava_py.exceptions import TFInvalidArgumentException, TFResourceExhaustedException

INT = DataType.DT_INT32
ONE = {"dtypes": (INT,), "shared_name": "area"}
TWO = {"dtypes": (INT, INT), "shared_name": "area"}


def test_a_full_area_is_refilled_by_the_run_that_empties_it(bench):
    area = {**ONE, "capacity": 1}
    bench("Stage", [1], **area)
    put, take = bench.op("Stage", [2], **area), bench.op("Unstage", **area)
    assert [bench.run(put, take) for _ in range(3)] == [[1], [2], [2]]
    assert bench("StageSize", **area) == [1]


def test_the_memory_limit_holds_a_put_back(bench):
    area = {**ONE, "memory_limit": 8}
    with pytest.raises(TFResourceExhaustedException, match="12 bytes"):
        bench("Stage", [[1, 2, 3]], **area)
    bench("Stage", [[1, 2]], **area)
    waiting = bench.blocked(bench.op("Stage", [3], **area))
    bench("StageClear", **area)
    waiting.result()
    assert bench("StagePeek", 0, **area) == bench("Unstage", **area) == [3]


@pytest.mark.parametrize(("kind", "first"), [("Map", 7), ("OrderedMap", 3)])
def test_a_map_gives_its_oldest_or_smallest_key(bench, kind, first):
    for key in (7, 3):
        bench(f"{kind}Stage", np.int64(key), [0], [key * 10], **ONE)
    assert bench(f"{kind}UnstageNoKey", [0], **ONE) == [first, first * 10]
    assert bench(f"{kind}Size", **ONE) == [1]


def test_a_tuple_arrives_and_leaves_in_parts(bench):
    key = np.int64(1)
    bench("MapStage", key, [1], [20], **TWO)
    assert bench("MapIncompleteSize", **TWO) == [1]
    with pytest.raises(TFInvalidArgumentException, match="already has component 1"):
        bench("MapStage", key, [1], [21], **TWO)
    waiting = bench.blocked(bench.op("MapUnstage", key, [1], **ONE))
    bench("MapStage", key, [0], [10], **TWO)
    assert waiting.result() == [20]
    with pytest.raises(TFInvalidArgumentException, match="already been removed"):
        bench("MapPeek", key, [0, 1], **TWO)
    with pytest.raises(TFInvalidArgumentException, match="strictly increasing"):
        bench("MapPeek", key, [1, 0], **TWO)
    assert bench("MapUnstage", key, [0], **ONE) == [10]
    assert bench("MapSize", **TWO) == [0]


@given(st.lists(st.tuples(st.sampled_from(["put", "put", "take", "smallest", "clear"]), st.integers(0, 6))))
def test_the_smallest_key_is_found_whatever_came_and_went(changes):
    def wait(condition, ready):
        assert ready()

    area, keys = MapStagingArea("", "area", {**ONE, "capacity": 0, "memory_limit": 0}), set()
    for kind, key in changes:
        if kind == "put":
            area.put(key, {0: np.array(key)}, wait)
            keys.add(key)
        elif kind == "take" and key in keys:
            area.take(key, [0], wait)
            keys.remove(key)
        elif kind == "smallest" and keys:
            assert area.take_any([0], wait, smallest=True) == (min(keys), [min(keys)])
            keys.remove(min(keys))
        elif kind == "clear":
            area.clear()
            keys.clear()

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.kernels.state.stateful import Stateful
from tfjava_py.exceptions import (
    TFFailedPreconditionException,
    TFInvalidArgumentException,
    TFUnimplementedException,
)
from tfjava_py.types import TInt32, TInt64, TString

WORDS = {"key_dtype": TString, "value_dtype": TInt32}
NUMBERS = {"key_dtype": TInt64, "value_dtype": TInt64}
BUCKETS = {"Tkeys": TInt64, "Tvalues": TInt64}
MISSING = np.int64(-1)


def dense(s, buckets=4):
    return s.MutableDenseHashTableV2(
        np.int64(-7), np.int64(-8), value_dtype=TInt64, initial_num_buckets=buckets
    )


@pytest.mark.parametrize("version", ["", "V2"])
def test_a_fixed_table_is_filled_once(version):
    s = Stateful()
    table, fill = getattr(s, f"HashTable{version}")(**WORDS), getattr(s, f"InitializeTable{version}")
    found = getattr(s, f"LookupTableFind{version}")(table, [["b", "x"]], -1)
    with pytest.raises(TFFailedPreconditionException, match="has two values, 1 and 2"):
        s.run(fill(table, ["a", "a"], [1, 2]))
    with pytest.raises(TFFailedPreconditionException, match="not initialized"):
        s.get(found)
    for _ in range(2):
        s.run(fill(table, ["a", "b", "b"], [1, 2, 2]))
    with pytest.raises(TFFailedPreconditionException, match="other data"):
        s.run(fill(table, ["c"], [1]))
    with pytest.raises(TFUnimplementedException, match="cannot be changed"):
        s.run(getattr(s, f"LookupTableInsert{version}")(table, "c", 3))
    assert s.list(found) == [[2, -1]]


@pytest.mark.parametrize("make", [lambda s: s.MutableHashTableV2(**NUMBERS), dense])
@given(
    st.lists(st.tuples(st.booleans(), st.lists(st.integers(0, 40), max_size=25)), max_size=4),
    st.sampled_from([1, 16, -(2**57)]),
)
def test_a_table_behaves_as_a_dict(make, changes, spacing):
    s, expected = Stateful(), {}
    table, copy, asked = make(s), make(s), np.arange(-3, 64) * spacing
    for inserts, items in changes:
        keys, values = np.int64(items) * spacing, np.arange(len(items)) + len(expected)
        s.run(s.LookupTableInsertV2(table, keys, values) if inserts else s.LookupTableRemoveV2(table, keys))
        expected.update(zip(keys.tolist(), values.tolist(), strict=True))
        expected = {key: value for key, value in expected.items() if inserts or key not in keys}
        assert s.list(s.LookupTableFindV2(table, asked, MISSING)) == [expected.get(key, -1) for key in asked]
    s.run(s.LookupTableImportV2(copy, *s.LookupTableExportV2(table, **BUCKETS)))
    assert s.list(s.LookupTableFindV2(copy, asked, MISSING)) == [expected.get(key, -1) for key in asked]
    assert s.list(s.LookupTableSizeV2(copy)) == len(expected)


def test_a_dense_table_has_tensorflows_buckets():
    s = Stateful()
    table, keys = dense(s, 8), np.int64([1, 9, 2, 17])
    s.run(s.LookupTableInsertV2(table, keys, keys))
    s.run(s.LookupTableRemoveV2(table, np.int64([9])))
    # A key starts at its remainder, and takes steps of 1, 2, 3 while the bucket is taken.
    assert s.get(s.LookupTableExportV2(table, **BUCKETS)[0]).ravel().tolist() == [
        -7,
        1,
        -8,
        2,
        17,
        -7,
        -7,
        -7,
    ]
    with pytest.raises(TFInvalidArgumentException, match="cannot be used as keys"):
        s.get(s.LookupTableFindV2(table, np.int64([-8]), MISSING))


def test_a_dense_table_imports_plain_pairs():
    s = Stateful()
    table, keys = dense(s), np.int64([3, 2, 1, 0])
    s.run(s.LookupTableImportV2(table, keys, keys * 2))
    assert s.list(s.LookupTableFindV2(table, np.int64([1, 3, 4]), MISSING)) == [2, 6, -1]


def test_vectors_as_keys_and_values():
    s = Stateful()
    table = s.AnonymousMutableDenseHashTable(["", ""], ["", "x"], value_dtype=TInt32, value_shape=[3])
    insert = s.LookupTableInsertV2(table, [["a", "b"]], [[1, 2, 3]])
    found = s.LookupTableFindV2(table, [["b", "a"], ["a", "b"]], [0, 0, 9], after=[insert])
    assert (list(found.shape().asArray()), s.list(found)) == ([2, 3], [[0, 0, 9], [1, 2, 3]])
    assert s.list(s.LookupTableSizeV2(table)) == 0  # an anonymous table is new in each run


def test_each_key_may_have_its_own_default():
    s = Stateful()
    table = s.MutableHashTableOfTensorsV2(value_shape=[2], **WORDS)
    s.run(s.LookupTableInsertV2(table, "a", [1, 2]))
    assert s.list(s.LookupTableFindV2(table, ["a", "b"], [[5, 6], [7, 8]])) == [[1, 2], [7, 8]]
    with pytest.raises(TFInvalidArgumentException, match="default_value must have shape"):
        s.get(s.LookupTableFindV2(table, ["a", "b"], 0))
    with pytest.raises(TFInvalidArgumentException, match=r"values must have shape \[1, 2\]"):
        s.run(s.LookupTableInsertV2(table, ["a"], [1, 2]))


def test_tables_are_shared_by_name():
    s = Stateful()
    first, second, private = (s.MutableHashTableV2(shared_name=name, **WORDS) for name in ("t", "t", ""))
    s.run(s.LookupTableInsertV2(first, "a", 1))
    assert [s.list(s.LookupTableSizeV2(table)) for table in (second, private)] == [1, 0]
    with pytest.raises(TFInvalidArgumentException, match="maps string to int32, not int64 to int64"):
        s.run(s.MutableHashTableV2(shared_name="t", **NUMBERS))


def test_removed_keys_do_not_use_up_the_empty_buckets():
    s = Stateful()
    table, keys = dense(s, 64), s.tf.placeholder(TInt64)
    steps = s.LookupTableInsertV2(table, keys, keys), s.LookupTableRemoveV2(table, keys)
    s.run(s.LookupTableInsertV2(table, np.int64(1000), np.int64(5)))
    for start in range(0, 200, 2):
        for step in steps:
            s.session.runner().feed(keys, np.arange(start, start + 2, dtype=np.int64)).addTarget(step).run()
    buckets = s.get(s.LookupTableExportV2(table, **BUCKETS)[0]).ravel().tolist()
    assert (len(buckets), set(buckets) - {-8}) == (64, {-7, 1000})
    assert s.list(s.LookupTableFindV2(table, np.array([1000, 3], np.int64), MISSING)) == [5, -1]

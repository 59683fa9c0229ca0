import numpy as np
import pytest

from tfjava_py._dtypes import DataType, data_type, to_array
from tfjava_py.exceptions import IllegalArgumentException
from tfjava_py.types import TInt64, TQuint8
from tfjava_py.types._registry import TENSOR_CLASSES


@pytest.mark.parametrize(
    ("value", "label"),
    [
        (True, "bool"),
        (2**31 - 1, "int32"),
        ([[1, 2**31]], "int64"),
        (2**63, "uint64"),
        ([1, 2**64 - 1], "uint64"),
        ([1.0, 2**64 - 1], "float32"),
        ([1, 2.5], "float32"),
        (1j, "complex64"),
        (["a", b"b"], "string"),
        (np.float64(1), "float64"),
        ([np.int64(1), 2], "int64"),
        (TQuint8.scalarOf(1), "quint8"),
    ],
)
def test_a_value_has_the_type_that_java_would_give_it(value, label):
    assert to_array(value)[1].label == label


def test_numbers_take_the_wanted_type_and_arrays_keep_theirs():
    assert to_array(0.1, DataType.DT_DOUBLE)[0] == 0.1
    assert to_array(np.zeros(1), DataType.DT_FLOAT)[1] is DataType.DT_DOUBLE


@pytest.mark.parametrize(
    ("value", "wanted"),
    [(1.5, "DT_INT32"), (256, "DT_UINT8"), (-1, "DT_UINT32"), (1j, "DT_FLOAT"), (float("nan"), "DT_INT64")],
)
def test_a_number_that_would_change_is_refused(value, wanted):
    with pytest.raises(IllegalArgumentException, match="cannot be represented"):
        to_array(value, DataType[wanted])


@pytest.mark.parametrize("value", [[[1], [1, 2]], [1, "a"], None, object(), 2**70, [-1, 2**63]])
def test_what_is_no_tensor_is_refused(value):
    with pytest.raises(IllegalArgumentException):
        to_array(value)


def test_strings_keep_trailing_zero_bytes():
    assert to_array(["é\0", b"\0"])[0].tolist() == [b"\xc3\xa9\0", b"\0"]


def test_a_type_can_be_given_in_any_form():
    assert {data_type(x) for x in (TInt64, 9, 109, DataType.DT_INT64, np.int64)} == {DataType.DT_INT64}
    assert f"{DataType.DT_INT64}" == str(DataType.DT_INT64) == "DT_INT64"
    with pytest.raises(IllegalArgumentException, match="such as TFloat32"):
        data_type(float)


@pytest.mark.parametrize(
    ("numbers", "dtype"), [([1, 2**63 + 1], DataType.DT_UINT64), ([-1.0, 2**53 + 1], DataType.DT_INT64)]
)
def test_long_integers_in_a_mixed_list_keep_every_digit(numbers, dtype):
    assert to_array(numbers, dtype)[0].tolist() == numbers
    assert list(TENSOR_CLASSES[dtype].vectorOf(numbers)) == numbers


def test_half_of_a_surrogate_pair_is_refused():
    with pytest.raises(IllegalArgumentException, match="surrogates"):
        to_array("\ud800")

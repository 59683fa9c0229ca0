import pickle
from array import array

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfjava_py.exceptions import IllegalArgumentException, IllegalStateException
from tfjava_py.ndarray import NdArrays, Shape, StdArrays
from tfjava_py.ndarray.buffer import DataBuffers
from tfjava_py.types import TString
from tfjava_py.types._tensor import Tensor


def test_text_is_stored_as_bytes():
    tensor = TString.tensorOf([["é", b"b"]])
    tensor.get(0).setObject("c", 1)
    assert tensor == StdArrays.ndCopyOf([["é", "c"]])
    assert np.asarray(tensor).tolist() == [[b"\xc3\xa9", b"c"]]
    tensor.asBytes().setObject("d", 0, 1)
    assert list(tensor.asBytes().get(0)) == [b"\xc3\xa9", b"d"]
    assert repr(tensor) == "TString([['é', 'd']], shape=[1, 2])"


def test_factories():
    made = [
        TString.vectorOf("ab"),
        TString.vectorOf(b"ab"),
        TString.vectorOf(np.array(["ab"])),
        TString.tensorOf(Shape.of(1), DataBuffers.ofObjects("ab")),
        TString.tensorOf("US-ASCII", Shape.of(1), ["ab"]),
        TString.tensorOfBytes(NdArrays.vectorOfObjects([np.int8([97, 98])])),
        TString.tensorOfBytes(Shape.of(1), DataBuffers.ofObjects(b"ab")),
        Tensor.of(TString, Shape.of(1), 100, lambda t: t.setObject("ab", 0)),
    ]
    assert [np.asarray(each).tolist() for each in made] == [[b"ab"]] * len(made)
    assert TString.tensorOf(Shape.of()).getObject() == ""


def test_charsets():
    tensor = TString.tensorOf("UTF-16LE", NdArrays.scalarOfObject("€"))
    view = tensor.using("UTF-16LE")
    assert (tensor.asBytes().getObject(), view.getObject(), view.type()) == (b"\xac\x20", "€", TString)
    assert pickle.loads(pickle.dumps(view)).getObject() == "€"
    view.setObject("a")
    assert tensor.asBytes().getObject() == b"a\0"
    view.close()
    with pytest.raises(IllegalStateException):
        tensor.getObject()


@pytest.mark.parametrize(
    "call",
    [
        lambda: TString.vectorOf(1),
        lambda: TString.tensorOf(NdArrays.ofObjects(str, [1])),
        lambda: TString.scalarOf("a").using("runes"),
        lambda: TString.tensorOf("US-ASCII", ["é"]),
        lambda: Tensor.of(TString, Shape.of(1), b"short"),
        lambda: Tensor.of(TString, Shape.of(1), b"\xff" * 9),
    ],
)
def test_refusals(call):
    with pytest.raises(IllegalArgumentException):
        call()


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.binary(), max_size=4))
def test_any_bytes_survive_copies(items):
    tensor = TString.vectorOf(items)
    data, target = tensor.asRawTensor().data(), TString.tensorOf(tensor.shape())
    tensor.copyTo(target)
    assert data.size() == tensor.numBytes()
    for copy in target, Tensor.of(TString, tensor.shape(), data):
        assert list(copy.asBytes()) == items


def test_an_element_may_be_an_array_of_signed_bytes():
    elements = NdArrays.ofObjects(list, Shape.of(1)).setObject(array("b", [-1, 65]), 0)
    assert TString.tensorOfBytes(elements).asBytes().getObject(0) == b"\xffA"


@pytest.mark.parametrize(("charset", "data"), [("UTF-16", b"\xfe\xff\0a"), ("UTF-32", b"\0\0\0a")])
def test_wide_charsets_are_big_endian_as_in_java(charset, data):
    assert np.asarray(TString.tensorOf(charset, ["a", ""])).tolist() == [data, b""]
    unmarked, little = "a".encode(f"{charset}BE"), "\ufeffa".encode(f"{charset}LE")
    assert list(TString.vectorOf(data, unmarked, little).using(charset)) == ["a"] * 3


def test_a_codec_that_is_not_for_text_is_no_charset():
    with pytest.raises(IllegalArgumentException, match="Unknown charset 'hex'"):
        TString.scalarOf("a").using("hex")

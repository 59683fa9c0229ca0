import numpy as np
import pytest

from tests.support import refuses, run_op

GRID = [["a", "b"], ["c", "d"]]


def test_string_join_repeats_scalars_only():
    assert run_op("StringJoin", [["a", "b"], "x"], separator="-").tolist() == [b"a-x", b"b-x"]
    assert run_op("StringJoin", ["a", "b\0"]).item() == b"ab\0"
    refuses("must be equal", "StringJoin", [["a", "b"], ["x"]])


@pytest.mark.parametrize(
    ("axes", "expected"),
    [([0], [b"ac", b"bd"]), ([-1], [b"ab", b"cd"]), ([0, 1], b"acbd"), ([1, 0], b"abcd")],
)
def test_reduce_join(axes, expected):
    assert run_op("ReduceJoin", GRID, axes).tolist() == expected


def test_reduce_join_of_nothing_and_of_a_repeated_axis():
    assert run_op("ReduceJoin", np.empty((2, 0), object), 1, keep_dims=True).tolist() == [[b""], [b""]]
    refuses("repeat", "ReduceJoin", GRID, [1, -1])


def test_segments():
    assert run_op("UnsortedSegmentJoin", GRID, [1, 1], 2, separator="-").tolist() == [
        [b"", b""],
        [b"a-c", b"b-d"],
    ]
    refuses("not in \\[0, 2\\)", "UnsortedSegmentJoin", GRID, [0, -1], 2)


@pytest.mark.parametrize(
    ("pad_width", "grams", "splits"), [(-1, b"<a ab b> <c c>", [0, 3, 5]), (0, b"ab c", [0, 1, 2])]
)
def test_n_grams(pad_width, grams, splits):
    attrs = {"separator": "", "left_pad": "<", "right_pad": ">", "preserve_short_sequences": True}
    attrs |= {"ngram_widths": [2], "pad_width": pad_width}
    found = run_op("StringNGrams", list("abc"), np.array([0, 2, 3]), **attrs)
    assert [x.tolist() for x in found] == [grams.split(), splits]
    refuses("must end with 3", "StringNGrams", list("abc"), np.array([0, 4]), **attrs)


def test_shard_names():
    assert run_op("ShardedFilename", "a", 2, 10).item() == b"a-00002-of-00010"
    assert run_op("ShardedFilespec", "a", 10).item() == b"a-?????-of-00010"


def test_n_grams_refuse_padding_that_cannot_be_counted():
    attrs = {"separator": "", "left_pad": "", "right_pad": "", "preserve_short_sequences": False}
    refuses("Padding", "StringNGrams", ["a"], np.array([0, 1]), ngram_widths=[2**31], pad_width=-1, **attrs)

import sys

import pytest

from tests.support import refuses, run_op
from tfjava_py.exceptions import TFUnimplementedException

TEXTS = [b"s3://a", b"s3://", b"s3://a\n", "s3://é".encode(), b"s3://\xff", b"s3://\xed\xa0\x80", b"/s3://"]


def test_a_savers_pattern_needs_no_re2_and_agrees_with_it(monkeypatch):
    expected = run_op("RegexFullMatch", TEXTS, "^(s3)://.*").tolist()
    assert expected == [True, True, False, True, False, True, False]
    monkeypatch.setitem(sys.modules, "re2", None)
    assert run_op("StaticRegexFullMatch", TEXTS, pattern="^s3://.*").tolist() == expected
    refuses("pip install", "StaticRegexFullMatch", TEXTS, pattern="x+y+", error=TFUnimplementedException)
    refuses("RegexFullMatch need.*pip install", "RegexFullMatch", TEXTS, "x+", error=TFUnimplementedException)


@pytest.mark.parametrize(
    ("text", "pattern", "rewrite", "everywhere", "once"),
    [
        ("baac", "a*", "-", "-b-c-", "-baac"),
        ("é€", "", "-", "-é-€-", "-é€"),
        ("ab", "(a)|(b)", r"<\2\0\\>", r"<a\><bb\>", r"<a\>b"),
        ("aé\n", r"\w|é$", "_", "_é\n", "_é\n"),
        ("a", "a", r"\1", "a", "a"),
    ],
)
def test_replacing(text, pattern, rewrite, everywhere, once):
    assert run_op("RegexReplace", text, pattern, rewrite).item().decode() == everywhere
    first = run_op("StaticRegexReplace", text, pattern=pattern, rewrite=rewrite, replace_global=False)
    assert first.item().decode() == once


def test_a_bad_pattern():
    refuses("Invalid pattern '\\(': missing", "RegexFullMatch", "a", "(")

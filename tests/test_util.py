import pytest

from tfjava_py.exceptions import NullPointerException
from tfjava_py.util import Optional


def test_only_of_nullable_takes_none():
    assert Optional.of(0).get() == 0
    assert Optional.ofNullable(None).isEmpty()
    with pytest.raises(NullPointerException):
        Optional.of(None)

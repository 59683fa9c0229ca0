import gc

import pytest

from tfjava_py._collector import collector_paused


def test_a_pause_ends_even_on_an_error():
    with collector_paused():
        assert not gc.isenabled()
    with pytest.raises(KeyError), collector_paused():
        raise KeyError
    assert gc.isenabled()


def test_a_pause_that_begins_as_another_ends_leaves_the_collector_on(monkeypatch):
    def ending_just_after_the_look():
        gc.enable()
        return False

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", ending_just_after_the_look)
        with collector_paused():
            pass
    assert gc.isenabled()

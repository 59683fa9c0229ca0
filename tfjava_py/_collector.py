"""Keeping Python's garbage collector from searching, again and again, among objects that are all alive."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a bounded piece of work that makes many lasting objects, such as importing a graph."""
    if not gc.isenabled():  # left alone, as another thread's pause may be ending just now
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

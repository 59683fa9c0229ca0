"""Constant weights in the form that a kernel reads quickest, kept once however many kernels use them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from weakref import WeakValueDictionary

from tfjava_py._kernels import Array


class Prepared:
    def __init__(self, source: Array, convert: Callable[[Array], Array]) -> None:
        self.source, self.convert = source, convert  # held, so that no other array can take its id

    @cached_property
    def array(self) -> Array:
        """Made on first use, as a rewrite may replace a kernel before it runs."""
        return self.convert(self.source)


_in_use: WeakValueDictionary[tuple[int, Hashable], Prepared] = WeakValueDictionary()


def prepared(constant: Array, form: Hashable, convert: Callable[[Array], Array]) -> Prepared:
    """`form` names what `convert` makes. Callers share the result for as long as one of them keeps it."""
    return _in_use.setdefault((id(constant), form), Prepared(constant, convert))

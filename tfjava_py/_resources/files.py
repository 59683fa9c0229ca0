"""Which files a node may touch. A model is data, not a program with the user's rights."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextvars import ContextVar

from tfjava_py._formats.paths import check_local
from tfjava_py._ir.node import Imported, Origin
from tfjava_py.exceptions import TFPermissionDeniedException

_granted: ContextVar[tuple[tuple[str, ...], bool]] = ContextVar("granted", default=((), False))


class FileAccess:
    def __init__(self) -> None:
        self._folders: tuple[str, ...] = ()

    def allow(self, folder: str) -> None:
        self._folders += (os.path.realpath(folder),)

    def permits(self, path: str, origin: Origin, *, write: bool) -> bool:
        if not isinstance(origin, Imported):
            return True
        granted, is_writable = _granted.get()
        places = [*self._folders, *(granted if is_writable or not write else ())]
        if origin.folder is not None and not write:
            places.append(os.path.realpath(origin.folder))
        return _is_inside(path, places)

    def check(self, path: str, origin: Origin, *, write: bool) -> None:
        check_local(path)
        if not self.permits(path, origin, write=write):
            real = os.path.realpath(path)
            folder = real if os.path.isdir(real) else os.path.dirname(real)
            raise TFPermissionDeniedException(
                f"A node from a GraphDef or SavedModel may not {'write' if write else 'read'} '{path}'. "
                f"If you trust the model, call allowFiles({folder!r}) on its session or its loader"
            )


def grant(paths: Iterable[str], *, write: bool) -> None:
    """Allow files and folders in the current `contextvars.Context`, which is that of one run."""
    _granted.set((tuple(map(os.path.realpath, paths)), write))


def _is_inside(path: str, places: list[str]) -> bool:
    """Not if it backs out of a folder that is not there, which making the path would create."""
    from pathlib import PurePath  # slow to import, and most graphs touch no file

    steps = (PurePath(path), *PurePath(path).parents)
    has_detour = any(step.name == os.pardir and not os.path.isdir(step.parent) for step in steps)
    return not has_detour and any(map(PurePath(os.path.realpath(path)).is_relative_to, places))

"""How a new model takes the place of an old one, so that a kill at any point leaves one of them whole.

A folder that holds only a model is swapped for a new one. Any other must stay, so the new model waits in
`PENDING` inside it and moves in entry by entry. Meanwhile the entries are links through one more link, whose
turning changes them all at once. Where the system cannot do that, the folder has no graph file for a moment.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfjava_py._formats.durable import duplicate, exchange, locked, put, remove, scratch_folder, sync
from tfjava_py._saved_model.layout import ASSETS, GRAPH_FILES, PENDING, VARIABLES, graph_file

_FOLDERS = (os.path.dirname(VARIABLES), ASSETS)
_CHECKPOINT_FILES = ("variables.index", "variables.data-")
_ENTRIES = (*reversed(GRAPH_FILES), *_FOLDERS, "fingerprint.pb", "keras_metadata.pb")
_SWITCH = f"{PENDING}.switch"
_OLD, _CURRENT, _SPARE = (os.path.join(_SWITCH, name) for name in ("old", "current", "spare"))


@contextmanager
def replacing(folder: str) -> Iterator[str]:
    """An empty folder in which to write a model, which then replaces the one in `folder` in one step."""
    folder = os.path.realpath(folder)
    parent, name = os.path.split(folder)
    os.makedirs(parent, exist_ok=True)
    with locked(parent):
        _settle(folder)
        is_beside = _can_swap(folder)
        place = os.path.join(parent, f".{name}.partial") if is_beside else os.path.join(folder, ".partial")
        with scratch_folder(place) as new:
            yield new
            if not os.path.exists(folder):
                put(new, folder)
                return
            for entry in _FOLDERS:
                _carry_over(os.path.join(folder, entry), os.path.join(new, entry), _CHECKPOINT_FILES)
            shutil.copymode(folder, new)
            sync(new)
            # Asked again, as others may have put files there while the model was being written.
            if is_beside and _can_swap(folder) and exchange(new, folder):
                sync(parent, deep=False)
                return
            put(new, os.path.join(folder, PENDING))
        _move_in(folder)


def _carry_over(old: str, new: str, but: tuple[str, ...] = ()) -> None:
    """Give `new` whatever it lacks of `old`, since a user may keep other files among a model's."""
    if os.path.isdir(old) and not os.path.islink(old) and not os.path.isfile(new):
        os.makedirs(new, exist_ok=True)
        for name in os.listdir(old):
            if not name.startswith(but):
                _carry_over(os.path.join(old, name), os.path.join(new, name))
    elif os.path.lexists(old) and not os.path.lexists(new):
        os.symlink(os.readlink(old), new) if os.path.islink(old) else duplicate(old, new)


def _can_swap(folder: str) -> bool:
    """Whether the folder as a whole may go: it holds only a model, and nothing is anchored to it."""
    return not os.path.exists(folder) or (
        set(os.listdir(folder)) <= set(_ENTRIES)
        and os.access(os.path.dirname(folder), os.W_OK)
        and os.access(folder, os.W_OK)
        and not os.path.ismount(folder)
        and not Path.cwd().is_relative_to(folder)
    )


def _settle(folder: str) -> None:
    """Finish or undo the work of an export that was killed."""
    switch, pending = os.path.join(folder, _SWITCH), os.path.join(folder, PENDING)
    for foreign in filter(os.path.islink, (switch, pending)):
        remove(foreign)
    if graph_file(pending) and (os.path.lexists(os.path.join(folder, _CURRENT)) or not graph_file(folder)):
        _move_in(folder)
    elif os.path.exists(pending):
        _clear_up(folder)


def _move_in(folder: str) -> None:
    """It can be started over at any point. The graph file comes last, so nobody sees a mix of two models."""
    spare = os.path.join(folder, _SPARE)
    os.makedirs(os.path.join(folder, _SWITCH), exist_ok=True)
    if not _switched(folder):
        for name in (*_ENTRIES, _CURRENT):
            remove(os.path.join(folder, name))
    for name in reversed(_ENTRIES):
        remove(spare)
        _carry_over(os.path.join(folder, PENDING, name), spare)
        if os.path.lexists(spare):
            _take_place(spare, os.path.join(folder, name))
        else:
            remove(os.path.join(folder, name))
    _clear_up(folder)


def _switched(folder: str) -> bool:
    """Make the entries links to the old model, and turn them to the new one, if the system can."""
    old, current, spare = (os.path.join(folder, name) for name in (_OLD, _CURRENT, _SPARE))

    def link(path: str, target: str) -> None:
        remove(spare)
        os.symlink(target, spare)
        _take_place(spare, path)

    if not graph_file(folder):
        return False
    with suppress(OSError):
        if not os.path.lexists(current):
            with scratch_folder(old), scratch_folder(spare):
                if not exchange(old, spare):
                    return False
            shutil.copytree(
                folder,
                old,
                ignore=lambda place, names: set(names).difference(_ENTRIES) if place == folder else (),
                copy_function=duplicate,
            )
            sync(old)
            link(current, os.path.basename(old))
        for name in _ENTRIES:
            if any(os.path.lexists(os.path.join(folder, place, name)) for place in ("", PENDING)):
                link(os.path.join(folder, name), os.path.join(_CURRENT, name))
        link(current, os.path.join(os.pardir, PENDING))
        return True
    return False


def _take_place(source: str, target: str) -> None:
    """In one step. Renaming cannot put a link in the place of a folder, nor a folder in that of a link."""
    sync(source)
    if os.path.lexists(target) and exchange(source, target):
        sync(os.path.dirname(target), deep=False)
    else:
        put(source, target)


def _clear_up(folder: str) -> None:
    remove(os.path.join(folder, _SWITCH))  # first, as it says that the pending model is whole
    remove(os.path.join(folder, PENDING))

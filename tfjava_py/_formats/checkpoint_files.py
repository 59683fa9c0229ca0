"""Finding the checkpoint that a path names, in either format."""

from __future__ import annotations

import glob
import os

from tfjava_py._formats.bundle import Bundle, index_path
from tfjava_py._formats.checkpoint import Checkpoint, Guard
from tfjava_py._formats.old_checkpoint import OldCheckpoint
from tfjava_py.exceptions import TensorFlowException


def open_checkpoint(prefix: str, guard: Guard = str) -> Checkpoint:
    """A bundle by its prefix, or files of the older format by a name that may have wildcards."""
    if os.path.lexists(guard(index_path(prefix))):
        return Bundle(prefix, guard)
    folder, pattern = os.path.split(guard(prefix))
    if os.path.isfile(prefix) and (pattern.endswith(".index") or ".data-" in pattern):
        meant = os.path.join(folder, pattern.removesuffix(".index").partition(".data-")[0])
        raise TensorFlowException(f"'{prefix}' is one file of a checkpoint; name its prefix, '{meant}'")
    if os.path.isdir(prefix):
        found = [
            path.removesuffix(".index") for depth in ("", "*") for path in _matches(prefix, depth, "*.index")
        ]
        latest = max(found, key=lambda path: (len(path), path), default=None)  # step 10 comes after step 9
        hint = f"; did you mean '{latest}'?" if latest else ""
        raise TensorFlowException(f"'{prefix}' is a folder, not the prefix of a checkpoint{hint}")
    files = [prefix] if os.path.exists(prefix) else _matches(folder, pattern)
    if not files:
        raise TensorFlowException(f"There is no checkpoint '{prefix}': '{index_path(prefix)}' is missing")
    return OldCheckpoint(prefix, list(map(guard, files)))


def _matches(folder: str, *patterns: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(folder), *patterns)))

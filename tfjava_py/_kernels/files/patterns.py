"""Finding files by a pattern of their names."""

from __future__ import annotations

import glob
import os
import re

from tfjava_py._formats.paths import FILE_SCHEME, local_path
from tfjava_py._kernels import Context, Dims, Kernel, Spec, kernel, require


def matching_files(context: Context, pattern: bytes | str) -> list[str]:
    """The sorted matches of a shell pattern, if the node may read them. A backslash makes a sign literal."""
    text = local_path(pattern)
    if re.match(r"[^/]*[*?[]", text):
        text = os.path.join(os.curdir, text)  # as TensorFlow names such matches
    if os.sep == "/":
        text = re.sub(r"\\(.)|\[\^", lambda found: glob.escape(found[1]) if found[1] else "[!", text)
    # Whether a name exists is not a model's to know either, so the folder to search is checked first.
    fixed, *rest = re.split(r"[*?]|\[(?![*?[]\])", text, maxsplit=1)
    fixed = re.sub(r"\[([*?[])\]", r"\1", fixed)
    context.path(os.path.dirname(fixed) if rest else fixed)
    return [context.path(path) for path in sorted(glob.glob(text, include_hidden=True))]


def _matches_shape(pattern: Spec) -> Dims:
    require((pattern.rank or 0) <= 1, f"pattern must be a scalar or a vector, but is {pattern}")
    return (None,)


@kernel("MatchingFiles", shape=_matches_shape, fresh=True)
def find_files(*, context: Context) -> Kernel:
    """The sorted names of the files that match one or more shell patterns."""

    def names(pattern: bytes) -> list[bytes]:
        scheme = FILE_SCHEME if os.fsdecode(pattern).startswith(FILE_SCHEME) else ""
        return [os.fsencode(scheme + path) for path in matching_files(context, pattern)]

    return lambda patterns: sorted(name for pattern in patterns.flat for name in names(pattern))

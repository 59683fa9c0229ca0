"""The ops that TensorFlow's debugger puts into graphs. They give their results, and publish nothing."""

from __future__ import annotations

import time

import numpy as np

from tfjava_py._kernels import Array, DataType, Dims, Kernel, Spec, kernel, plain_kernel, require
from tfjava_py._kernels.shapes import same_as_input, scalar_shape, unknown
from tfjava_py.exceptions import TFUnimplementedException

_CURT_HEALTH, _CONCISE_HEALTH, _FULL_HEALTH, _SHAPE, _THREE_SLOTS = 2, 3, 4, 5, 8
_SUMMARY_SIZES = {_CURT_HEALTH: 2, _CONCISE_HEALTH: 5, _FULL_HEALTH: 11, _SHAPE: 10, _THREE_SLOTS: 3}
_AXES_SHOWN = 6

_WATCHED = "Pass on a tensor that a debugger would watch."
_IDENTITIES = {
    **dict.fromkeys(("Copy", "CopyHost", "DebugIdentity", "DebugIdentityV2", "DebugIdentityV3"), _WATCHED),
    "DebugGradientIdentity": "Pass on a tensor whose gradient a debugger would watch.",
    "DebugGradientRefIdentity": "Pass on a variable whose gradient a debugger would watch.",
    "CheckPinned": "Pass a tensor on: with no accelerator, there is no pinned memory to check for.",
}
for _op_type, _doc in _IDENTITIES.items():
    plain_kernel(_op_type, shape=same_as_input, doc=_doc)(lambda x: x)


@plain_kernel("SyncDevice", shape=unknown)
def sync_device() -> None:
    """Wait for the device, which here is never behind."""


@plain_kernel("Timestamp", shape=scalar_shape, fresh=True)
def timestamp() -> float:
    """The seconds since the Unix epoch."""
    return time.time()


def _one_element() -> Dims:
    return (1,)


@plain_kernel("DebugNanCount", shape=_one_element, fresh=True, widen=True)
def debug_nan_count(x: Array) -> list[int]:
    """The number of NaNs in a tensor."""
    return [int(np.isnan(x).sum())]


def _kinds(x: Array, low: float = -np.inf, high: float = np.inf) -> list[int]:
    """How many are at most `low`, at least `high`, NaN, and between those negative, zero and positive."""
    below, above = x <= low, (x >= high) & (x > low)
    inside = x[~(below | above)]
    return [
        int(np.count_nonzero(m)) for m in (below, above, np.isnan(x), inside < 0, inside == 0, inside > 0)
    ]


def _summary_shape(x: Spec) -> Dims:
    return (None if x.rank is None else 14 + x.rank,)


@kernel("DebugNumericSummary", shape=_summary_shape, fresh=True)
def debug_numeric_summary(*, T: DataType, lower_bound: float, upper_bound: float) -> Kernel:
    """Counts of a tensor's elements by kind, statistics of the finite ones, and its type and shape."""
    require(T.numpy.kind not in "cO", f"Only real numbers can be summarized, not {T.label}")

    def summarize(tensor: Array) -> list[float]:
        x = tensor.astype(np.float64)
        below, above, nans, *signs = _kinds(x, lower_bound, upper_bound)
        finite = x[np.isfinite(x)]
        moments = [finite.mean(), finite.var()] if finite.size else [np.nan, np.nan]
        extremes = [finite.min(initial=np.inf), finite.max(initial=-np.inf)]
        return [1, x.size, nans, below, *signs, above, *extremes, *moments, T, x.ndim, *x.shape]

    return summarize


def _summary_v2_shape(*, tensor_debug_mode: int) -> Dims:
    return (_SUMMARY_SIZES.get(tensor_debug_mode),)


@kernel("DebugNumericSummaryV2", shape=_summary_v2_shape, fresh=True, widen=True)
def debug_numeric_summary_v2(
    *, T: DataType, output_dtype: DataType, tensor_debug_mode: int, tensor_id: int
) -> Kernel:
    """A short vector on a tensor's infinities and NaNs, or on its shape, as `tensor_debug_mode` chooses."""
    mode, most = tensor_debug_mode, 2 ** (np.finfo(output_dtype.numpy).nmant + 1)
    if mode not in _SUMMARY_SIZES:
        raise TFUnimplementedException(f"tensor_debug_mode must be in {list(_SUMMARY_SIZES)}, but is {mode}")
    require(
        mode == _THREE_SLOTS or tensor_id <= most,
        f"tensor_id must be at most {most} to fit {output_dtype.label}, but is {tensor_id}",
    )

    def summarize(x: Array) -> list[float]:
        if mode == _SHAPE:
            return [tensor_id, T, x.ndim, x.size, *x.shape[-_AXES_SHOWN:], *[0] * (_AXES_SHOWN - x.ndim)]
        kinds = _kinds(x)
        faults = kinds[:3]
        if mode == _THREE_SLOTS:
            return [
                value if count else 0 for value, count in zip((-np.inf, np.inf, np.nan), faults, strict=True)
            ]
        if mode == _FULL_HEALTH:
            return [tensor_id, -1, T, x.ndim, x.size, *kinds]
        return [tensor_id, any(faults)] if mode == _CURT_HEALTH else [tensor_id, x.size, *faults]

    return summarize

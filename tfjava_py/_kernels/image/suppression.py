"""Non-maximum suppression: keeping the best boxes, and dropping those that overlap them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from tfjava_py._kernels import Array, Dims, Kernel, Spec, kernel, plain_kernel, require
from tfjava_py._kernels.shapes import match, multiply_dims, pattern
from tfjava_py.exceptions import TFInvalidArgumentException

_Overlap: TypeAlias = Callable[[Any, Any], Array]
"""How much the candidates overlap the chosen boxes. Both are indices, which broadcast."""

_CANDIDATES_AT_ONCE = 128


def intersection_over_union(boxes: Array, dtype: Any = np.float32) -> _Overlap:
    corners = boxes.T.astype(np.float32, order="C")
    (top, left), (bottom, right) = np.minimum(corners[:2], corners[2:]), np.maximum(corners[:2], corners[2:])
    area = (bottom - top) * (right - left)

    def overlap(i: Any, j: Any) -> Array:
        height = np.minimum(bottom[i], bottom[j]) - np.maximum(top[i], top[j])
        width = np.minimum(right[i], right[j]) - np.maximum(left[i], left[j])
        shared = np.maximum(height, 0) * np.maximum(width, 0)
        return np.asarray(np.fmax(shared / (area[i] + area[j] - shared), 0), dtype)  # empty boxes give 0

    return overlap


def suppress(overlap: _Overlap, scores: Array, limit: int, most_overlap: Any, least_score: Any) -> Array:
    """The indices of the chosen boxes, best first."""
    order = np.flatnonzero(scores > least_score)
    order = order[np.argsort(-scores[order], kind="stable")]
    chosen: list[int] = []
    for start in range(0, len(order), _CANDIDATES_AT_ONCE):
        if len(chosen) >= limit:
            break
        group = order[start : start + _CANDIDATES_AT_ONCE]
        if chosen:
            group = group[~(overlap(group, np.array(chosen)[:, None]) > most_overlap).any(axis=0)]
        beats = np.packbits(overlap(group, group[:, None]) > most_overlap, axis=1, bitorder="little")
        beaten = 0
        for place, index in enumerate(group.tolist()):
            if not beaten >> place & 1:
                chosen.append(index)
                beaten |= int.from_bytes(beats[place].tobytes(), "little")
    return np.array(chosen[:limit], np.intp)


def _fade(
    overlap: _Overlap, scores: Array, limit: int, sigma: Array, least_score: Any
) -> tuple[Array, Array]:
    """Soft suppression (Bodla et al., 2017): a chosen box lowers the scores of those that it overlaps."""
    chosen, faded = list[int](), scores.copy()
    left = np.flatnonzero(scores > least_score)
    while left.size and len(chosen) < limit:
        best = left[np.minimum(faded[left], scores[left]).argmax()]  # a negative score gains no rank
        chosen.append(best)
        left = left[left != best]
        shared = overlap(left, best)
        faded[left] *= np.exp(-0.5 / sigma * shared * shared)
        left = left[faded[left] > least_score]
    return np.array(chosen, np.intp), faded


def _limit(size: Array, name: str = "max_output_size", least: int = 0) -> int:
    require(size >= least, f"{name} must be at least {least}, but is {size}")
    return int(size)


def _check_threshold(iou_threshold: Array | float) -> None:
    if not 0 <= iou_threshold <= 1:
        raise TFInvalidArgumentException(f"iou_threshold must be in [0, 1], but is {iou_threshold}")


def _selection_shape(*inputs: Spec, op_type: str, pad_to_max_output_size: bool = False) -> Dims | list[Dims]:
    match("(n, 4), (n), (), (), (), ()", *inputs)
    limit = inputs[2].value
    shape = (_limit(limit) if pad_to_max_output_size and limit is not None else None,)
    return [shape, ()] if op_type.endswith("V4") else [shape, shape, ()] if op_type.endswith("V5") else shape


@kernel("NonMaxSuppressionV4", "NonMaxSuppressionV5", shape=_selection_shape, fresh=True)
def non_max_suppression(*, max_output_size: Array, pad_to_max_output_size: bool, op_type: str) -> Kernel:
    """Choose boxes in order of score, passing over those that overlap a chosen one too much."""
    limit = _limit(max_output_size)

    def select(boxes: Array, scores: Array, iou_threshold: Array, least: Array, sigma: Any = 0) -> Any:
        _check_threshold(iou_threshold)
        require(sigma >= 0, f"soft_nms_sigma must not be negative, but is {sigma}")
        overlap = intersection_over_union(boxes, scores.dtype)
        most, least = (np.asarray(threshold, scores.dtype) for threshold in (iou_threshold, least))
        if sigma:
            chosen, scores = _fade(overlap, scores, limit, sigma, least)
        else:
            chosen = suppress(overlap, scores, limit, most, least)
        results = [chosen, scores[chosen]] if op_type.endswith("V5") else [chosen]
        if pad_to_max_output_size:
            results = [np.pad(result, (0, limit - len(chosen))) for result in results]
        return *results, len(chosen)

    return select


@kernel("NonMaxSuppressionV2", "NonMaxSuppressionV3", shape=_selection_shape, fresh=True)
def indices_only(*, max_output_size: Array) -> Kernel:
    """The indices of boxes in order of score, without those that overlap a better one too much."""
    select = non_max_suppression(max_output_size=max_output_size, pad_to_max_output_size=False, op_type="")
    return lambda boxes, scores, most, least=-np.inf: select(boxes, scores, most, least)[0]


@kernel("NonMaxSuppression", shape=_selection_shape, doc=indices_only.__doc__ or "", fresh=True)
def with_fixed_threshold(*, max_output_size: Array, iou_threshold: float) -> Kernel:
    select = indices_only(max_output_size=max_output_size)
    return lambda boxes, scores: select(boxes, scores, iou_threshold)


@plain_kernel("NonMaxSuppressionWithOverlaps", shape=pattern("(n, n), (n), (), (), () -> (?)"), fresh=True)
def with_overlaps(overlaps: Array, scores: Array, limit: Array, most: Array, least: Array) -> Array:
    """Choose boxes in order of score, given how much each pair overlaps."""
    return suppress(lambda i, j: overlaps[i, j], scores, _limit(limit), most, least)


def _combined_shape(*inputs: Spec, pad_per_class: bool) -> list[Dims]:
    sizes = match("(b, n, q, 4), (b, n, c), (), (), (), ()", *inputs)
    batch, sets, classes = sizes["b"], sizes["q"], sizes["c"]
    require(
        classes is None or sets in (None, 1, classes),
        f"The third axis of boxes must have size 1 or one entry for each of {classes} classes, not {sets}",
    )
    each, total = (
        None if spec.value is None else _limit(spec.value, name, 1)
        for spec, name in zip(inputs[2:4], ("max_output_size_per_class", "max_total_size"), strict=True)
    )
    if pad_per_class:
        most = multiply_dims([each, classes])
        total = None if total is None or most is None else min(total, most)
    return [(batch, total, 4), (batch, total), (batch, total), (batch,)]


@kernel("CombinedNonMaxSuppression", shape=_combined_shape, fresh=True)
def combined(
    *, max_output_size_per_class: Array, max_total_size: Array, clip_boxes: bool, inferred: list[Spec]
) -> Kernel:
    """Suppress overlapping boxes within each class, and keep the best of all classes for each image."""
    total = inferred[1].dims[1]
    each = min(int(max_output_size_per_class), total)

    def select(boxes: Array, scores: Array, most: Array, least: Array) -> list[Array]:
        _check_threshold(most)
        out_boxes, out_scores, out_classes, counts = results = [
            np.zeros(spec.dims, spec.dtype.numpy) for spec in inferred
        ]
        for image, (corners, marks) in enumerate(zip(boxes, scores, strict=True)):
            overlaps = [intersection_over_union(corners[:, index]) for index in range(corners.shape[1])]
            kept = np.zeros(marks.T.shape, bool)
            for label in np.flatnonzero((marks > least).any(axis=0)):
                kept[label, suppress(overlaps[label % len(overlaps)], marks[:, label], each, most, least)] = 1
            labels, rows = kept.nonzero()
            best = np.argsort(-marks[rows, labels], kind="stable")[:total]
            labels, rows, count = labels[best], rows[best], len(best)
            out_boxes[image, :count] = corners[rows, labels % len(overlaps)]
            out_scores[image, :count], out_classes[image, :count] = marks[rows, labels], labels
            counts[image] = count
        if clip_boxes:
            out_boxes.clip(0, 1, out=out_boxes)
        return results

    return select

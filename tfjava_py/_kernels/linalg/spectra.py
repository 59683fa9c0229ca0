"""Eigenvalues and singular values."""

from __future__ import annotations

from typing import Any

import numpy as np

from tfjava_py._kernels import Array, DataType, Dims, Kernel, Spec, kernel, plain_kernel, require
from tfjava_py._kernels.linalg.matrices import (
    adjoint_of,
    on_finite,
    smaller,
    split_matrix,
    split_square,
    stacked,
)
from tfjava_py._kernels.shapes import add_dims

_ABSENT = (0,)  # the shape of vectors that were not asked for


def _finite(x: Array) -> Array:
    require(np.isfinite(x).all(), "A matrix that is not finite has no eigenvalues")
    return x


def _eig_shape(x: Spec, *, compute_v: bool) -> list[Dims]:
    batch, size = split_square(x)
    return [stacked(batch, size), stacked(batch, size, size) if compute_v else _ABSENT]


@kernel("SelfAdjointEigV2", "BatchSelfAdjointEigV2", shape=_eig_shape, fresh=True, widen=True)
def self_adjoint_eig(*, compute_v: bool) -> Kernel:
    """The rising eigenvalues and the eigenvectors of Hermitian matrices, given by their lower triangles."""
    if compute_v:
        return lambda x: np.linalg.eigh(_finite(np.tril(x)))
    return lambda x: (np.linalg.eigvalsh(_finite(np.tril(x))), np.empty(_ABSENT))


def _packed_eig_shape(x: Spec) -> Dims:
    batch, size = split_square(x)
    return stacked(batch, add_dims([size, 1]), size)


@plain_kernel("SelfAdjointEig", "BatchSelfAdjointEig", shape=_packed_eig_shape, fresh=True, widen=True)
def packed_self_adjoint_eig(x: Array) -> Array:
    """For each symmetric matrix, a row of its eigenvalues above the columns of its eigenvectors."""
    values, vectors = np.linalg.eigh(_finite(np.tril(x)))
    return np.concatenate([values[..., None, :], vectors], -2)


@kernel("Eig", shape=_eig_shape, fresh=True)
def eig(*, compute_v: bool, T: DataType, Tout: DataType) -> Kernel:
    """The eigenvalues of square matrices, by rising magnitude, and their right eigenvectors."""
    require(
        np.finfo(T.numpy).dtype == np.finfo(Tout.numpy).dtype,
        f"Tout must have the precision of the input, {T.label}, but is {Tout.label}",
    )

    def decompose(x: Array) -> tuple[Array, Array]:
        _finite(x)
        values, vectors = np.linalg.eig(x) if compute_v else (np.linalg.eigvals(x), np.empty(_ABSENT))
        order = np.lexsort((values.imag, np.abs(values)))
        if compute_v:
            vectors = np.take_along_axis(vectors, order[..., None, :], -1)
        return np.take_along_axis(values, order, -1), vectors

    return decompose


def _svd_shape(x: Spec, *, compute_uv: bool, full_matrices: bool) -> list[Dims]:
    batch, rows, columns = split_matrix(x)
    count = smaller(rows, columns)
    bases = [stacked(batch, size, size if full_matrices else count) for size in (rows, columns)]
    return [stacked(batch, count), *(bases if compute_uv else [_ABSENT, _ABSENT])]


@kernel("Svd", "BatchSvd", shape=_svd_shape, fresh=True, widen=True)
def svd(*, compute_uv: bool, full_matrices: bool) -> Kernel:
    """The falling singular values of each matrix, and its left and right singular vectors."""

    def decompose(x: Array) -> tuple[Any, ...]:
        if not compute_uv:
            return np.linalg.svdvals(x), np.empty(_ABSENT), np.empty(_ABSENT)
        left, values, right = np.linalg.svd(x, full_matrices)
        return values, left, adjoint_of(right)

    return lambda x: on_finite(decompose, x)

"""Factorizations and spectra.

Vectors are fixed only up to a phase, so their gradients hold for what does not depend on it.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfjava_py._gradients.building import Term, build, build_all_like, cast, conj
from tfjava_py._gradients.forward import Forward
from tfjava_py._gradients.registry import Gradients, gradient
from tfjava_py._gradients.rules.matrices import (
    adjoint,
    diagonal_matrix,
    diagonal_of,
    halved_triangle,
    inner,
    outer,
    real_part,
    size_of,
)
from tfjava_py._gradients.sums import or_zeros
from tfjava_py.op import Ops

_BROADENING = 1e-20  # keeps the gradient finite where two eigenvalues meet, as in TensorFlow


def _inverse_gaps(tf: Ops, values: Term) -> Term:
    """1 / conj(values[j] - values[i]) at (i, j), and 0 on the diagonal."""
    gaps = values[..., None, :] - values[..., :, None]
    return tf.math.divNoNan(gaps, gaps * conj(tf, gaps) + _BROADENING)


def _hermitian_sum(tf: Ops, x: Term) -> Term:
    return x + adjoint(tf, x)


def _solve(tf: Ops, matrix: Term, rhs: Term, **options: bool) -> Term:
    return build(tf, "MatrixTriangularSolve", matrix, rhs, **options)


def _thin(tf: Ops, op: Forward, basis: Term, d_basis: Term) -> tuple[Term, Term]:
    """The columns of a basis that the input determines. The others turn so as to stay orthogonal to them."""
    if not op.attrs["full_matrices"]:
        return basis, d_basis
    count = _count(tf, op.x)
    kept = basis[..., :count]
    return kept, d_basis[..., :count] - basis[..., count:] @ inner(tf, d_basis[..., count:], kept)


def _count(tf: Ops, x: Term) -> Term:
    return tf.math.minimum(size_of(tf, x, -2), size_of(tf, x, -1))


@gradient("Cholesky")
def cholesky(tf: Ops, op: Forward, dy: Term) -> Gradients:
    """The input counts as Hermitian, so its two triangles share the gradient."""
    middle = _hermitian_sum(tf, halved_triangle(tf, inner(tf, op.y, dy))) / 2
    return _solve(tf, op.y, adjoint(tf, _solve(tf, op.y, middle, adjoint=True)), adjoint=True)


@gradient("Qr")
def qr(tf: Ops, op: Forward, dq: Term, dr: Term) -> Gradients:
    """The first columns of a wide input settle q; the rest of r is the other columns in that basis."""
    q, dq = _thin(tf, op, op.y, dq)
    count = _count(tf, op.x)
    r, dr, d_rest = op.outputs[1][..., :count, :count], dr[..., :count, :count], dr[..., :count, count:]
    dq += outer(tf, op.x[..., count:], d_rest)
    middle = _hermitian_sum(tf, halved_triangle(tf, outer(tf, r, dr) - inner(tf, dq, q)))
    d_first = adjoint(tf, _solve(tf, r, adjoint(tf, dq + q @ middle), lower=False))
    return tf.concat([d_first, q @ d_rest], -1)


def _with_vectors(tf: Ops, op: Forward, flag: str, **options: bool) -> Sequence[Term]:
    return op.outputs if op.attrs[flag] else build_all_like(tf, op, op.type, op.x, **{flag: True}, **options)


@gradient("SelfAdjointEigV2", partial=True)
def self_adjoint_eig(tf: Ops, op: Forward, de: Term | None, dv: Term | None) -> Gradients:
    e, v = _with_vectors(tf, op, "compute_v")
    middle = diagonal_matrix(tf, or_zeros(tf, de, e))
    if dv is not None and op.attrs["compute_v"]:
        middle += _inverse_gaps(tf, e) * inner(tf, v, dv)
    return halved_triangle(tf, _hermitian_sum(tf, outer(tf, v @ middle, v)))  # only that triangle is read


@gradient("Eig", partial=True)
def eig(tf: Ops, op: Forward, de: Term | None, dv: Term | None) -> Gradients:
    e, v = _with_vectors(tf, op, "compute_v")
    middle = diagonal_matrix(tf, or_zeros(tf, de, e))
    if dv is not None and op.attrs["compute_v"]:
        stretch = real_part(tf, tf.sum(conj(tf, v) * dv, -2, keepDims=True))  # the vectors keep their length
        middle += _inverse_gaps(tf, e) * inner(tf, v, dv - v * stretch)
    return cast(tf, build(tf, "MatrixSolve", v, outer(tf, middle, v), adjoint=True), op.x.dataType())


@gradient("Svd", partial=True)
def svd(tf: Ops, op: Forward, ds: Term | None, du: Term | None, dv: Term | None) -> Gradients:
    s, u, v = _with_vectors(tf, op, "compute_uv", full_matrices=False)
    ds = real_part(tf, or_zeros(tf, ds, s))
    if not op.attrs["compute_uv"] or (du is None and dv is None):
        count = _count(tf, op.x)
        return outer(tf, u[..., :count] * ds[..., None, :], v[..., :count])
    (u, du), (v, dv) = (_thin(tf, op, x, or_zeros(tf, dx, x)) for x, dx in ((u, du), (v, dv)))
    within_u, within_v = inner(tf, u, du), inner(tf, v, dv)
    turn_u, turn_v = (x - adjoint(tf, x) for x in (within_u, within_v))
    inverse = tf.math.divNoNan(s, s * s + _BROADENING)
    if ds.dataType().is_complex:  # the phase of a left vector against that of its right one
        ds += diagonal_of(tf, turn_u - turn_v) * inverse / 4
    turns = _inverse_gaps(tf, s * s) * (turn_u * s[..., None, :] + s[..., :, None] * turn_v)
    out_of_u, out_of_v = (x * inverse[..., None, :] for x in (du - u @ within_u, dv - v @ within_v))
    return outer(tf, u @ (turns + diagonal_matrix(tf, ds)) + out_of_u, v) + outer(tf, u, out_of_v)

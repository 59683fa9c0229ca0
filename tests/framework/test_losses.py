import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import fetch
from tfjava_py.exceptions import IllegalArgumentException, TFInvalidArgumentException
from tfjava_py.framework import losses, metrics
from tfjava_py.framework.losses import Losses, Reduction
from tfjava_py.ndarray import Shape
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32, TFloat64

Y = np.array([[0, 1, 0], [1, 0, 0.0]])
P = np.array([[0.2, 0.7, 0.1], [0.4, 0.1, 0.5]])
WEIGHTS = np.array([0.5, 2])
LOGITS = [[1.0, 2, 3], [1, 0, -1]]
EPSILON = 1e-7
FLOOR = np.maximum(Y, EPSILON)
MARGINS = np.maximum(1 - (2 * Y - 1) * P, 0)
FORMULAS = {
    "MeanAbsoluteError": abs(Y - P).mean(1),
    "MeanSquaredError": ((Y - P) ** 2).mean(1),
    "MeanAbsolutePercentageError": 100 * (abs(Y - P) / FLOOR).mean(1),
    "MeanSquaredLogarithmicError": (np.log((1 + Y) / (1 + P)) ** 2).mean(1),
    "Huber": ((Y - P) ** 2 / 2).mean(1),
    "LogCosh": np.log(np.cosh(Y - P)).mean(1),
    "Poisson": (P - Y * np.log(P)).mean(1),
    "KLDivergence": (FLOOR * np.log(FLOOR / P)).sum(1),
    "Hinge": MARGINS.mean(1),
    "SquaredHinge": (MARGINS**2).mean(1),
    "CategoricalHinge": np.array([0.5, 1.1]),
    "CosineSimilarity": -(Y * P).sum(1) / np.linalg.norm(P, axis=1),
    "BinaryCrossentropy": -np.log(np.where(Y, P, 1 - P)).mean(1),
    "CategoricalCrossentropy": -np.log([0.7, 0.4]),
    "SparseCategoricalCrossentropy": -np.log([0.7, 0.4]),
}


def fed(tf, arrays, known_rank):
    shapes = [Shape.of(-1, *x.shape[1:]) if known_rank else Shape.unknown() for x in arrays]
    return {tf.placeholder(TFloat64, shape=shape): x for shape, x in zip(shapes, arrays, strict=True)}


def labels_for(name):
    return np.array([[1.0], [0]]) if name.startswith("Sparse") else Y


def log_softmax(x, axis):
    return x - np.log(np.exp(x).sum(axis, keepdims=True))


@pytest.mark.parametrize("known_rank", [True, False])
@pytest.mark.parametrize("name", FORMULAS)
def test_a_loss_is_its_formula_for_any_batch_size(tf, session, name, known_rank):
    feed = fed(tf, [labels_for(name), P, WEIGHTS[:, None]], known_rank)
    results = [getattr(losses, name)(reduction).call(tf, *feed) for reduction in Reduction]
    each = FORMULAS[name] * WEIGHTS
    for got, expected in zip(
        fetch(session, *results, feed=feed), [each.mean(), each, each.sum(), each.mean()], strict=True
    ):
        assert_allclose(got, expected, rtol=1e-5, strict=True)


@pytest.mark.parametrize("name", sorted(FORMULAS.keys() - {"Huber"}))
def test_the_metric_of_a_loss_is_its_weighted_mean(tf, session, name):
    metric = getattr(metrics, name.replace("LogCosh", "LogCoshError"))(1, TFloat64)
    feed = fed(tf, [labels_for(name), P, WEIGHTS], known_rank=True)
    fetch(session, *metric.updateStateList(tf, *feed), feed=feed)
    expected = np.average(FORMULAS[name], weights=WEIGHTS) * (-1 if name == "CosineSimilarity" else 1)
    assert_allclose(fetch(session, metric.result(tf)), expected, rtol=1e-5)


@pytest.mark.parametrize("name", FORMULAS)
def test_the_gradient_of_a_loss_is_its_slope(tf, graph, session, name):
    p, direction = tf.placeholder(TFloat64, shape=Shape.of(-1, 3)), np.array([[1, -2, 3], [2, 1, -1]])
    loss = getattr(losses, name)().call(tf, labels_for(name), p)
    up, down = (fetch(session, loss, feed={p: P + step * direction}) for step in (1e-6, -1e-6))
    gradient = fetch(session, graph.addGradients(loss, [p])[0], feed={p: P})
    assert_allclose((gradient * direction).sum(), (up - down) / 2e-6, rtol=1e-5, atol=1e-8)


def test_settings_change_the_formulas():
    tf = Ops.create()
    assert_allclose(losses.Huber(None, 2, Reduction.NONE).call(tf, [[0], [0]], [[1.0], [5.0]]), [0.5, 8])
    soft, sigmoid = Y * 0.8 + 0.1, 1 / (1 + np.exp(-P))
    expected = -(soft * np.log(sigmoid) + (1 - soft) * np.log(1 - sigmoid)).mean()
    assert_allclose(losses.BinaryCrossentropy(True, 0.2).call(tf, Y, P), expected)
    assert_allclose(Losses.hinge(tf, [-1, 1], [0.5, 0.5]), 1)
    assert_allclose(Losses.cosineSimilarity(tf, P, P, [-1]), [1, 1])


@pytest.mark.parametrize("known_rank", [True, False])
@pytest.mark.parametrize(
    ("shape", "axis"), [((3, 2), 0), ((2, 3, 4), 1), ((2, 3, 4), -3), ((2, 4, 3), -1), ((3,), 0)]
)
def test_cross_entropy_takes_any_axis(tf, session, shape, axis, known_rank):
    logits = np.random.default_rng(0).normal(size=shape)
    hot = (logits == logits.min(axis, keepdims=True)) * 1.0
    y, x = feed = fed(tf, [hot, logits], known_rank)
    smooth = Losses.categoricalCrossentropy(tf, y, x, True, 0.25, axis)
    sparse = Losses.sparseCategoricalCrossentropy(tf, hot.argmax(axis), x, True, axis)
    for loss, labels in ((smooth, hot * 0.75 + 0.25 / shape[axis]), (sparse, hot)):
        assert_allclose(fetch(session, loss, feed=feed), -(labels * log_softmax(logits, axis)).sum(axis))


@pytest.mark.parametrize("known_rank", [True, False])
def test_a_batch_of_one_keeps_its_dimension(tf, session, known_rank):
    feed = fed(tf, [np.zeros((1, 3)), np.ones((1, 3, 1)), np.full((1, 1), 2.0)], known_rank)
    assert fetch(session, losses.MeanSquaredError(Reduction.NONE).call(tf, *feed), feed=feed).tolist() == [2]


def test_an_empty_batch_has_no_loss():
    assert np.asarray(losses.MeanSquaredError().call(Ops.create(), Y[:0], P[:0])) == 0


def test_sparse_cross_entropy_has_a_gradient(tf, graph, session):
    logits = tf.constant(LOGITS)
    loss = losses.SparseCategoricalCrossentropy(True).call(tf, tf.constant([2, 1]), logits)
    value, gradient = fetch(session, loss, *graph.addGradients(loss, [logits]))
    assert_allclose(value, 0.907606, atol=1e-6)
    assert_allclose(gradient, [[0.045015, 0.122364, -0.167380], [0.332620, -0.377636, 0.045015]], atol=1e-6)


def test_cross_entropy_of_placeholders_with_an_unknown_batch_size(tf, session):
    y, x = (tf.placeholder(TFloat32, shape=Shape.of(-1, 3)) for _ in range(2))
    loss = losses.CategoricalCrossentropy(True, 0, Reduction.NONE).call(tf, y, x)
    assert_allclose(
        fetch(session, loss, feed={y: [[0, 0, 1], [0, 1, 0]], x: LOGITS}), [0.407606, 1.407606], atol=1e-6
    )


@pytest.mark.parametrize(
    ("loss", "labels", "message"),
    [
        (losses.BinaryCrossentropy(), Y, r"predictions must be in \[0, 1\]"),
        (losses.SparseCategoricalCrossentropy(), [0, 1], r"predictions must be in \[0, 1\]"),
        (losses.Hinge(), Y / 2, "labels must be -1, 0 or 1"),
    ],
)
def test_values_out_of_range_are_refused(tf, session, loss, labels, message):
    with pytest.raises(TFInvalidArgumentException, match=message):
        fetch(session, loss.call(tf, labels, P * 2))
    with pytest.raises(IllegalArgumentException, match=message):
        loss.call(Ops.create(), labels, P * 2)


def test_smoothing_is_a_fraction():
    with pytest.raises(IllegalArgumentException, match="labelSmoothing"):
        losses.CategoricalCrossentropy(True, 1.5)


def test_every_node_of_a_loss_is_in_the_callers_scope(tf, graph):
    losses.BinaryCrossentropy().call(tf.withSubScope("loss"), Y, P, WEIGHTS)
    assert {operation.name().split("/")[0] for operation in graph.operations()} == {"loss"}


def test_the_mean_of_a_large_batch_does_not_overflow_in_float16():
    labels = np.ones((70_000, 1), np.float16)
    mean = np.asarray(losses.MeanSquaredError().call(Ops.create(), labels, labels * 3))
    assert (mean, mean.dtype) == (4, np.float16)

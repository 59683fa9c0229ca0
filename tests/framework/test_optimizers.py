import gc
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import fetch
from tfjava_py import Graph, Session
from tfjava_py.exceptions import IllegalArgumentException
from tfjava_py.framework import optimizers as o
from tfjava_py.framework.optimizers import Adam, GradientDescent, Optimizer, Optimizers
from tfjava_py.ndarray import Shape
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32, TFloat64

START, RATE = np.array([[1.0, -2], [3, 0.5]]), 0.1
either_kind = pytest.mark.parametrize("is_resource", [False, True])

# Each reference yields the weights after each step on sum(w²), whose gradient is 2w.


def momentum(w, share=0.0, nesterov=False, speed=0):
    while True:
        speed = share * speed + 2 * w
        yield (w := w - RATE * (2 * w + share * speed if nesterov else speed))


def adagrad(w, squares=0.01):
    while True:
        squares = squares + 4 * w * w
        yield (w := w - RATE * 2 * w / np.sqrt(squares))


def adagrad_da(w, sums=0, squares=0.1):
    for t in range(1, 9):
        sums, squares = sums + 2 * w, squares + 4 * w * w
        yield (
            w := -RATE
            * np.sign(sums)
            * np.maximum(abs(sums) - 0.3 * t, 0)
            / (0.5 * t * RATE + np.sqrt(squares))
        )


def adadelta(w, squares=0, moves=0):
    while True:
        squares = 0.9 * squares + 0.1 * 4 * w * w
        move = np.sqrt((moves + 0.01) / (squares + 0.01)) * 2 * w
        moves = 0.9 * moves + 0.1 * move**2
        yield (w := w - RATE * move)


def rmsprop(w, centered=False, share=0.0, squares=1, mean=0, speed=0):
    while True:
        squares, mean = 0.9 * squares + 0.1 * 4 * w * w, 0.9 * mean + 0.1 * 2 * w
        speed = share * speed + RATE * 2 * w / np.sqrt(squares - centered * mean**2)
        yield (w := w - speed)


def ftrl(w, squares=0.1, linear=0):
    while True:
        before, squares = squares, squares + 4 * w * w
        linear = linear + 2 * w + 2 * 0.4 * w - (np.sqrt(squares) - np.sqrt(before)) / RATE * w
        yield (w := (np.clip(linear, -0.2, 0.2) - linear) / (np.sqrt(squares) / RATE + 2 * 0.3))


def adam(w, variant="", m=0, v=0, largest=0, product=1):
    for t in range(1, 9):
        g = 2 * w
        m, v, largest = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g, np.maximum(0.999 * largest, abs(g))
        now, then = 0.9 * (1 - 0.5 * 0.96 ** (0.004 * np.array([t, t + 1])))
        product *= now
        ahead = (1 - now) * g / (1 - product) + then * m / (1 - product * then)
        direction = ahead if variant == "nesterov" else m / (1 - 0.9**t)
        yield (w := w - RATE * direction / (largest if variant == "max" else np.sqrt(v / (1 - 0.999**t))))


CASES = [
    (o.GradientDescent, (), momentum, ()),
    (o.Momentum, (0.5,), momentum, (0.5,)),
    (o.Momentum, (0.5, True), momentum, (0.5, True)),
    (o.AdaGrad, (), adagrad, ()),
    (o.AdaGradDA, (0.1, 0.3, 0.5), adagrad_da, ()),
    (o.AdaDelta, (0.9, 0.01), adadelta, ()),
    (o.RMSProp, (), rmsprop, ()),
    (o.RMSProp, (0.9, 0.5, 1e-10, True), rmsprop, (True, 0.5)),
    (o.Ftrl, (-0.5, 0.1, 0.2, 0.3, 0.4), ftrl, ()),
    (o.Adam, (), adam, ()),
    (o.Adamax, (), adam, ("max",)),
    (o.Nadam, (), adam, ("nesterov",)),
]


def variable(tf, initial, is_resource=False):
    """The variable, and its value."""
    initial = tf.constant(initial)
    if not is_resource:
        return (tf.withName("w").variable(initial),) * 2
    handle = tf.withName("w").varHandleOp(initial.type(), initial.shape(), sharedName="w")
    tf.withInitScope().assignVariableOp(handle, initial)
    return handle, tf.readVariableOp(handle, initial.type())


def squares(tf, x):
    return tf.reduceSum(tf.math.square(x), list(range(x.rank())))


def op_types(graph):
    return {operation.type() for operation in graph.operations()}


@either_kind
@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize(("kind", "settings", "reference", "arguments"), CASES)
def test_the_steps_follow_the_formula(
    tf, graph, session, kind, settings, reference, arguments, is_sparse, is_resource
):
    w, value = variable(tf, START, is_resource)
    if is_sparse:  # each row twice, with half the weight
        rows = [1, 0, 0, 1]
        loss = squares(tf, tf.resourceGather(w, rows, TFloat64) if is_resource else tf.gather(w, rows, 0)) / 2
    else:
        loss = squares(tf, value)
    step, expected = kind(graph, RATE, *settings).minimize(loss), reference(START, *arguments)
    for _ in range(4):
        session.run(step)
        assert_allclose(fetch(session, w), next(expected), rtol=2e-5, atol=2e-6)
    has_sparse_op = any("SparseApply" in each or "ScatterSub" in each for each in op_types(graph))
    assert has_sparse_op == (is_sparse and reference is not adam)


@pytest.mark.parametrize("choice", Optimizers)
def test_training_resumes_from_a_checkpoint(tf, graph, session, tmp_path, choice):
    w, _ = variable(tf, [1.0, 2.0])
    step = choice.createOptimizer(graph).minimize(squares(tf, w))
    session.run(step)
    session.save(tmp_path / "state")
    with Session(graph) as later:
        later.restore(tmp_path / "state")
        for each in (session, later):
            each.run(step)
        assert fetch(later, w).tolist() == fetch(session, w).tolist() != [1, 2]


def test_an_unrelated_variable_is_left_alone(tf, graph, session):
    w, c = tf.variable([1.0, 2.0]), tf.variable(7.0)
    session.run(GradientDescent(graph, 0.1).minimize(squares(tf, w)))
    assert_allclose(np.hstack(fetch(session, w, c)), [0.8, 1.6, 7])


def test_all_gradients_see_the_old_values(tf, graph, session):
    a, b = tf.variable(2.0), tf.variable(3.0)
    loss = tf.math.square(a * b)
    earlier = fetch(session, a, b, loss)
    session.run(GradientDescent(graph, 0.01).minimize(loss))
    assert_allclose(fetch(session, a, b), [1.64, 2.76], rtol=1e-6)
    assert earlier == [2, 3, 36]


@either_kind
def test_a_variable_in_a_sub_scope_trains(tf, graph, session, is_resource):
    w, value = variable(tf.withSubScope("layer"), [1.0, 2.0], is_resource)
    optimizer = Adam(graph, 0.1)
    session.run(optimizer.minimize(squares(tf, value)))
    slot = optimizer.getSlot(w, Adam.FIRST_MOMENT).get()
    assert_allclose(fetch(session, w, slot), [[0.9, 1.9], [0.2, 0.4]], rtol=1e-5)
    assert slot.op().name() == Optimizer.createName(w, "m") == "layer/w-m"
    assert optimizer.getSlot(w, "other").isEmpty()


@either_kind
def test_an_imported_graph_trains_with_state_of_its_own(tf, graph, is_resource):
    loss = tf.withName("loss").identity(squares(tf, variable(tf, [1.0, 2.0], is_resource)[1]))
    Adam(graph, 0.1).minimize(loss, "old")
    with Graph() as copy, Session(copy) as session:
        copy.importGraphDef(graph.toGraphDef())
        session.run(Adam(copy, 0.1).minimize(copy.output("loss"), ["w"]))
        assert_allclose(fetch(session, "w", "w-m"), [[0.9, 1.9], [0, 0]], rtol=1e-5)


def test_only_the_chosen_variables_train(tf, graph, session):
    a, b, count = tf.variable(2.0), tf.variable(3.0), tf.variable(1)
    loss, optimizer = a * b * tf.dtypes.cast(count, TFloat32), GradientDescent(graph, 1)
    session.run(optimizer.minimize(loss, variables=[b, b]))
    assert fetch(session, a, b) == [2, 1]
    assert [pair.getVariable() for pair in optimizer.computeGradients(loss)] == [a.asOutput(), b.asOutput()]


def test_the_rate_and_the_gradient_can_be_fed(tf, graph, session):
    w, rate, gradient = tf.variable(np.float64(1)), tf.placeholder(TFloat32), tf.placeholder(TFloat64)
    GradientDescent(graph, rate).applyGradients([Optimizer.GradAndVar(gradient, w)], "step")
    for value in (0.5, 0.25, 0.125):
        session.runner().feed(rate, value).feed(gradient, 1).addTarget("step").run()
    assert fetch(session, w) == 0.125


def test_the_rate_can_be_a_resource_variable(tf, graph, session):
    x, (rate, _) = tf.variable(1.0), variable(tf, 0.25, is_resource=True)
    session.run(GradientDescent(graph, rate).minimize(x * x))
    assert fetch(session, x) == 0.5


def test_a_sparse_gradient_can_be_read_as_a_dense_one(tf, graph, session):
    (pair,) = GradientDescent(graph).computeGradients(squares(tf, tf.gather(tf.variable(START), [1], 0)))
    assert fetch(session, pair.getGradient()).tolist() == [[0, 0], [6, 1]]


def test_two_steps_of_one_optimizer_share_its_state(tf, graph, session):
    w, optimizer, expected = tf.variable(START), Adam(graph, RATE), adam(START)
    for _ in range(2):
        session.run(optimizer.minimize(squares(tf, w)))
        assert_allclose(fetch(session, w), next(expected), rtol=2e-5)
    assert_allclose(fetch(session, "beta1_power"), 0.9**3, rtol=1e-6)


def test_a_subclass_needs_only_its_update(tf, graph, session):
    class Signs(Optimizer):
        def getOptimizerName(self):
            return "Signs"

        def applyDense(self, deps, gradient, variable):
            return deps.assignSub(variable, deps.math.sign(gradient))

    w = tf.variable([5.0, -5.0, 5.0])
    session.run(Signs(graph).minimize(squares(tf, tf.gather(w, [0, 1], 0))))
    assert fetch(session, w).tolist() == [4, -4, 5]


def test_adam_minimizes_in_one_call(tf, session):
    w = tf.variable(1.0)
    Adam.createAdamMinimize(tf.scope(), w * w, 0.1, 0.9, 0.999, 1e-8, Optimizer.Options().sharedName("step"))
    session.run("step")
    assert_allclose(fetch(session, w), 0.9, rtol=1e-5)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda tf, g: Adam(g).minimize(tf.constant(1.0)), "nothing to train"),
        (lambda tf, g: Adam(g).minimize(tf.variable(1.0) * 2, [tf.variable(1.0)]), "has no gradient for"),
        (lambda tf, g: Adam(g).minimize(x := tf.constant(1.0), [x]), "cannot be trained"),
        (lambda tf, g: Adam(g, tf.placeholder(TFloat32, shape=Shape.of(2))), "must be a scalar"),
        (lambda tf, g: Adam(Graph()).minimize(tf.variable(1.0)), "different graph"),
        (lambda tf, g: o.AdaGrad(g, 0.1, -1), "initialAccumulatorValue cannot be negative"),
        (lambda tf, g: o.AdaGradDA(g, initialAccumulatorValue=0), "must be positive"),
        (lambda tf, g: o.Ftrl(g, learningRatePower=1), "cannot be positive"),
        (lambda tf, g: Adam.createAdamMinimize(Ops.create().scope(), None, 1, 0, 0, 0), "only in a graph"),
    ],
)
def test_misuse_is_named(tf, graph, misuse, message):
    with pytest.raises(IllegalArgumentException, match=message):
        misuse(tf, graph)


def test_steps_leave_nothing_behind(tf, graph, session):
    x = tf.placeholder(TFloat64, shape=Shape.of(-1, 2))
    step = Adam(graph).minimize(squares(tf, x @ tf.variable(START)))

    def memory_after(steps):
        for _ in range(steps):
            session.runner().feed(x, START).addTarget(step).run()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    memory_after(5)
    tracemalloc.start()
    try:
        before = memory_after(100)
        assert memory_after(500) - before < 500 * 8
    finally:
        tracemalloc.stop()


def test_variables_and_pairs_are_checked():
    graph = Graph()
    x = Ops.create(graph).withName("weight").variable(2.0)
    optimizer, loss = GradientDescent(graph), x * x
    for alone in (x, "weight"):
        assert [pair.getVariable() for pair in optimizer.computeGradients(loss, alone)] == [x.asOutput()]
    with pytest.raises(IllegalArgumentException, match="a variable or the name of one, but got 3"):
        optimizer.minimize(loss, variables=[3])
    with pytest.raises(IllegalArgumentException, match="GradAndVar, but got"):
        optimizer.applyGradients([(loss, x)])
    with pytest.raises(IllegalArgumentException, match="must be operands"):
        optimizer.GradAndVar(None, x)

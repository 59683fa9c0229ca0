import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.gradient_checks import call, loop
from tests.support import fetch, function
from tfjava_py import GradientTape, Graph, SavedModelBundle, Session, TensorFlow, proto
from tfjava_py._functions.saved_gradients import described_gradients
from tfjava_py._gradients import registry
from tfjava_py.exceptions import TensorFlowException
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32, TInt32

X = np.array([0.5, 1.5], np.float32)
TIMES_CAPTURE = function(lambda tf, dy, _, captured: [dy * captured], *[TFloat32] * 3)


def custom(tf, *tensors):
    """The result, if they are the results and the arguments of a `tf.custom_gradient`."""
    return tf.withName("custom").identityN(tensors).output()[0]


def saved(formula, gradient, captures=(), parts=(0, 1)):
    """As TensorFlow saves "y" = `formula(tf, "x")`. The captures are tensors of that function."""
    graph, model = Graph(), function(formula, TFloat32)
    tf = Ops.create(graph)
    tf.withName("y").identity(model.call(tf, tf.withName("x").constant(X)))
    graph.attachFunction(gradient)
    message = proto.MetaGraphDef(graph_def=graph.toGraphDef())
    library, objects = message.graph_def.library, message.object_graph_def
    for node in (node for each in library.function for node in each.node_def if node.name == "custom"):
        node.attr["_gradient_op_type"].s = b"CustomGradient-1"
    library.registered_gradients.add(
        registered_op_type="CustomGradient-1", gradient_func=gradient.getDefinedName()
    )
    entry = objects.concrete_functions[gradient.getDefinedName()]
    for name in captures:
        entry.bound_inputs.append(len(objects.nodes))
        objects.nodes.add(captured_tensor={"name": name, "concrete_function": model.getDefinedName()})
    kinds = {
        0: {"none_value": {}},
        1: {"tensor_spec_value": {}},
        2: {"type_spec_value": {"num_flat_components": 2}},
    }
    entry.output_signature.list_value.values.extend(proto.StructuredValue(**kinds[count]) for count in parts)
    return message


def imported(graph_def):
    graph = Graph()
    graph.importGraphDef(graph_def)
    return graph


def load(message):
    with described_gradients(message):
        return imported(message.graph_def)


def slope(graph):
    return fetch(Session(graph), graph.addGradients(graph.output("y"), [graph.output("x")])[0])


def doubled(tf, x):
    return [custom(tf, x * 2, x)]


def with_sine(formula):
    return lambda tf, x: formula(tf, x, tf.withName("sine").math.sin(x))


def twice_in_a_loop(tf, x, sine):
    return loop(tf, 2, lambda tf, x, sine: [*doubled(tf, x), sine], x, sine)[:1]


def in_a_branch(tf, x, sine):
    branch = function(lambda tf, x, _: doubled(tf, x), TFloat32, TFloat32)
    return tf.ifOp(tf.constant(True), [x, sine], [TFloat32], branch, branch).output()


@pytest.mark.parametrize(
    ("formula", "capture", "expected"),
    [
        (doubled, "x0:0", X),
        (with_sine(lambda tf, x, sine: [custom(tf, sine * 2, x)]), "sine:0", np.sin(X)),
        (lambda tf, x: call(tf, doubled, x), "x0:0", X),
        (with_sine(in_a_branch), "sine:0", np.sin(X)),
        (with_sine(twice_in_a_loop), "sine:0", np.sin(X) ** 2),
    ],
)
def test_a_gradient_gets_what_it_captured(formula, capture, expected):
    message = saved(formula, TIMES_CAPTURE, [capture])
    before = message.SerializeToString(deterministic=True)
    graph = load(message)
    assert message.SerializeToString(deterministic=True) == before
    assert_allclose(slope(graph), expected, rtol=1e-6)
    assert_allclose(slope(imported(graph.toGraphDef())), expected, rtol=1e-6)


def test_captured_random_numbers_are_those_of_the_forward_pass_each_time():
    def formula(tf, x):
        return [custom(tf, x * tf.withName("noise").random.randomUniform([2], TFloat32), x)]

    graph = load(saved(formula, TIMES_CAPTURE, ["noise:0"]))
    y, x = graph.output("y"), graph.output("x")
    for _ in range(2):  # the first gradient rewrites the function
        result, dx = fetch(Session(graph), y, graph.addGradients(y, [x])[0])
        assert_allclose(dx * X, result)


def test_loading_a_saved_model_finds_the_captures(tmp_path):
    message = saved(doubled, TIMES_CAPTURE, ["x0:0"])
    message.meta_info_def.tags.append("serve")
    (tmp_path / "saved_model.pb").write_bytes(proto.SavedModel(meta_graphs=[message]).SerializeToString())
    with SavedModelBundle.load(tmp_path) as model:
        assert_allclose(slope(model.graph()), X)


def test_a_bound_object_is_found_among_the_arguments():
    message = saved(doubled, TIMES_CAPTURE, ["x0:0"])
    objects = message.object_graph_def
    objects.concrete_functions[objects.nodes[0].captured_tensor.concrete_function].bound_inputs.append(0)
    objects.nodes[0].constant.SetInParent()
    assert_allclose(slope(load(message)), X)


@pytest.mark.parametrize(("parts", "expected"), [((0, 1, 0), [3, 3]), ((0, 0, 1), 6 * X)])
def test_an_argument_may_have_no_gradient(parts, expected):
    tripled = function(lambda tf, dy, *_: [dy * 3], *[TFloat32] * 3)
    assert_allclose(
        slope(load(saved(lambda tf, x: [custom(tf, -x, x, x * x)], tripled, (), parts))), expected
    )


def test_a_gradient_may_be_rows():
    rows = function(lambda tf, dy, _: [dy * 3, tf.constant(TInt32, [1, 1])], TFloat32, TFloat32)
    assert_allclose(slope(load(saved(doubled, rows, (), (0, 2)))), [0, 6])


@pytest.mark.parametrize(
    "formula",
    [
        lambda tf, x: call(tf, doubled, -x),
        lambda tf, x: [call(tf, doubled, x)[0] + call(tf, doubled, -x)[0]],
        lambda tf, x: loop(tf, 2, doubled, x),
    ],
)
def test_a_capture_that_does_not_reach_the_function_is_an_error(formula):
    with pytest.raises(TensorFlowException, match="'CustomGradient-1', but the graph does not show"):
        slope(load(saved(formula, TIMES_CAPTURE, ["x0:0"])))


def test_a_gradient_that_is_missing_is_an_error_until_one_is_registered(request):
    message = saved(doubled, TIMES_CAPTURE, ["x0:0"])
    with pytest.raises(TensorFlowException, match="does not show what that captures"):
        slope(imported(message.graph_def))
    message.graph_def.library.ClearField("registered_gradients")
    graph, tf = load(message), Ops.create()
    with pytest.raises(TensorFlowException, match="not in this graph"):
        slope(graph)
    model, x = graph.getFunction(function(doubled, TFloat32).getDefinedName()), tf.constant(X)
    with GradientTape(tf) as tape:
        y = model.call(tf, x)
    with pytest.raises(TensorFlowException, match="not in this graph or eager session"):
        tape.gradient(y, x)

    assert TensorFlow.registerCustomGradient("IdentityN", lambda tf, op, dys: dys)
    request.addfinalizer(lambda: registry.custom_rules.pop("IdentityN"))
    assert_allclose([slope(graph), np.asarray(tape.gradient(y, x))], 2)

import copy
import pickle

import numpy as np
import pytest

from tests.support import function
from tfjava_py import ConcreteFunction, Graph, Session, Signature
from tfjava_py.exceptions import IllegalStateException, TFPermissionDeniedException
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32, TString


def twin(value):
    return pickle.loads(pickle.dumps(value))


def fetch(graph, what):
    with Session(graph) as session:
        return np.asarray(session.runner().fetch(what).run()[0]).tolist()


def function_of(op, dtype):
    def body(tf):
        x = tf.placeholder(dtype)
        return Signature.builder().input("x", x).output("y", op(tf, x)).build()

    return ConcreteFunction.create(body)


@pytest.mark.parametrize("duplicate", [twin, copy.deepcopy])
def test_a_graph_keeps_its_initializers_functions_and_operands(graph, tf, duplicate):
    w = tf.variable(tf.constant([1.0, 2.0]))
    y = function_of(lambda tf, x: x * x, TFloat32).call(tf, w)
    other, other_w, other_y = duplicate((graph, w, y))
    assert other.toGraphDef() == graph.toGraphDef()
    assert fetch(other, other_y + other_w) == [2, 6]
    assert len(other._ir.nodes) == len(graph._ir.nodes) + 1


def test_an_unpickled_graph_grows_with_new_names_and_initializers(graph, tf):
    tf.variable(tf.constant(1))
    other = twin(graph)
    tf = Ops.create(other)
    assert fetch(other, tf.variable(tf.constant(5)) + other.output("Variable")) == 6


@pytest.mark.parametrize("in_function", [False, True])
def test_the_file_rule_holds_for_the_same_nodes(graph, tf, tmp_path, in_function):
    (tmp_path / "note").write_bytes(b"mine")
    path = tf.constant(str(tmp_path / "note"))
    read = (
        function_of(lambda tf, x: tf.io.readFile(x), TString).call(tf, path)
        if in_function
        else tf.io.readFile(path)
    )
    name = read.asOutput().name()
    assert fetch(twin(graph), name) == b"mine"
    imported = Graph()
    imported.importGraphDef(graph.toGraphDef())
    with pytest.raises(TFPermissionDeniedException):
        fetch(twin(imported), name)


def test_a_closed_graph_does_not_pickle(graph):
    graph.close()
    with pytest.raises(IllegalStateException):
        pickle.dumps(graph)


def test_a_graph_keeps_the_gradients_that_its_file_named(graph, tf):
    double, triple = (
        function(lambda tf, x: [x * 2], TFloat32),
        function(lambda tf, x, dy: [dy * 3], TFloat32, TFloat32),
    )
    graph.attachFunction(double)
    graph.attachFunction(triple)
    message = graph.toGraphDef()
    message.library.gradient.add(function_name=double.getDefinedName(), gradient_func=triple.getDefinedName())
    graph.importGraphDef(message)
    for each in (graph, twin(graph)):
        x = Ops.create(each).constant(1.0)
        y = each.opBuilder(double.getDefinedName(), "y").addInput(x).build().output(0)
        assert fetch(each, each.addGradients(y, [x])[0]) == 3


def test_a_session_says_what_to_pickle_instead(session):
    with pytest.raises(TypeError, match="Pickle its graph"):
        pickle.dumps(session)

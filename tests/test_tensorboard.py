import pytest

from tfjava_py import Graph, Session, proto
from tfjava_py._formats.tfrecord import read_records
from tfjava_py.exceptions import IllegalArgumentException, IllegalStateException, TensorFlowException
from tfjava_py.op import Ops
from tfjava_py.tensorboard import FileWriter


def test_the_graph_and_summaries_are_on_disk_at_once(tmp_path):
    graph = Graph()
    tf = Ops.create(graph)
    merged = tf.summary.mergeSummary([tf.summary.scalarSummary("a", 1.0), tf.summary.scalarSummary("b", 2.0)])
    with Session(graph) as session, FileWriter(tmp_path / "new", graph) as writer:
        writer.addSummary(session.runner().fetch(merged).run().get(0), 5)
        writer.addScalar("c", 3, 6)
        (path,) = (tmp_path / "new").iterdir()
        _, drawn, *others = map(proto.Event.FromString, read_records(str(path)))
    assert proto.GraphDef.FromString(drawn.graph_def) == graph.toGraphDef()
    found = [(event.step, value.tag, value.simple_value) for event in others for value in event.summary.value]
    assert found == [(5, "a", 1), (5, "b", 2), (6, "c", 3)]


def test_misuse(tmp_path):
    with FileWriter(tmp_path) as writer:
        with pytest.raises(IllegalArgumentException, match="Summary"):
            writer.addSummary(0.5, 1)
        with pytest.raises(IllegalArgumentException, match="one real number"):
            writer.addScalar("a", [1, 2], 1)
        with pytest.raises(IllegalArgumentException, match="A tag is a string"):
            writer.addScalar(0.5, "a", 1)
        for step in (1.5, None, 2**63, [1, 2]):
            with pytest.raises(IllegalArgumentException, match="A step is one integer"):
                writer.addScalar("a", 1, step)
    with pytest.raises(TensorFlowException, match="Cannot write events in"):
        FileWriter(next(tmp_path.iterdir()))
    with pytest.raises(IllegalStateException, match="closed"):
        writer.addScalar("a", 1, 1)

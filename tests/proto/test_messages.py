import ast
import copy
import importlib.util
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.message import Message

from tfjava_py import _dtypes, proto
from tfjava_py.proto._accessors import is_repeated

ROOT = Path(__file__).parents[2]
needs_tensorflow = pytest.mark.skipif(not importlib.util.find_spec("tensorflow"), reason="needs TensorFlow")


def run_python(program):
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT, timeout=300)


def message_classes(owner=proto):
    for member in list(vars(owner).values()):
        if isinstance(member, type) and issubclass(member, Message):
            yield member
            yield from message_classes(member)


def test_threads_that_race_for_a_class_get_the_same_one():
    run_python("""
from concurrent.futures import ThreadPoolExecutor
from tfjava_py import proto
assert len(set(ThreadPoolExecutor(8).map(lambda _: proto.GraphDef, range(8)))) == 1
""")


def test_module_lists_its_names():
    assert proto.DataType is _dtypes.DataType
    assert {"GraphDef", "DataType", "DataClass", "Options"} <= set(dir(proto)) == set(proto.__all__)
    with pytest.raises(AttributeError, match="Graphdef"):
        _ = proto.Graphdef


def test_wire_bytes_follow_the_field_numbers():
    node = proto.NodeDef(name="a", op="B", attr={"T": proto.AttrValue(type=proto.DataType.DT_INT32)})
    assert node.SerializeToString() == b"\x0a\x01a\x12\x01B\x2a\x07\x0a\x01T\x12\x02\x30\x03"


def test_every_class_pickles_and_copies_with_its_unknown_fields():
    unknown = b"\xf8\xff\x03\x07"  # field 8191
    assert proto.TensorShapeProto.Dim in set(message_classes())
    for message_class in message_classes():
        if not message_class.DESCRIPTOR.GetOptions().map_entry:
            message = message_class.FromString(unknown)
            for twin in pickle.loads(pickle.dumps(message)), copy.deepcopy(message), copy.copy(message):
                assert type(twin) is message_class
                assert twin.SerializeToString() == unknown


def test_other_message_classes_are_left_alone():
    assert hasattr(proto.GraphDef, "newBuilder")
    assert not hasattr(descriptor_pb2.FileDescriptorSet, "newBuilder")
    assert proto.GraphDef.DESCRIPTOR.file.pool is not descriptor_pool.Default()


def test_the_stub_promises_only_what_exists():
    def check(owner, body):
        for node in body:
            name = node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_")
            if not name.startswith("_"):
                member = getattr(owner() if isinstance(owner, type(proto.GraphDef)) else owner, name, None)
                member = getattr(owner, name) if member is None else member
                if isinstance(node, ast.ClassDef):
                    check(member, node.body)

    body = ast.parse((ROOT / "tfjava_py/proto/__init__.pyi").read_text()).body
    check(proto, body)
    check(proto.GraphDef, next(node for node in body if getattr(node, "name", "") == "_Message").body)


def test_generated_files_are_current():
    pytest.importorskip("grpc_tools")
    pytest.importorskip("ruff")
    from tools.generate_proto import outputs

    assert [path for path, content in outputs().items() if path.read_bytes() != content] == []


def facts(message):
    def of_field(field):
        target = field.message_type or field.enum_type
        values = field.enum_type and {value.name: value.number for value in field.enum_type.values}
        oneof = field.containing_oneof and field.containing_oneof.name
        shape = is_repeated(field), field.is_packed, field.has_presence
        return field.number, field.type, shape, target and target.name, values, oneof

    return {field.name: of_field(field) for field in message.fields}


@needs_tensorflow
@pytest.mark.filterwarnings("ignore")
def test_every_field_is_as_in_tensorflow():
    for module in "core.framework.dataset", "core.util.saved_tensor_slice", "core.protobuf.tensor_bundle":
        importlib.import_module(f"tensorflow.{module}_pb2")
    for module in "protobuf.named_tensor", "util.quantization.uniform_quant_ops_attr":
        importlib.import_module(f"tensorflow.core.{module}_pb2")
    assert len(dir(proto)) > 100
    for message_class in message_classes():
        ours = message_class.DESCRIPTOR
        theirs = descriptor_pool.Default().FindMessageTypeByName(ours.full_name)
        assert facts(ours) == facts(theirs), ours.full_name


@needs_tensorflow
@pytest.mark.parametrize("first", ["from tfjava_py.proto import Event", "import tensorflow"])
def test_shares_a_process_with_tensorflow_and_tensorboard(first):
    run_python(f"""
{first}
import tensorflow as tf
from tensorboard.compat.proto import event_pb2
from tfjava_py.proto import Event
for theirs in tf.compat.v1.Event, event_pb2.Event:
    assert Event.parseFrom(theirs(step=3)).getStep() == 3
    assert not hasattr(theirs, "getStep")
""")

import gc
import logging
import os
import pickle
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from tfjava_py import SavedModelBundle, Signature
from tfjava_py.distributed import predict
from tfjava_py.exceptions import IllegalArgumentException, TFPermissionDeniedException
from tfjava_py.ndarray import Shape
from tfjava_py.types import TFloat32, TInt64, TString

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

X = np.arange(80.0).reshape(40, 2)
W = np.array([[1, 0, 2], [0, 1, -1]], np.float32)


@pytest.fixture(scope="module")
def client():
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def export(session, tmp_path):
    def save(inputs, outputs):
        builder = Signature.builder()
        for name, operand in inputs.items():
            builder.input(name, operand)
        for name, operand in outputs.items():
            builder.output(name, operand)
        session.function(builder.build()).save(tmp_path / "model")
        return tmp_path / "model"

    return save


@pytest.fixture
def linear(tf, export):
    x = tf.placeholder(TFloat32, shape=Shape.of(-1, 2))
    w = tf.withName("w").variable(tf.constant(W))
    tf.withName("double").assignAdd(w, w)
    return export({"x": x}, {"y": x @ w, "best": tf.math.argMax(x, tf.constant(1))})


def twin(model):
    return pickle.loads(pickle.dumps(model))


def test_a_pickled_model_has_its_current_variables_and_needs_no_files(linear, tmp_path):
    model = SavedModelBundle.load(linear)
    model.session().run("double")
    shutil.rmtree(linear)
    other = twin(twin(model))
    model.session().run("double")
    other.function("serving_default").save(tmp_path / "again")
    for copy in other, SavedModelBundle.load(tmp_path / "again"):
        assert np.array_equal(copy.call({"x": X.tolist()})["y"], X @ W * 2)


def test_a_pickled_model_has_its_tables_and_assets_and_keeps_the_file_rule(tf, export, tmp_path):
    (tmp_path / "words.txt").write_text("a\nb\n")
    words, path, init = tf.placeholder(TString), tf.placeholder(TString), tf.withInitScope()
    asset, fixed = init.constant(str(tmp_path / "words.txt")), init.hashTable(TString, TInt64)
    init.initializeTableFromTextFile(fixed, asset, -2, -1)
    mutable = tf.mutableHashTable(TString, TInt64)
    tf.withName("learn").lookupTableInsert(mutable, tf.constant(["b"]), tf.constant(np.array([7])))
    tf.withName("read").io.readFile(tf.withName("path").identity(path))
    found = [tf.lookupTableFind(table, words, tf.constant(np.int64(-1))) for table in (fixed, mutable)]
    folder = export({"words": words}, {"line": found[0], "learnt": found[1], "text": tf.io.readFile(asset)})
    model = SavedModelBundle.load(folder)
    model.session().run("learn")
    data = pickle.dumps(model)
    shutil.rmtree(folder)

    other = twin(pickle.loads(data))
    result = {name: np.asarray(x).tolist() for name, x in other.call({"words": ["b", "c"]})}
    assert result == {"line": [1, -1], "learnt": [7, -1], "text": b"a\nb\n"}
    with pytest.raises(TFPermissionDeniedException):
        other.session().runner().feed("path", str(tmp_path / "words.txt")).fetch("read").run()
    unpacked = other._stored.folder
    del other
    gc.collect()
    assert not os.path.exists(unpacked)


def test_resource_variables_are_pickled_and_follow_their_asset(tf, session, export, tmp_path):
    (tmp_path / "words.txt").write_text("a\n")
    init, x = tf.withInitScope(), tf.placeholder(TFloat32)
    asset = init.withName("asset").constant(str(tmp_path / "words.txt"))
    init.initializeTableFromTextFile(init.hashTable(TString, TInt64), asset, -2, -1)
    w, path = (init.varHandleOp(dtype, Shape.scalar()) for dtype in (TFloat32, TString))
    init.assignVariableOp(w, init.constant(3.0))
    init.withName("locate").assignVariableOp(path, asset)
    tf.withName("grow").assignAddVariableOp(w, tf.constant(1.0))
    text = tf.io.readFile(tf.readVariableOp(path, TString))
    model = SavedModelBundle.load(export({"x": x}, {"y": x * tf.readVariableOp(w, TFloat32), "text": text}))
    model.session().runner().addTarget("grow").addTarget("locate").run()
    other = twin(model)
    shutil.rmtree(tmp_path / "model")
    assert [np.asarray(x).item() for _, x in other.call({"x": 2})] == [b"a\n", 8]


def test_predict_is_lazy_and_knows_its_shapes(linear):
    def never(block):
        raise AssertionError

    lazy = predict(linear, {"x": da.from_array(X, 16).map_blocks(never, meta=X[:0])})
    assert (lazy["y"].chunks, lazy["y"].dtype) == (((16, 16, 8), (3,)), np.float32)
    assert (lazy["best"].shape, lazy["best"].dtype) == ((40,), np.int64)


def test_inputs_in_any_chunks_scalars_and_unknown_shapes(tf, export):
    a, b, scale = (tf.placeholder(TFloat32) for _ in range(3))
    folder = export({"a": a, "b": b, "scale": scale}, {"y": (a + b) * scale})
    inputs = {"a": da.from_array(X, ((7, 0, 33), (1, 1))), "b": X, "scale": 0.5}
    assert np.array_equal(predict(folder, inputs)["y"].compute(), X)


def test_a_model_that_takes_a_fixed_number_of_rows(tf, export):
    x = tf.placeholder(TFloat32, shape=Shape.of(4, 2))
    folder = export({"x": x}, {"y": -x, "total": tf.sum(x, tf.constant([0, 1]))})
    assert np.array_equal(predict(folder, {"x": da.from_array(X, 15)}, outputs=["y"])["y"].compute(), -X)
    with pytest.raises(IllegalArgumentException, match="4 rows at a time"):
        predict(folder, {"x": X[:6]}, outputs=["y"])
    with pytest.raises(IllegalArgumentException, match="'total' has no axes"):
        predict(folder, {"x": X})


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ({"z": X}, {}, "no input"),
        ({"x": X[:, :1]}, {}, r"must have shape \[\?, 2\]"),
        ({"x": X[:0]}, {}, "at least one"),
        ({"x": X}, {"signature": "other"}, "no signature 'other'"),
        ({"x": X}, {"outputs": ["z"]}, "no output 'z'"),
    ],
)
def test_mistakes_are_found_before_computing(linear, inputs, options, message):
    with pytest.raises(IllegalArgumentException, match=message):
        predict(linear, inputs, **options)


def test_each_worker_loads_the_model_once_without_its_folder(tf, export, client):
    x = tf.placeholder(TFloat32, shape=Shape.of(-1, 2))
    calls = tf.assignAdd(tf.variable(tf.constant(0.0)), tf.constant(1.0))
    folder = export({"x": x}, {"calls": x[:, 0] * 0 + calls})
    lazy = predict(folder, {"x": da.from_array(X, (1, 2))})["calls"]
    shutil.rmtree(folder)
    assert client.compute(lazy).result(60).max() >= len(X) / 2  # each load counts from 1


def test_data_parallel_training_matches_one_process(client):
    example = runpy.run_path(str(Path(__file__).parent.parent / "examples/data_parallel.py"))
    network, (x, y) = example["Network"](), example["make_data"]()
    spread, local = (
        example["train_on_cluster"](client, network, x, y, steps=6),
        example["train_here"](network, x, y, 6),
    )
    for got, expected in zip(spread, local, strict=True):
        np.testing.assert_allclose(got, expected, atol=1e-6)
    assert spread[0] < example["train_here"](network, x, y, 0)[0] / 2


def test_a_worker_may_die_on_the_way(linear, client, tmp_path):
    def fatal_once(y, block_id=None, mark=str(tmp_path / "died")):
        if block_id[0] == 5 and not os.path.exists(mark):
            Path(mark).touch()
            os._exit(1)
        return y

    y = predict(SavedModelBundle.load(linear), {"x": da.from_array(X, (4, 2))})["y"]
    assert np.array_equal(client.compute(y.map_blocks(fatal_once, meta=y._meta)).result(60), X @ W)
    assert (tmp_path / "died").exists()
    client.wait_for_workers(2, 60)  # its successor must be up before the cluster closes


def test_strings_keep_their_trailing_nuls(tf, export):
    x = tf.placeholder(TString, shape=Shape.of(-1))
    model = export({"x": x}, {"y": tf.strings.stringLength(x)})
    for rows in ([b"a\0\0", b"b"], ["a\0\0", "b"]):
        assert predict(model, {"x": rows})["y"].compute().tolist() == [3, 1]
    with pytest.raises(IllegalArgumentException, match="Cannot use input 'x'"):
        predict(model, {"x": [["a"], ["b", "c"]]})
    with pytest.raises(IllegalArgumentException, match=r"must map the names \['x'\]"):
        predict(model, ["a"])

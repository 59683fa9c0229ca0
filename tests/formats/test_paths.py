import os

import pytest

from tests.kernels.state.stateful import Stateful
from tests.pipelines import items, numbers, then
from tests.saved_model.models import answer, line
from tfjava_py import SavedModelBundle
from tfjava_py.exceptions import TFUnimplementedException
from tfjava_py.tensorboard import FileWriter
from tfjava_py.types import TInt32


@pytest.fixture
def s(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Stateful()


@pytest.mark.parametrize(
    "use",
    [
        lambda s, path: line().save(path),
        lambda s, path: SavedModelBundle.load(path),
        lambda s, path: s.session.save(path),
        lambda s, path: s.session.restore(path),
        lambda s, path: FileWriter(path),
        lambda s, path: s.run(s.WriteFile(path, "x")),
        lambda s, path: s.get(s.MatchingFiles(path)),
        lambda s, path: s.run(s.SaveV2(path, ["a"], [""], [s.tf.constant(7)])),
    ],
)
def test_another_scheme_is_not_taken_for_a_folder(s, use):
    with pytest.raises(TFUnimplementedException, match="only local files"):
        use(s, "cloud://bucket/x")
    assert not os.listdir()


def test_the_file_scheme_names_a_local_path(s, tmp_path):
    here = f"file://{tmp_path}"
    s.run(s.SaveV2(f"{here}/c", ["a"], [""], [s.tf.constant(7)]))
    assert s.list(s.RestoreV2(f"{here}/c", ["a"], [""], dtypes=[TInt32])) == 7
    assert s.list(s.MatchingFiles(f"{here}/*.index")) == [f"{here}/c.index".encode()]
    assert items(then(numbers(s.tf, 2), "CacheDataset", f"{here}/cache")) == [0, 1]
    line().save(f"{here}/model")
    assert answer(f"{here}/model") == answer("model") == [3.5, 6.5]
    assert {name.partition(".")[0] for name in os.listdir()} == {"c", "cache", "model"}

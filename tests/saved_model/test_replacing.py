"""After a kill or a full disk, the old model or the new one is there, whole."""

import errno
import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.saved_model.models import answer, line, resource_variable, values, vocabulary
from tfjava_py import SavedModelBundle, proto
from tfjava_py._formats.durable import exchange, locked
from tfjava_py._saved_model import layout, replacing
from tfjava_py.exceptions import TFResourceExhaustedException
from tfjava_py.op import Ops

OLD, NEW = [3.5, 6.5], [6.0, 11.0]
CHANGES = ("replace", "link", "remove", "unlink", "rmdir", "mkdir", "symlink", "fsync")


def restored(prefix):
    function = line(0.0, 0.0)
    function.session().restore(prefix)
    return values(function.call([1.0, 2.0]))


def states_on_disk(root, action, monkeypatch):
    """Copies of `root` as a kill would leave it, before each step of the action and after the last."""
    copies, seen, busy = [], [], []

    def snapshot():
        busy.append(True)
        state = {
            x: os.readlink(x) if x.is_symlink() else x.is_file() and x.read_bytes() for x in root.rglob("*")
        }
        if state not in seen:
            seen.append(state)
            copies.append(shutil.copytree(root, root.with_name(f"killed{len(copies)}"), symlinks=True))
        busy.clear()

    def watched(step):
        def run(*arguments, **options):
            if not busy:
                snapshot()
            return step(*arguments, **options)

        return run

    with monkeypatch.context() as patch:
        for name in CHANGES:
            patch.setattr(os, name, watched(getattr(os, name)))
        action()
    return [*copies, root]


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(params=["checkpoint", "no links", "model", "no exchange", "among other files", "no symlinks"])
def case(request, tmp_path, monkeypatch):
    """A folder with the old state in `x`, and how to write and read it."""

    def refuse(*arguments):
        raise OSError(errno.EPERM, "No links here")

    root, is_checkpoint = tmp_path / "root", request.param in ("checkpoint", "no links")
    write = (lambda f, path: f.session().save(path)) if is_checkpoint else (lambda f, path: f.save(path))
    write(line(), root / "x")
    if request.param == "no links":
        monkeypatch.setattr(os, "link", refuse)
    if request.param == "no exchange":
        monkeypatch.setattr(replacing, "exchange", lambda first, second: False)
    if request.param == "no symlinks":
        monkeypatch.setattr(replacing, "os", SimpleNamespace(**{**vars(os), "symlink": refuse}))
    if request.param in ("among other files", "no symlinks"):
        (root / "x/README").write_text("Mine")
    return root, write, restored if is_checkpoint else answer


def names(root):
    return sorted(path.relative_to(root) for path in root.rglob("*"))


def test_a_kill_at_any_step(case, monkeypatch):
    (root, write, read), new, next_one = case, line(5.0, 1.0), line(1.0, 0.0)
    tidy = names(root)
    copies = states_on_disk(root, lambda: write(new, root / "x"), monkeypatch)
    assert [found for found, _ in itertools.groupby(read(copy / "x") for copy in copies)] == [OLD, NEW]
    for copy in copies:
        write(next_one, copy / "x")
        assert names(copy) == tidy


def test_a_full_disk(case):
    resource = pytest.importorskip("resource")
    (root, write, read), new = case, line(5.0, 1.0)
    resource_variable(Ops.create(new.session().graph()), "large", range(5000))
    tidy, limits = names(root), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (0, 100, 15000):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with pytest.raises(TFResourceExhaustedException, match=r"root/\.?x"):
                write(new, root / "x")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (read(root / "x"), names(root)) == (OLD, tidy)


def test_writers_take_turns(case):
    root, write, read = case
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, [line(k, k) for k in (1.0, 2.0, 3.0)], [root / "x"] * 3))
    assert read(root / "x") in ([2, 3], [4, 6], [6, 9])


@pytest.mark.parametrize("working_folder", [".", "model"])
def test_the_users_files_stay_and_the_old_models_go(tmp_path, monkeypatch, working_folder):
    line().save(folder := tmp_path / "model")
    tidy, mine = names(folder), ["assets/art/logo.svg", "variables/notes.txt"]
    for name in (*mine, "fingerprint.pb", "variables/variables.data-00001-of-00002"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    monkeypatch.chdir(tmp_path / working_folder)
    line(5.0, 1.0).save(folder)
    assert sorted(map(str, set(names(folder)) - set(tidy))) == ["assets", "assets/art", *mine]
    assert answer(os.path.relpath(folder)) == NEW


def test_an_unfinished_export_loads_and_is_exported_again(tmp_path):
    vocabulary(tmp_path / "words").save(tmp_path / "model" / layout.PENDING)
    (function,) = SavedModelBundle.load(tmp_path / "model").functions()
    function.save(tmp_path / "model")
    assert sorted(os.listdir(tmp_path / "model")) == ["assets", "saved_model.pb", "variables"]
    assert answer(tmp_path / "model", ["green"]) == [1]


@pytest.mark.parametrize("old_graph", layout.GRAPH_FILES)
def test_among_other_files_a_kill_leaves_a_model_where_tensorflow_looks(tmp_path, monkeypatch, old_graph):
    for name in "ab":
        (tmp_path / name).mkdir()
    if not exchange(str(tmp_path / "a"), str(tmp_path / "b")):
        pytest.skip("This file system cannot swap folders")
    line().save(folder := tmp_path / "root/x")
    if old_graph.endswith("txt"):
        (folder / old_graph).write_text(
            str(proto.SavedModel.FromString((folder / "saved_model.pb").read_bytes()))
        )
        (folder / "saved_model.pb").unlink()
    (folder / "README").write_text("Mine")
    new = line(5.0, 1.0)
    copies = states_on_disk(folder.parent, lambda: new.save(folder), monkeypatch)
    assert all(layout.graph_file(str(copy / "x")) and (copy / "x/README").exists() for copy in copies)
    assert [found for found, _ in itertools.groupby(answer(copy / "x") for copy in copies)] == [OLD, NEW]
    assert sorted(os.listdir(folder)) == ["README", "saved_model.pb", "variables"]
    assert not any(path.is_symlink() for path in folder.rglob("*"))


def test_a_file_that_arrives_during_an_export_stays(tmp_path):
    line(5.0, 1.0).save(tmp_path / "new")
    line().save(folder := tmp_path / "model")
    with replacing.replacing(str(folder)) as new:
        shutil.copytree(tmp_path / "new", new, dirs_exist_ok=True)
        (folder / "log").write_text("Mine")
    assert ((folder / "log").read_text(), answer(folder)) == ("Mine", NEW)


def test_a_forked_process_does_not_keep_the_lock(tmp_path, monkeypatch):
    fcntl, opened, really_open = pytest.importorskip("fcntl"), [], os.open
    monkeypatch.setattr(os, "open", lambda *arguments: opened.append(really_open(*arguments)) or opened[-1])
    with locked(str(tmp_path)):
        inherited = os.dup(opened[0])  # shares the lock, as a child's copy does
    other = really_open(tmp_path, os.O_RDONLY)
    try:
        assert fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB) is None
    finally:
        os.close(inherited)
        os.close(other)

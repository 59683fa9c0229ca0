"""Turn a Java file into a Python module, or a source folder into a package."""

import argparse
import sys
from pathlib import Path

from tfjava_py.exceptions import IllegalArgumentException, UnsupportedOperationException
from tfjava_py.porting import JavaSyntaxError, Module, port

EXAMPLES = """\
tfjava port Example.java -o example.py
tfjava port src/main/java -o project"""

_NOT_CLASSES = ("package-info.java", "module-info.java")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="a .java file, or a folder of them")
    parser.add_argument("-o", "--output", type=Path, help="the file or folder to write; without it, print")
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")


def run(arguments: argparse.Namespace) -> int:
    source, output = arguments.source, arguments.output
    try:
        modules = port({str(path): _read(path) for path in _java_files(source)})
    except JavaSyntaxError as error:
        print(error, file=sys.stderr)
        return 1
    except (ImportError, RecursionError) as error:
        raise UnsupportedOperationException(str(error)) from None
    if output is None:
        _print(modules, titled=source.is_dir())
    elif source.is_dir():
        _write(_package(modules, output), arguments.force)
    else:
        _write({output / modules[0].path if output.is_dir() else output: modules[0].text}, arguments.force)
    reports = [report for module in modules for report in module.reports]
    for report in reports:
        print(report, file=sys.stderr)
    return 1 if reports else 0


def _java_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    files = sorted(
        path for path in source.rglob("*.java") if path.name not in _NOT_CLASSES and path.is_file()
    )
    if not files:
        raise IllegalArgumentException(f"{source} holds no .java file")
    return files


def _read(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise JavaSyntaxError(f"{path}:{line}: the file is not UTF-8") from None


def _print(modules: list[Module], *, titled: bool) -> None:
    text = "\n".join(f"# ---- {module.path} ----\n" * titled + module.text for module in modules)
    if hasattr(sys.stdout, "reconfigure"):  # Python source is UTF-8, whatever the terminal's encoding
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)


def _package(modules: list[Module], folder: Path) -> dict[Path, str]:
    files = {folder / module.path: module.text for module in modules}
    markers = {folder / parent / "__init__.py" for module in modules for parent in Path(module.path).parents}
    return files | {marker: "" for marker in markers if not marker.exists()}


def _write(files: dict[Path, str], force: bool) -> None:
    """Write all of the files or, if one is in the way, none."""
    existing = [path for path in files if path.exists() or path.is_symlink()]
    if existing and not force:
        raise FileExistsError(f"{existing[0]} exists; pass --force to overwrite it")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")

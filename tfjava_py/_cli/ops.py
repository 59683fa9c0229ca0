"""List TensorFlow Java's ops, and whether each has a kernel and a gradient here."""

from __future__ import annotations

import argparse
import pkgutil
from importlib import import_module

from tfjava_py._cli.terminal import counted, print_json, print_table, progress
from tfjava_py._gradients import has_gradient
from tfjava_py._kernels.coverage import OpSupport, op_support
from tfjava_py.exceptions import IllegalArgumentException
from tfjava_py.op import _generated

EXAMPLES = """\
tfjava ops conv
tfjava ops --json"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="list only the ops with this in their name")
    parser.add_argument("--json", action="store_true", help='print a list of {"op", "kernel", "gradient"}')


def run(arguments: argparse.Namespace) -> int:
    with progress() as say:
        say("Loading every kernel")
        support = op_support(op for op in _java_ops() if arguments.text.lower() in op.lower())
        rows = [(row, has_gradient(row.op)) for row in support]
    if arguments.json:
        print_json([{"op": row.op, "kernel": row.has_kernel, "gradient": gradient} for row, gradient in rows])
    elif not rows:
        raise IllegalArgumentException(f"No op has '{arguments.text}' in its name")
    else:
        kernels, gradients = sum(row.has_kernel for row in support), sum(gradient for _, gradient in rows)
        print_table(
            f"{counted(len(rows), 'op')}: {kernels:,} with a kernel, {gradients:,} with a gradient",
            ["Op", "Kernel", "Gradient", "Note"],
            [(row.op, _yes(row.has_kernel), _yes(gradient), _note(row)) for row, gradient in rows],
        )
    return 0


def _java_ops() -> list[str]:
    modules = (
        import_module(f"{_generated.__name__}.{x.name}") for x in pkgutil.iter_modules(_generated.__path__)
    )
    classes = (getattr(module, name) for module in modules for name in getattr(module, "__all__", ()))
    return sorted({name for cls in classes if (name := vars(cls).get("OP_NAME"))})


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


def _note(row: OpSupport) -> str:
    return row.reason or ", ".join(f"Needs [{extra}]" for extra in row.extras)

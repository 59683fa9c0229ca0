"""The `tfjava` command. A sub-command has `EXAMPLES`, `configure(parser)` and `run(arguments) -> status`."""

import argparse
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from typing import NoReturn

from tfjava_py import __version__
from tfjava_py._cli import draw, inspect, ops, port, run
from tfjava_py._cli.terminal import printable
from tfjava_py.exceptions import RuntimeException

_COMMANDS = {"inspect": inspect, "run": run, "draw": draw, "ops": ops, "port": port}
_EXAMPLES = """\
tfjava inspect my_model
tfjava run my_model --input x=rows.csv --json
tfjava draw my_model -o model.svg
tfjava port Example.java -o example.py"""
_MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141  # the last two are what a shell reports for the signals


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISTAKE, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):  # a model's names may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = int(_COMMANDS[arguments.command].run(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return _PIPE_CLOSED
    except (OSError, ImportError, MemoryError, RuntimeException) as error:
        print(f"tfjava {arguments.command}: {_one_line(error)}", file=sys.stderr)
        return _MISTAKE
    return status


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="tfjava", description="TensorFlow Java's API in pure Python.")
    parser.add_argument("--version", action="version", version=f"tfjava {__version__}")
    _add_examples(parser, _EXAMPLES)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        module.configure(
            command := commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        )
        _add_examples(command, module.EXAMPLES)
    return parser


def _add_examples(parser: argparse.ArgumentParser, examples: str) -> None:
    parser.epilog = "examples:\n" + textwrap.indent(examples, "  ")
    parser.formatter_class = argparse.RawDescriptionHelpFormatter


def _one_line(error: Exception) -> str:
    text = str(error) or ("Out of memory" if isinstance(error, MemoryError) else type(error).__name__)
    text = re.sub(r"call (?:session\.)?allowFiles\((.*?['\"])\).*", r"pass --allow-files \1", text)
    return printable("; ".join(line.strip() for line in text.splitlines()).replace(":; ", ": "))

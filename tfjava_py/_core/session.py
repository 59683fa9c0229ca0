"""`Session`."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeAlias, overload

from tfjava_py import proto
from tfjava_py._core import runner
from tfjava_py._core.graph import Graph
from tfjava_py._core.operand import Op
from tfjava_py._core.operation import Operation
from tfjava_py._core.result import Result
from tfjava_py._core.scope import spread_arguments
from tfjava_py._executor.plan import Plan
from tfjava_py._executor.runtime import Runtime
from tfjava_py._ir.node import Node, Value
from tfjava_py.exceptions import IllegalArgumentException, IllegalStateException
from tfjava_py.proto._parse import MessageSource, parse

if TYPE_CHECKING:
    from tfjava_py._functions.signature import Signature
    from tfjava_py._functions.tensor_function import SessionFunction

_MOST_PLANS = 256


class Session:
    """Runs a graph, and holds its variables. Any number of threads may use one session at once."""

    Runner: TypeAlias = runner.Runner

    def __init__(
        self, g: Graph, autoInit: bool | MessageSource | None = True, config: MessageSource | None = None
    ) -> None:
        """`Session(g)`, `Session(g, config)`, `Session(g, autoInit)` or `Session(g, autoInit, config)`."""
        if not isinstance(g, Graph):
            raise IllegalArgumentException(f"A Session runs a Graph, but got {g!r}")
        g._check_open()
        if not isinstance(autoInit, bool):
            config = config if autoInit is None else autoInit
        self._graph = g
        self._values_by_name = g._values_by_name
        self._auto_init = autoInit is not False
        self._plans: dict[tuple[Any, ...], Plan] = {}
        self._initializers = g._ir.initializers
        self._initialized = 0  # how many of them have run
        self._lock = threading.RLock()
        self._soft_placement = False
        self._timeout: float | None = None
        rewrites, threads = True, 0
        if config is not None:
            message = parse(proto.ConfigProto, config, "the session's config")
            self._soft_placement = message.allow_soft_placement
            self._timeout = max(message.operation_timeout_in_ms, 0) / 1000 or None
            rewrites = not message.graph_options.rewrite_options.disable_meta_optimizer
            threads = message.intra_op_parallelism_threads
        self._runtime = Runtime(g._library, rewrites=rewrites, threads=threads)

    def graph(self) -> Graph:
        return self._graph

    def runner(self) -> Runner:
        return runner.Runner(self)

    @overload
    def run(self, op: str | Op | Operation, /) -> None: ...
    @overload
    def run(self, signature: Signature, arguments: Mapping[str, Any], /) -> Result: ...
    def run(self, what: Any, arguments: Mapping[str, Any] | None = None, /) -> Result | None:
        """Run one operation for its effect, or call a signature on arguments."""
        if arguments is not None:
            return self.function(what).call(arguments)
        self.runner().addTarget(what).run()
        return None

    def function(self, signature: Signature) -> SessionFunction:
        from tfjava_py._functions.tensor_function import SessionFunction

        return SessionFunction(signature, self)

    def initialize(self) -> None:
        """Run the init-scope ops that have not run yet. A run does so itself, unless `autoInit` is false."""
        with self._lock:
            self._run_initializers(self._initialized)

    def forceInitialize(self) -> Self:
        """Run all the init-scope ops, even those that have run before."""
        with self._lock:
            self._run_initializers(0)
        return self

    def save(self, prefix: str | os.PathLike[str]) -> None:
        """Write the variables and mutable tables to a checkpoint, whose files' paths begin with `prefix`."""
        from tfjava_py._saved_model.checkpoints import save

        save(self, prefix)

    def restore(self, prefix: str | os.PathLike[str]) -> None:
        """Read the variables and mutable tables from a checkpoint. This counts as initializing."""
        from tfjava_py._saved_model.checkpoints import restore

        restore(self, prefix)

    def allowFiles(self, *folders: str | os.PathLike[str]) -> Self:
        """Let nodes that came from a GraphDef or a SavedModel read and write inside these folders."""
        for folder in spread_arguments(folders):
            self._runtime.files.allow(os.fspath(folder))
        return self

    def close(self) -> None:
        """Release the variables, and stop any run that is waiting or looping."""
        self._runtime.close()
        self._plans.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A Session does not pickle. Pickle its graph, or a SavedModelBundle with its variables"
        )

    def __repr__(self) -> str:
        return f"<{'closed ' * self._runtime.is_closed}Session of {self._graph!r}>"

    def _check_open(self) -> None:
        if self._runtime.is_closed:
            raise IllegalStateException("close() has been called on the Session")
        self._graph._check_open()

    def _prepare_for_run(self) -> None:
        self._check_open()
        if not self._auto_init:
            raise IllegalStateException(
                "The graph has initializers that have not run, and the session's autoInit is false. "
                "Call Session.initialize() first"
            )
        self.initialize()

    def _run_initializers(self, start: int) -> None:
        self._check_open()
        nodes = list(self._initializers)
        if nodes[start:]:
            plan = Plan(
                self._runtime, (), (), nodes[start:], soft_placement=self._soft_placement, in_order=True
            )
            plan.run([], self._timeout)
        self._initialized = len(nodes)

    def _new_plan(
        self, feeds: tuple[Value, ...], fetches: tuple[Value, ...], targets: tuple[Node, ...]
    ) -> Plan:
        self._check_open()
        plan = Plan(self._runtime, feeds, fetches, targets, soft_placement=self._soft_placement)
        if len(self._plans) >= _MOST_PLANS:
            self._plans.pop(list(self._plans)[0], None)  # noqa: RUF015 - an iterator would race with other threads
        return self._plans.setdefault((feeds, fetches, targets), plan)

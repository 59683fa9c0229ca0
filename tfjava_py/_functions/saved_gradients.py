"""What a SavedModel's object graph says of each `tf.custom_gradient`, as attributes of its node.

That node is an `IdentityN` of the results and the arguments. Its gradient function takes a gradient for each,
and then what it has captured. As attributes, the facts outlive the object graph, which an export drops.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from tfjava_py import proto
from tfjava_py._ir.op_def import find_op_def

GRADIENT_TYPE = "_gradient_op_type"
CAPTURES = "_gradient_captures"
"""The tensors that the gradient captures, as `name:index` in the node's own function."""
PARTS = "_gradient_parts"
"""How many tensors the gradient gives for each input: none, one, or those of an `IndexedSlices`."""

_Source = tuple[str, str] | int  # a function and a tensor in it, or the number of an object
_Calls = dict[str, list[list[str | None]]]  # by caller, what each of its calls passes


@contextmanager
def described_gradients(meta_graph: proto.MetaGraphDef) -> Iterator[None]:
    """Within the block, the nodes of the library have those attributes."""
    nodes = list(_Model(meta_graph).describe()) if meta_graph.graph_def.library.registered_gradients else []
    try:
        yield
    finally:
        for node in nodes:
            node.attr.pop(CAPTURES, None)
            node.attr.pop(PARTS, None)


class _Model:
    def __init__(self, meta_graph: proto.MetaGraphDef) -> None:
        library, self._objects = meta_graph.graph_def.library, meta_graph.object_graph_def
        self._functions = {function.signature.name: function for function in library.function}
        self._gradients = {
            x.registered_op_type.encode(): self._objects.concrete_functions[x.gradient_func]
            for x in library.registered_gradients
            if x.gradient_func in self._objects.concrete_functions
        }
        self._sources: dict[tuple[str, int], set[_Source]] = {}

    def describe(self) -> Iterator[proto.NodeDef]:
        for name, function in self._functions.items():
            for node in function.node_def:
                if node.op != "IdentityN" or GRADIENT_TYPE not in node.attr:
                    continue
                if (gradient := self._gradients.get(node.attr[GRADIENT_TYPE].s)) is None:
                    continue
                node.attr[PARTS].list.i[:] = map(_part_count, gradient.output_signature.list_value.values)
                found = [self._find(self._source(number), name) for number in gradient.bound_inputs]
                if found and all(found):
                    node.attr[CAPTURES].list.s[:] = map(str.encode, found)
                yield node

    def _source(self, number: int) -> _Source:
        if 0 <= number < len(self._objects.nodes) and self._objects.nodes[number].HasField("captured_tensor"):
            tensor = self._objects.nodes[number].captured_tensor
            return tensor.concrete_function, tensor.name
        return number

    def _find(self, source: _Source, function: str) -> str:
        """Its name in the function; empty if it never gets there."""
        if isinstance(source, tuple) and source[0] == function:
            return source[1]
        arguments = enumerate(self._functions[function].signature.input_arg)
        return next((f"{x.name}:0" for at, x in arguments if source in self._passed_as(function, at)), "")

    def _passed_as(self, function: str, index: int) -> set[_Source]:
        """All that an argument is known as, outside its function."""
        if (function, index) not in self._sources:
            sources = self._sources[function, index] = set()
            if function in self._objects.concrete_functions:
                bound = self._objects.concrete_functions[function].bound_inputs
                from_end = len(self._functions[function].signature.input_arg) - index
                sources.update([self._source(bound[-from_end])] if from_end <= len(bound) else [])
            for caller, calls in self._calls[function].items():
                given = {inputs[index] if index < len(inputs) else None for inputs in calls}
                if len(given) == 1 and (reference := given.pop()):
                    sources |= self._known_as(caller, reference)
        return self._sources[function, index]

    def _known_as(self, function: str, reference: str) -> set[_Source]:
        """The same for an input of one of the function's nodes: `argument` or `node:output:index`."""
        message, (name, *path) = self._functions[function], reference.split(":")
        arguments = [x.name for x in message.signature.input_arg]
        if name in arguments:
            return {(function, f"{name}:0"), *self._passed_as(function, arguments.index(name))}
        definition = find_op_def(next((node.op for node in message.node_def if node.name == name), ""))
        for position, output in enumerate(definition.outputs if definition and len(path) == 2 else ()):
            if output.name == path[0] and path[1].isdecimal():
                return {(function, f"{name}:{position + int(path[1])}")}
            if output.number_attr or output.type_list_attr:  # the outputs after a list have no fixed place
                break
        return set()

    @cached_property
    def _calls(self) -> defaultdict[str, _Calls]:
        calls: defaultdict[str, _Calls] = defaultdict(lambda: defaultdict(list))
        for caller, function in self._functions.items():
            for node in function.node_def:
                for callee, inputs in self._called_by(node):
                    calls[callee][caller].append(inputs)
        return calls

    def _called_by(self, node: proto.NodeDef) -> Iterator[tuple[str, list[str | None]]]:
        kind = node.op.removeprefix("Stateless").removeprefix("Stateful")
        if node.op in self._functions:
            yield node.op, list(node.input)
        elif kind in ("PartitionedCall", "If", "Case"):
            for value in node.attr.values():
                for callee in (value.func, *value.list.func):
                    yield callee.name, list(node.input[kind != "PartitionedCall" :])
        elif kind == "While" and "body" in node.attr and node.attr["body"].func.name in self._functions:
            body = self._functions[node.attr["body"].func.name]
            pairs = zip(node.input, _handed_on(body), strict=False)
            yield body.signature.name, [reference if is_same else None for reference, is_same in pairs]


def _handed_on(body: proto.FunctionDef) -> Iterator[bool]:
    """For each argument of a loop's body, whether it is the same in every step."""
    copied = {f"{x.name}:output:0": x.input[0] for x in body.node_def if x.op == "Identity" and x.input}
    for argument, result in zip(body.signature.input_arg, body.signature.output_arg, strict=False):
        reference = body.ret.get(result.name, "")
        yield copied.get(reference, reference) == argument.name


def _part_count(value: proto.StructuredValue) -> int:
    if value.HasField("type_spec_value"):
        return value.type_spec_value.num_flat_components
    return int(not value.HasField("none_value"))

"""An op with all its attributes settled, and so the types of all its inputs and outputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import attrs

from tfjava_py._dtypes import Array, DataType
from tfjava_py._ir.attributes import Attrs, TensorAttr
from tfjava_py._ir.op_def import NO_DEFAULT, ArgDef, AttrDef, OpDef, op_def
from tfjava_py.exceptions import TFInvalidArgumentException

_T = TypeVar("_T")

Counts: TypeAlias = tuple[int | None, ...]  # for each argument, the length of its list; None if it is no list

MAX_LIST_LENGTH = 1 << 20


@attrs.define(eq=False, repr=False)
class Operator:
    """What a node does. Nodes that do the same share one, and with it whatever was worked out for it."""

    definition: OpDef
    attrs: Attrs
    input_types: tuple[DataType, ...]
    output_types: tuple[DataType, ...]
    input_counts: Counts
    output_counts: Counts
    is_defined: bool = True
    """False for an op type that only a newer or extended TensorFlow knows."""

    @property
    def type(self) -> str:
        return self.definition.name

    def input_args(self) -> list[ArgDef]:
        """The argument that each input belongs to."""
        return spread(self.definition.inputs, self.input_counts)

    def output_args(self) -> list[ArgDef]:
        return spread(self.definition.outputs, self.output_counts)

    def __repr__(self) -> str:
        return f"<{self.type} {dict(self.attrs)}>"


def spread(per_arg: Sequence[_T], counts: Counts) -> list[_T]:
    """Repeat each argument's item for every tensor of that argument."""
    pairs = zip(per_arg, counts, strict=True)
    return [item for item, count in pairs for _ in range(1 if count is None else count)]


def group(flat: Sequence[_T], counts: Counts) -> list[Any]:
    """One item for each argument: the tensor's own, or a list for an argument that is a list."""
    grouped: list[Any] = []
    start = 0
    for count in counts:
        grouped.append(flat[start] if count is None else list(flat[start : start + count]))
        start += 1 if count is None else count
    return grouped


def operator_for(definition: OpDef, given: Attrs, types: Sequence[DataType], counts: Counts) -> Operator:
    """The operator for inputs of these types, which settle the type and length attributes."""
    if len(counts) != len(definition.inputs):
        names = ", ".join(arg.name for arg in definition.inputs)
        raise TFInvalidArgumentException(
            f"Expected {len(definition.inputs)} inputs ({names}), but got {len(counts)}"
        )
    values = dict(given)
    for arg, count, types_of_arg in zip(definition.inputs, counts, group(types, counts), strict=True):
        if arg.is_list != (count is not None):
            wanted = "a list of tensors" if arg.is_list else "one tensor, not a list"
            raise TFInvalidArgumentException(f"Input '{arg.name}' takes {wanted}")
        if arg.type_list_attr:
            values.setdefault(arg.type_list_attr, tuple(types_of_arg))
        if arg.number_attr:
            values.setdefault(arg.number_attr, count)
        if arg.type_attr and count != 0:
            values.setdefault(arg.type_attr, types_of_arg[0] if count else types_of_arg)
    operator = settle(definition, values)
    for arg, count, expected in zip(definition.inputs, counts, operator.input_counts, strict=True):
        if count != expected:
            raise TFInvalidArgumentException(f"Input '{arg.name}' takes {expected} tensors, but got {count}")
    check_input_types(operator, types)
    return operator


def settle(definition: OpDef, given: Attrs) -> Operator:
    """The operator with these attributes, and the defaults for the rest."""
    values = dict(given)
    for name, attr in definition.attrs.items():
        _check_attr(attr, values.setdefault(name, attr.default))
    input_types, input_counts = _types(definition.inputs, values)
    output_types, output_counts = _types(definition.outputs, values)
    return Operator(definition, values, input_types, output_types, input_counts, output_counts)


def check_input_types(operator: Operator, types: Sequence[DataType]) -> None:
    if tuple(types) == operator.input_types:
        return
    if len(types) != len(operator.input_types):
        raise TFInvalidArgumentException(f"Expected {len(operator.input_types)} inputs, but got {len(types)}")
    for arg, got, expected in zip(operator.input_args(), types, operator.input_types, strict=True):
        if got not in (expected, DataType.DT_INVALID):
            source = f" (the op's {arg.type_attr})" if arg.type_attr else ""
            raise TFInvalidArgumentException(
                f"Input '{arg.name}' must be {expected.label}{source}, but is {got.label}"
            )


def constant_operator(tensor: TensorAttr) -> Operator:
    dtype = tensor.dtype
    return Operator(op_def("Const"), {"value": tensor, "dtype": dtype}, (), (dtype,), (), (None,))


def constant_value(operator: Operator) -> Array:
    """The array of a `Const`."""
    tensor: TensorAttr = operator.attrs["value"]
    if tensor.dtype is not operator.output_types[0]:
        raise TFInvalidArgumentException(
            f"The constant's dtype is {operator.output_types[0].label}, but its value is {tensor.dtype.label}"
        )
    return tensor.array


def _check_attr(attr: AttrDef, value: Any) -> None:
    if value is NO_DEFAULT:
        raise TFInvalidArgumentException(f"Attribute '{attr.name}' ({attr.kind}) is missing")
    is_list = attr.kind.startswith("list")
    if attr.allowed:
        for item in value if is_list else (value,):
            if item not in attr.allowed:
                choices = ", ".join(map(_show, attr.allowed))
                raise TFInvalidArgumentException(
                    f"Attribute '{attr.name}' must be one of {choices}, but is {_show(item)}"
                )
    if attr.minimum is not None and (amount := len(value) if is_list else value) < attr.minimum:
        what = f"The length of attribute '{attr.name}'" if is_list else f"Attribute '{attr.name}'"
        raise TFInvalidArgumentException(f"{what} must be at least {attr.minimum}, but is {amount}")


def _show(value: Any) -> str:
    return value.label if isinstance(value, DataType) else repr(value)


def _types(args: Sequence[ArgDef], values: Attrs) -> tuple[tuple[DataType, ...], Counts]:
    types: list[DataType] = []
    counts: list[int | None] = []
    for arg in args:
        if arg.type_list_attr:
            types += values[arg.type_list_attr]
            counts.append(len(values[arg.type_list_attr]))
            continue
        count = values[arg.number_attr] if arg.number_attr else None
        if count is not None and not 0 <= count <= MAX_LIST_LENGTH:
            raise TFInvalidArgumentException(
                f"Attribute '{arg.number_attr}' must be in [0, {MAX_LIST_LENGTH}], but is {count}"
            )
        types += [values[arg.type_attr] if arg.type is None else arg.type] * (1 if count is None else count)
        counts.append(count)
    return tuple(types), tuple(counts)

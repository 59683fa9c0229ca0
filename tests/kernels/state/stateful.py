"""Building stateful ops by their types, and running them one after another in one session."""

import numpy as np

from tests.support import build_op, fetch
from tfjava_py import Graph, Session
from tfjava_py.ndarray import Shape
from tfjava_py.op import Ops
from tfjava_py.proto import ConfigProto


class Stateful:
    """`s.AssignAdd(v, x)` gives the op's output, a list if it has several, or the op if it has none."""

    def __init__(self, threads=0):
        graph = Graph()
        self.tf = Ops.create(graph)
        self.session = Session(graph, ConfigProto(intra_op_parallelism_threads=threads))

    def __getattr__(self, op_type):
        def build(*inputs, after=(), **attrs):
            tf = self.tf.withControlDependencies(list(after)) if after else self.tf
            operation = build_op(tf, op_type, *inputs, **attrs)
            outputs = operation.outputList(0, operation.numOutputs())
            return outputs[0] if len(outputs) == 1 else outputs or operation

        return build

    def run(self, target):
        self.session.runner().addTarget(target).run()

    def get(self, *operands):
        return fetch(self.session, *operands)

    def list(self, operand):
        return self.get(operand).tolist()

    def hidden(self, value):
        """A constant whose shape is not known before it runs."""
        return self.PlaceholderWithDefault(value, shape=Shape.unknown())

    def variable(self, value, resource):
        """An initialized variable, and what reads it."""
        value = self.tf.constant(np.asarray(value))
        dtype, shape = value.asOutput().dataType(), value.shape()
        if resource:
            handle = self.VarHandleOp(dtype=dtype, shape=shape)
            self.run(self.AssignVariableOp(handle, value))
            return handle, self.ReadVariableOp(handle, dtype=dtype)
        ref = self.VariableV2(dtype=dtype, shape=shape)
        self.run(self.Assign(ref, value))
        return ref, self.Identity(ref)

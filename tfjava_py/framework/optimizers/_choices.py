"""`Optimizers`: each optimizer with its defaults."""

from __future__ import annotations

from tfjava_py import Graph
from tfjava_py.framework._java import JavaEnum
from tfjava_py.framework.optimizers import _adam, _descent
from tfjava_py.framework.optimizers._base import Optimizer


class Optimizers(JavaEnum):
    ADADELTA = _descent.AdaDelta
    ADAGRAD = _descent.AdaGrad
    ADAGRAD_DA = _descent.AdaGradDA
    ADAM = _adam.Adam
    ADAMAX = _adam.Adamax
    FTRL = _descent.Ftrl
    NADAM = _adam.Nadam
    RMSPROP = _descent.RMSProp
    MOMENTUM = _descent.Momentum
    GRADIENT_DESCENT = _descent.GradientDescent

    def createOptimizer(self, graph: Graph) -> Optimizer:
        optimizer: Optimizer = self.value(graph)
        return optimizer

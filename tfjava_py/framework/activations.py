"""Activation functions, as objects that can be made from a name or a configuration."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from tfjava_py.framework._building import Term, Value, apply, cast, formula, operand
from tfjava_py.framework._java import Configured, JavaEnum, overloaded, require
from tfjava_py.framework.op._nn import gelu
from tfjava_py.op import Ops

__all__ = [
    "ELU",
    "GELU",
    "SELU",
    "AbstractActivation",
    "Activation",
    "Activations",
    "Exponential",
    "HardSigmoid",
    "Linear",
    "ReLU",
    "Sigmoid",
    "Softmax",
    "Softplus",
    "Softsign",
    "Swish",
    "Tanh",
]

_Config = Mapping[str, Any]


class Activation(Configured):
    @staticmethod
    def create(name: str | _Config) -> Activation:
        """The activation with this name, or of this configuration."""
        if isinstance(name, str):
            return Activations.of(name).getInstance()
        require(isinstance(name, Mapping), f"Expected a name or a configuration, but got {name!r}")
        require("name" in name, f"The configuration {name} has no 'name'")
        return Activations.of(name["name"]).getInstance(name)

    def call(self, tf: Ops, input: Value) -> Term:
        raise NotImplementedError


class AbstractActivation(Activation):
    NAME: ClassVar[str]
    NAME_KEY = "name"

    @overloaded("[config]")
    def __init__(self, config: _Config | None = None) -> None:
        self._configure(config)

    def getName(self) -> str:
        return self.NAME

    def getConfig(self) -> dict[str, Any]:
        return {"name": self.getName(), **self._settings}

    def _configure(self, config: _Config | None, **settings: Any) -> None:
        if config is not None:
            unknown = sorted(config.keys() - settings.keys() - {"name"})
            require(not unknown, f"{type(self).__name__} has no settings called {unknown}")
            require(config.get("name") == self.getName(), f"{config} is not named '{self.getName()}'")
        self._settings = {key: type(value)((config or {}).get(key, value)) for key, value in settings.items()}


class _Plain(AbstractActivation):
    """One without settings, which is the static method called `_METHOD`, or else `NAME`."""

    _METHOD = ""

    def call(self, tf: Ops, input: Value) -> Term:
        result: Term = getattr(self, self._METHOD or self.NAME)(tf, input)
        return result


def _one_op(op_type: str) -> staticmethod[[Ops, Value], Term]:
    def activation(tf: Ops, input: Value) -> Term:
        result: Term = apply(tf, op_type, input).output(0)
        return result

    return staticmethod(activation)


class ELU(AbstractActivation):
    """x above zero, and alpha (exp(x) - 1) below."""

    NAME = "elu"

    @overloaded("[alpha]", "config")
    def __init__(self, alpha: float = 1.0, config: _Config | None = None) -> None:
        self._configure(config, alpha=float(alpha))

    @staticmethod
    @formula
    def elu(tf: Ops, input: Value, alpha: float = 1.0) -> Term:
        y = tf.nn.elu(input)
        return y if alpha == 1 else tf.select(y > 0, y, y * float(alpha))

    def call(self, tf: Ops, input: Value) -> Term:
        return self.elu(tf, input, self.getAlpha())

    def getAlpha(self) -> float:
        return float(self._settings["alpha"])


class GELU(AbstractActivation):
    NAME = "gelu"
    gelu = staticmethod(gelu)

    @overloaded("[approximate]", "config")
    def __init__(self, approximate: bool = False, config: _Config | None = None) -> None:
        self._configure(config, approximate=bool(approximate))

    def call(self, tf: Ops, input: Value) -> Term:
        return gelu(tf, input, self.isApproximate())

    def isApproximate(self) -> bool:
        return bool(self._settings["approximate"])


class ReLU(AbstractActivation):
    """x above the threshold, up to maxValue unless that is NaN; below it, alpha (x - threshold)."""

    NAME = "relu"
    ALPHA_DEFAULT = 0.0
    MAX_VALUE_DEFAULT = math.nan
    THRESHOLD_DEFAULT = 0.0

    @overloaded("[alpha maxValue threshold]", "config")
    def __init__(
        self,
        alpha: float = ALPHA_DEFAULT,
        maxValue: float = MAX_VALUE_DEFAULT,
        threshold: float = THRESHOLD_DEFAULT,
        config: _Config | None = None,
    ) -> None:
        self._configure(config, alpha=float(alpha), max_value=float(maxValue), threshold=float(threshold))

    @staticmethod
    @formula
    def relu(
        tf: Ops,
        input: Value,
        alpha: float = ALPHA_DEFAULT,
        maxValue: float = MAX_VALUE_DEFAULT,
        threshold: float = THRESHOLD_DEFAULT,
    ) -> Term:
        x = operand(tf, input)
        if alpha and not threshold and math.isnan(maxValue):
            return tf.nn.leakyRelu(x, alpha=float(alpha))
        y: Term = tf.select(x > float(threshold), x, 0) if threshold else tf.nn.relu(x)
        if not math.isnan(maxValue):
            y = tf.math.minimum(y, cast(tf, maxValue, x.dataType()))
        return y - float(alpha) * tf.nn.relu(float(threshold) - x) if alpha else y

    def call(self, tf: Ops, input: Value) -> Term:
        return self.relu(tf, input, *self._settings.values())

    def getAlpha(self) -> np.float32:
        return np.float32(self._settings["alpha"])

    def getMaxValue(self) -> np.float32:
        return np.float32(self._settings["max_value"])

    def getThreshold(self) -> np.float32:
        return np.float32(self._settings["threshold"])


class Softmax(AbstractActivation):
    NAME = "softmax"

    @overloaded("[axis]", "config")
    def __init__(self, axis: int = -1, config: _Config | None = None) -> None:
        self._configure(config, axis=int(axis))

    @staticmethod
    @formula
    def softmax(tf: Ops, input: Value, axis: Value = -1) -> Term:
        x = operand(tf, input)
        if isinstance(axis, int) and axis in (-1, max(x.rank() - 1, -1)):
            return tf.nn.softmax(x)
        powers = tf.math.exp(x - tf.stopGradient(tf.reduceMax(x, axis, keepDims=True)))
        return powers / tf.reduceSum(powers, axis, keepDims=True)

    def call(self, tf: Ops, input: Value) -> Term:
        return self.softmax(tf, input, self.getAxis())

    def getAxis(self) -> int:
        return int(self._settings["axis"])


class HardSigmoid(_Plain):
    """0.2 x + 0.5, kept within [0, 1]."""

    NAME = "hard_sigmoid"
    _METHOD = "hardSigmoid"

    @staticmethod
    def hardSigmoid(tf: Ops, input: Value) -> Term:
        return tf.clipByValue(tf.math.add(tf.math.mul(input, 0.2), 0.5), 0, 1)


class Linear(_Plain):
    NAME = "linear"

    @staticmethod
    def linear(tf: Ops, input: Value) -> Term:
        return operand(tf, input)


class Swish(_Plain):
    NAME = "swish"

    @staticmethod
    def swish(tf: Ops, input: Value) -> Term:
        return tf.math.mul(input, tf.math.sigmoid(input))


class Exponential(_Plain):
    NAME, exponential = "exponential", _one_op("Exp")


class SELU(_Plain):
    NAME, selu = "selu", _one_op("Selu")


class Sigmoid(_Plain):
    NAME, sigmoid = "sigmoid", _one_op("Sigmoid")


class Softplus(_Plain):
    NAME, softplus = "softplus", _one_op("Softplus")


class Softsign(_Plain):
    NAME, softsign = "softsign", _one_op("Softsign")


class Tanh(_Plain):
    NAME, tanh = "tanh", _one_op("Tanh")


class Activations(JavaEnum):
    ELU = "elu"
    EXPONENTIAL = "exponential"
    GELU = "gelu"
    HARD_SIGMOID = "hard_sigmoid"
    LINEAR = "linear"
    RELU = "relu"
    SELU = "selu"
    SIGMOID = "sigmoid"
    SOFTMAX = "softmax"
    SOFTPLUS = "softplus"
    SOFTSIGN = "softsign"
    SWISH = "swish"
    TANH = "tanh"

    @staticmethod
    def of(name: str) -> Activations:
        return Activations.valueOf(str(name).upper())

    def getTensorFlowName(self) -> str:
        return str(self.value)

    def getInstance(self, config: _Config | None = None) -> Activation:
        make = _BY_NAME[self.value]
        return make() if config is None else make(config)


_CLASSES: list[type[AbstractActivation]] = [ELU, GELU, ReLU, Softmax, *_Plain.__subclasses__()]
_BY_NAME = {each.NAME: each for each in _CLASSES}

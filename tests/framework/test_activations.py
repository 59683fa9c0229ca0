import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tfjava_py.exceptions import IllegalArgumentException
from tfjava_py.framework.activations import ELU, GELU, Activation, Activations, ReLU, Softmax
from tfjava_py.op import Ops

X = np.array([[-3, -0.5, 0], [0.5, 2, 7]])
FORMULAS = {
    "elu": np.where(X > 0, X, np.expm1(X)),
    "exponential": np.exp(X),
    "gelu": X * np.vectorize(math.erfc)(-X / math.sqrt(2)) / 2,
    "hard_sigmoid": [[0, 0.4, 0.5], [0.6, 0.9, 1]],
    "linear": X,
    "relu": np.maximum(X, 0),
    "selu": 1.05070098 * np.where(X > 0, X, 1.67326324 * np.expm1(X)),
    "sigmoid": 1 / (1 + np.exp(-X)),
    "softmax": np.exp(X) / np.exp(X).sum(1, keepdims=True),
    "softplus": np.log1p(np.exp(X)),
    "softsign": X / (1 + abs(X)),
    "swish": X / (1 + np.exp(-X)),
    "tanh": np.tanh(X),
}


@pytest.mark.parametrize("choice", Activations)
def test_each_name_gives_its_formula(choice):
    name = choice.getTensorFlowName()
    assert_allclose(Activation.create(name).call(Ops.create(), X), FORMULAS[name], rtol=1e-6)


@pytest.mark.parametrize(
    ("activation", "expected"),
    [
        (ELU(2), np.where(X > 0, X, 2 * np.expm1(X))),
        (GELU(True), X / 2 * (1 + np.tanh(0.7978845608 * (X + 0.044715 * X**3)))),
        (ReLU(alpha=0.5), np.maximum(X, X / 2)),
        (ReLU(0.5, 6, 1), [[-2, -0.75, -0.5], [-0.25, 2, 6]]),
        (Softmax(0), np.exp(X) / np.exp(X).sum(0)),
    ],
)
def test_settings_survive_a_configuration(activation, expected):
    for each in (activation, Activation.create(activation.getConfig())):
        assert_allclose(each.call(Ops.create(), X), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Activation.create("step"), "no 'STEP'"),
        (lambda: Activation.create(None), "a name or a configuration"),
        (lambda: Activation.create({"name": 3}), "no '3'"),
        (lambda: Activation.create({}), "no 'name'"),
        (lambda: Activation.create({"name": "tanh", "beta": 1}), "beta"),
        (lambda: ReLU({"name": "elu"}), "not named 'relu'"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(IllegalArgumentException, match=message):
        misuse()

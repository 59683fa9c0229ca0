import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from numpy import maximum, sign, sqrt

from tests.kernels.state.stateful import Stateful
from tfjava_py._dtypes import DataType
from tfjava_py._ir.op_def import find_op_def
from tfjava_py.exceptions import TFInvalidArgumentException

LR, B1, B2, EPS, L1, L2, STEP = 0.5, 0.75, 0.875, 0.125, 0.25, 0.375, 2
SCALARS = {
    **dict.fromkeys(["lr", "alpha", "logbase"], LR),
    **dict.fromkeys(["beta1", "beta1_power", "momentum", "beta"], B1),
    **dict.fromkeys(["beta2", "beta2_power", "rho", "sign_decay"], B2),
    "epsilon": EPS,
    "l1": L1,
    "l2": L2,
    "l2_shrinkage": EPS,
    "lr_power": -0.5,
}


def soft(x, by):
    return sign(x) * maximum(abs(x) - by, 0)


def mean(old, new, decay):
    return decay * old + (1 - decay) * new


def proximal(w, g, rate):
    return soft(w - rate * g, rate * L1) / (1 + rate * L2)


def adam(w, m, v, g, most=0):
    m, v = mean(m, g, B1), mean(v, g * g, B2)
    return w - LR * sqrt(1 - B2) / (1 - B1) * m / (sqrt(maximum(v, most)) + EPS), m, v


def adamax(w, m, v, g):
    m, v = mean(m, g, B1), maximum(B2 * v, abs(g))
    return w - LR / (1 - B1) * m / (v + EPS), m, v


def adadelta(w, a, u, g):
    a = mean(a, g * g, B2)
    step = sqrt((u + EPS) / (a + EPS)) * g
    return w - LR * step, a, mean(u, step * step, B2)


def ftrl(w, a, z, g, shrinkage=0):
    z = z + g + 2 * shrinkage * w - (sqrt(a + g * g) - sqrt(a)) / LR * w
    return -soft(z, L1) / (sqrt(a + g * g) / LR + 2 * L2), a + g * g, z


def rms_prop(w, ms, mom, g, centre=0):
    ms = mean(ms, g * g, B2)
    mom = B1 * mom + LR * g / sqrt(ms - centre**2 + EPS)
    return w - mom, ms, mom


def centered(w, mg, ms, mom, g):
    w, *slots = rms_prop(w, ms, mom, g, mean(mg, g, B2))
    return w, mean(mg, g, B2), *slots


def dual_averaging(w, a, b, g):
    return -LR * soft(a + g, L1 * STEP) / (L2 * STEP * LR + sqrt(b + g * g)), a + g, b + g * g


REFERENCES = {
    "GradientDescent": lambda w, g: [w - LR * g],
    "ProximalGradientDescent": lambda w, g: [proximal(w, g, LR)],
    "Momentum": lambda w, a, g: [w - LR * (B1 * a + g), B1 * a + g],
    "KerasMomentum": lambda w, a, g: [w + B1 * a - LR * g, B1 * a - LR * g],
    "Adagrad": lambda w, a, g: [w - LR * g / sqrt(a + g * g), a + g * g],
    "AdagradV2": lambda w, a, g: [w - LR * g / (sqrt(a + g * g) + EPS), a + g * g],
    "ProximalAdagrad": lambda w, a, g: [proximal(w, g, LR / sqrt(a + g * g)), a + g * g],
    "AdagradDA": dual_averaging,
    "Adadelta": adadelta,
    "Ftrl": ftrl,
    "FtrlV2": lambda *arrays: ftrl(*arrays, EPS),
    "Adam": adam,
    "AdamWithAmsgrad": lambda w, m, v, h, g: [*adam(w, m, v, g, h), maximum(h, mean(v, g * g, B2))],
    "AdaMax": adamax,
    "RMSProp": rms_prop,
    "CenteredRMSProp": centered,
    "AddSign": lambda w, m, g: [w - LR * (LR + B2 * sign(g * mean(m, g, B1))) * g, mean(m, g, B1)],
    "PowerSign": lambda w, m, g: [w - LR * np.exp(LR * B2 * sign(g * mean(m, g, B1))) * g, mean(m, g, B1)],
}
OP_TYPES = [
    form + name
    for name in REFERENCES
    for form in ("Apply", "ResourceApply", "SparseApply", "ResourceSparseApply")
    if find_op_def(form + name)
]


def build(op_type, shape, dtype=np.float64, attrs=None, threads=0, **given):
    s, random, args = Stateful(threads), np.random.default_rng(0), find_op_def(op_type).inputs
    names = [arg.name for arg in args if arg.is_ref or arg.type is DataType.DT_RESOURCE]
    starts = [random.uniform(0.4, 0.8, shape).astype(dtype) for _ in names]
    handles, reads = zip(*[s.variable(x, "Resource" in op_type) for x in starts], strict=True)
    grad = random.normal(size=shape).astype(dtype)
    inputs = {name: dtype(value) for name, value in SCALARS.items()} | dict(zip(names, handles, strict=True))
    inputs |= {"grad": s.hidden(grad), "delta": grad, "indices": [2, 0, 2], "global_step": np.int64(STEP)}
    step = getattr(s, op_type)(*[(inputs | given)[arg.name] for arg in args], **attrs or {})
    return SimpleNamespace(
        run=lambda: s.run(step), state=lambda: [s.get(read) for read in reads], starts=starts, grad=grad
    )


@pytest.mark.parametrize("op_type", OP_TYPES)
def test_a_step_follows_the_formula(op_type):
    case, reference = build(op_type, (3, 2)), REFERENCES[op_type.split("Apply")[1]]
    expected = np.array(case.starts)
    for row, grad in zip([2, 0, 2] if "Sparse" in op_type else range(3), case.grad, strict=True):
        expected[:, row] = reference(*expected[:, row], grad)
    case.run()
    np.testing.assert_allclose(case.state(), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("shape", "dtype", "tolerance"),
    [((), np.float32, 1e-6), ((0, 2), np.float32, 0), ((3, 20_001), np.float16, 1e-3)],
)
def test_shapes_and_types(shape, dtype, tolerance):
    case = build("ResourceApplyAdam", shape, dtype)
    case.run()
    np.testing.assert_allclose(case.state(), adam(*np.float64([*case.starts, case.grad])), atol=tolerance)


@pytest.mark.parametrize(
    ("op_type", "option", "reference"),
    [
        ("ApplyMomentum", {"use_nesterov": True}, lambda w, a, g: w - LR * (g + B1 * (B1 * a + g))),
        ("ApplyAdagrad", {"update_slots": False}, lambda w, a, g: w - LR * g / sqrt(a)),
        ("ApplyFtrl", {"multiply_linear_by_lr": True}, lambda w, a, z, g: ftrl(w, a, z / LR, g)[0]),
        ("ApplyAdam", {"use_nesterov": True}, lambda w, m, v, g: adam(w, mean(m, g, B1), v, g)[0]),
    ],
)
def test_options(op_type, option, reference):
    case = build(op_type, (5,), attrs=option)
    case.run()
    np.testing.assert_allclose(case.state()[0], reference(*case.starts, case.grad), rtol=1e-12)


@pytest.mark.parametrize(
    ("given", "problem"),
    [({"indices": [0, 1, 3]}, "3 is not in"), ({"l1": np.float64(-1)}, "l1 must not be negative")],
)
def test_a_refused_step_changes_nothing(given, problem):
    case = build("ResourceSparseApplyFtrl", (3, 2), **given)
    with pytest.raises(TFInvalidArgumentException, match=problem):
        case.run()
    np.testing.assert_array_equal(case.state(), case.starts)


def test_a_gradient_is_not_broadcast():
    s = Stateful()
    v, _ = s.variable(np.float32([1, 2]), resource=True)
    with pytest.raises(TFInvalidArgumentException, match="the variable and the gradient"):
        s.run(s.ResourceApplyGradientDescent(v, 1.0, s.hidden([1.0])))


def test_a_dense_step_needs_little_memory():
    case = build("ApplyAdam", (500_000,), threads=1)  # each thread has temporaries of its own
    case.run()
    tracemalloc.start()
    case.run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < case.grad.nbytes / 2

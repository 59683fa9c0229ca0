from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import special, stats

from tests.support import build_op, fetch, refuses, run_op
from tfjava_py import Graph, Session
from tfjava_py._dtypes import DataType
from tfjava_py.op import Ops

SEED = np.int32([3, -4])
COUNT = 3000
DOUBLE = DataType.DT_DOUBLE


def node(op_type, *inputs, **attrs):
    graph = Graph()
    return Session(graph), build_op(Ops.create(graph), op_type, *inputs, **attrs).output(0)


def assert_follows(samples, distribution):
    if hasattr(distribution, "pmf"):  # spread each count over its step of the distribution function
        jitter = np.random.default_rng(0).random(len(samples))
        quantiles = distribution.cdf(samples) - jitter * distribution.pmf(samples)
    else:
        quantiles = distribution.cdf(samples)
    assert stats.kstest(quantiles, "uniform").pvalue > 1e-3


@pytest.mark.parametrize("dtype", [DataType.DT_HALF, DataType.DT_FLOAT, DOUBLE])
@pytest.mark.parametrize(
    ("op_type", "distribution"),
    [
        ("StatelessRandomUniform", stats.uniform()),
        ("StatelessRandomNormal", stats.norm()),
        ("StatelessTruncatedNormal", stats.truncnorm(-2, 2)),
    ],
)
def test_floats_follow_their_law_from_a_seed_or_its_key(op_type, distribution, dtype):
    samples = run_op(op_type, [COUNT], SEED, dtype=dtype)
    assert_follows(samples.astype(float), distribution)
    key, counter, alg = run_op("StatelessRandomGetKeyCounterAlg", SEED)
    np.testing.assert_array_equal(run_op(op_type + "V2", [7], key, counter, alg, dtype=dtype), samples[:7])


@pytest.mark.parametrize("alpha", [0.1, 1.0, 7.5])
def test_gamma(alpha):
    assert_follows(run_op("StatelessRandomGammaV2", [COUNT], SEED, np.float64(alpha)), stats.gamma(alpha))


@pytest.mark.parametrize("rate", [0.5, 9.0, 10.0, 1e4])
def test_poisson(rate):
    assert_follows(run_op("StatelessRandomPoisson", [COUNT], SEED, rate, dtype=DOUBLE), stats.poisson(rate))


@pytest.mark.parametrize(("count", "chance"), [(9.0, 0.3), (20.0, 0.9), (500.0, 0.2), (500.0, 0.7)])
def test_binomial(count, chance):
    assert_follows(
        run_op("StatelessRandomBinomial", [COUNT], SEED, count, chance), stats.binom(count, chance)
    )


def test_degenerate_parameters_end():
    counts = run_op("StatelessRandomPoisson", [3], SEED, [0, 1e30, np.inf], dtype=DataType.DT_INT32)
    assert counts.tolist() == [0, 2**31 - 1, 2**31 - 1]
    assert np.isnan(run_op("StatelessRandomGammaV2", [2], SEED, [-1, np.nan])).all()
    assert run_op("StatelessRandomBinomial", [2], SEED, 5.0, [0.0, 1.0]).tolist() == [0, 5]


@pytest.mark.parametrize("means", [(), (COUNT,)])
@pytest.mark.parametrize("bounds", [(-2.0, 3.0), (-0.3, 0.5), (4.0, np.inf), (-np.inf, -1.0)])
def test_bounded_normal(bounds, means):
    low, high = 1 + 2 * np.float64(bounds)
    samples = run_op("StatelessParameterizedTruncatedNormal", [COUNT], SEED, np.ones(means), 2.0, low, high)
    assert_follows(samples, stats.truncnorm(*bounds, loc=1, scale=2))


@pytest.mark.parametrize("rows", [1, 2])
def test_multinomial_never_draws_an_impossible_class(rows):
    logits = np.array([[0, -np.inf, np.log(3)]] * rows)
    for row in run_op("StatelessMultinomial", logits, COUNT, SEED):
        assert 1 not in row
        assert (row == 2).mean() == pytest.approx(0.75, abs=0.03)


def test_gamma_gradient_holds_the_quantile():
    alpha, quantile = np.array([[0.1], [1], [4], [300]]), np.array([0.01, 0.5, 0.999])
    lower, sample, upper = (special.gammaincinv(alpha * (1 + step), quantile) for step in (-1e-6, 0, 1e-6))
    np.testing.assert_allclose(run_op("RandomGammaGrad", alpha, sample), (upper - lower) / alpha / 2e-6, 1e-6)


def test_stochastic_rounding_is_unbiased_and_saturates():
    source = *run_op("StatelessRandomGetKeyCounter", SEED), 1
    rounded = run_op("StochasticCastToInt", np.full(COUNT, -2.25), *source, Tout=DataType.DT_INT8)
    assert set(rounded) == {-3, -2}
    assert rounded.mean() == pytest.approx(-2.25, abs=0.03)
    ends = run_op("StochasticCastToInt", [np.nan, 1e9, -np.inf], *source, Tout=DataType.DT_INT8)
    assert ends.tolist() == [0, 127, -128]


def test_a_seeded_op_gives_the_same_runs_whichever_threads_ask():
    def runs(mapping):
        session, output = node("RandomUniformInt", [4], -5, 2**31 - 1, seed=1, seed2=2)
        return sorted(mapping(lambda _: tuple(fetch(session, output)), range(40)))

    with ThreadPoolExecutor(4) as pool:
        assert runs(pool.map) == runs(map)
    assert len(set(runs(map))) == 40


def test_an_unseeded_op_differs_between_sessions():
    first, second = (fetch(*node("RandomUniform", [COUNT], dtype=DOUBLE)) for _ in range(2))
    assert not np.isin(first, second).any()
    assert first.mean() == pytest.approx(0.5, abs=0.05)


def test_a_variable_holds_the_counter_and_the_key():
    graph = Graph()
    tf = Ops.create(graph)
    state = build_op(tf, "VarHandleOp", dtype=DataType.DT_INT64, shape=(3,)).output(0)
    assign = build_op(tf, "AssignVariableOp", state, np.int64([-1, 7, 9]))
    draw = build_op(tf, "StatefulUniform", state, 1, [5]).output(0)
    read = build_op(tf, "RngReadAndSkip", state, 1, np.uint64(1)).output(0)
    session = Session(graph)
    session.runner().addTarget(assign).run()
    expected = run_op("StatelessRandomUniformV2", [5], np.uint64([9]), np.uint64([2**64 - 1, 7]), 1)
    np.testing.assert_array_equal(fetch(session, draw), expected)
    assert [fetch(session, read).tolist() for _ in range(2)] == [[5 * 256 - 1, 8, 9], [6 * 256 - 1, 8, 9]]


@pytest.mark.parametrize(
    ("message", "op_type", "inputs"),
    [
        ("must not be negative", "StatelessRandomUniform", ([-2], SEED)),
        ("length of seed", "StatelessRandomNormal", ([2], [1, 2, 3])),
        ("less than maxval", "StatelessRandomUniformInt", ([2], SEED, 3, 3)),
        ("algorithm id 2", "StatelessRandomUniformV2", ([2], np.uint64([1]), np.uint64([1, 2]), 2)),
        ("must end with", "StatelessRandomGammaV2", ([2, 3], SEED, [1.0, 2.0])),
        ("positive stddev", "StatelessParameterizedTruncatedNormal", ([2], SEED, 0.0, 0.0, -1.0, 1.0)),
        ("at least one class", "StatelessMultinomial", (np.zeros((1, 0)), 1, SEED)),
    ],
)
def test_refusals(message, op_type, inputs):
    refuses(message, op_type, *inputs)


def test_bounds_may_overflow_in_units_of_the_deviation():
    def draw(low, high):
        return run_op("StatelessParameterizedTruncatedNormal", [4], [1, 2], *np.float32([0, 0.1, low, high]))

    most = np.finfo(np.float32).max
    in_tensorflow = np.array([0.05441101, 0.02073803, 0.00735643, 0.00464346])
    np.testing.assert_allclose(draw(-most, 1), in_tensorflow, rtol=1e-5)
    np.testing.assert_allclose(draw(-np.inf, most), -in_tensorflow, rtol=1e-5)
    refuses(
        "one of them finite", "StatelessParameterizedTruncatedNormal", [4], SEED, 0.0, 1.0, -np.inf, np.inf
    )

"""Commonly used ops on about a million elements: time against TensorFlow's, and memory against the data's.

An op passes within 5 times TensorFlow's time, and within 4 times its inputs and outputs in memory.
"""

from __future__ import annotations

import argparse
import os
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.engines import aligned
from tfjava_py import Graph, Session
from tfjava_py.ndarray import Shape
from tfjava_py.op import Ops
from tfjava_py.types import TFloat32, TInt32

MOST_TIME, MOST_MEMORY = 5, 4
ONES, TWOS = [1, 1, 1, 1], [1, 2, 2, 1]


class Inputs:
    """Placeholders, and seeded values for them."""

    def __init__(self, tf: Ops) -> None:
        self.values: dict[str, np.ndarray] = {}
        self._tf, self._rng = tf, np.random.default_rng(0)

    def of(self, array: np.ndarray) -> Any:
        operand = self._tf.placeholder(array.dtype, shape=Shape.of(*array.shape))
        self.values[operand.asOutput().name()] = array
        return operand

    def floats(self, *shape: int) -> Any:
        return self.of(self._rng.uniform(0.1, 2, shape or (1000, 1000)).astype(np.float32))

    def ints(self, limit: int, *shape: int, ascending: bool = False) -> Any:
        array = self._rng.integers(limit, size=shape or (1000, 1000), dtype=np.int32)
        return self.of(np.sort(array) if ascending else array)

    def images(self, channels: int = 16) -> Any:
        return self.floats(4, 128, 128 * 16 // channels, channels)

    def weights(self, *shape: int) -> np.ndarray:
        return self._rng.standard_normal(shape, np.float32)


Case = Callable[[Ops, Inputs], Any]
ROUNDS = 3  # in which the engines take turns, so that a slow spell of the machine meets both
M = 1_000_000

CASES: dict[str, Case] = {
    **{
        name: lambda tf, x, name=name: getattr(tf.math, name)(x.floats(), x.floats())
        for name in ("add", "mul", "div", "pow", "maximum", "floorMod", "squaredDifference", "less")
    },
    **{
        name: lambda tf, x, name=name: getattr(tf.math, name)(x.floats())
        for name in (
            "exp",
            "log",
            "log1p",
            "sqrt",
            "rsqrt",
            "sin",
            "tanh",
            "sigmoid",
            "erf",
            "softplus",
            "round",
        )
    },
    "add, broadcast over rows of 4": lambda tf, x: x.floats(M // 4, 4) + x.floats(4),
    "integer div": lambda tf, x: x.ints(M) / (x.ints(100) + 1),
    "integer floorMod": lambda tf, x: x.ints(M) % 97,
    "cast": lambda tf, x: tf.dtypes.cast(x.floats(), TInt32),
    "select": lambda tf, x: tf.select(x.floats() > 1, x.floats(), x.floats()),
    "clipByValue": lambda tf, x: tf.clipByValue(x.floats(), 0.5, 1.5),
    "relu": lambda tf, x: tf.nn.relu(x.floats()),
    "elu": lambda tf, x: tf.nn.elu(x.floats() - 1),
    "softmax": lambda tf, x: tf.nn.softmax(x.floats()),
    "softmax, rows of 10": lambda tf, x: tf.nn.softmax(x.floats(M // 10, 10)),
    **{
        f"{name}, {label}": lambda tf, x, reduce=reduce, shape=shape, axes=axes: reduce(tf)(
            x.floats(*shape), axes
        )
        for name, reduce in (("sum", lambda tf: tf.reduceSum), ("max", lambda tf: tf.reduceMax))
        for label, shape, axes in (
            ("all", (1000, 1000), [0, 1]),
            ("rows", (1000, 1000), [1]),
            ("columns", (1000, 1000), [0]),
            ("rows of 4", (M // 4, 4), [1]),
            ("4 columns", (M // 4, 4), [0]),
        )
    },
    "mean over space": lambda tf, x: tf.math.mean(x.images(), [1, 2]),
    "argMax, rows": lambda tf, x: tf.math.argMax(x.floats(), 1),
    "argMax, columns": lambda tf, x: tf.math.argMax(x.floats(), 0),
    "cumsum": lambda tf, x: tf.math.cumsum(x.floats(), 1),
    "gather, elements": lambda tf, x: tf.gather(x.floats(M), x.ints(M, M), 0),
    "gather, rows": lambda tf, x: tf.gather(x.floats(M // 64, 64), x.ints(M // 64, M // 64), 0),
    "gather, columns": lambda tf, x: tf.gather(x.floats(), x.ints(1000, 1000), 1),
    "gatherNd": lambda tf, x: tf.gatherNd(x.floats(), x.ints(1000, M, 2)),
    "scatterNd, elements": lambda tf, x: tf.scatterNd(x.ints(1000, M, 2), x.floats(M), [1000, 1000]),
    "scatterNd, rows": lambda tf, x: tf.scatterNd(
        x.ints(4000, M // 64, 1), x.floats(M // 64, 64), [4000, 64]
    ),
    "tensorScatterNdAdd": lambda tf, x: tf.tensorScatterNdAdd(
        x.floats(), x.ints(1000, 500, 1), x.floats(500, 1000)
    ),
    "segmentMean, rows": lambda tf, x: tf.math.segmentMean(
        x.floats(M // 64, 64), x.ints(999, M // 64, ascending=True)
    ),
    "segmentMean, elements": lambda tf, x: tf.math.segmentMean(x.floats(M), x.ints(1000, M, ascending=True)),
    "unsortedSegmentSum, elements": lambda tf, x: tf.math.unsortedSegmentSum(
        x.floats(M), x.ints(1000, M), 1000
    ),
    "unsortedSegmentSum, rows": lambda tf, x: tf.math.unsortedSegmentSum(
        x.floats(M // 64, 64), x.ints(999, M // 64), 999
    ),
    "unsortedSegmentMax, rows": lambda tf, x: tf.math.unsortedSegmentMax(
        x.floats(M // 64, 64), x.ints(999, M // 64), 999
    ),
    "sparseSegmentSum": lambda tf, x: tf.sparse.sparseSegmentSum(
        x.floats(M // 64, 64), x.ints(M // 64, M // 64), x.ints(999, M // 64, ascending=True)
    ),
    "topK, 10 of each row": lambda tf, x: tf.nn.topK(x.floats(), 10).values(),
    "topK, sorting rows": lambda tf, x: tf.nn.topK(x.floats(), 1000).values(),
    "topK, sorting all": lambda tf, x: tf.nn.topK(x.floats(M), M).values(),
    "unique": lambda tf, x: tf.unique(x.ints(10_000, M), np.zeros(0, np.int32)).idx(),
    "where": lambda tf, x: tf.where(x.floats() > 1),
    "oneHot": lambda tf, x: tf.oneHot(x.ints(100, M // 100), 100, 1.0, 0.0),
    "transpose": lambda tf, x: tf.linalg.transpose(x.floats(), [1, 0]),
    "transpose, channels first": lambda tf, x: tf.linalg.transpose(x.images(), [0, 3, 1, 2]),
    "concat": lambda tf, x: tf.concat([x.floats(M // 8, 4), x.floats(M // 8, 4)], 1),
    "pad": lambda tf, x: tf.pad(x.images(), [[0, 0], [1, 1], [1, 1], [0, 0]], 0),
    "tile": lambda tf, x: tf.tile(x.floats(250, 1000), [2, 2]),
    **{
        f"{name}, {channels} channels": lambda tf, x, name=name, channels=channels: getattr(tf.image, name)(
            x.floats(1, 256, 4096 // channels, channels), [300, 5000 // channels], halfPixelCenters=True
        )
        for name in ("resizeBilinear", "resizeNearestNeighbor", "resizeBicubic")
        for channels in (3, 16)
    },
    "resizeArea": lambda tf, x: tf.image.resizeArea(x.floats(1, 600, 600, 3), [224, 224]),
    "maxPool, 2x2": lambda tf, x: tf.nn.maxPool(x.images(), TWOS, TWOS, "VALID"),
    "maxPool, 3x3": lambda tf, x: tf.nn.maxPool(x.images(64), [1, 3, 3, 1], TWOS, "SAME"),
    "avgPool, 3x3": lambda tf, x: tf.nn.avgPool(x.images(), [1, 3, 3, 1], ONES, "SAME"),
    "conv2d, 1x1": lambda tf, x: tf.nn.conv2d(x.images(64), x.weights(1, 1, 64, 64), ONES, "SAME"),
    "conv2d, 3x3": lambda tf, x: tf.nn.conv2d(x.images(), x.weights(3, 3, 16, 16), ONES, "SAME"),
    "conv2d, 7x7 on colours": lambda tf, x: tf.nn.conv2d(
        x.floats(6, 224, 224, 3), x.weights(7, 7, 3, 64), TWOS, "SAME"
    ),
    "depthwise, 3x3": lambda tf, x: tf.nn.depthwiseConv2dNative(
        x.images(64), x.weights(3, 3, 64, 1), ONES, "SAME"
    ),
    "depthwise, stride 2": lambda tf, x: tf.nn.depthwiseConv2dNative(
        x.images(64), x.weights(3, 3, 64, 1), TWOS, "SAME"
    ),
    "conv3d": lambda tf, x: tf.nn.conv3d(
        x.floats(2, 32, 32, 32, 16), x.weights(3, 3, 3, 16, 16), [1] * 5, "SAME"
    ),
    "randomUniform": lambda tf, x: tf.random.statelessRandomUniform([M], x.ints(9, 2), TFloat32),
}


def best_time(run: Callable[[], Any]) -> float:
    time.sleep(0.1)  # for the other engine's threads to stop spinning
    times = []
    end = time.perf_counter() + 0.15
    while len(times) < 5 or time.perf_counter() < end:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(case: Case) -> tuple[float, float, float]:
    """Our time, TensorFlow's, and our peak memory as a multiple of the inputs and outputs."""
    import tensorflow.compat.v1 as v1
    from tensorflow.core.protobuf.config_pb2 import CallableOptions

    graph = Graph()
    inputs = Inputs(Ops.create(graph))
    name, session = case(Ops.create(graph), inputs).asOutput().name(), Session(graph)

    def ours() -> np.ndarray:
        runner = session.runner().fetch(name)
        for placeholder, value in inputs.values.items():
            runner.feed(placeholder, value)
        return np.asarray(runner.run().get(0))

    tracemalloc.start()
    result = ours()
    ours()
    given = sum(value.nbytes for value in inputs.values.values())
    memory = (tracemalloc.get_traced_memory()[1] + given - result.nbytes) / (given + result.nbytes)
    tracemalloc.stop()
    with v1.Graph().as_default(), v1.Session() as reference:
        v1.import_graph_def(v1.GraphDef.FromString(graph.toGraphDef().SerializeToString()), name="")
        theirs = reference._make_callable_from_options(CallableOptions(feed=inputs.values, fetch=[name]))
        feeds = list(map(aligned, inputs.values.values()))
        (expected,) = theirs(*feeds)
        np.testing.assert_allclose(ours(), expected, rtol=1e-3, atol=1e-4 * np.abs(expected).max())
        rounds = [(best_time(ours), best_time(lambda: theirs(*feeds))) for _ in range(ROUNDS)]
        return min(a for a, _ in rounds), min(b for _, b in rounds), memory


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only the cases whose name starts so")
    names = tuple(parser.parse_args().names or [""])
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    print(f"{'':34}{'ours, ms':>10}{'TensorFlow':>12}{'ratio':>8}{'memory':>8}")
    measure(CASES["add"])  # so that no case pays for the imports
    ratios, misses = [], 0
    for name, case in CASES.items():
        if name.startswith(names):
            ours, theirs, memory = measure(case)
            ratios.append(ours / theirs)
            misses += (missed := ratios[-1] > MOST_TIME or memory > MOST_MEMORY)
            figures = f"{ours * 1e3:10.2f}{theirs * 1e3:12.2f}{ratios[-1]:8.2f}{memory:8.1f}"
            print(f"{name:34}{figures}{'  MISSED' * missed}", flush=True)
    print(f"{len(ratios) - misses} of {len(ratios)} pass; geometric mean {np.exp(np.log(ratios).mean()):.2f}")
    return int(misses > 0)


if __name__ == "__main__":
    raise SystemExit(main())

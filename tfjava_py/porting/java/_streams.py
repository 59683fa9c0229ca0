"""Streams, as lazy as Java's. A collector is a function from the items to the result."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

from tfjava_py.exceptions import IllegalStateException
from tfjava_py.porting.java._arrays import in_order
from tfjava_py.porting.java._collections import add, compute_if_absent, merge
from tfjava_py.porting.java._format import format
from tfjava_py.porting.java._functions import Comparator, Function, chained
from tfjava_py.porting.java._maps import HashMap, LinkedHashSet
from tfjava_py.porting.java._numbers import fsum
from tfjava_py.porting.java._objects import AutoCloseable, compare
from tfjava_py.porting.java._text import text
from tfjava_py.util import Optional


class Stream(AutoCloseable):
    def __init__(self, items: Iterable[Any]) -> None:
        self._items: Iterable[Any] | None = items

    def __iter__(self) -> Iterator[Any]:
        items, self._items = self._items, None
        if items is None:
            raise IllegalStateException("stream has already been operated upon or closed")
        return iter(items)

    def close(self) -> None:
        self._items = None

    @staticmethod
    def iterate(seed: object, step: Function) -> Stream:
        return Stream(itertools.accumulate(itertools.repeat(seed), lambda value, _: step(value)))

    @staticmethod
    def generate(supplier: Function) -> Stream:
        return Stream(supplier() for _ in itertools.count())

    @staticmethod
    def concat(first: Stream, second: Stream) -> Stream:
        return Stream(itertools.chain(first, second))

    def filter(self, predicate: Function) -> Stream:
        return Stream(filter(predicate, self))

    def map(self, function: Function) -> Stream:
        return Stream(map(function, self))

    def flatMap(self, function: Function) -> Stream:
        return Stream(itertools.chain.from_iterable(map(function, self)))

    def peek(self, action: Function) -> Stream:
        return self.map(lambda item: (action(item), item)[1])

    def takeWhile(self, predicate: Function) -> Stream:
        return Stream(itertools.takewhile(predicate, self))

    def dropWhile(self, predicate: Function) -> Stream:
        return Stream(itertools.dropwhile(predicate, self))

    def limit(self, count: int) -> Stream:
        return Stream(itertools.islice(self, count))

    def skip(self, count: int) -> Stream:
        return Stream(itertools.islice(self, count, None))

    def distinct(self) -> Stream:
        return self.filter(functools.partial(add, LinkedHashSet()))

    def sorted(self, comparator: Comparator | None = None) -> Stream:
        return Stream([self]).flatMap(lambda items: in_order(items, comparator))

    def forEach(self, action: Function) -> None:
        for item in self:
            action(item)

    def count(self) -> int:
        return len(list(self))

    def sum(self) -> Any:
        return sum(self)

    def average(self) -> Optional[float]:
        items = list(self)
        return Optional(fsum(items) / len(items) if items else None)

    def anyMatch(self, predicate: Function) -> bool:
        return any(map(predicate, self))

    def allMatch(self, predicate: Function) -> bool:
        return all(map(predicate, self))

    def noneMatch(self, predicate: Function) -> bool:
        return not self.anyMatch(predicate)

    def findFirst(self) -> Optional[Any]:
        return Optional(next(iter(self), None))

    def min(self, comparator: Comparator = compare) -> Optional[Any]:
        return self.reduce(lambda a, b: a if comparator(a, b) <= 0 else b)

    def max(self, comparator: Comparator = compare) -> Optional[Any]:
        return self.reduce(lambda a, b: a if comparator(a, b) >= 0 else b)

    def reduce(self, function: Function) -> Optional[Any]:
        items = iter(self)
        return Optional(functools.reduce(function, items, next(items, None)))

    def reduce_from(self, start: object, function: Function) -> Any:
        return functools.reduce(function, self, start)

    def collect(self, collector: Function) -> Any:
        return collector(self)

    def collect_into(self, supplier: Function, accumulate: Function) -> Any:
        result = supplier()
        self.forEach(functools.partial(accumulate, result))
        return result


class Statistics:
    """`IntSummaryStatistics` and its kin. `kind` is the first word of the name."""

    def __init__(self, items: Iterable[Any], kind: str) -> None:
        self._items, self._kind = list(items), kind
        self._limit = {"Int": 2**31 - 1, "Long": 2**63 - 1}.get(kind, math.inf)

    def getCount(self) -> int:
        return len(self._items)

    def getSum(self) -> Any:
        return (fsum if self._kind == "Double" else sum)(self._items)

    def getMin(self) -> Any:
        return min(self._items, default=self._limit)

    def getMax(self) -> Any:
        return max(self._items, default=-self._limit - 1)

    def getAverage(self) -> float:
        return Stream(self._items).average().orElse(0.0)

    def __str__(self) -> str:
        template = "%sSummaryStatistics{count=%d, sum=%N, min=%N, average=%f, max=%N}"
        values = self.getCount(), self.getSum(), self.getMin(), self.getAverage(), self.getMax()
        return format(template.replace("N", "f" if self._kind == "Double" else "d"), self._kind, *values)


class Collectors:
    @staticmethod
    def toCollection(supplier: Function) -> Function:
        return lambda items: Stream(items).collect_into(supplier, add)

    @staticmethod
    def joining(delimiter: str = "", prefix: str = "", suffix: str = "") -> Function:
        return lambda items: prefix + delimiter.join(map(text, items)) + suffix

    @staticmethod
    def counting() -> Function:
        return chained(list, len)

    @staticmethod
    def toMap(
        key: Function, value: Function, merger: Function | None = None, supplier: Function = HashMap
    ) -> Function:
        def put(mapping: Any, item: object) -> None:
            name, held = key(item), value(item)
            if merger:
                merge(mapping, name, held, merger)
            elif name in mapping:
                values = f"{text(mapping[name])} and {text(held)}"
                raise IllegalStateException(f"Duplicate key {text(name)} (attempted merging values {values})")
            else:
                mapping[name] = held

        return lambda items: Stream(items).collect_into(supplier, put)

    @staticmethod
    def groupingBy(key: Function, downstream: Function = list, supplier: Function = HashMap) -> Function:
        def collect(items: Iterable[Any]) -> Any:
            groups = supplier()
            for item in items:
                compute_if_absent(groups, key(item), lambda _: []).append(item)
            groups.update([(name, downstream(group)) for name, group in groups.items()])
            return groups

        return collect

    @staticmethod
    def partitioningBy(predicate: Function, downstream: Function = list) -> Function:
        return Collectors.groupingBy(predicate, downstream, lambda: {False: [], True: []})

    @staticmethod
    def mapping(function: Function, downstream: Function) -> Function:
        return lambda items: downstream(map(function, items))

    @staticmethod
    def filtering(predicate: Function, downstream: Function) -> Function:
        return lambda items: downstream(filter(predicate, items))

    @staticmethod
    def summingInt(function: Function) -> Function:
        return Collectors.mapping(function, sum)

    @staticmethod
    def averaging(function: Function) -> Function:
        return lambda items: Stream(items).map(function).average().orElse(0.0)

    @staticmethod
    def summarizing(function: Function, kind: str) -> Function:
        return lambda items: Statistics(map(function, items), kind)

    @staticmethod
    def minBy(comparator: Comparator) -> Function:
        return lambda items: Stream(items).min(comparator)

    @staticmethod
    def maxBy(comparator: Comparator) -> Function:
        return lambda items: Stream(items).max(comparator)

    @staticmethod
    def reducing(start: object, function: Function) -> Function:
        return lambda items: Stream(items).reduce_from(start, function)

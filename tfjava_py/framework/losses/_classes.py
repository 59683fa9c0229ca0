"""The losses as objects, which check their input, weight the samples and reduce them."""

from __future__ import annotations

from tfjava_py.framework._building import Axes, Term, cast, checked, probabilities
from tfjava_py.framework._java import overloaded, require
from tfjava_py.framework.losses._base import AbstractLoss, Reduction
from tfjava_py.framework.losses._formulas import Losses
from tfjava_py.op import Ops


class MeanAbsoluteError(AbstractLoss):
    _of_samples = staticmethod(Losses.meanAbsoluteError)


class MeanAbsolutePercentageError(AbstractLoss):
    _of_samples = staticmethod(Losses.meanAbsolutePercentageError)


class MeanSquaredError(AbstractLoss):
    _of_samples = staticmethod(Losses.meanSquaredError)


class MeanSquaredLogarithmicError(AbstractLoss):
    _of_samples = staticmethod(Losses.meanSquaredLogarithmicError)


class LogCosh(AbstractLoss):
    _of_samples = staticmethod(Losses.logCosh)


class Poisson(AbstractLoss):
    _of_samples = staticmethod(Losses.poisson)


class KLDivergence(AbstractLoss):
    _of_samples = staticmethod(Losses.kullbackLeiblerDivergence)


class CategoricalHinge(AbstractLoss):
    _of_samples = staticmethod(Losses.categoricalHinge)


class Hinge(AbstractLoss):
    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return Losses.hinge(tf, _signs(tf, labels, predictions), predictions)


class SquaredHinge(AbstractLoss):
    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return Losses.squaredHinge(tf, _signs(tf, labels, predictions), predictions)


class Huber(AbstractLoss):
    """Quadratic for errors up to `delta`, and linear beyond."""

    DELTA_DEFAULT = 1.0

    @overloaded("[name] [delta] [reduction]")
    def __init__(
        self, name: str | None = None, delta: float = DELTA_DEFAULT, reduction: Reduction = Reduction.AUTO
    ) -> None:
        super().__init__(name, reduction)
        self._delta = delta

    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return Losses.huber(tf, labels, predictions, self._delta)


class CosineSimilarity(AbstractLoss):
    """The negative of the cosine, so -1 for vectors of the same direction."""

    DEFAULT_AXIS = -1
    DEFAULT_REDUCTION = Reduction.AUTO

    @overloaded("[name] [axis] [reduction]")
    def __init__(
        self, name: str | None = None, axis: Axes = DEFAULT_AXIS, reduction: Reduction = DEFAULT_REDUCTION
    ) -> None:
        super().__init__(name, reduction)
        self._axis = axis

    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return -Losses.cosineSimilarity(tf, labels, predictions, self._axis)


class _Crossentropy(AbstractLoss):
    FROM_LOGITS_DEFAULT = False

    def __init__(
        self, name: str | None, reduction: Reduction, from_logits: bool, smoothing: float = 0
    ) -> None:
        super().__init__(name, reduction)
        require(0 <= smoothing <= 1, f"labelSmoothing must be in [0, 1], but is {smoothing}")
        self._from_logits, self._smoothing = from_logits, smoothing

    def _checked(self, tf: Ops, predictions: Term) -> Term:
        return predictions if self._from_logits else probabilities(tf, predictions)


class BinaryCrossentropy(_Crossentropy):
    """For labels of 0 or 1, each with a probability or a logit."""

    LABEL_SMOOTHING_DEFAULT = 0.0

    @overloaded("[name] [fromLogits [labelSmoothing]] [reduction]")
    def __init__(
        self,
        name: str | None = None,
        fromLogits: bool = False,
        labelSmoothing: float = LABEL_SMOOTHING_DEFAULT,
        reduction: Reduction = Reduction.AUTO,
    ) -> None:
        super().__init__(name, reduction, fromLogits, labelSmoothing)

    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return Losses.binaryCrossentropy(
            tf, labels, self._checked(tf, predictions), self._from_logits, self._smoothing
        )


class CategoricalCrossentropy(_Crossentropy):
    """For one-hot labels."""

    LABEL_SMOOTHING_DEFAULT = 0.0
    DEFAULT_AXIS = Losses.CHANNELS_LAST

    @overloaded("[name] [fromLogits [labelSmoothing]] [reduction [axis]]")
    def __init__(
        self,
        name: str | None = None,
        fromLogits: bool = False,
        labelSmoothing: float = LABEL_SMOOTHING_DEFAULT,
        reduction: Reduction = Reduction.AUTO,
        axis: int = DEFAULT_AXIS,
    ) -> None:
        super().__init__(name, reduction, fromLogits, labelSmoothing)
        self._axis = axis

    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return Losses.categoricalCrossentropy(
            tf, labels, self._checked(tf, predictions), self._from_logits, self._smoothing, self._axis
        )


class SparseCategoricalCrossentropy(_Crossentropy):
    """For labels that are the numbers of classes."""

    AXIS_DEFAULT = Losses.CHANNELS_LAST

    @overloaded("[name] [fromLogits] [reduction [axis]]")
    def __init__(
        self,
        name: str | None = None,
        fromLogits: bool = False,
        reduction: Reduction = Reduction.AUTO,
        axis: int = AXIS_DEFAULT,
    ) -> None:
        super().__init__(name, reduction, fromLogits)
        self._axis = axis

    def _of_samples(self, tf: Ops, labels: Term, predictions: Term) -> Term:
        return Losses.sparseCategoricalCrossentropy(
            tf, labels, self._checked(tf, predictions), self._from_logits, self._axis
        )


def _signs(tf: Ops, labels: Term, predictions: Term) -> Term:
    labels = cast(tf, labels, predictions.dataType())
    return checked(tf, labels, tf.math.equal(labels, tf.math.sign(labels)), "labels must be -1, 0 or 1")

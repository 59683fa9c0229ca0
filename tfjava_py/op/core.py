"""The wrappers of `org.tensorflow.op.core`: generated ones, and those that Java writes by hand."""

from typing import TYPE_CHECKING

from tfjava_py._lazy import lazy_attributes
from tfjava_py.op._boolean_mask import BooleanMask as BooleanMask
from tfjava_py.op._boolean_mask import BooleanMaskUpdate as BooleanMaskUpdate
from tfjava_py.op._constant import Constant as Constant
from tfjava_py.op._constant import Ones as Ones
from tfjava_py.op._constant import Zeros as Zeros
from tfjava_py.op._generated import core as _generated
from tfjava_py.op._gradients import Gradients as Gradients
from tfjava_py.op._helpers import Function as Function
from tfjava_py.op._helpers import Helpers as Helpers
from tfjava_py.op._helpers import StridedSliceHelper as StridedSliceHelper
from tfjava_py.op._shapes import Shapes as Shapes

if TYPE_CHECKING:
    from tfjava_py.op._generated.core import *  # noqa: F403
else:
    __all__ = [
        *(name for name, item in dict(globals()).items() if isinstance(item, type)),
        *_generated.__all__,
    ]
    __getattr__ = lazy_attributes(__name__, dict.fromkeys(_generated.__all__, _generated.__name__))

    def __dir__():
        return __all__

"""NumPy's running sums and products, and their like."""
from operator import index
from typing import Any

from numpy.typing import DTypeLike

from ._arguments import optional_dtype
from ._dispatch import execute
from ._scans import scan
from ._typing import Input, Output, same_place


def _scan(name: str, a: Input, axis: int | None, dtype: DTypeLike | None, out: Output, flattens: bool = True,
          include_initial: bool = False) -> Any:
    axis = None if axis is None else index(axis)
    return execute((scan, name, axis, flattens, bool(include_initial), *optional_dtype(dtype)), (a,), out)


@same_place
def cumsum(a: Input, axis: int | None = None, dtype: DTypeLike | None = None, out: Output = None) -> Any:
    """The running sum along an axis, or over the flattened array."""
    return _scan("sum", a, axis, dtype, out)


@same_place
def cumprod(a: Input, axis: int | None = None, dtype: DTypeLike | None = None, out: Output = None) -> Any:
    """The running product along an axis, or over the flattened array."""
    return _scan("prod", a, axis, dtype, out)


@same_place
def cumulative_sum(x: Input, /, *, axis: int | None = None, dtype: DTypeLike | None = None, out: Output = None,
                   include_initial: bool = False) -> Any:
    """The running sum along an axis; `include_initial` puts a zero before it."""
    return _scan("sum", x, axis, dtype, out, False, include_initial)


@same_place
def cumulative_prod(x: Input, /, *, axis: int | None = None, dtype: DTypeLike | None = None, out: Output = None,
                    include_initial: bool = False) -> Any:
    """The running product along an axis; `include_initial` puts a one before it."""
    return _scan("prod", x, axis, dtype, out, False, include_initial)


@same_place
def cummin(a: Input, axis: int | None = None, out: Output = None) -> Any:
    """The running minimum, as `numpy.minimum.accumulate`, but by default over the flattened array."""
    return _scan("min", a, axis, None, out)


@same_place
def cummax(a: Input, axis: int | None = None, out: Output = None) -> Any:
    """The running maximum, as `numpy.maximum.accumulate`, but by default over the flattened array."""
    return _scan("max", a, axis, None, out)

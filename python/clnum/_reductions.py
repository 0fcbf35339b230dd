"""NumPy's reductions. On a device, a single result is an array with no axes."""
from operator import index
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._arguments import optional_dtype
from ._dispatch import execute
from ._scans import reduce
from ._typing import Input, Output

Axis: TypeAlias = int | tuple[int, ...] | None


def _reduce(name: str, a: Input, axis: Axis, dtype: DTypeLike | None, out: Output, keepdims: bool,
            initial: complex | None = None) -> Any:
    if axis is not None:
        axis = tuple(map(index, axis)) if isinstance(axis, tuple) else index(axis)
    initial = None if initial is None else np.asarray(initial).item()
    return execute((reduce, name, axis, bool(keepdims), initial, *optional_dtype(dtype)), (a,), out)


def sum(a: Input, axis: Axis = None, dtype: DTypeLike | None = None, out: Output = None, keepdims: bool = False,
        initial: complex | None = None) -> Any:
    """The sum over the given axes."""
    return _reduce("sum", a, axis, dtype, out, keepdims, initial)


def prod(a: Input, axis: Axis = None, dtype: DTypeLike | None = None, out: Output = None, keepdims: bool = False,
         initial: complex | None = None) -> Any:
    """The product over the given axes."""
    return _reduce("prod", a, axis, dtype, out, keepdims, initial)


def mean(a: Input, axis: Axis = None, dtype: DTypeLike | None = None, out: Output = None,
         keepdims: bool = False) -> Any:
    """The arithmetic mean over the given axes."""
    return _reduce("mean", a, axis, dtype, out, keepdims)


def min(a: Input, axis: Axis = None, out: Output = None, keepdims: bool = False, initial: float | None = None) -> Any:
    """The least element over the given axes; a NaN wins."""
    return _reduce("min", a, axis, None, out, keepdims, initial)


def max(a: Input, axis: Axis = None, out: Output = None, keepdims: bool = False, initial: float | None = None) -> Any:
    """The greatest element over the given axes; a NaN wins."""
    return _reduce("max", a, axis, None, out, keepdims, initial)


def argmin(a: Input, axis: int | None = None, out: Output = None, *, keepdims: bool = False) -> Any:
    """The index of the first NaN, or else of the first least element."""
    return _reduce("argmin", a, axis if axis is None else index(axis), None, out, keepdims)


def argmax(a: Input, axis: int | None = None, out: Output = None, *, keepdims: bool = False) -> Any:
    """The index of the first NaN, or else of the first greatest element."""
    return _reduce("argmax", a, axis if axis is None else index(axis), None, out, keepdims)


def any(a: Input, axis: Axis = None, out: Output = None, keepdims: bool = False) -> Any:
    """Whether any element over the given axes is not zero."""
    return _reduce("sum", a, axis, bool, out, keepdims)


def all(a: Input, axis: Axis = None, out: Output = None, keepdims: bool = False) -> Any:
    """Whether no element over the given axes is zero."""
    return _reduce("prod", a, axis, bool, out, keepdims)

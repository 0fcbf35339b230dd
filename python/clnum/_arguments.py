"""Brings arguments into the form in which they are keys of the cache."""
import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._library import DType
from ._typing import Integers


def optional_dtype(dtype: DTypeLike | None) -> tuple[DType, ...]:
    """Leaves None out, since NumPy finds it equal to float64."""
    return () if dtype is None else (np.dtype(dtype),)


def integers(value: Integers, name: str) -> tuple[int, ...] | None:
    if value is None:
        return None
    given: Any = value
    try:
        try:
            return tuple(map(operator.index, given))
        except TypeError:
            return (operator.index(given),)
    except TypeError:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from None

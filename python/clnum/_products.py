"""NumPy's products of matrices and vectors."""
from operator import index
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ._arguments import optional_dtype
from ._dispatch import execute
from ._library import DType, DTypeError, element_type, lib
from ._schedule import Job, Schedule
from ._typing import Input, Output
from ._view import View

_ONE, _ZERO = (1, 0), (0, 0)
_PRODUCT = Job("clnum_gemm_desc", lib.clnum_gemm_plan,
               lambda plan, a, b, c, events: lib.clnum_gemm_run(plan, _ONE, a, b, _ZERO, c, events),
               lambda plan, a, b, c: lib.clnum_gemm_run_host(plan, _ONE, a, b, _ZERO, c))


def _product_type(a: View, b: View, asked: DType | None) -> DType:
    if not a.ndim or not b.ndim:
        raise ValueError("an operand does not have enough dimensions; multiply by a scalar with *")
    dtype = (np.result_type(a.dtype, b.dtype) if asked is None else asked).newbyteorder("=")
    element_type(dtype)
    if dtype.kind in "biu":
        raise DTypeError(f"there is no matrix product of integers or booleans ({dtype}); use a floating-point dtype")
    for view in (a, b):
        if view.dtype.kind == "c" and dtype.kind != "c":
            raise TypeError(f"cannot cast an operand from {view.dtype} to {dtype}")
    return dtype


def _as_matrices(x1: View, x2: View) -> tuple[View, View]:
    a, b = x1 if x1.ndim > 1 else x1.insert_axis(0), x2 if x2.ndim > 1 else x2.insert_axis(1)
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"mismatch in the core dimensions of shapes {x1.shape} and {x2.shape}: "
                         f"{a.shape[-1]} is not {b.shape[-2]}")
    return a, b


def _multiply(schedule: Schedule, a: View, b: View, result: View, dtype: DType, conjugate: bool = False) -> None:
    """All three are stacks of matrices. `conjugate` applies to `a`."""
    if not result.size:
        return
    *stack, m, n = result.shape
    factors = [schedule.readable(view, dtype).broadcast([*stack, *view.shape[-2:]]) for view in (a, b)]
    target = schedule.writable(result, dtype, factors)
    views, [(batch, batch_strides)] = schedule.fit_batch(factors, target, len(stack), 1)
    # The library's kernels are fitted to a column-major result, so a row-major one is computed as its transpose.
    transposes = m > 1 and n > 1 and abs(views[2].strides[-1]) < abs(views[2].strides[-2])
    order, (m, n) = ((1, 0, 2), (n, m)) if transposes else ((0, 1, 2), (m, n))
    fields: dict[str, Any] = {"type": element_type(dtype), "m": m, "n": n, "k": a.shape[-1], "batch": batch}
    for name, i in zip("abc", order, strict=True):
        strides = views[i].strides[:-3:-1] if transposes else views[i].strides[-2:]
        fields[name] = [*map(views[i].stride_field, (*strides, batch_strides[i])), conjugate and i == 0]
    schedule.launch(_PRODUCT, fields, *(views[i] for i in order))
    schedule.deliver(views[-1], result)


def _matmul(schedule: Schedule, x1: View, x2: View, asked: DType | None = None) -> None:
    dtype = _product_type(x1, x2, asked)
    a, b = _as_matrices(x1, x2)
    stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    result = schedule.declare_result([*stack, *x1.shape[-2:-1], *x2.shape[1:][-1:]], dtype)
    result = result if x1.ndim > 1 else result.insert_axis(len(stack))
    _multiply(schedule, a, b, result if x2.ndim > 1 else result.insert_axis(result.ndim), dtype)


def _dot(schedule: Schedule, a: View, b: View) -> None:
    if a.ndim > 1 and b.ndim > 2:
        raise ValueError(f"dot does not take shapes {a.shape} and {b.shape}, a case that NumPy deprecates; use matmul")
    _matmul(schedule, a, b)


def _vecdot(schedule: Schedule, x1: View, x2: View, axis: int, asked: DType | None = None) -> None:
    dtype = _product_type(x1, x2, asked)
    x1, x2 = (x.move_last([normalize_axis_index(axis, x.ndim)]) for x in (x1, x2))
    a, b = _as_matrices(x1.insert_axis(x1.ndim - 1), x2.insert_axis(x2.ndim))
    result = schedule.declare_result(np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), dtype)
    _multiply(schedule, a, b, result.insert_axis(result.ndim).insert_axis(result.ndim), dtype, dtype.kind == "c")


def matmul(x1: Input, x2: Input, /, out: Output = None, *, dtype: DTypeLike | None = None) -> Any:
    """The product of matrices, vectors or broadcast stacks of matrices. 16-bit floats are summed as float32."""
    return execute((_matmul, *optional_dtype(dtype)), (x1, x2), out)


def dot(a: Input, b: Input, out: Output = None) -> Any:
    """The sum of products over the last axis of `a` and the second-to-last, or only, axis of `b`."""
    return execute((_dot,), (a, b), out)


def vecdot(x1: Input, x2: Input, /, out: Output = None, *, axis: int = -1, dtype: DTypeLike | None = None) -> Any:
    """The sum of conj(x1) x2 along an axis; the others broadcast."""
    return execute((_vecdot, index(axis), *optional_dtype(dtype)), (x1, x2), out)

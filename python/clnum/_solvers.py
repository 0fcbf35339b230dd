"""Schedules of the library's solvers. Those take matrices by columns, which here are views whose `mT` is dense."""
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._library import DType, DTypeError, element_type, ffi, is_narrow, lib
from ._schedule import Job, Schedule
from ._view import View

_INT = np.dtype(np.int32)


def _job(names: Sequence[str]) -> Job:
    def run(plan: Any, *arguments: Any) -> Any:
        *arrays, events = arguments
        return lib.clnum_solve_run(plan, ffi.new("clnum_solve_arrays *", dict(zip(names, arrays, strict=True))), events)

    def run_host(plan: Any, *arrays: Any) -> Any:
        fields = {name: ffi.cast("void *", array) for name, array in zip(names, arrays, strict=True)}
        return lib.clnum_solve_run_host(plan, ffi.new("clnum_solve_host_arrays *", fields))

    return Job("clnum_solve_desc", lib.clnum_solve_plan, run, run_host)


def _launch(schedule: Schedule, routine: int, a: View, fields: dict[str, Any] | None = None, **others: View) -> None:
    """`a` gives the type, the sizes and the batch; `fields` are the rest of the descriptor."""
    *stack, m, n = a.shape
    sizes = {"type": element_type(a.dtype), "m": lib.clnum_count(m), "n": n, "batch": lib.clnum_count(math.prod(stack))}
    schedule.launch(_job(["a", *others]), {"routine": routine, **sizes, **(fields or {})}, a, *others.values())


def _triangle(lower: bool) -> dict[str, Any]:
    return {"triangle": lib.CLNUM_LOWER if lower else lib.CLNUM_UPPER}


def _numpy_type(*views: View) -> DType:
    for view in views:
        if is_narrow(view.dtype):
            raise DTypeError(f"array type {view.dtype} is unsupported in linalg; convert it to float32")
    return np.result_type(np.float32, *(view.dtype if view.dtype.kind in "fc" else np.float64 for view in views))


def _scipy_type(*views: View) -> DType:
    return np.result_type(*(np.promote_types(view.dtype, np.float32) for view in views))


def _check_matrices(a: View, square: bool = True) -> None:
    if a.ndim < 2:
        raise LinAlgError(f"{a.ndim}-dimensional array given. Array must be at least two-dimensional")
    if square and a.shape[-2] != a.shape[-1]:
        raise LinAlgError(f"Last 2 dimensions of the array must be square, but its shape is {a.shape}")


def _copy_by_columns(schedule: Schedule, a: View, dtype: DType) -> View:
    return schedule.stage(a.mT, dtype).mT


def _read_by_columns(schedule: Schedule, a: View, dtype: DType) -> View:
    return schedule.readable(a.mT, dtype).mT if a.mT.is_dense else _copy_by_columns(schedule, a, dtype)


def _place_by_columns(schedule: Schedule, result: View) -> View:
    """Where to compute a result: in itself, if its order allows."""
    return result if result.mT.is_dense else schedule.temporary(result.mT.shape, result.dtype).mT


def _copy_triangle(schedule: Schedule, source: View, target: View, lower: bool) -> None:
    """The other triangle becomes zero."""
    schedule.copy(source if lower else source.mT, target if lower else target.mT, lower=True)


def _solution_shape(a: View, b: View) -> tuple[int, ...]:
    """`b` is a vector only if it has one axis."""
    if not b.ndim or b.shape[-2:][0] != a.shape[-2]:
        raise ValueError(f"mismatch in the core dimensions of shapes {a.shape} and {b.shape}: "
                         f"b must have {a.shape[-2]} rows")
    return *np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-1], *b.shape[1:][-1:]


def _solve_for(schedule: Schedule, routine: int, a: View, b: View, x: View, fields: dict[str, Any] | None = None,
               **others: View) -> None:
    """Runs a routine that turns `b` into `x`. All the items that share a matrix become columns of one item."""
    if b.ndim == 1:
        b, x = b.insert_axis(1), x.insert_axis(x.ndim)
    *stack, n, k = x.shape
    m, lengths = a.shape[-2], (1,) * (x.ndim - a.ndim) + a.shape[:-2]
    sharing = [axis for axis, length in enumerate(lengths) if length == 1]
    b, x = (view.move_last([*sharing, x.ndim - 2, x.ndim - 1]) for view in (b.broadcast([*stack, m, k]), x))
    work = _place_by_columns(schedule, x) if n >= m else schedule.temporary(b.mT.shape, x.dtype).mT
    schedule.copy(b, work.crop(b.shape))
    columns = k * math.prod(stack[axis] for axis in sharing)
    _launch(schedule, routine, a, {"k": columns, **(fields or {})}, b=work, **others)
    schedule.deliver(work.crop(x.shape), x)


def cholesky(schedule: Schedule, a: View, lower: bool, as_scipy: bool) -> None:
    _check_matrices(a)
    dtype = _scipy_type(a) if as_scipy else _numpy_type(a)
    factor, info = schedule.declare_results((a.shape, dtype), (a.shape[:-2], _INT), fortran=as_scipy and a.ndim == 2)
    _copy_triangle(schedule, a, factor, lower)
    # The transpose's factor, in the other triangle, is the factor's transpose: either order needs no other copy.
    _launch(schedule, lib.CLNUM_POTRF, factor, _triangle(lower == factor.mT.is_dense), info=info)


def cho_solve(schedule: Schedule, factor: View, b: View, lower: bool) -> None:
    _check_matrices(factor)
    x = schedule.declare_result(_solution_shape(factor, b), _scipy_type(factor, b))
    _solve_for(schedule, lib.CLNUM_POTRS, _read_by_columns(schedule, factor, x.dtype), b, x, _triangle(lower))


def _factor_lu(schedule: Schedule, a: View, lu: View, info: View) -> View:
    """Returns the pivots, which count from 1."""
    pivots = schedule.temporary([*a.shape[:-2], min(a.shape[-2:])], _INT)
    schedule.copy(a, lu)
    _launch(schedule, lib.CLNUM_GETRF, lu, pivots=pivots, info=info)
    return pivots


def lu_factor(schedule: Schedule, a: View) -> None:
    _check_matrices(a, square=False)
    stack = a.shape[:-2]
    lu, piv, info = schedule.declare_results((a.shape, _scipy_type(a)), ([*stack, min(a.shape[-2:])], _INT),
                                             (stack, _INT), fortran=not stack)
    work = _place_by_columns(schedule, lu)
    schedule.copy(_factor_lu(schedule, a, work, info), piv, addend=-1)
    schedule.deliver(work, lu)


def lu_solve(schedule: Schedule, lu: View, piv: View, b: View, trans: int) -> None:
    _check_matrices(lu)
    if piv.dtype.kind not in "iu":
        raise DTypeError(f"piv must hold integers, not {piv.dtype}")
    if piv.shape != lu.shape[:-1]:
        raise ValueError(f"piv has shape {piv.shape}, but lu has shape {lu.shape}")
    x = schedule.declare_result(_solution_shape(lu, b), _scipy_type(lu, b))
    pivots = schedule.temporary(piv.shape, _INT)
    schedule.copy(schedule.readable(piv, _INT), pivots, addend=1)
    op = (lib.CLNUM_AS_IS, lib.CLNUM_TRANSPOSE, lib.CLNUM_ADJOINT)[trans]
    _solve_for(schedule, lib.CLNUM_GETRS, _read_by_columns(schedule, lu, x.dtype), b, x, {"op": op}, pivots=pivots)


def solve(schedule: Schedule, a: View, b: View) -> None:
    _check_matrices(a)
    x, info = schedule.declare_results((_solution_shape(a, b), _numpy_type(a, b)), (a.shape[:-2], _INT))
    lu = schedule.temporary(a.shape, x.dtype).mT
    _solve_for(schedule, lib.CLNUM_GETRS, lu, b, x, pivots=_factor_lu(schedule, a, lu, info))


def inv(schedule: Schedule, a: View) -> None:
    _check_matrices(a)
    inverse, info = schedule.declare_results((a.shape, _numpy_type(a)), (a.shape[:-2], _INT))
    work = _place_by_columns(schedule, inverse)
    pivots = _factor_lu(schedule, a, work, info)
    _launch(schedule, lib.CLNUM_GETRI, work, pivots=pivots, info=schedule.temporary(info.shape, _INT))
    schedule.deliver(work, inverse)


def least_squares(schedule: Schedule, a: View, b: View) -> None:
    _check_matrices(a, square=False)
    x, info = schedule.declare_results((_solution_shape(a, b), _numpy_type(a, b)), (a.shape[:-2], _INT))
    _solve_for(schedule, lib.CLNUM_GELS, _copy_by_columns(schedule, a, x.dtype), b, x, info=info)


def qr(schedule: Schedule, a: View, mode: str) -> None:
    _check_matrices(a, square=False)
    dtype, (*stack, m, n) = _numpy_type(a), a.shape
    k = min(m, n)
    inner = m if mode == "complete" else k
    tau_shape, q_shape, r_shape = (*stack, k), (*stack, m, inner), (*stack, inner, n)
    shapes = {"raw": [a.mT.shape, tau_shape], "r": [r_shape]}.get(mode, [q_shape, r_shape])
    results = schedule.declare_results(*((shape, dtype) for shape in shapes))
    # Q is formed over its reflectors, so there is room for both.
    work, tau = results if mode == "raw" else (schedule.temporary([*stack, max(inner, n), m], dtype),
                                               schedule.temporary(tau_shape, dtype))
    work, layout = work.mT, {"a": {"batch_stride": max(inner, n) * m}}
    schedule.copy(a, work.crop(a.shape))
    _launch(schedule, lib.CLNUM_GEQRF, work.crop(a.shape), layout, tau=tau, info=schedule.temporary(stack, _INT))
    if mode != "raw":
        _copy_triangle(schedule, work.crop(r_shape), results[-1], lower=False)
    if mode in ("reduced", "complete"):
        _launch(schedule, lib.CLNUM_ORGQR, work.crop(q_shape), {"k": k, **layout}, tau=tau)
        schedule.copy(work.crop(q_shape), results[0])


def eigh(schedule: Schedule, *arguments: Any) -> None:
    """Takes one or two matrices, and then `lower` and `values_only`."""
    *matrices, lower, values_only = arguments
    for matrix in matrices:
        _check_matrices(matrix)
    if matrices[0].shape[-1] != matrices[-1].shape[-1]:
        raise ValueError(f"mismatch in the core dimensions of shapes {matrices[0].shape} and {matrices[1].shape}")
    dtype, shape = _numpy_type(*matrices), np.broadcast_shapes(*(matrix.shape for matrix in matrices))
    values, *vectors, info = schedule.declare_results((shape[:-1], np.finfo(dtype).dtype),
                                                      *[] if values_only else [(shape, dtype)], (shape[:-2], _INT))
    a, *b = (_copy_by_columns(schedule, matrix.broadcast(shape), dtype) for matrix in matrices)
    _launch(schedule, lib.CLNUM_SYGVD if b else lib.CLNUM_SYEVD, a, {"values_only": values_only, **_triangle(lower)},
            values=values, info=info, **{"b": b[0]} if b else {})
    if vectors:
        schedule.copy(a, vectors[0])

"""Plans NumPy's reductions and running results."""
import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ._library import DType, DTypeError, element_type, ffi, is_narrow, lib
from ._schedule import Job, Schedule
from ._view import Loop, View, merge_axes, slowest_first

_SCAN = Job("clnum_scan_desc", lib.clnum_scan_plan, lib.clnum_run, lib.clnum_run_host)
_REDUCTION = _SCAN._replace(plan=lib.clnum_reduce_plan)
_OPERATORS = {"sum": lib.CLNUM_SUM, "mean": lib.CLNUM_SUM, "prod": lib.CLNUM_PRODUCT, "min": lib.CLNUM_MIN,
              "max": lib.CLNUM_MAX, "argmin": lib.CLNUM_ARGMIN, "argmax": lib.CLNUM_ARGMAX}
_LOGICAL = {lib.CLNUM_SUM: lib.CLNUM_MAX, lib.CLNUM_PRODUCT: lib.CLNUM_MIN}
# Elements that take about as long to copy as a run takes to start.
_LEAST_SLAB, _LEAST_SLAB_ON_CPU = 1 << 18, 1 << 12


def _combining_type(schedule: Schedule, name: str, given: DType, asked: DType | None) -> DType:
    """NumPy's choice, which `out` can widen."""
    if asked is not None:
        chosen = asked
    elif name == "mean" and given.kind in "biu":
        chosen = np.dtype(np.float64)
    elif schedule.out is not None and not name.startswith("arg"):
        chosen = np.result_type(given, schedule.out.dtype)
    elif name in ("sum", "prod") and given.kind in "biu":
        chosen = np.dtype(np.uint64 if given.kind == "u" else np.int64)
    else:
        chosen = given
    element_type(chosen)
    if chosen.kind == "c" and name not in ("sum", "prod", "mean"):
        raise DTypeError(f"{name} does not take {chosen}: complex numbers have no order")
    return chosen.newbyteorder("=")


def _accumulator(dtype: DType) -> DType:
    return np.dtype(np.float32) if is_narrow(dtype) else dtype


def _source(schedule: Schedule, a: View, dtype: DType) -> View:
    """The library widens as it loads. Any other conversion is a copy."""
    widens = np.can_cast(a.dtype, dtype) and (a.dtype.kind == "c") == (dtype.kind == "c")
    return schedule.readable(a, a.dtype.newbyteorder("=") if widens else dtype)


def _as_lines(schedule: Schedule, view: View, rank: int) -> View:
    """Joins the axes from `rank` on into one."""
    if len(merge_axes([view], range(rank, view.ndim))) > 1 and view.size:
        view = schedule.stage(view, view.dtype)
    stride = merge_axes([view], range(rank, view.ndim))[0].strides[0]
    return view.take_axes(range(rank)).insert_axis(rank, math.prod(view.shape[rank:]), stride)


def _walk_lines(schedule: Schedule, source: View, target: View) -> tuple[View, View, Loop, Loop | None]:
    """The library steps from line to line by one stride. A second takes a run for each slab, or else a copy."""
    rank = source.ndim - 1
    loops = merge_axes([source, target], range(rank))
    if len(loops) == 2:
        slabs, lines = loops
        size = lines.length * source.shape[-1]
        is_apart = abs(slabs.strides[0]) >= max(abs(source.strides[-1]), abs(lines.strides[0]))
        if is_apart and size >= (_LEAST_SLAB_ON_CPU if schedule.context.device.is_cpu else _LEAST_SLAB):
            return source, target, lines, slabs
    (source, target), [lines] = schedule.fit_batch([source], target, rank, 1)
    return source, target, lines, None


def _fields(name: str, dtype: DType, source: View, lines: Loop) -> dict[str, Any]:
    op = _OPERATORS[name]
    return {"type": element_type(source.dtype), "op": _LOGICAL.get(op, op) if dtype.kind == "b" else op,
            "accumulator": element_type(_accumulator(dtype)), "length": source.shape[-1], "batch": lines.length,
            "input": (source.stride_field(source.strides[-1]), source.stride_field(lines.strides[0]))}


def _launch_reduction(schedule: Schedule, name: str, dtype: DType, source: View, result: View,
                      initial: complex | None = None, divisor: int | None = None) -> None:
    """Reduces the last axis of `source`."""
    written = np.dtype(np.int64) if name.startswith("arg") else _accumulator(dtype)
    # The result is the smaller array, so it is the one to be put in the other's order.
    axes = range(result.ndim)
    order = slowest_first(source, axes)
    source, result = source.take_axes([*order, result.ndim]), result.take_axes(order)
    is_alike = len(merge_axes([source, result], axes)) == len(merge_axes([source], axes))
    target = (schedule.writable(result, written, [source]) if is_alike and divisor is None else
              schedule.temporary(result.shape, written))
    source, target, lines, slabs = _walk_lines(schedule, source, target)
    fields = _fields(name, dtype, source, lines)
    fields["output"] = {"stride": target.stride_field(lines.strides[1])}
    if initial is None and dtype.kind == "b" and name == "prod":
        initial = True  # the least of no bytes is 255
    if initial is not None:
        fields["initial"] = ffi.from_buffer(np.array([initial], dtype).astype(written))
    schedule.launch(_REDUCTION, fields, source, target, repeat=slabs)
    schedule.deliver(target, result, divisor)


def _reduce_innermost(schedule: Schedule, name: str, dtype: DType, source: View, rank: int) -> View:
    """Of the axes from `rank` on, reduces the last ones that one stride can walk."""
    *outer, (length, (stride,)) = merge_axes([source], range(rank, source.ndim))
    lines = source.take_axes(range(rank))
    for n, (step,) in outer:
        lines = lines.insert_axis(lines.ndim, n, step)
    order = slowest_first(lines, range(lines.ndim))
    partial = schedule.temporary(lines.take_axes(order).shape, _accumulator(dtype))
    partial = partial.take_axes(map(order.index, range(lines.ndim)))
    _launch_reduction(schedule, name, dtype, lines.insert_axis(lines.ndim, length, stride), partial)
    return partial


def _launch_scan(schedule: Schedule, name: str, dtype: DType, source: View, result: View) -> None:
    """Scans the last axis of `source`."""
    target = schedule.writable(result, _accumulator(dtype), [source], may_alias=True)
    source, target, lines, slabs = _walk_lines(schedule, source, target)
    fields = _fields(name, dtype, source, lines)
    fields["output"] = target.stride_field(target.strides[-1]), target.stride_field(lines.strides[1])
    schedule.launch(_SCAN, fields, source, target, repeat=slabs)
    schedule.deliver(target, result)


def scan(schedule: Schedule, a: View, name: str, axis: int | None, flattens: bool, include_initial: bool,
         asked: DType | None = None) -> None:
    if axis is None and a.ndim > 1 and not flattens:
        raise ValueError("For arrays which have more than one dimension ``axis`` argument is required.")
    dtype = _combining_type(schedule, name, a.dtype, asked)
    a = a if a.ndim else a.insert_axis(0)
    along = 0 if axis is None else normalize_axis_index(axis, a.ndim)
    shape = [a.size] if axis is None else list(a.shape)
    shape[along] += include_initial
    result = schedule.declare_result(shape, dtype, "unsafe").move_last([along])
    if not result.size:
        return
    source = _source(schedule, a, dtype)
    source = _as_lines(schedule, source, 0) if axis is None else source.move_last([along])
    rank = source.ndim - 1
    if source.size:
        _launch_scan(schedule, name, dtype, source, result.crop(source.shape, [0] * rank + [include_initial]))
    if include_initial:  # which is the reduction of no elements
        nothing = source.take_axes([]).broadcast([*source.shape[:rank], 0])
        _launch_reduction(schedule, name, dtype, nothing, result.take_axes(range(rank)))


def _reduced_axes(a: View, axis: int | tuple[int, ...] | None) -> Sequence[int]:
    if axis is None or (a.ndim == 0 and axis in (0, -1)):
        return range(a.ndim)
    return normalize_axis_tuple(axis, a.ndim)


def reduce(schedule: Schedule, a: View, name: str, axis: int | tuple[int, ...] | None, keepdims: bool,
           initial: complex | None, asked: DType | None = None) -> None:
    finds_index = name.startswith("arg")
    dtype = _combining_type(schedule, name, a.dtype, asked)
    axes = _reduced_axes(a, axis)
    kept = [i for i in range(a.ndim) if i not in axes]
    count = math.prod(a.shape[i] for i in axes)
    if count == 0 and initial is None and name.endswith(("min", "max")):
        raise ValueError(f"zero-size array to reduction operation {name} which has no identity")
    if count == 0 and name == "mean":
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=6)

    shape = [n if i in kept else 1 for i, n in enumerate(a.shape) if keepdims or i in kept]
    result = (schedule.declare_result(shape, np.dtype(np.int64)) if finds_index else
              schedule.declare_result(shape, dtype, "unsafe"))
    if not result.size:
        return
    source = _source(schedule, a, dtype)
    source, rank = source.move_last(axes if finds_index else slowest_first(source, axes)), len(kept)
    while count and not finds_index and len(merge_axes([source], range(rank, source.ndim))) > 1:
        source = _reduce_innermost(schedule, name, dtype, source, rank)
    # 0 / 0 is NaN, but traps in integers.
    divisor = (count or int(dtype.kind in "biu")) if name == "mean" else None
    _launch_reduction(schedule, name, dtype, _as_lines(schedule, source, rank),
                      result.take_axes(kept) if keepdims else result, initial, divisor)

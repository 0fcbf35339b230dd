"""Runs schedules on NumPy's arrays."""
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._context import Context
from ._library import check, ffi
from ._schedule import Copy, Launch, Overlap, Schedule
from ._view import View


def _address(array: NDArray[Any]) -> int:
    return array.ctypes.data


def _window(view: View, origins: Sequence[Any]) -> NDArray[Any]:
    first, end = view.bounds
    memory = ffi.buffer(origins[view.slot] + first, end - first)
    return np.ndarray(view.shape, view.dtype, memory, view.offset - first, view.strides)


def _copy(step: Copy, origins: Sequence[Any]) -> None:
    source = _window(step.source, origins)
    if step.divisor is not None:
        source = source / step.divisor
    if step.addend:
        source = source + step.addend
    np.copyto(_window(step.target, origins), np.tril(source) if step.lower else source, "unsafe")


def _empty(view: View) -> NDArray[Any]:
    return np.ndarray(view.shape, view.dtype, strides=view.strides if view.size else None)


class Host:
    """What calls on NumPy's arrays share."""

    def __init__(self, request: str | None) -> None:
        self.context = Context(request)

    def key(self, arrays: Sequence[NDArray[Any]], out: NDArray[Any] | None) -> tuple[Any, ...]:
        """The context, the overlap, and each array's layout. The library itself mends a misaligned start."""
        overlap = Overlap.NONE
        if out is not None:
            if not out.flags.writeable:
                raise ValueError("out is read-only")
            if any(np.may_share_memory(array, out) for array in arrays):
                overlap = Overlap.SAME_START if _address(arrays[0]) == _address(out) else Overlap.PARTIAL
            arrays = (*arrays, out)
        return self.context, overlap, *[(array.shape, array.strides, array.dtype) for array in arrays]

    def run(self, schedule: Schedule, arrays: Sequence[NDArray[Any]], out: NDArray[Any] | None) -> Any:
        result = _empty(schedule.result) if out is None else out
        further = [_empty(view) for view in schedule.further_results]
        temporaries = [(np.zeros if zeroed else np.empty)(nbytes, np.uint8) for nbytes, zeroed in schedule.temporaries]
        origins = [ffi.cast("char *", _address(array)) for array in (*arrays, result, *further, *temporaries)]
        for step in schedule.steps:
            if isinstance(step, Launch):
                check(step.job.run_host(step.plan, *[origins[view.slot] + view.offset for view in step.views]))
            else:
                _copy(step, origins)
        if further:
            return result, *further
        return result[()] if out is None and result.ndim == 0 else result

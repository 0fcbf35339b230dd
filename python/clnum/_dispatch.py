"""Takes a call to the place where its arrays lie, and to its schedule."""
import functools
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _cache, _fork
from ._cache import clock, schedules
from ._host import Host
from ._library import DeviceMemoryError
from ._schedule import Schedule, Shortcut
from ._view import View

# A function that fills a schedule, and then its other arguments.
Operation: TypeAlias = tuple[Any, ...]

_MIXED = "pyopencl's arrays cannot be mixed with others in one call; move those with pyopencl.array.to_device"


class _PlanOnly(NamedTuple):
    """Stands in for `out`, to get a function's plan instead of its result."""

    out: Any


@functools.cache
def _device_side() -> Any:
    """Imported late, since pyopencl is optional."""
    from . import _device
    return _device


def _locate(arrays: Sequence[Any], out: Any) -> tuple[Any, Sequence[Any]]:
    """The host or the queue that is to run the call, and the arrays as it takes them."""
    _fork.refuse_child()
    device_array = getattr(sys.modules.get("pyopencl.array"), "Array", ())
    if isinstance(arrays[0], device_array):
        queue = None
        for array in arrays if out is None else (*arrays, out):
            if not isinstance(array, device_array):
                raise TypeError(_MIXED)
            if queue is None:
                queue = array.queue
        if queue is None:
            raise ValueError("the array has no queue; give it one with `with_queue`")
        return _device_side().on_queue(queue.int_ptr), arrays
    for array in (*arrays, out):
        if isinstance(array, device_array):
            raise TypeError(_MIXED)
        if type(array) is not np.ndarray and array is not None and np.ma.is_masked(array):
            raise TypeError("masked arrays are not supported; use their `filled` method")
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    return _cache.host(), [np.asarray(array) for array in arrays]


def _make_schedule(operation: Operation, key: tuple[Any, ...], input_count: int) -> Schedule:
    context, overlap, *layouts = key
    views = [View(slot, tuple(map(int, shape)), tuple(map(int, strides)), *rest)
             for slot, (shape, strides, *rest) in enumerate(layouts)]
    out = views.pop() if len(views) > input_count else None
    while True:
        schedule = Schedule(context, _cache.settings.effort, views, out, overlap)
        try:
            operation[0](schedule, *views, *operation[1:])
            return schedule
        except DeviceMemoryError:
            if not _cache.cache_info().nbytes:
                raise
            _cache.cache_clear()


def execute(operation: Operation, arrays: Sequence[Any], out: Any) -> Any:
    if type(out) is _PlanOnly:
        return Plan(operation, arrays, out.out)
    place, arrays = _locate(arrays, out)
    key = place.key(arrays, out)
    schedule = schedules.get((operation, key))
    if schedule is None:
        schedule = _make_schedule(operation, key, len(arrays))
        _cache.remember((operation, key), schedule)
    schedule.last_use = next(clock)
    return place.run(schedule, arrays, out)


class Plan:
    """A function with its options, for arrays of fixed shapes and types. It is outside the cache; see `plan`."""

    def __init__(self, operation: Operation, arrays: Sequence[Any], out: Any) -> None:
        place, arrays = _locate(arrays, out)
        self._operation, self._signature = operation, self._signature_of(arrays)
        self._schedules: dict[Hashable, Schedule] = {}
        self._shortcut: Shortcut | None = None
        self._add(place, place.key(arrays, out), len(arrays))

    def _add(self, place: Any, key: tuple[Any, ...], input_count: int) -> Schedule:
        schedule = self._schedules[key] = _make_schedule(self._operation, key, input_count)
        if not isinstance(place, Host):
            self._shortcut = place.shortcut(schedule) or self._shortcut
        return schedule

    @staticmethod
    def _signature_of(arrays: Sequence[Any]) -> str:
        return " and ".join(f"{array.dtype.name} of shape {tuple(map(int, array.shape))}" for array in arrays)

    def __call__(self, *arrays: Any, out: Any = None) -> Any:
        """Runs the plan. Other strides, another `out` or another device are planned once, and held too."""
        if self._shortcut and len(arrays) == 1 and not _fork.forked and self._shortcut(arrays[0], out):
            return out
        if not arrays:
            raise TypeError(f"the plan needs {self._signature}")
        place, inputs = _locate(arrays, out)
        key = place.key(inputs, out)
        schedule = self._schedules.get(key)
        if schedule is None or len(inputs) != len(schedule.inputs):
            if (signature := self._signature_of(inputs)) != self._signature:
                raise ValueError(f"the plan is for {self._signature}, not {signature}")
            schedule = self._add(place, key, len(inputs))
        return place.run(schedule, inputs, out)

    @property
    def nbytes(self) -> int:
        """The device memory that the plan holds."""
        return sum(schedule.nbytes for schedule in list(self._schedules.values()))

    def __str__(self) -> str:
        return "\n".join(schedule.describe() for schedule in list(self._schedules.values()))


def execute_with(held: object, operation: Operation, array: Any, out: Any) -> Any:
    """Serves the `plan` argument of SciPy's transforms."""
    if not isinstance(held, Plan):
        raise NotImplementedError(f"plan must come from clnum.plan, but is a {type(held).__name__}")
    if held._operation != operation:
        raise ValueError("plan was made for another function, or with other arguments")
    return held(array, out=out)


def plan(function: Callable[..., Any], /, *arguments: Any, out: Any = None, **options: Any) -> Plan:
    """Plans `function(*arguments, out=out, **options)` without reading or writing the arrays."""
    if not getattr(function, "__module__", "").startswith(f"{__package__}."):
        raise TypeError(f"only clnum's functions can be planned, not {function!r}")
    if function.__module__ == f"{__package__}.linalg":
        raise TypeError(f"{function.__name__} has no plan to hold; the solvers' plans are only cached")
    made: Plan = function(*arguments, out=_PlanOnly(out), **options)
    return made

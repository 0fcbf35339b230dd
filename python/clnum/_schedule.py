"""An operation as a list of steps: runs of the library's plans, and copies for what those cannot address."""
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _fork
from ._context import Context
from ._library import DType, check, element_type, ffi, lib, text
from ._view import Loop, View, merge_axes

# Enqueues a schedule from an input to `out`; or returns False, and leaves that to the general way.
Shortcut: TypeAlias = Callable[[Any, Any], bool]


class Job(NamedTuple):
    """The library's functions for one kind of plan. A run takes the plan, its arrays and, on a device, events."""

    descriptor: str
    plan: Callable[..., int]
    run: Callable[..., int]
    run_host: Callable[..., int]


class Launch(NamedTuple):
    job: Job
    plan: Any
    views: tuple[View, ...]


class Copy(NamedTuple):
    """target = source / divisor + addend, converted as by `astype`; if `lower`, as by `tril` too."""

    source: View
    target: View
    divisor: int | None
    addend: int
    lower: bool


class Temporary(NamedTuple):
    nbytes: int
    zeroed: bool


class Overlap(Enum):
    """How `out` lies to the inputs."""

    NONE = 0
    SAME_START = 1
    PARTIAL = 2

    __hash__ = object.__hash__  # Enum's own is slow, and this is in every call's key


class Schedule:
    """Slots number the inputs, then the results, then the temporaries."""

    result: View

    def __init__(self, context: Context, effort: int, inputs: Sequence[View], out: View | None,
                 overlap: Overlap) -> None:
        for view in (*inputs, out) if out else inputs:
            element_type(view.dtype)
        self.context, self.effort, self.inputs, self.out, self.overlap = context, effort, inputs, out, overlap
        self.steps: list[Launch | Copy] = []
        self.further_results: list[View] = []
        self.temporaries: list[Temporary] = []
        self.last_use = 0
        self._plans: list[Any] = []

    @property
    def nbytes(self) -> int:
        return sum(map(lib.clnum_plan_held_bytes, self._plans))

    def describe(self) -> str:
        texts = (text(lib.clnum_plan_description(step.plan)) if isinstance(step, Launch) else
                 f"copy of {step.source.shape} from {step.source.dtype} to {step.target.dtype}\n"
                 for step in self.steps)
        return "".join(said if count == 1 else f"{count} times:\n{said}" for said, count in Counter(texts).items())

    def declare_result(self, shape: Sequence[int], dtype: DType,
                       casting: Literal["same_kind", "unsafe"] = "same_kind") -> View:
        """The view of `out`, or of the array to be returned."""
        self.result = self.out or View.dense(len(self.inputs), shape, dtype)
        if self.result.shape != tuple(shape):
            raise ValueError(f"out has shape {self.result.shape}, but the result has shape {tuple(shape)}")
        if not np.can_cast(dtype, self.result.dtype, casting):
            raise TypeError(f"cannot cast the result from {dtype} to the dtype of out, {self.result.dtype}")
        return self.result

    def declare_results(self, *kinds: tuple[Sequence[int], DType], fortran: bool = False) -> list[View]:
        """The views of a tuple of arrays to be returned, before any temporary. `fortran` orders the first."""
        views = [View.dense(len(self.inputs) + i, *kind) for i, kind in enumerate(kinds)]
        if fortran:
            slot, shape, _, dtype, _, _ = views[0]
            views[0] = View.dense(slot, shape[::-1], dtype).take_axes(reversed(range(len(shape))))
        self.result, *self.further_results = views
        return views

    def temporary(self, shape: Sequence[int], dtype: DType, zeroed: bool = False) -> View:
        view = View.dense(len(self.inputs) + 1 + len(self.further_results) + len(self.temporaries), shape, dtype)
        self.temporaries.append(Temporary(max(view.size, 1) * dtype.itemsize, zeroed))
        return view

    def copy(self, source: View, target: View, divisor: int | None = None, *, addend: int = 0,
             lower: bool = False) -> None:
        if source.size:
            self.steps.append(Copy(source, target, divisor, addend, lower))

    def stage(self, view: View, dtype: DType, shape: Sequence[int] | None = None) -> View:
        """A dense copy, padded with zeros to `shape`."""
        shape = view.shape if shape is None else tuple(shape)
        staged = self.temporary(shape, dtype, zeroed=shape != view.shape)
        self.copy(view, staged.crop(view.shape))
        return staged

    def _is_addressable(self, view: View, dtype: DType) -> bool:
        # All that lies between a host array's ends would travel to the device and back.
        first, end = view.bounds
        is_worth_it = self.context.is_adopted or end - first <= view.size * dtype.itemsize
        return view.dtype == dtype and view.is_aligned and is_worth_it

    def readable(self, view: View, dtype: DType) -> View:
        """The view itself if the library can read it as `dtype`, else a copy."""
        return view if self._is_addressable(view, dtype) else self.stage(view, dtype)

    def is_in_place(self, source: View, target: View) -> bool:
        return self.overlap is Overlap.SAME_START and source.slot == 0 and target == source._replace(slot=1)

    def writable(self, view: View, dtype: DType, sources: Sequence[View], may_alias: bool = False) -> View:
        """The view itself if the library can write it as `dtype` while it reads `sources`, else a temporary."""
        clashes = self.overlap is not Overlap.NONE and any(source.slot < len(self.inputs) for source in sources)
        if self._is_addressable(view, dtype) and (not clashes or (may_alias and self.is_in_place(sources[0], view))):
            return view
        return self.temporary(view.shape, dtype)

    def fit_batch(self, sources: Sequence[View], target: View, rank: int, most: int) -> tuple[list[View], list[Loop]]:
        """Sources and target, some perhaps replaced by dense ones, and at most `most` loops over their first axes."""
        axes = range(rank)
        if len(merge_axes([target], axes)) > most:
            target = self.temporary(target.shape, target.dtype)
        views = [target]
        for source in sources:
            fits = len(merge_axes([source, *views], axes)) <= most
            views.insert(-1, source if fits else self.stage(source, source.dtype))
        return views, merge_axes(views, axes)

    def deliver(self, target: View, result: View, divisor: int | None = None) -> None:
        if target.slot != result.slot:
            self.copy(target, result, divisor)

    def launch(self, job: Job, fields: dict[str, Any], *views: View, repeat: Loop | None = None) -> None:
        """Plans a run, or one for each step of `repeat`."""
        desc = ffi.new(f"{job.descriptor} *", fields)
        getattr(desc, "fft", desc).options.effort = self.effort
        made = ffi.new("clnum_plan **")
        check(job.plan(self.context.handle, desc, made))
        self._plans.append(_fork.owned(made[0], lib.clnum_plan_release))
        count, strides = repeat or (1, (0,) * len(views))
        for i in range(count):
            shifted = (view._replace(offset=view.offset + i * step) for view, step in zip(views, strides, strict=True))
            self.steps.append(Launch(job, self._plans[-1], tuple(shifted)))

"""Plans SciPy's transforms. The messages are SciPy's, which programs and its tests match."""
import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.exceptions import AxisError

from ._library import DType, UnsupportedError, ffi, is_narrow, lib
from ._schedule import Job, Overlap, Schedule
from ._view import Loop, View

TRANSFORM = Job("clnum_fft_desc", lib.clnum_fft_plan, lib.clnum_run, lib.clnum_run_host)
CONJUGATE_ON_LOAD, _CONJUGATE_ON_STORE = (
    ffi.new("char[]", b"real2 %s_hook(real2 z, long index, global void *data) { return (real2)(z.x, -z.y); }" % side)
    for side in (b"load", b"store"))


class Kind(NamedTuple):
    """`inverse` is SciPy's sense, which decides what `norm` means."""

    code: int
    inverse: bool


def precision_of(dtype: DType) -> DType:
    """The real type in which SciPy transforms elements of `dtype`."""
    return np.dtype(np.float32 if is_narrow(dtype) or dtype.char in "fF" else np.float64)


def complex_of(real: DType) -> DType:
    return np.result_type(real, np.complex64)


def fft_fields(code: int, shape: Sequence[int], source: View, target: View, batch: Sequence[Loop]) -> dict[str, Any]:
    """A clnum_fft_desc that transforms the last axes of two views."""
    if len(shape) > lib.CLNUM_MAX_RANK:
        raise UnsupportedError(f"a transform takes at most {lib.CLNUM_MAX_RANK} axes, not {len(shape)}")
    fields = {"precision": lib.CLNUM_F32 if source.dtype.char in "fF" else lib.CLNUM_F64, "kind": code,
              "shape": list(shape), "batch": [loop.length for loop in batch]}
    for side, (name, view) in enumerate((("input", source), ("output", target))):
        fields[name] = {"strides": [view.stride_field(stride) for stride in view.strides[-len(shape):]],
                        "batch_strides": [view.stride_field(loop.strides[side]) for loop in batch]}
    return fields


def resolve_axes(axes: Sequence[int], ndim: int) -> list[int]:
    if not all(-ndim <= axis < ndim for axis in axes):
        raise AxisError(f"axes exceeds dimensionality of input: {tuple(axes)} for {ndim} dimensions")
    resolved = [axis % ndim for axis in axes]
    if len(set(resolved)) != len(resolved):
        raise ValueError("all axes must be unique")
    return resolved


def _resolve(x: View, kind: Kind, s: Sequence[int] | None, axes: Sequence[int] | None) -> tuple[list[int], list[int]]:
    """The transform's lengths and axes."""
    if axes is None:
        if s is not None and len(s) > x.ndim:
            raise ValueError("shape requires more axes than are present")
        axes = range(0 if s is None else x.ndim - len(s), x.ndim)
    axes = resolve_axes(axes, x.ndim)
    if s is not None and len(s) != len(axes):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    lengths = [x.shape[axis] if n == -1 else n for n, axis in zip(s or [-1] * len(axes), axes, strict=True)]
    if kind.code in (lib.CLNUM_R2C, lib.CLNUM_C2R) and not axes:
        raise ValueError("at least 1 axis must be transformed")
    if any(n < 1 for n in lengths):
        raise ValueError(f"invalid number of data points ({lengths}) specified")
    if kind.code == lib.CLNUM_C2R and s is None:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    return lengths, axes


def _scaling(kind: Kind, lengths: Sequence[int], norm: str | None, orthogonalize: bool | None) -> dict[str, Any]:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}; should be "backward", "ortho" or "forward".')
    is_ortho, divides = norm == "ortho", (norm == "forward") != kind.inverse
    if orthogonalize in (None, is_ortho):
        return {"norm": lib.CLNUM_ORTHONORMAL if is_ortho else lib.CLNUM_NORMALISED if divides else 0}
    # The library weights the end points exactly if it scales orthonormally, so a factor makes up the difference.
    ends = {lib.CLNUM_DCT1: -1, lib.CLNUM_DST1: 1}.get(kind.code, 0)
    root = math.sqrt(math.prod(2 * (n + ends) for n in lengths)) or 1
    return {"norm": lib.CLNUM_ORTHONORMAL if orthogonalize else 0, "scale": 1 / root if is_ortho or divides else root}


def _parts(view: View) -> View:
    """Complex elements as a batch of two reals."""
    real = precision_of(view.dtype)
    return view._replace(dtype=real).insert_axis(0, 2, real.itemsize)


def _with_lengths(shape: Sequence[int], axes: Sequence[int], lengths: Sequence[int]) -> tuple[int, ...]:
    changed = dict(zip(axes, lengths, strict=True))
    return tuple(changed.get(axis, n) for axis, n in enumerate(shape))


def _copy_unchanged(schedule: Schedule, x: View) -> tuple[View, View]:
    """Source and result of an operation that only moves elements."""
    result = schedule.declare_result(x.shape, x.dtype)
    return x if schedule.overlap is Overlap.NONE else schedule.stage(x, x.dtype), result


def transform(schedule: Schedule, x: View, kind: Kind, s: Sequence[int] | None, axes: Sequence[int] | None,
              norm: str | None, orthogonalize: bool | None) -> None:
    code, real = kind.code, precision_of(x.dtype)
    if code == lib.CLNUM_R2C and x.dtype.kind == "c":
        raise TypeError("x must be a real sequence")
    lengths, axes = _resolve(x, kind, s, axes)
    scaling = _scaling(kind, lengths, norm, orthogonalize)
    if not axes:
        return schedule.copy(*_copy_unchanged(schedule, x))

    is_fourier, halved = code <= lib.CLNUM_C2R, [*lengths[:-1], lengths[-1] // 2 + 1]
    from_type = complex_of(real) if code in (lib.CLNUM_C2C, lib.CLNUM_C2R) or x.dtype.kind == "c" else real
    to_type = {lib.CLNUM_R2C: complex_of(real), lib.CLNUM_C2R: real}.get(code, from_type)
    needed = _with_lengths(x.shape, axes, halved if code == lib.CLNUM_C2R else lengths)
    produced = _with_lengths(x.shape, axes, halved if code == lib.CLNUM_R2C else lengths)
    result = schedule.declare_result(produced, to_type)
    if not result.size:
        return None

    x = x.crop(list(map(min, x.shape, needed)))
    source = schedule.readable(x, from_type) if x.shape == needed else schedule.stage(x, from_type, needed)
    whole = schedule.writable(result, to_type, [source], may_alias=True)
    views = [source, whole]
    if is_fourier:  # where an axis of one point changes nothing
        kept = [i for i, n in enumerate(lengths) if n > 1 or i == len(lengths) - 1]
        lengths, axes = [lengths[i] for i in kept], [axes[i] for i in kept]
    views = [view.move_last(axes) for view in views]
    if not is_fourier and from_type.kind == "c":
        views = [_parts(view) for view in views]
    (source, target), batch = schedule.fit_batch(views[:1], views[1], views[1].ndim - len(axes),
                                                 lib.CLNUM_MAX_BATCH_RANK)

    fields = fft_fields(code, lengths, source, target, batch) | scaling
    fields["in_place"] = schedule.is_in_place(source, target)
    if code == lib.CLNUM_C2C:
        fields["inverse"] = kind.inverse
    elif code == lib.CLNUM_C2R and not kind.inverse:
        fields["load_hook"] = CONJUGATE_ON_LOAD
    elif code == lib.CLNUM_R2C and kind.inverse:
        fields["store_hook"] = _CONJUGATE_ON_STORE
    schedule.launch(TRANSFORM, fields, source, target)
    schedule.deliver(target, views[1])
    return schedule.deliver(whole, result)


def transform_axis(schedule: Schedule, x: View, kind: Kind, n: int | None, axis: int, norm: str | None,
                   orthogonalize: bool | None) -> None:
    if not -x.ndim <= axis < x.ndim:
        raise AxisError(axis, x.ndim)
    if n is None:
        n = 2 * (x.shape[axis] - 1) if kind.code == lib.CLNUM_C2R else x.shape[axis]
    if n < 1:
        raise ValueError(f"invalid number of data points ({n}) specified")
    transform(schedule, x, kind, [n], [axis], norm, orthogonalize)


def shift(schedule: Schedule, x: View, axes: Sequence[int] | None, inverse: bool) -> None:
    """Exchanges the halves of each axis, by one copy for each corner."""
    axes = range(x.ndim) if axes is None else resolve_axes(axes, x.ndim)
    source, result = _copy_unchanged(schedule, x)
    halves = []
    for axis, n in enumerate(x.shape):
        cut = 0 if axis not in axes else n // 2 if inverse else n - n // 2
        halves.append([half for half in ((cut, 0, n - cut), (n - cut, cut, 0)) if half[0]])
    for corner in itertools.product(*halves):
        shape, start, end = ([half[i] for half in corner] for i in range(3))
        schedule.copy(source.crop(shape, start), result.crop(shape, end))

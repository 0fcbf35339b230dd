"""Plans linear convolutions, as circular ones that are long enough."""
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from ._dispatch import execute
from ._lengths import next_fast_len
from ._library import DType, DTypeError, ffi, lib
from ._schedule import Job, Schedule
from ._transforms import CONJUGATE_ON_LOAD, TRANSFORM, complex_of, fft_fields, precision_of, resolve_axes
from ._typing import Input, Mode, Output, same_place
from ._view import View, merge_axes


def _run(plan: Any, data: Any, output: Any, spectrum: Any, events: Any) -> Any:
    arrays = ffi.new("clnum_fft_arrays *", {"input": data, "output": output, "filter": spectrum})
    return lib.clnum_fft_run(plan, arrays, events)


def _run_host(plan: Any, data: Any, output: Any, spectrum: Any) -> Any:
    arrays = ffi.new("clnum_fft_host_arrays *", {"input": data, "output": output, "filter": spectrum})
    return lib.clnum_fft_run_host(plan, arrays)


_CONVOLUTION = Job("clnum_convolution_desc", lib.clnum_convolution_plan, _run, _run_host)


def _spectrum(schedule: Schedule, kernel: View, lengths: Sequence[int], dtype: DType, conjugate: bool) -> View:
    """The transform of the kernel's last axes, padded to `lengths`."""
    stack, is_real = kernel.shape[:-len(lengths)], dtype.kind == "f"
    padded = schedule.stage(kernel, dtype, [*stack, *lengths])
    spectrum = schedule.temporary([*stack, *lengths[:-1], lengths[-1] // 2 + 1 if is_real else lengths[-1]],
                                  complex_of(dtype))
    batch = merge_axes([padded, spectrum], range(len(stack)))
    fields = fft_fields(lib.CLNUM_R2C if is_real else lib.CLNUM_C2C, lengths, padded, spectrum, batch)
    if conjugate and not is_real:
        fields["load_hook"] = CONJUGATE_ON_LOAD
    schedule.launch(TRANSFORM, fields, padded, spectrum)
    return spectrum


def _filter(schedule: Schedule, data: View, kernel: View, result: View, start: Sequence[int], dtype: DType,
            conjugate: bool) -> None:
    """Writes the full convolution from `start` on, over as many last axes as that has. The others broadcast."""
    rank = result.ndim - len(start)
    stack, given = result.shape[:rank], data.shape[rank:]
    ends = [first + n for first, n in zip(start, result.shape[rank:], strict=True)]
    # What wraps around may land before `start`.
    lengths = [next_fast_len(max(n + k - 1 - first, end, n, k), real=True)
               for n, k, first, end in zip(given, kernel.shape[rank:], start, ends, strict=True)]
    per_item = any(n > 1 for n in kernel.shape[:rank])
    spectrum = _spectrum(schedule, kernel.broadcast(stack + kernel.shape[rank:]) if per_item else kernel, lengths,
                         dtype, conjugate)
    source = schedule.readable(data, dtype).broadcast(stack + given)
    target = schedule.temporary([*stack, *ends], dtype) if any(start) else schedule.writable(result, dtype, [source])
    (source, target), batch = schedule.fit_batch([source], target, rank, lib.CLNUM_MAX_BATCH_RANK)
    fields = fft_fields(lib.CLNUM_R2C if dtype.kind == "f" else lib.CLNUM_C2C, lengths, source, target, batch)
    schedule.launch(_CONVOLUTION, {"fft": fields, "input_shape": given, "output_shape": ends,
                                   "filter_per_item": per_item}, source, target, spectrum)
    schedule.deliver(target.crop(result.shape, [0] * rank + list(start)), result)


def _window(a: View, b: View, mode: str, axes: Sequence[int]) -> tuple[list[int], list[int]]:
    """The start and shape of what `mode` keeps of the full convolution, by SciPy's rules."""
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"acceptable mode flags are 'valid', 'same', or 'full', not {mode!r}")
    sizes = list(enumerate(zip(a.shape, b.shape, strict=True)))
    if any(i not in axes and n != k and 1 not in (n, k) for i, (n, k) in sizes):
        raise ValueError(f"incompatible shapes for in1 and in2: {a.shape} and {b.shape}")
    if mode == "valid" and len({a.shape[i] > b.shape[i] for i in axes if a.shape[i] != b.shape[i]}) > 1:
        raise ValueError("For 'valid' mode, one must be at least as large as the other in every dimension")
    full = [n + k - 1 if i in axes else max(n, k) for i, (n, k) in sizes]
    valid = [abs(n - k) + 1 if i in axes else max(n, k) for i, (n, k) in sizes]
    shape = {"full": full, "same": list(a.shape), "valid": valid}[mode]
    return [(whole - n) // 2 for whole, n in zip(full, shape, strict=True)], shape


def convolution(schedule: Schedule, a: View, b: View, mode: str, axes: Sequence[int] | None, correlates: bool,
                model: Literal["fftconvolve", "scipy", "numpy"]) -> None:
    """`model` says whose rules hold for types, empty arrays and the mode "same"."""
    if model == "numpy":
        a, b = (view if view.ndim else view.insert_axis(0) for view in (a, b))
    if a.ndim != b.ndim:
        raise ValueError(f"in1 and in2 should have the same dimensionality, but have shapes {a.shape} and {b.shape}")
    returned = np.result_type(a.dtype, b.dtype).newbyteorder("=")
    real = np.result_type(*map(precision_of, (a.dtype, b.dtype) if model == "fftconvolve" else (returned,)))
    dtype = complex_of(real) if returned.kind == "c" else real
    if model == "fftconvolve":
        returned = dtype
    elif returned.kind in "biu":
        raise DTypeError(f"a convolution of integers or booleans ({returned}) by transforms would not be exact; "
                         "use clnum.fftconvolve, which gives float64")
    if not a.size or not b.size:
        if model == "numpy":
            raise ValueError("a and v cannot be empty")
        schedule.declare_result([0], returned)
        return
    if axes is not None and not axes:
        raise ValueError("when provided, axes cannot be empty")

    axes = range(a.ndim) if axes is None else sorted(resolve_axes(axes, a.ndim))
    axes = [i for i in axes if a.shape[i] > 1 and b.shape[i] > 1]  # along the others, it is a plain product
    swaps = model == "numpy" and b.size > a.size
    start, shape = _window(b, a, mode, axes) if swaps else _window(a, b, mode, axes)
    if swaps and correlates and mode == "same":  # NumPy centres these from the other end
        start = [n // 2 if i in axes else start[i] for i, n in enumerate(a.shape)]
    result = schedule.declare_result(shape, returned)

    def trimmed(view: View) -> View:
        crops = [i not in axes and n > 1 for i, n in enumerate(view.shape)]
        return view.crop([shape[i] if crops[i] else n for i, n in enumerate(view.shape)],
                         [first if crops[i] else 0 for i, first in enumerate(start)])

    views = [view.move_last(axes) for view in (trimmed(a), trimmed(b.flip() if correlates else b), result)]
    data, kernel, result = views if axes else [view.insert_axis(view.ndim) for view in views]
    _filter(schedule, data, kernel, result, [start[i] for i in axes] or [0], dtype, correlates)


@same_place
def convolve(a: Input, v: Input, mode: Mode = "full", *, out: Output = None) -> Any:
    """`numpy.convolve`, by transforms, and for any number of axes."""
    return execute((convolution, mode, None, False, "numpy"), (a, v), out)


@same_place
def correlate(a: Input, v: Input, mode: Mode = "valid", *, out: Output = None) -> Any:
    """`numpy.correlate`, by transforms, and for any number of axes."""
    return execute((convolution, mode, None, True, "numpy"), (a, v), out)

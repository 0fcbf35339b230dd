"""The functions of `scipy.fft`, and a backend for it: `scipy.fft.set_backend(clnum.fft)`.

Each also takes pyopencl's arrays, and `out`; `out=x` transforms in place. `overwrite_x` and `workers` change nothing.
"""
import os
import sys
import warnings
from collections.abc import Callable
from operator import index
from typing import Any

from numpy.fft import fftfreq, rfftfreq

from ._arguments import integers
from ._dispatch import Plan, execute, execute_with
from ._lengths import next_fast_len, prev_fast_len
from ._library import DTypeError, ForkError, UnsupportedError, lib
from ._transforms import Kind, shift, transform, transform_axis
from ._typing import Input, Integers, Norm, Output, same_place

__all__ = [
    "dct", "dctn", "dst", "dstn", "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "hfft2", "hfftn", "idct",
    "idctn", "idst", "idstn", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft", "ihfft2", "ihfftn", "irfft", "irfft2",
    "irfftn", "next_fast_len", "prev_fast_len", "rfft", "rfft2", "rfftfreq", "rfftn",
]

_FFT, _IFFT = Kind(lib.CLNUM_C2C, False), Kind(lib.CLNUM_C2C, True)
_RFFT, _IRFFT = Kind(lib.CLNUM_R2C, False), Kind(lib.CLNUM_C2R, True)
_HFFT, _IHFFT = Kind(lib.CLNUM_C2R, False), Kind(lib.CLNUM_R2C, True)


def _typed(first: int, type: int, inverse: bool) -> Kind:
    if index(type) not in (1, 2, 3, 4):
        raise ValueError(f"invalid {'DCT' if first == lib.CLNUM_DCT1 else 'DST'} type {type}: it must be 1, 2, 3 or 4")
    # Types 2 and 3 undo each other.
    return Kind(first - 1 + (5 - type if inverse and type in (2, 3) else type), inverse)


def _check_workers(workers: int) -> None:
    if index(workers) == 0:
        raise ValueError("workers must not be zero")
    if workers < -(cores := os.cpu_count() or 1):
        raise ValueError(f"workers value out of range; got {workers}, must not be less than {-cores}")


def _along(kind: Kind, x: Input, n: int | None, axis: int, norm: Norm, workers: int | None, plan: Plan | None,
           out: Output, orthogonalize: bool | None = None) -> Any:
    if workers is not None:
        _check_workers(workers)
    operation = transform_axis, kind, None if n is None else index(n), index(axis), norm, orthogonalize
    return execute(operation, (x,), out) if plan is None else execute_with(plan, operation, x, out)


def _over(kind: Kind, x: Input, s: Integers, axes: Integers, norm: Norm, workers: int | None, plan: Plan | None,
          out: Output, orthogonalize: bool | None = None) -> Any:
    if workers is not None:
        _check_workers(workers)
    operation = transform, kind, integers(s, "shape"), integers(axes, "axes"), norm, orthogonalize
    return execute(operation, (x,), out) if plan is None else execute_with(plan, operation, x, out)


@same_place
def fft(x: Input, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The discrete Fourier transform, along one axis."""
    return _along(_FFT, x, n, axis, norm, workers, plan, out)


@same_place
def fft2(x: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The discrete Fourier transform, over two axes."""
    return _over(_FFT, x, s, axes, norm, workers, plan, out)


@same_place
def fftn(x: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The discrete Fourier transform, over any axes."""
    return _over(_FFT, x, s, axes, norm, workers, plan, out)


@same_place
def ifft(x: Input, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `fft`."""
    return _along(_IFFT, x, n, axis, norm, workers, plan, out)


@same_place
def ifft2(x: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `fft2`."""
    return _over(_IFFT, x, s, axes, norm, workers, plan, out)


@same_place
def ifftn(x: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `fftn`."""
    return _over(_IFFT, x, s, axes, norm, workers, plan, out)


@same_place
def rfft(x: Input, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The non-negative frequencies of real data, along one axis."""
    return _along(_RFFT, x, n, axis, norm, workers, plan, out)


@same_place
def rfft2(x: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The non-negative frequencies of real data, over two axes."""
    return _over(_RFFT, x, s, axes, norm, workers, plan, out)


@same_place
def rfftn(x: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The non-negative frequencies of real data, over any axes."""
    return _over(_RFFT, x, s, axes, norm, workers, plan, out)


@same_place
def irfft(x: Input, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `rfft`."""
    return _along(_IRFFT, x, n, axis, norm, workers, plan, out)


@same_place
def irfft2(x: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, overwrite_x: bool = False,
           workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `rfft2`."""
    return _over(_IRFFT, x, s, axes, norm, workers, plan, out)


@same_place
def irfftn(x: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
           workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `rfftn`."""
    return _over(_IRFFT, x, s, axes, norm, workers, plan, out)


@same_place
def hfft(x: Input, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The real spectrum of Hermitian data, along one axis."""
    return _along(_HFFT, x, n, axis, norm, workers, plan, out)


@same_place
def hfft2(x: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The real spectrum of Hermitian data, over two axes."""
    return _over(_HFFT, x, s, axes, norm, workers, plan, out)


@same_place
def hfftn(x: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The real spectrum of Hermitian data, over any axes."""
    return _over(_HFFT, x, s, axes, norm, workers, plan, out)


@same_place
def ihfft(x: Input, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
          workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `hfft`."""
    return _along(_IHFFT, x, n, axis, norm, workers, plan, out)


@same_place
def ihfft2(x: Input, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None, overwrite_x: bool = False,
           workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `hfft2`."""
    return _over(_IHFFT, x, s, axes, norm, workers, plan, out)


@same_place
def ihfftn(x: Input, s: Integers = None, axes: Integers = None, norm: Norm = None, overwrite_x: bool = False,
           workers: int | None = None, *, plan: Plan | None = None, out: Output = None) -> Any:
    """The inverse of `hfftn`."""
    return _over(_IHFFT, x, s, axes, norm, workers, plan, out)


@same_place
def dct(x: Input, type: int = 2, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, orthogonalize: bool | None = None, *, out: Output = None) -> Any:
    """The discrete cosine transform, along one axis."""
    return _along(_typed(lib.CLNUM_DCT1, type, False), x, n, axis, norm, workers, None, out, orthogonalize)


@same_place
def dctn(x: Input, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None, *,
         out: Output = None) -> Any:
    """The discrete cosine transform, over any axes."""
    return _over(_typed(lib.CLNUM_DCT1, type, False), x, s, axes, norm, workers, None, out, orthogonalize)


@same_place
def idct(x: Input, type: int = 2, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, orthogonalize: bool | None = None, *, out: Output = None) -> Any:
    """The inverse of `dct`."""
    return _along(_typed(lib.CLNUM_DCT1, type, True), x, n, axis, norm, workers, None, out, orthogonalize)


@same_place
def idctn(x: Input, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None, *,
          out: Output = None) -> Any:
    """The inverse of `dctn`."""
    return _over(_typed(lib.CLNUM_DCT1, type, True), x, s, axes, norm, workers, None, out, orthogonalize)


@same_place
def dst(x: Input, type: int = 2, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, orthogonalize: bool | None = None, *, out: Output = None) -> Any:
    """The discrete sine transform, along one axis."""
    return _along(_typed(lib.CLNUM_DST1, type, False), x, n, axis, norm, workers, None, out, orthogonalize)


@same_place
def dstn(x: Input, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None, *,
         out: Output = None) -> Any:
    """The discrete sine transform, over any axes."""
    return _over(_typed(lib.CLNUM_DST1, type, False), x, s, axes, norm, workers, None, out, orthogonalize)


@same_place
def idst(x: Input, type: int = 2, n: int | None = None, axis: int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, orthogonalize: bool | None = None, *, out: Output = None) -> Any:
    """The inverse of `dst`."""
    return _along(_typed(lib.CLNUM_DST1, type, True), x, n, axis, norm, workers, None, out, orthogonalize)


@same_place
def idstn(x: Input, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None, *,
          out: Output = None) -> Any:
    """The inverse of `dstn`."""
    return _over(_typed(lib.CLNUM_DST1, type, True), x, s, axes, norm, workers, None, out, orthogonalize)


@same_place
def fftshift(x: Input, axes: Integers = None, *, out: Output = None) -> Any:
    """Moves the zero frequency to the centre."""
    return execute((shift, integers(axes, "axes"), False), (x,), out)


@same_place
def ifftshift(x: Input, axes: Integers = None, *, out: Output = None) -> Any:
    """The inverse of `fftshift`."""
    return execute((shift, integers(axes, "axes"), True), (x,), out)


__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Leaves to SciPy's next backend what the device cannot do, such as long double."""
    if method.__name__ not in __all__:
        return NotImplemented
    try:
        return globals()[method.__name__](*args, **kwargs)
    except (DTypeError, UnsupportedError):
        return NotImplemented
    except ForkError as error:  # SciPy promises that its transforms work after fork()
        warnings.warn(f"SciPy computes in place of clnum: {error}", RuntimeWarning, stacklevel=2)
        with sys.modules["scipy.fft"].set_backend("scipy", only=True):
            return method(*args, **kwargs)

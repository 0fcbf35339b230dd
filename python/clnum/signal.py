"""The convolutions of `scipy.signal`. Each also takes pyopencl's arrays, and `out`."""
from typing import Any, Literal

from ._arguments import integers
from ._convolution import convolution
from ._dispatch import execute
from ._typing import Input, Integers, Mode, Output, same_place

__all__ = ["convolve", "correlate", "fftconvolve"]


def _check_method(method: str) -> None:
    if method not in ("auto", "fft"):
        raise ValueError(f"method must be 'auto' or 'fft', not {method!r}: clnum convolves by transforms")


@same_place
def fftconvolve(in1: Input, in2: Input, mode: Mode = "full", axes: Integers = None, *, out: Output = None) -> Any:
    """The convolution over `axes`; the other axes broadcast. Integers give float64."""
    return execute((convolution, mode, integers(axes, "axes"), False, "fftconvolve"), (in1, in2), out)


@same_place
def convolve(in1: Input, in2: Input, mode: Mode = "full", method: Literal["auto", "fft"] = "auto", *,
             out: Output = None) -> Any:
    """The convolution over all axes."""
    _check_method(method)
    return execute((convolution, mode, None, False, "scipy"), (in1, in2), out)


@same_place
def correlate(in1: Input, in2: Input, mode: Mode = "full", method: Literal["auto", "fft"] = "auto", *,
              out: Output = None) -> Any:
    """The cross-correlation over all axes, with the conjugate of `in2`."""
    _check_method(method)
    return execute((convolution, mode, None, True, "scipy"), (in1, in2), out)

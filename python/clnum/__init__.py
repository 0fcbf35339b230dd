"""FFT, matrix products, solvers, scans and reductions on any OpenCL device.

Functions have NumPy's or SciPy's names and arguments. Given NumPy's arrays, they wait and return one. Given
pyopencl's, they enqueue the work on the array's queue and return an array that carries its event.
"""
from . import _library, fft, linalg, signal
from ._cache import CacheInfo, cache_clear, cache_info, configure, current_device
from ._context import Device, devices
from ._convolution import convolve, correlate
from ._dispatch import Plan, plan
from ._library import ArgumentError, DeviceMemoryError, DTypeError, Error, ForkError, NoDeviceError, UnsupportedError
from ._products import dot, matmul, vecdot
from ._reductions import all, any, argmax, argmin, max, mean, min, prod, sum
from ._running import cummax, cummin, cumprod, cumsum, cumulative_prod, cumulative_sum
from .signal import fftconvolve

__all__ = [
    "ArgumentError", "CacheInfo", "DTypeError", "Device", "DeviceMemoryError", "Error", "ForkError", "NoDeviceError",
    "Plan", "UnsupportedError", "all", "any", "argmax", "argmin", "cache_clear", "cache_info", "configure", "convolve",
    "correlate", "cummax", "cummin", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "current_device",
    "devices", "dot", "fft", "fftconvolve", "linalg", "matmul", "max", "mean", "min", "plan", "prod", "signal", "sum",
    "vecdot",
]
__version__ = _library.text(_library.lib.clnum_version())

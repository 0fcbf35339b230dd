"""The C library: its functions, its errors and its element types."""
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ._declarations import ffi

__all__ = ["ffi", "lib"]

DType: TypeAlias = np.dtype[Any]

try:
    lib = ffi.dlopen(str(Path(__file__).with_name("libclnum.so")))
except OSError as error:
    raise ImportError(f"clnum needs an OpenCL loader, such as Debian's ocl-icd-libopencl1: {error}") from None


class Error(RuntimeError):
    """A failure in the library or the driver."""


class ArgumentError(Error, ValueError):
    """The library refused an argument."""


class NoDeviceError(Error):
    """There is no driver, no device, or none that matches the request."""


class UnsupportedError(Error, NotImplementedError):
    """A valid request that this device cannot serve."""


class DeviceMemoryError(Error, MemoryError):
    """Too little memory."""


class ForkError(Error):
    """The process was forked from one that had used OpenCL."""


class DTypeError(TypeError):
    """An element type that the operation does not have."""


_ERRORS = {lib.CLNUM_ERROR_ARGUMENT: ArgumentError, lib.CLNUM_ERROR_NO_DEVICE: NoDeviceError,
           lib.CLNUM_ERROR_UNSUPPORTED: UnsupportedError, lib.CLNUM_ERROR_MEMORY: DeviceMemoryError}

# By name, since NumPy has bfloat16 only with ml_dtypes.
_TYPES: dict[str, int] = {
    "bool": lib.CLNUM_U8,
    "int8": lib.CLNUM_I8, "int16": lib.CLNUM_I16, "int32": lib.CLNUM_I32, "int64": lib.CLNUM_I64,
    "uint8": lib.CLNUM_U8, "uint16": lib.CLNUM_U16, "uint32": lib.CLNUM_U32, "uint64": lib.CLNUM_U64,
    "float16": lib.CLNUM_F16, "bfloat16": lib.CLNUM_BF16, "float32": lib.CLNUM_F32, "float64": lib.CLNUM_F64,
    "complex64": lib.CLNUM_CF32, "complex128": lib.CLNUM_CF64,
}


def text(string: Any) -> str:
    return str(ffi.string(string), errors="replace")


def check(status: int) -> None:
    if status:
        raise _ERRORS.get(status, Error)(text(lib.clnum_error_message()))


def element_type(dtype: DType) -> int:
    """The clnum_type that holds elements of `dtype`."""
    if dtype.name not in _TYPES:
        raise DTypeError(f"dtype {dtype} is not supported: OpenCL devices have no such type")
    return _TYPES[dtype.name]


def is_narrow(dtype: DType) -> bool:
    """Whether this is a 16-bit float, which is stored as such but computed as float32."""
    return dtype.name in ("float16", "bfloat16")

"""Keeps a child of fork() away from OpenCL, where it would wait for ever for the parent's threads."""
import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ._library import ForkError, ffi

opencl_started = False
forked = False


def refuse_child() -> None:
    if forked:
        raise ForkError("OpenCL does not survive fork(), and the parent process has used it; "
                        "start workers with multiprocessing's 'spawn' or 'forkserver' method")


def owned(handle: Any, release: Callable[[Any], None]) -> Any:
    """The handle, released when it is collected in the process that made it."""
    maker, getpid = os.getpid(), os.getpid  # globals are gone at the interpreter's exit
    return ffi.gc(handle, lambda own: release(own) if getpid() == maker else None)


def _driver_is_loaded() -> bool:
    """A loader opens the drivers at its first call, so this tells whether pyopencl has been used."""
    drivers = os.environ.get("OCL_ICD_FILENAMES", "").split(":")
    for folder in (os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"), f"{sys.prefix}/etc/OpenCL/vendors"):
        with suppress(OSError):
            drivers += [file.read_text().strip() for file in Path(folder).glob("*.icd")]
    for driver in filter(None, drivers):
        with suppress(OSError):
            ctypes.CDLL(driver, os.RTLD_NOLOAD)
            return True
    return False


def _before_fork() -> None:
    global opencl_started
    opencl_started = opencl_started or ("pyopencl" in sys.modules and _driver_is_loaded())


def _in_child() -> None:
    global forked
    forked = opencl_started


os.register_at_fork(before=_before_fork, after_in_child=_in_child)

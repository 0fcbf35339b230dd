"""Devices, and the library's contexts on them."""
from dataclasses import dataclass
from typing import Any

from . import _fork
from ._library import check, ffi, lib, text

_CL_DEVICE_TYPE_CPU = 1 << 1


@dataclass(frozen=True)
class Device:
    """An OpenCL device. `shortcoming` says why the library cannot use it, if so."""

    name: str
    vendor: str
    driver_version: str
    is_cpu: bool
    has_float64: bool
    memory_bytes: int
    shortcoming: str | None


def _read_device(info: Any) -> Device:
    return Device(text(info.name), text(info.vendor), text(info.driver_version), bool(info.type & _CL_DEVICE_TYPE_CPU),
                  info.fp64 != lib.CLNUM_FP64_NONE, info.global_bytes,
                  text(info.shortcoming) if info.shortcoming else None)


def _start_opencl() -> None:
    _fork.refuse_child()
    _fork.opencl_started = True


def devices() -> list[Device]:
    """Every OpenCL device, in the order of the indices that `configure` takes."""
    _start_opencl()
    found = ffi.new("clnum_inventory **")
    check(lib.clnum_inventory_create(found))
    inventory = _fork.owned(found[0], lib.clnum_inventory_release)
    return [_read_device(inventory.devices[i]) for i in range(inventory.device_count)]


class Context:
    """A clnum_context, on the device that `request` selects or on a cl_command_queue."""

    def __init__(self, request: str | None = None, queue: int = 0) -> None:
        _start_opencl()
        name = ffi.NULL if request is None else ffi.new("char[]", request.encode())
        made = ffi.new("clnum_context **")
        check(lib.clnum_context_create(ffi.new("clnum_context_desc *", {"device": name, "queue": queue}), made))
        self.handle = _fork.owned(made[0], lib.clnum_context_release)
        self.device = _read_device(lib.clnum_context_device(self.handle))
        self.is_adopted = queue != 0

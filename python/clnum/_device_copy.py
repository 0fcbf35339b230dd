"""Copies on a device. pyopencl's own need contiguous arrays."""
import functools
import struct
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from ._library import ArgumentError, check, ffi, is_narrow, lib
from ._schedule import Copy
from ._view import View, merge_axes, slowest_first

_TEMPLATE = Path(__file__).with_name("copy.cl").read_text()
_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long"}


def _settings(side: str, view: View) -> dict[str, str | int]:
    dtype = view.dtype
    parts = 2 if dtype.kind == "c" else 1
    if dtype.kind in "fc" and not is_narrow(dtype):
        part = "float" if dtype.itemsize == 4 * parts else "double"
    else:
        part = ("" if dtype.kind == "i" else "u") + _INTEGERS[dtype.itemsize]
    return {f"{side}_PART": part, f"{side}_PARTS": parts,
            f"{side}_KIND": dtype.name.upper() if dtype.kind == "b" or is_narrow(dtype) else "PLAIN",
            f"{side}_SWAPPED": int(not dtype.isnative), f"{side}_ALIGNED": int(view.is_aligned)}


class Copier:
    def __init__(self, context: Any, opencl: cl.Context, device: cl.Device) -> None:
        # Not methods: a cycle would keep the context's memory until the next collection.
        build = functools.cache(functools.partial(_build, context))
        self.prepare = functools.lru_cache(maxsize=256)(functools.partial(_prepare, build, opencl, device))
        self.lock = threading.Lock()

    def enqueue(self, queue: cl.CommandQueue, step: Copy, slots: Sequence[tuple[Any, int]],
                wait: Sequence[cl.Event]) -> cl.Event:
        kernel, table, items, group, bounds = self.prepare(step)
        with self.lock:
            for side, view in enumerate((step.source, step.target)):
                (buffer, offset), (first, end) = slots[view.slot], bounds[side]
                if offset + first < 0 or offset + end > buffer.size:
                    raise ArgumentError(f"an array spans bytes {offset + first} to {offset + end} of its buffer, "
                                        f"which holds {buffer.size}")
                kernel.set_arg(2 * side, buffer)
                kernel.set_arg(2 * side + 1, struct.pack("q", offset + view.offset))
            kernel.set_arg(4, table)
            done = cl.enqueue_nd_range_kernel(queue, kernel, (items,), (group,), wait_for=wait)
        queue.flush()  # or another queue could wait for the event for ever
        return done


def _build(context: Any, settings: str) -> cl.Kernel:
    made = ffi.new("cl_kernel *")
    precision = lib.CLNUM_F64 if "double" in settings else lib.CLNUM_F32
    check(lib.clnum_kernel_build(context, precision, (settings + _TEMPLATE).encode(), b"copy", made))
    return cl.Kernel.from_int_ptr(made[0], False)


class _Prepared(NamedTuple):
    kernel: cl.Kernel
    table: cl.Buffer
    items: int
    group: int
    bounds: tuple[tuple[int, int], ...]


def _prepare(build: Any, opencl: cl.Context, device: cl.Device, step: Copy) -> _Prepared:
    source, target, divisor, addend, lower = step
    settings = _settings("FROM", source) | _settings("TO", target) | {"DIVIDES": int(divisor is not None)}
    kernel = build("".join(f"#define {name} {value}\n" for name, value in settings.items()))
    height = target._replace(strides=(0,) * (target.ndim - 2) + (-1, 1) if lower else (0,) * target.ndim)
    loops = merge_axes([source, target, height], slowest_first(target, range(target.ndim)))
    rows = [(target.size, len(loops), divisor or 0, addend), *((n, *strides) for n, strides in reversed(loops))]
    table = np.array(rows, np.int64)
    group = min(256, kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device))
    buffer = cl.Buffer(opencl, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=table)
    return _Prepared(kernel, buffer, -(-target.size // group) * group, group, (source.bounds, target.bounds))

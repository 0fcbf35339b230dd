"""The settings, and the cache of planned operations."""
import itertools
import operator
import sys
import threading
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import _fork
from ._context import Device
from ._host import Host
from ._library import lib
from ._schedule import Schedule

_MOST_PLANS = 256
_EFFORTS = {"default": lib.CLNUM_EFFORT_DEFAULT, "quick": lib.CLNUM_EFFORT_QUICK, "tune": lib.CLNUM_EFFORT_TUNE}


@dataclass
class _Settings:
    host: Host | None = None
    effort: int = lib.CLNUM_EFFORT_DEFAULT
    cache_bytes: int | None = None


settings = _Settings()
# Readers take no lock, and stamp what they find with the clock.
schedules: dict[Hashable, Schedule] = {}
clock = itertools.count(1)
_sizes: dict[Hashable, int] = {}
_lock = threading.RLock()


class CacheInfo(NamedTuple):
    """The number of cached plans, and the device memory that they hold."""

    plans: int
    nbytes: int


def _trim(bound: int) -> None:
    while len(schedules) > _MOST_PLANS or sum(_sizes.values()) > bound:
        oldest = min(schedules, key=lambda key: schedules[key].last_use)
        del schedules[oldest], _sizes[oldest]


def remember(key: Hashable, schedule: Schedule) -> None:
    bound = schedule.context.device.memory_bytes // 4 if settings.cache_bytes is None else settings.cache_bytes
    if schedule.nbytes <= bound:
        with _lock:
            schedule.last_use = next(clock)
            schedules[key], _sizes[key] = schedule, schedule.nbytes
            _trim(bound)


def host() -> Host:
    if settings.host is None:
        with _lock:
            settings.host = settings.host or Host(None)
    return settings.host


def current_device() -> Device:
    """The device that computes on NumPy's arrays."""
    _fork.refuse_child()
    return host().context.device


def cache_info() -> CacheInfo:
    """Measures the cache of plans."""
    _fork.refuse_child()
    with _lock:
        return CacheInfo(len(schedules), sum(_sizes.values()))


def cache_clear() -> None:
    """Drops the cached plans, and with them all hold on pyopencl's queues and contexts."""
    _fork.refuse_child()
    with _lock:
        schedules.clear()
        _sizes.clear()
    if device := sys.modules.get(f"{__package__}._device"):
        device.on_queue.cache_clear()


def configure(*, device: str | int | None = None, effort: Literal["default", "quick", "tune"] | None = None,
              cache_bytes: int | None = None) -> None:
    """Changes the settings that are given, for all threads.

    `device` computes on NumPy's arrays: "gpu", "cpu", "accelerator", an index into `devices()`, or part of a name.
    `effort` is how plans are made. `cache_bytes` bounds the device memory of the cached plans; at first the bound
    is a quarter of the device's.
    """
    _fork.refuse_child()
    if effort is not None and effort not in _EFFORTS:
        raise ValueError(f"effort must be 'default', 'quick' or 'tune', not {effort!r}")
    if cache_bytes is not None and operator.index(cache_bytes) < 0:
        raise ValueError(f"cache_bytes must not be negative, but is {cache_bytes}")
    with _lock:
        if device is not None:
            settings.host = Host(str(device))
        if effort is not None:
            settings.effort = _EFFORTS[effort]
        if cache_bytes is not None:
            settings.cache_bytes = cache_bytes
            _trim(cache_bytes)
        if device is not None or effort is not None:
            cache_clear()

"""Runs schedules on pyopencl's arrays, on their queue and in the order of their events."""
import atexit
import functools
import math
import threading
import weakref
from collections.abc import Sequence
from typing import Any

import pyopencl as cl
from pyopencl.array import Array

from . import _fork
from ._context import Context
from ._device_copy import Copier
from ._library import check, ffi, lib
from ._schedule import Launch, Overlap, Schedule, Temporary
from ._view import View

_event_of = cl.Event.from_int_ptr
_contexts: weakref.WeakValueDictionary[tuple[int, int], "SharedContext"] = weakref.WeakValueDictionary()
_queues: weakref.WeakSet["Queue"] = weakref.WeakSet()


class SharedContext(Context):
    """Serves every queue of one cl_context and device, so that they share plans."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        own = cl.CommandQueue(queue.context, queue.device)
        super().__init__(queue=own.int_ptr)
        self.copier = Copier(self.handle, queue.context, queue.device)


class _RunOptions(threading.local):
    """A clnum_run_options for each thread, since making one would double the cost of a call."""

    def __init__(self, queue: int) -> None:
        self.done = ffi.new("cl_event *")
        self.options = ffi.new("clnum_run_options *", {"queue": queue, "events": {"done": self.done}})
        self.parts = self.options.events, self.done, lib.clnum_with(self.options)


def _overlap(arrays: Sequence[Any], out: Any) -> Overlap:
    def bounds(array: Any) -> tuple[int, int]:
        return View(0, array.shape, array.strides, array.dtype, offset=array.offset).bounds

    buffer = out.base_data
    for array in arrays:
        if array is out:
            return Overlap.SAME_START
        if array.size and buffer is not None and array.base_data.int_ptr == buffer.int_ptr:
            if array.offset == out.offset:
                return Overlap.SAME_START
            (first, end), (out_first, out_end) = bounds(array), bounds(out)
            if first < out_end and out_first < end:
                return Overlap.PARTIAL
    return Overlap.NONE


class Queue:
    """What calls on one of pyopencl's queues share."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        # A wrapper of our own, since the caller's complains once it has left its `with` block.
        self.queue, self.opencl = cl.CommandQueue.from_int_ptr(queue.int_ptr), queue.context
        place = queue.context.int_ptr, queue.device.int_ptr
        self.context = _contexts.get(place) or _contexts.setdefault(place, SharedContext(queue))
        self.in_order = not queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        self.per_thread = _RunOptions(queue.int_ptr)
        self.implied: cl.Event | None = None  # an event that the queue's order already waits for
        _queues.add(self)

    def key(self, arrays: Sequence[Any], out: Any) -> tuple[Any, ...]:
        """The context, the overlap, and each array's layout."""
        key: list[Any] = [self.context, Overlap.NONE]
        for array in arrays if out is None else (*arrays, out):
            if isinstance(array.base_data, cl.SVMPointer):
                raise TypeError("an array lies in shared virtual memory, but clnum needs a buffer")
            if array.context is not self.opencl and array.context != self.opencl:
                raise ValueError("the arrays belong to different OpenCL contexts")
            dtype = array.dtype
            key.append((array.shape, array.strides, dtype, array.offset % dtype.itemsize))
        if out is not None:
            key[1] = _overlap(arrays, out)
        return tuple(key)

    def _allocate(self, temporary: Temporary, allocator: Any, wait: list[cl.Event]) -> Any:
        # A pool hands a block out again at once, which only an in-order queue makes safe.
        buffer = (allocator(temporary.nbytes) if allocator and self.in_order else
                  cl.Buffer(self.opencl, cl.mem_flags.READ_WRITE, temporary.nbytes))
        if temporary.zeroed:
            wait.append(cl.enqueue_fill_buffer(self.queue, buffer, bytes(4), 0, temporary.nbytes))
        return buffer

    def _launch(self, step: Launch, slots: Sequence[tuple[Any, int]], wait: Sequence[cl.Event]) -> cl.Event:
        events, done, options = self.per_thread.parts
        events.wait_count = len(wait)
        if wait:
            events.wait = _alive = ffi.new("cl_event[]", [event.int_ptr for event in wait])
        arrays = []
        for slot, _, _, dtype, _, shift in step.views:
            buffer, offset = slots[slot]
            arrays.append((0 if buffer is None else buffer.int_ptr, (offset + shift) // dtype.itemsize))
        if status := step.job.run(step.plan, *arrays, options):
            check(status)
        return _event_of(done[0], False)

    def run(self, schedule: Schedule, arrays: Sequence[Any], out: Any) -> Any:
        if out is None:
            # The constructor's checks would cost more than all the rest of the call.
            _, shape, strides, dtype, _, _ = schedule.result
            out = Array(None, shape, dtype, allocator=arrays[0].allocator, strides=strides, _fast=True,
                        _size=math.prod(shape), _context=self.opencl, _queue=arrays[0].queue or self.queue)
        if not schedule.steps:
            return out
        slots, wait, implied = [], [], self.implied
        for array in (*arrays, out):
            slots.append((array.base_data, array.offset))
            for event in array.events:
                if event is not implied:
                    wait.append(event)
        covered = out.events[:]
        for temporary in schedule.temporaries:
            slots.append((self._allocate(temporary, arrays[0].allocator, wait), 0))
        for step in schedule.steps:
            done = (self._launch(step, slots, wait) if isinstance(step, Launch) else
                    self.context.copier.enqueue(self.queue, step, slots, wait))
            wait = [] if self.in_order else [done]
        # `add_event` would block on a long list. The new event implies the old ones, so it replaces them.
        out.events.append(done)
        for event in covered:
            _discard(out.events, event)
        if self.in_order:
            self.implied = done
        else:
            for array in arrays:
                _add_reader(array.events, done)
        return out


def _discard(events: list[cl.Event], event: cl.Event) -> None:
    # Dropping a transfer's event would wait for it. Another thread may have dropped the event already.
    if type(event) is cl.Event or event.command_execution_status == cl.command_execution_status.COMPLETE:
        try:
            events.remove(event)
        except ValueError:
            pass


def _add_reader(events: list[cl.Event], done: cl.Event) -> None:
    """Makes whatever next writes an input wait until it has been read."""
    events.append(done)
    for event in events[:-1]:
        if event.command_execution_status == cl.command_execution_status.COMPLETE:
            _discard(events, event)


# Bounded, since an entry keeps its queue alive.
on_queue = functools.lru_cache(maxsize=32)(Queue)


@atexit.register
def _finish() -> None:
    """PoCL can crash if the process exits while it compiles for a launch."""
    if not _fork.forked:
        for known in list(_queues):
            known.queue.finish()

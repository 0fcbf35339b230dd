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
from ._events import drop_complete, replace_events
from ._library import check, ffi, lib
from ._schedule import Launch, Overlap, Schedule, Shortcut, Temporary
from ._view import View

# Looked up once, since every call needs them.
_event_of, _SVM, _APART = cl.Event.from_int_ptr, cl.SVMPointer, Overlap.NONE
_contexts: weakref.WeakValueDictionary[tuple[int, int], "SharedContext"] = weakref.WeakValueDictionary()
_queues: weakref.WeakSet["Queue"] = weakref.WeakSet()


class SharedContext(Context):
    """Serves every queue of one cl_context and device, so that they share plans."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        own = cl.CommandQueue(queue.context, queue.device)
        super().__init__(queue=own.int_ptr)
        self.copier = Copier(self.handle, queue.context, queue.device)


class _RunOptions(threading.local):
    """A clnum_run_options with no wait list for each thread, since making one would add half to a call's cost."""

    def __init__(self, queue: int) -> None:
        self.done = ffi.new("cl_event *")
        self.options = ffi.new("clnum_run_options *", {"queue": queue, "events": {"done": self.done}})
        self.parts = self.done, lib.clnum_with(self.options)


@functools.lru_cache(maxsize=256)
def _at(buffer: int, offset: int = 0) -> Any:
    """A clnum_array. Finding one is faster than filling one."""
    return ffi.new("clnum_array *", (buffer, offset))[0]


def _bounds(array: Any) -> tuple[int, int]:
    return View(0, array.shape, array.strides, array.dtype, offset=array.offset).bounds


def _overlap(array: Any, out: Any) -> Overlap:
    if array is out:
        return Overlap.SAME_START
    if not array.size or not out.size or array.base_data.int_ptr != out.base_data.int_ptr:
        return _APART
    (first, end), (out_first, out_end) = _bounds(array), _bounds(out)
    if end <= out_first or out_end <= first:
        return _APART
    return Overlap.SAME_START if array.offset == out.offset else Overlap.PARTIAL


class Queue:
    """What calls on one of pyopencl's queues share."""

    def __init__(self, handle: int) -> None:
        # A wrapper of our own, since the caller's complains once it has left its `with` block.
        self.queue = queue = cl.CommandQueue.from_int_ptr(handle)
        self.handle, self.opencl, self.opencl_handle = handle, queue.context, queue.context.int_ptr
        place = self.opencl_handle, queue.device.int_ptr
        self.context = _contexts.get(place) or _contexts.setdefault(place, SharedContext(queue))
        self.in_order = not queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        self.per_thread = _RunOptions(handle)
        self.implied: tuple[cl.Event, ...] = ()  # the latest events that the queue's order already waits for
        _queues.add(self)

    def key(self, arrays: Sequence[Any], out: Any) -> tuple[Any, ...]:
        """The context, the overlap, and each array's layout."""
        key: list[Any] = [self.context, _APART]
        for array in arrays if out is None else (*arrays, out):
            if isinstance(array.base_data, _SVM):
                raise TypeError("an array lies in shared virtual memory, but clnum needs a buffer")
            if array.context.int_ptr != self.opencl_handle:
                raise ValueError("the arrays belong to different OpenCL contexts")
            dtype = array.dtype
            key.append((array.shape, array.strides, dtype, array.offset % dtype.itemsize))
        if out is not None:
            for array in arrays:
                if key[1] is _APART:
                    key[1] = _overlap(array, out)
        return tuple(key)

    def _allocate(self, temporary: Temporary, allocator: Any, wait: list[cl.Event]) -> Any:
        # A pool hands a block out again at once, which only an in-order queue makes safe.
        buffer = (allocator(temporary.nbytes) if allocator and self.in_order else
                  cl.Buffer(self.opencl, cl.mem_flags.READ_WRITE, temporary.nbytes))
        if temporary.zeroed:
            wait.append(cl.enqueue_fill_buffer(self.queue, buffer, bytes(4), 0, temporary.nbytes))
        return buffer

    def _launch(self, step: Launch, slots: Sequence[tuple[Any, int]], wait: Sequence[cl.Event]) -> cl.Event:
        done, options = self.per_thread.parts
        if wait:
            handles = ffi.new("cl_event[]", [event.int_ptr for event in wait])
            waiting = ffi.new("clnum_run_options *", [(len(wait), handles, done), self.handle])
            options = lib.clnum_with(waiting)
        arrays = []
        for slot, _, _, dtype, _, shift in step.views:
            buffer, offset = slots[slot]
            arrays.append(_at(0 if buffer is None else buffer.int_ptr, (offset + shift) // dtype.itemsize))
        if status := step.job.run(step.plan, *arrays, options):
            check(status)
        return _event_of(done[0], False)

    def _empty(self, view: View, like: Any) -> Any:
        # The constructor's checks would cost more than all the rest of the call.
        _, shape, strides, dtype, _, _ = view
        return Array(None, shape, dtype, allocator=like.allocator, strides=strides, _fast=True, _size=math.prod(shape),
                     _context=self.opencl, _queue=like.queue or self.queue)

    def run(self, schedule: Schedule, arrays: Sequence[Any], out: Any) -> Any:
        if out is None:
            out = self._empty(schedule.result, arrays[0])
        results, marked = [out], [(out.events, out.events[:])]
        for view in schedule.further_results:
            results.append(self._empty(view, arrays[0]))
            marked.append((results[-1].events, []))
        returned = tuple(results) if schedule.further_results else out
        if not schedule.steps:
            return returned
        if not self.in_order:  # whatever next writes an input must wait until it has been read
            marked += [(array.events, array.events[:]) for array in arrays if array.events is not out.events]
        slots, wait, implied = [], [], self.implied
        for array in (*arrays, *results):
            slots.append((array.base_data, array.offset))
            for event in array.events:
                if event not in implied:
                    wait.append(event)
        had_to_wait = bool(wait)
        for temporary in schedule.temporaries:
            slots.append((self._allocate(temporary, arrays[0].allocator, wait), 0))
        for step in schedule.steps:
            done = (self._launch(step, slots, wait) if isinstance(step, Launch) else
                    self.context.copier.enqueue(self.queue, step, slots, wait))
            wait = [] if self.in_order else [done]
        for events, covered in marked:
            replace_events(events, covered, done)
        if self.in_order:
            self.implied = (done,) + implied[:7]
            for array in arrays if had_to_wait else ():
                drop_complete(array.events)
        return returned

    def shortcut(self, schedule: Schedule) -> Shortcut | None:
        """`run` and `key` for the commonest case, at half their cost: one launch, in order, with no waiting."""
        if not self.in_order or len(schedule.steps) != 1 or schedule.out is None or len(schedule.inputs) != 1:
            return None
        [step], a, b = schedule.steps, schedule.inputs[0], schedule.out
        if not isinstance(step, Launch) or [(view.slot, view.offset) for view in step.views] != [(0, 0), (1, 0)]:
            return None
        enqueue, plan, in_place = step.job.run, step.plan, schedule.overlap is Overlap.SAME_START
        layouts = self.handle, a.shape, a.strides, a.dtype, 0, b.shape, b.strides, b.dtype, 0

        def run(x: Any, out: Any) -> bool:
            try:
                given = (x.queue.int_ptr, x.shape, x.strides, x.dtype, x.offset, out.shape, out.strides, out.dtype,
                         out.offset)
                source, target = x.base_data.int_ptr, out.base_data.int_ptr
            except AttributeError:  # no device array, no queue or no buffer
                return False
            if given != layouts or (source == target) != in_place:
                return False
            implied, events = self.implied, out.events
            for event in x.events + events:
                if event not in implied:
                    return False
            handle, options = self.per_thread.parts
            if status := enqueue(plan, _at(source), _at(target), options):
                check(status)
            done = _event_of(handle[0], False)
            if events and events[0] in implied:  # again, since another thread may have changed the list
                events[0] = done
            else:
                events.append(done)
            self.implied = (done,) + implied[:7]
            return True

        return run


# Bounded, since an entry keeps its queue alive.
on_queue = functools.lru_cache(maxsize=32)(Queue)


@atexit.register
def _finish() -> None:
    """PoCL can crash if the process exits while it compiles for a launch."""
    if not _fork.forked:
        for known in list(_queues):
            known.queue.finish()

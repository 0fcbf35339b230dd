"""pyopencl's arrays: queues, events, allocators and threads."""
import time
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pyopencl as cl
import pytest
import scipy.fft
import scipy.linalg
from pyopencl.array import Array, to_device
from pyopencl.tools import ImmediateAllocator, MemoryPool
from support import assert_same, fetch, move, random

import clnum

long = pytest.mark.long
COMPLETE = cl.command_execution_status.COMPLETE
X = random((4, 6), np.complex64)


@pytest.fixture(params=[0, cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE], ids=["in order", "out of order"])
def other_queue(request, queue):
    return cl.CommandQueue(queue.context, queue.device, request.param)


@pytest.fixture
def gate(queue):
    """An event that holds work back until the test opens it."""
    event = cl.UserEvent(queue.context)
    yield event
    if event.command_execution_status != COMPLETE:
        event.set_status(COMPLETE)


def open_later(gate):
    time.sleep(0.3)  # for work that does not wait to go ahead
    gate.set_status(COMPLETE)


@pytest.mark.parametrize("n", [None, 9], ids=["one step", "padded"])
def test_a_call_waits_for_its_input(n, queue, other_queue, gate):
    source, x = to_device(queue, X), to_device(other_queue, np.zeros_like(X))
    clnum.fft.fft(x, n).finish()
    x.add_event(cl.enqueue_copy(queue, x.data, source.data, wait_for=[gate]))
    result = clnum.fft.fft(x, n)
    open_later(gate)
    assert result.queue == other_queue
    assert_same(result.with_queue(queue).get(), scipy.fft.fft(X, n))


def test_an_unchecked_solver_only_enqueues(queue, other_queue, gate):
    matrix = random((5, 5))
    source, a = to_device(queue, matrix), to_device(other_queue, np.eye(5, dtype=np.float32))
    clnum.linalg.lu_factor(a)
    a.add_event(cl.enqueue_copy(queue, a.data, source.data, wait_for=[gate]))
    results = clnum.linalg.lu_factor(a, check=False)
    pending = [any(event.command_execution_status != COMPLETE for event in result.events) for result in results]
    open_later(gate)
    assert pending == [True, True]
    for result, expected in zip(results, scipy.linalg.lu_factor(matrix), strict=True):
        assert result.queue == other_queue
        assert_same(result.with_queue(queue).get(), expected)


def test_a_call_waits_for_earlier_writes_of_out(queue, other_queue, gate):
    x, out = to_device(other_queue, X), to_device(other_queue, X)
    clnum.fft.fft(x).finish()
    out.add_event(cl.enqueue_fill_buffer(queue, out.data, bytes(4), 0, out.nbytes, wait_for=[gate]))
    clnum.fft.fft(x, out=out)
    open_later(gate)
    queue.finish()
    assert_same(out, scipy.fft.fft(X))


def test_an_input_is_read_before_it_is_overwritten(queue, other_queue, gate):
    x, zeros, out = (to_device(other_queue, each) for each in (X, np.zeros_like(X), X))
    clnum.fft.fft(x).finish()
    out.add_event(gate)
    clnum.fft.fft(x, out=out)
    clnum.fft.fft(zeros, out=x)
    open_later(gate)
    assert_same(out, scipy.fft.fft(X))


def test_calls_never_block_and_events_do_not_pile_up(other_queue, gate):
    x = to_device(other_queue, X)
    x.add_event(gate)
    for _ in range(20):
        clnum.fft.ifft(clnum.fft.fft(x, out=x), out=x)
    for _ in range(20):
        clnum.fft.fft(x)
    pending = len(x.events)
    gate.set_status(COMPLETE)
    assert pending <= 3
    np.testing.assert_allclose(x.get(), X, atol=1e-4)


def test_a_held_plan_waits_and_follows_its_arrays(queue, other_queue, gate):
    source, x, out = to_device(queue, X), to_device(other_queue, np.zeros_like(X)), to_device(other_queue, X)
    held = clnum.plan(clnum.fft.fft, x, out=out)
    for _ in range(3):
        held(x, out=out).finish()
    x.add_event(cl.enqueue_copy(queue, x.data, source.data, wait_for=[gate]))
    held(x, out=out)
    open_later(gate)
    assert_same(out, scipy.fft.fft(X))

    both = to_device(other_queue, np.stack([2 * X, X]))
    both.finish()
    assert_same(held(both[1], out=out), scipy.fft.fft(X))
    assert_same(held(x, out=x), scipy.fft.fft(X))
    assert_same(held(X, out=X.copy()), scipy.fft.fft(X))
    earlier = held(x, out=out).events[-1]
    assert held(x, out=out).events[-1] != earlier


def test_results_come_from_the_inputs_pool(queue):
    pool = MemoryPool(ImmediateAllocator(queue))
    x = to_device(queue, X, allocator=pool)
    result = clnum.fft.fft(x, 9)
    assert pool.active_blocks == 2
    assert_same(result.get(), scipy.fft.fft(X, 9))


@pytest.mark.filterwarnings("error")
def test_a_queue_may_outlive_its_with_block(queue):
    with cl.CommandQueue(queue.context, queue.device) as brief:
        again = cl.CommandQueue.from_int_ptr(brief.int_ptr)
        clnum.fft.fft(to_device(brief, X))
    assert_same(clnum.fft.fft(to_device(again, X), 9), scipy.fft.fft(X, 9))


@pytest.mark.parametrize(("given", "wanted"), [
    (np.int8, np.complex64), (">f2", np.float32), (np.float32, ml_dtypes.bfloat16),
    *(pytest.param(*pair, marks=long) for pair in [
        (bool, np.float16), (np.uint64, np.float64), (np.float64, np.float16), (ml_dtypes.bfloat16, ">c16"),
        (np.int64, np.int8), (">u2", ">i4")]),
], ids=str)
def test_copies_convert_as_numpy_does(given, wanted, queue):
    x, out = random(100, given), move(np.zeros(100, wanted), queue)
    clnum.fft.fftshift(move(x, queue), out=out)
    assert fetch(out).tobytes() == np.fft.fftshift(x).astype(wanted).tobytes()


def test_threads_share_plans_and_queues(place):
    def work(seed):
        x = random((3, 6000 + seed % 2 * 144), np.complex64, seed)  # long enough to need scratch
        data = move(x.copy(), place)
        for _ in range(10):
            clnum.fft.ifft(clnum.fft.fft(data, out=data), out=data)
            if seed == 0:
                clnum.cache_clear()
        np.testing.assert_allclose(fetch(data), x, atol=1e-4)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))


def test_a_call_releases_the_gil():
    x = np.ones((64, 1 << 16), np.complex64)
    out, ticks = clnum.fft.fft(x), []

    def timed():
        start = time.monotonic()
        clnum.fft.fft(x, out=out)
        return np.linspace(start, time.monotonic(), 5)

    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(timed)
        while not call.done():
            ticks.append(time.monotonic())
            time.sleep(1e-4)
    _, first_quarter, _, last_quarter, _ = call.result()
    assert any(first_quarter < tick < last_quarter for tick in ticks)


def test_errors_name_their_cause(queue):
    x = to_device(queue, X)
    stranger = to_device(cl.CommandQueue(cl.Context([queue.device])), X)
    too_long = Array(queue, (5, 6), X.dtype, data=x.data)
    for error, cause, call in [
        (TypeError, "mixed", lambda: clnum.matmul(x, X.T)),
        (TypeError, "mixed", lambda: clnum.fft.fft(X, out=x)),
        (ValueError, "no queue", lambda: clnum.fft.fft(x.with_queue(None))),
        (ValueError, "different OpenCL contexts", lambda: clnum.fft.fft(x, out=stranger)),
        (ValueError, "too short", lambda: clnum.fft.fft(too_long)),
        (ValueError, "holds 192", lambda: clnum.fft.fftshift(too_long)),
    ]:
        with pytest.raises(error, match=cause):
            call()

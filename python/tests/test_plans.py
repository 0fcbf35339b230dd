import numpy as np
import pytest
import scipy.fft
from support import assert_same, move, random

import clnum

X = random((4, 6), np.complex64)


def test_a_call_reuses_its_plan(place):
    for _ in range(2):
        clnum.fft.fft(move(X, place))
    assert clnum.cache_info().plans == 1
    clnum.cache_clear()
    assert clnum.cache_info() == (0, 0)


def test_the_cache_keeps_within_its_bound_and_drops_the_oldest():
    sized = {clnum.plan(clnum.fft.fft, x).nbytes: x for x in (random(n, np.complex64) for n in (60, 6000))}
    (small_bytes, small), (large_bytes, large) = sorted(sized.items())
    clnum.configure(cache_bytes=small_bytes + large_bytes)
    for call, x in ((clnum.fft.fft, small), (clnum.fft.fft, large), (clnum.fft.fft, small), (clnum.fft.ifft, small)):
        call(x)
    assert clnum.cache_info() == (2, 2 * small_bytes)
    clnum.configure(cache_bytes=0)
    assert_same(clnum.fft.fft(small), scipy.fft.fft(small))
    assert clnum.cache_info() == (0, 0)


def test_a_held_plan_lives_outside_the_cache(place):
    held = clnum.plan(clnum.fft.ifft, move(X, place), axis=0, norm="ortho")
    clnum.cache_clear()
    for x in (X, X.copy(order="F")):
        assert_same(held(move(x, place)), scipy.fft.ifft(x, axis=0, norm="ortho"))
    assert clnum.cache_info().plans == 0
    assert "scratch" in str(held)


def test_planning_leaves_out_alone(place):
    out = move(X.copy(), place)
    held = clnum.plan(clnum.fft.fft, out, out=out)
    assert_same(out, X)
    assert_same(held(out, out=out), scipy.fft.fft(X))


def test_scipys_plan_argument():
    held = clnum.plan(clnum.fft.fft, X, axis=0)
    with scipy.fft.set_backend(clnum.fft, only=True):
        assert_same(scipy.fft.fft(X, axis=0, plan=held), np.fft.fft(X, axis=0))
        with pytest.raises(ValueError, match="other arguments"):
            scipy.fft.fft(X, axis=1, plan=held)
    assert clnum.cache_info().plans == 0


@pytest.mark.parametrize(("error", "cause", "call"), [
    (ValueError, r"for complex64 of shape \(4, 6\), not .* \(3, 6\)", lambda: clnum.plan(clnum.fft.fft, X)(X[1:])),
    (TypeError, "only clnum's functions", lambda: clnum.plan(np.fft.fft, X)),
    (ValueError, "effort", lambda: clnum.configure(effort="much")),
    (ValueError, "negative", lambda: clnum.configure(cache_bytes=-1)),
    (clnum.NoDeviceError, "abacus", lambda: clnum.configure(device="abacus")),
])
def test_errors_name_their_cause(error, cause, call):
    with pytest.raises(error, match=cause):
        call()


def test_a_device_is_chosen_by_index():
    chosen = clnum.current_device()
    clnum.configure(device=clnum.devices().index(chosen))
    assert clnum.current_device() == chosen

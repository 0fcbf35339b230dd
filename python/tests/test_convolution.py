import numpy as np
import pytest
import scipy.signal
from support import LAYOUTS, compare, random

import clnum

long = pytest.mark.long
modes = pytest.mark.parametrize("mode", ["full", "same", "valid"])


@modes
@pytest.mark.parametrize("name", ["convolve", "correlate"])
@pytest.mark.parametrize(("first", "second"), [(11, 4), (4, 11), (4, 10), (5, 11), (6, 6), (7, 1), (1, 6)])
def test_numpys(name, first, second, mode):
    a, v = random(first, np.complex64, 1), random(second, np.complex64, 2)
    compare(getattr(clnum, name), getattr(np, name), None, a, v, mode=mode)


@modes
@pytest.mark.parametrize("name", ["convolve", "correlate", "fftconvolve"])
@pytest.mark.parametrize(("first", "second"), [((9, 8), (4, 3)), ((3, 4), (8, 9)), ((5, 8), (1, 3))], ids=str)
def test_scipys(name, first, second, mode, place):
    compare(getattr(clnum.signal, name), getattr(scipy.signal, name), place, random(first), random(second), mode=mode)


@modes
@pytest.mark.parametrize(("first", "second"), [((3, 9, 2), (3, 4, 1)), ((1, 9, 2), (3, 4, 2))], ids=str)
def test_other_axes_broadcast(first, second, mode, place):
    compare(clnum.fftconvolve, scipy.signal.fftconvolve, place, random(first), random(second), mode=mode, axes=1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_view(layout):
    compare(clnum.fftconvolve, scipy.signal.fftconvolve, None, *(LAYOUTS[layout](random(n)) for n in ((9, 8), (4, 3))))


@long
def test_integers_give_float64(place):
    compare(clnum.fftconvolve, scipy.signal.fftconvolve, place, random(9, np.int8), random(4, np.uint8))


@long
def test_specialised_kernels(place):
    clnum.configure(effort="default")
    compare(clnum.fftconvolve, scipy.signal.fftconvolve, place, random((100, 211)), random((15, 8)), mode="same")


def test_an_empty_operand_gives_an_empty_result():
    assert clnum.fftconvolve(random(0), random(3)).shape == (0,)


@pytest.mark.parametrize(("error", "cause", "call"), [
    (ValueError, "mode", lambda: clnum.convolve(random(3), random(2), "wide")),
    (ValueError, "empty", lambda: clnum.convolve(random(0), random(2))),
    (TypeError, "not be exact", lambda: clnum.convolve([1, 2], [3])),
    (ValueError, "dimensionality", lambda: clnum.fftconvolve(random(3), random((2, 2)))),
    (ValueError, "at least as large", lambda: clnum.fftconvolve(random((2, 3)), random((3, 2)), "valid")),
    (ValueError, "method", lambda: clnum.signal.convolve(random(3), random(2), method="direct")),
])
def test_errors_name_their_cause(error, cause, call):
    with pytest.raises(error, match=cause):
        call()

import inspect

import numpy as np
import pytest
import scipy.fft
from support import INTEGERS, LAYOUTS, assert_same, compare, move, random

import clnum

long = pytest.mark.long
TRANSFORMS = [name for name in clnum.fft.__all__ if "norm" in inspect.signature(getattr(clnum.fft, name)).parameters]
TRIGONOMETRIC = [name for name in TRANSFORMS if "fft" not in name]


def check(name, place, x, **options):
    compare(getattr(clnum.fft, name), getattr(scipy.fft, name), place, x, **options)


def data_for(name, shape, real=np.float32):
    takes_reals = name.startswith(("rfft", "ihfft")) or name in TRIGONOMETRIC
    return random(shape, real if takes_reals else np.result_type(real, np.complex64))


@pytest.mark.parametrize("name", TRANSFORMS)
def test_arguments_are_scipys(name):
    ours, theirs = ([(each.name, each.default) for each in inspect.signature(getattr(module, name)).parameters.values()]
                    for module in (clnum.fft, scipy.fft))
    assert ours == [*theirs, ("out", None)]


@pytest.mark.parametrize("real", [np.float32, pytest.param(np.float64, marks=long)])
@pytest.mark.parametrize("name", TRANSFORMS)
def test_each_transform_in_each_norm(name, real, place):
    for norm in (None, "backward", "ortho", "forward"):
        check(name, place, data_for(name, (3, 6, 7), real), norm=norm)


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("name", TRIGONOMETRIC)
def test_cosine_and_sine_kinds(name, kind):
    for norm in (None, "ortho", "forward"):
        for orthogonalize in (None, False, True):
            check(name, None, random((5, 6)), type=kind, norm=norm, orthogonalize=orthogonalize)


def test_cosine_of_complex_data(place):
    check("dctn", place, random((4, 5), np.complex64))


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "hfft", "ihfft", "dst"])
@pytest.mark.parametrize(("n", "axis"), [(1, 0), (4, 1), (13, -2), (None, 0)])
def test_n_crops_or_pads(name, n, axis, place):
    check(name, place, data_for(name, (3, 8, 5)), n=n, axis=axis)


@pytest.mark.parametrize("name", ["ifftn", "rfftn", "irfftn", "dctn"])
@pytest.mark.parametrize(("s", "axes"), [((9, 2), None), ((-1, 7), (2, 0)), (None, 1), ((1, 4, 1), None)])
def test_s_and_axes(name, s, axes, place):
    check(name, place, data_for(name, (3, 8, 5)), s=s, axes=axes)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_view(layout, place):
    check("fft", place, LAYOUTS[layout](random((4, 6, 5), np.complex64)), axis=1)


def test_repeated_empty_and_many_axes(place):
    check("fft2", place, np.broadcast_to(random((1, 6), np.complex64), (2, 5, 6)))
    check("fft", place, random((0, 6), np.complex64))
    check("fft", place, random((2,) * 12, np.complex64).T, axis=3)
    check("fftn", place, random((3, 4), np.complex64), axes=())


@pytest.mark.parametrize("dtype", [*INTEGERS, bool, np.float16], ids=str)
def test_other_types_are_promoted(dtype):
    check("fft", None, random(12, dtype))


def test_lists_are_arrays():
    assert_same(clnum.fft.fft([1, 2, 3]), scipy.fft.fft([1, 2, 3]))


@pytest.mark.parametrize("shape", [(7, 360), pytest.param((2, 10007), marks=long), pytest.param(1 << 21, marks=long)])
def test_specialised_kernels(shape, place):
    clnum.configure(effort="default")
    check("fft", place, random(shape, np.complex64))


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "read-only"])
def test_out_is_any_view(layout, place):
    x = random((4, 6), np.complex64)
    out = move(LAYOUTS[layout](np.zeros_like(x)), place)
    assert clnum.fft.fft(move(x, place), out=out) is out
    assert_same(out, scipy.fft.fft(x))


def test_out_may_overlap_the_input(place):
    x = random((6, 6), np.complex64)
    for source, target in ((np.s_[:], np.s_[:]), (np.s_[1:], np.s_[:-1]), (np.s_[:], np.s_[::-1])):
        data = move(x.copy(), place)
        assert_same(clnum.fft.fft(data[source], out=data[target]), scipy.fft.fft(x[source]))
    data = move(x.copy(), place)
    assert_same(clnum.fft.fft(data, out=data.T), scipy.fft.fft(x))


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
@pytest.mark.parametrize("axes", [None, 1, (0, -1)])
def test_shifts(name, axes, place):
    check(name, place, random((3, 4, 5), np.complex64), axes=axes)


@pytest.mark.parametrize("name", ["next_fast_len", "prev_fast_len"])
@pytest.mark.parametrize("real", [False, True])
def test_fast_lengths(name, real):
    targets = [*range(300), 10007, 2**31 + 1, 10**12 + 1]
    assert [getattr(clnum.fft, name)(n, real) for n in targets] == [getattr(scipy.fft, name)(n, real) for n in targets]


X = random((4, 6), np.complex64)


@pytest.mark.parametrize(("error", "cause", "call"), [
    (ValueError, "invalid number", lambda: clnum.fft.fft(X, n=0)),
    (ValueError, "data points", lambda: clnum.fft.fft(X[:, :0])),
    (IndexError, "axis 2", lambda: clnum.fft.fft(X, axis=2)),
    (IndexError, "dimension 0", lambda: clnum.fft.fft(1.0)),
    (ValueError, "unique", lambda: clnum.fft.fftn(X, axes=(0, -2))),
    (ValueError, "same length", lambda: clnum.fft.fftn(X, s=(4,), axes=(0, 1))),
    (ValueError, "norm", lambda: clnum.fft.fft(X, norm="unit")),
    (ValueError, "DCT type 5", lambda: clnum.fft.dct(X, type=5)),
    (ValueError, "workers", lambda: clnum.fft.fft(X, workers=0)),
    (TypeError, "real", lambda: clnum.fft.rfft(X)),
    (TypeError, "integer", lambda: clnum.fft.fft(X, n=6.0)),
    (TypeError, "dtype <U1", lambda: clnum.fft.fft(["a"])),
    (TypeError, "dtype float128", lambda: clnum.fft.fft(np.ones(4, np.longdouble))),
    (TypeError, "masked", lambda: clnum.fft.fft(np.ma.masked_less([1, 2], 2))),
    (ValueError, "out has shape", lambda: clnum.fft.fft(X, out=X.T.copy())),
    (TypeError, "cannot cast", lambda: clnum.fft.fft(X, out=X.real.copy())),
    (ValueError, "read-only", lambda: clnum.fft.fft(X, out=LAYOUTS["read-only"](X))),
])
def test_errors_name_their_cause(error, cause, call):
    with pytest.raises(error, match=cause):
        call()


def test_the_backend_serves_scipy():
    with scipy.fft.set_backend(clnum.fft, only=True):
        result = scipy.fft.ifft(X, axis=0, workers=-1)
    assert clnum.cache_info().plans == 1
    assert_same(result, scipy.fft.ifft(X, axis=0))


def test_the_backend_leaves_long_double_to_scipy():
    with scipy.fft.set_backend(clnum.fft):
        assert_same(scipy.fft.fft(np.ones(2, np.longdouble)), np.array([2, 0], np.clongdouble))

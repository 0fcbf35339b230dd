import ml_dtypes
import numpy as np
import pytest
from support import INTEGERS, LAYOUTS, assert_same, compare, move, random

import clnum

long = pytest.mark.long
REFERENCES = {"cummin": np.minimum.accumulate, "cummax": np.maximum.accumulate}
NAMES = ["sum", "prod", "mean", "min", "max", "argmin", "argmax", "any", "all", "cumsum", "cumprod", "cummin", "cummax"]


def check(name, place, x, **options):
    compare(getattr(clnum, name), REFERENCES.get(name) or getattr(np, name), place, x, **options)


@pytest.mark.parametrize("name", NAMES)
def test_each_function(name, place):
    x = random((5, 7))
    check(name, place, np.array([[0, 0], [0, 2], [1, 1]], bool) if name in ("any", "all") else x, axis=1)


@long
@pytest.mark.parametrize("dtype", [*INTEGERS, bool, np.float16, np.float64], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_each_function_in_each_type(name, dtype, place):
    check(name, place, random((5, 3), dtype), axis=1)


@pytest.mark.parametrize(("name", "dtype", "asked"), [
    ("sum", np.int8, None), ("sum", np.uint16, None), ("sum", bool, None), ("sum", np.float16, None),
    ("sum", np.complex64, None), ("cumsum", np.int8, np.int8), ("mean", np.int8, None), ("sum", np.float64, np.float32),
])
def test_types_are_numpys(name, dtype, asked, place):
    check(name, place, random((5, 7), dtype), axis=1, dtype=asked)


def test_16_bit_floats_are_summed_as_float32():
    for dtype in (np.float16, ml_dtypes.bfloat16):
        assert clnum.sum(np.ones((2, 4096), dtype), axis=1).tolist() == [4096, 4096]


def test_an_integer_mean_of_many_elements(place):
    check("mean", place, np.full((2, 300), 3, np.int8), axis=1, dtype=np.int64)


@pytest.mark.parametrize("axis", [None, 0, 1, -1, (0, 2), (2, 1), ()], ids=str)
@pytest.mark.parametrize("keepdims", [False, True])
def test_axes(axis, keepdims, place):
    check("sum", place, random((3, 4, 5)), axis=axis, keepdims=keepdims)


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_running_axes(axis, place):
    check("cumsum", place, random((3, 4, 5)), axis=axis)


@pytest.mark.parametrize("name", ["mean", "cumsum"])
def test_a_long_middle_axis_is_taken_slab_by_slab(name, place):
    x = random((3, 512, 512))
    check(name, place, x, axis=1)
    assert "3 times" in str(clnum.plan(getattr(clnum, name), move(x, place), axis=1))


def test_axes_that_lie_apart_are_reduced_in_turn(place):
    x = random((3, 4, 5, 2, 3)).transpose(3, 0, 1, 4, 2)
    check("mean", place, x, axis=(1, 3, 4))
    assert "copy" not in str(clnum.plan(clnum.sum, move(random((3, 4, 5)), place), axis=(0, 2)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_view(layout):
    x = LAYOUTS[layout](random((5, 7)))
    check("sum", None, x, axis=1)
    check("cumsum", None, x)
    check("argmax", None, x)


def test_repeated_empty_and_scalar_arrays(place):
    check("sum", place, np.broadcast_to(random(7), (5, 7)), axis=0)
    check("sum", place, random(()))
    check("cumsum", place, random(()))
    check("cumsum", place, random((0, 3)), axis=0)
    for name, dtype in (("sum", np.float32), ("all", bool)):
        check(name, place, random((3, 0), dtype), axis=1)
        check(name, place, random((3, 0), dtype), axis=0)


def test_the_mean_of_nothing_is_nan():
    with pytest.warns(RuntimeWarning):
        assert np.isnan(clnum.mean(random((3, 0)), axis=1)).all()


def test_nan_wins():
    x = random((5, 7))
    x[1, 2] = x[1, 4] = np.nan
    check("max", None, x, axis=1)
    check("argmax", None, x, axis=1)


def test_initial(place):
    check("sum", place, random((5, 7)), axis=1, initial=10)
    check("max", place, random((5, 0)), axis=1, initial=-3)


@pytest.mark.parametrize("name", ["cumulative_sum", pytest.param("cumulative_prod", marks=long)])
@pytest.mark.parametrize("shape", [(5, 7), (5, 0)])
def test_include_initial(name, shape, place):
    check(name, place, random(shape), axis=1, include_initial=True)


def test_out(place):
    x = random((5, 7))
    data, out = move(x.copy(), place), move(np.zeros(5, np.float32)[::-1], place)
    assert clnum.sum(data, axis=1, out=out) is out
    assert_same(out, x.sum(axis=1))
    clnum.cumsum(data, axis=1, out=data)
    assert_same(data, x.cumsum(axis=1))


@pytest.mark.parametrize(("error", "cause", "call"), [
    (ValueError, "no identity", lambda: clnum.max(random(0))),
    (ValueError, "zero-size", lambda: clnum.argmin(random((2, 0)), axis=1)),
    (IndexError, "axis 1", lambda: clnum.sum(random(3), axis=1)),
    (ValueError, "repeated axis", lambda: clnum.sum(random(3), axis=(0, 0))),
    (TypeError, "no order", lambda: clnum.max(random(3, np.complex64))),
    (TypeError, "datetime64", lambda: clnum.min(np.zeros(2, "M8[s]"))),
    (ValueError, "axis", lambda: clnum.cumulative_sum(random((2, 2)))),
    (TypeError, "out must be an array", lambda: clnum.sum(random(3), out=[0])),
])
def test_errors_name_their_cause(error, cause, call):
    with pytest.raises(error, match=cause):
        call()

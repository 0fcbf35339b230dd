import ml_dtypes
import numpy as np
import pytest
from support import LAYOUTS, assert_same, compare, move, random

import clnum

long = pytest.mark.long


def check(name, place, first, second, dtype=np.float32, **options):
    a, b = random(first, dtype, 1), random(second, dtype, 2)
    compare(getattr(clnum, name), getattr(np, name), place, a, b, **options)


@pytest.mark.parametrize(("first", "second"), [
    ((5, 7), (7, 3)), ((7,), (7, 3)), ((5, 7), (7,)), ((7,), (7,)), ((4, 5, 7), (7, 3)), ((2, 1, 5, 7), (2, 7, 3)),
    ((5, 0), (0, 3)), ((0, 7), (7, 3)), ((0, 5, 7), (7, 3)), pytest.param((7,), (4, 7, 3), marks=long),
    pytest.param((131, 259), (259, 77), marks=long),
], ids=str)
def test_shapes_broadcast(first, second, place):
    check("matmul", place, first, second)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_view(layout):
    compare(clnum.matmul, np.matmul, None, LAYOUTS[layout](random((5, 7))), random((7, 3)))


def test_repeated_rows(place):
    compare(clnum.matmul, np.matmul, place, np.broadcast_to(random(7), (5, 7)), random((7, 3)))


@pytest.mark.parametrize("dtype", [np.float16, pytest.param(ml_dtypes.bfloat16, marks=long)])
def test_16_bit_factors_are_summed_as_float32(dtype, place):
    a = move(np.ones((3, 4096), dtype), place)
    assert_same(clnum.matmul(a, a.T), np.full((3, 3), 4096, dtype))


def test_types_are_promoted():
    compare(clnum.matmul, np.matmul, None, random((5, 7), np.int8), random((7, 3)))
    compare(clnum.matmul, np.matmul, None, random((5, 7), bool), random((7, 3), np.int8), dtype=np.float32)


def test_out_may_be_a_factor(place):
    a, b = random((5, 7)), random((7, 7))
    data = move(a.copy(), place)
    assert clnum.matmul(data, move(b, place), out=data) is data
    assert_same(data, a @ b)


def test_dot(place):
    check("dot", place, (4, 5, 7), (7, 3))
    with pytest.raises(ValueError, match="use matmul"):
        check("dot", place, (2, 5, 7), (2, 7, 3))


def test_vecdot_conjugates_its_first_operand(place):
    check("vecdot", place, (7, 4), (7, 1), np.complex64, axis=0)


@pytest.mark.parametrize(("error", "cause", "first", "second"), [
    (ValueError, "7 is not 6", random((5, 7)), random((6, 3))),
    (ValueError, "broadcast", random((2, 5, 7)), random((3, 7, 3))),
    (ValueError, "enough dimensions", random(()), random(3)),
    (TypeError, "integers", random(3, np.int32), random(3, np.int32)),
])
def test_errors_name_their_cause(error, cause, first, second):
    with pytest.raises(error, match=cause):
        clnum.matmul(first, second)

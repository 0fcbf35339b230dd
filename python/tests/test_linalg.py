"""clnum.linalg. The quick cases keep to float32, since each type compiles its own kernels."""
import numpy as np
import pytest
import scipy.linalg
from numpy.linalg import LinAlgError
from support import LAYOUTS, assert_same, compare, fetch, move, random

import clnum
from clnum import linalg

long = pytest.mark.long
every_type = pytest.mark.parametrize("dtype", ["f4", *(pytest.param(name, marks=long) for name in ("f8", "c8", "c16"))])


def regular(shape, dtype="f4", seed=0):
    """Well conditioned, with its large elements where only pivoting finds them."""
    return (random(shape, dtype, seed) / 2 + 4 * np.roll(np.eye(*shape[-2:]), 1, 0)).astype(dtype)


def definite(shape, dtype="f4", seed=0):
    """Each triangle is that of another positive definite matrix, so reading the wrong one shows."""
    a = random(shape, dtype, seed) / 2
    np.einsum("...ii->...i", a)[...] = 3 + np.arange(shape[-1])
    return a


def compare_all(ours, theirs, place, *arrays, **options):
    """For functions that return several arrays."""
    results, expected = ours(*(move(x, place) for x in arrays), **options), theirs(*arrays, **options)
    assert getattr(results, "_fields", None) == getattr(expected, "_fields", None)
    for result, wanted in zip(results, expected, strict=True):
        assert_same(result, wanted)


@every_type
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize("shape", [(5, 5), (2, 3, 5, 5), (1, 1), (0, 0), (0, 5, 5), (2, 0, 0)], ids=str)
def test_cholesky(shape, upper, dtype, place):
    compare(linalg.cholesky, np.linalg.cholesky, place, definite(shape, dtype), upper=upper)


@every_type
@pytest.mark.parametrize(("first", "second"), [
    ((5, 5), (5,)), ((5, 5), (5, 3)), ((5, 5, 5), (5,)), ((5, 5, 5), (5, 5)), ((5, 5), (2, 5, 3)),
    ((2, 1, 5, 5), (4, 1, 3, 5, 2)), ((0, 0), (0,)), ((5, 5), (5, 0)), ((0, 5, 5), (5, 3)), ((5, 5), (0, 5, 3)),
], ids=str)
def test_solve_broadcasts(first, second, dtype, place):
    compare(linalg.solve, np.linalg.solve, place, regular(first, dtype), random(second, dtype, 1))


@every_type
@pytest.mark.parametrize("shape", [(5, 5), (2, 3, 5, 5), (1, 1), (0, 0), (0, 5, 5)], ids=str)
def test_inv(shape, dtype, place):
    compare(linalg.inv, np.linalg.inv, place, regular(shape, dtype))


@every_type
@pytest.mark.parametrize("shape", [(7, 4), (4, 7), (2, 7, 4), (2, 4, 7), (0, 4), (4, 0), (0, 7, 4)], ids=str)
def test_qr(shape, dtype, place):
    a = regular(shape, dtype)
    compare(linalg.qr, np.linalg.qr, place, a, mode="r")
    for mode in ("reduced", "complete", "raw"):
        compare_all(linalg.qr, np.linalg.qr, place, a, mode=mode)


@every_type
@pytest.mark.parametrize(("first", "second"), [
    ((7, 4), (7,)), ((2, 7, 4), (3, 1, 7, 2)), ((4, 7), (4,)), ((2, 4, 7), (3, 1, 4, 2)), ((0, 4), (0,)), ((7, 0), (7, 2)),
], ids=str)
def test_least_squares(first, second, dtype, place):
    compare(linalg.lstsq_full_rank, lambda a, b: np.linalg.pinv(a) @ b, place, regular(first, dtype),
            random(second, dtype, 1))


def hermitian(a, triangle):
    half = np.tril(a) if triangle == "L" else np.triu(a)
    return half + (half - half * np.eye(a.shape[-1], dtype=a.dtype)).conj().mT


@every_type
@pytest.mark.parametrize("triangle", "LU")
@pytest.mark.parametrize(("first", "second"), [
    ((5, 5), None), ((2, 3, 5, 5), None), ((0, 0), None), ((0, 5, 5), None), ((5, 5), (5, 5)), ((2, 1, 5, 5), (3, 5, 5)),
], ids=str)
def test_eigh(first, second, triangle, dtype, place):
    a = definite(first, dtype)
    if second:
        b = definite(second, dtype, 1) / 4
        arguments, options = (move(a, place), move(b, place)), {"UPLO": triangle}
        expected = scipy.linalg.eigh(a, b, lower=triangle == "L")[0]
    else:
        b = np.eye(first[-1], dtype=dtype)
        arguments, options = (move(a, place), triangle), {}
        expected = np.linalg.eigvalsh(a, triangle)
    result = linalg.eigh(*arguments, **options)
    assert_same(result.eigenvalues, expected)
    assert_same(linalg.eigvalsh(*arguments, **options), expected)
    v = fetch(result.eigenvectors)
    assert_same(hermitian(a, triangle) @ v, hermitian(b, triangle) @ v * expected[..., None, :])
    assert_same(v.conj().mT @ hermitian(b, triangle) @ v, np.broadcast_to(np.eye(first[-1], dtype=dtype), v.shape))


@every_type
@pytest.mark.parametrize("shape", [(5, 5), (2, 5, 5), (7, 4), (4, 7), (0, 0)], ids=str)
def test_lu_factor(shape, dtype, place):
    compare_all(linalg.lu_factor, scipy.linalg.lu_factor, place, regular(shape, dtype))


@every_type
@pytest.mark.parametrize("trans", [0, 1, 2])
@pytest.mark.parametrize("shape", [(5, 5), (2, 5, 5)], ids=str)
def test_lu_solve_takes_scipys_factors(shape, trans, dtype, place):
    compare(lambda lu, piv, b: linalg.lu_solve((lu, piv), b, trans, overwrite_b=True),
            lambda lu, piv, b: scipy.linalg.lu_solve((lu, piv), b, trans), place,
            *scipy.linalg.lu_factor(regular(shape, dtype)), random((2, 5, 3), dtype))


@every_type
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("shape", [(5, 5), (2, 5, 5)], ids=str)
def test_cholesky_factors_pass_to_and_from_scipy(shape, lower, dtype, place):
    a, b = definite(shape, dtype), random((5, 3), dtype)
    ours, (theirs, flags) = linalg.cho_factor(move(a, place), lower), scipy.linalg.cho_factor(a, lower)
    expected = scipy.linalg.cho_solve((theirs, flags), b)
    assert_same(linalg.cho_solve(ours, move(b, place)), expected)
    assert_same(linalg.cho_solve((move(theirs, place), flags), move(b, place)), expected)
    assert_same(scipy.linalg.cho_solve((fetch(ours[0]), ours[1]), b), expected)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("where", ["host", pytest.param("device", marks=long)])
def test_any_view(layout, where, queue):
    a, b = LAYOUTS[layout](definite((5, 5))), LAYOUTS[layout](random((5, 3)))
    place = queue if where == "device" else None
    compare(linalg.solve, np.linalg.solve, place, a, b)
    compare(linalg.cholesky, np.linalg.cholesky, place, a)
    compare(lambda c, b: linalg.cho_solve((c, True), b), lambda c, b: scipy.linalg.cho_solve((c, True), b), place, a, b)


def test_small_integers_are_float32_to_scipy():
    compare_all(linalg.lu_factor, scipy.linalg.lu_factor, None, np.array([[1, 2], [3, 4]], np.int8))


@long
@pytest.mark.parametrize(("first", "second"), [("i1", "f4"), ("?", "u8"), ("c8", "f8"), ("f4", "c8"), ("i4", "c8")])
def test_types_are_promoted(first, second, place):
    compare(linalg.solve, np.linalg.solve, place, np.array([[0, 2], [3, 4]], first), np.array([1, 2], second))


@long
def test_matrices_of_several_panels(place):
    a = definite((150, 150), "f8") + 40 * np.eye(150)
    for name in ("cholesky", "inv", "eigvalsh"):
        compare(getattr(linalg, name), getattr(np.linalg, name), place, a)
    compare_all(linalg.qr, np.linalg.qr, place, a[:, :100])


@pytest.mark.parametrize(("call", "bad", "cause"), [
    (linalg.cholesky, -1, "not positive definite.* order 3 of a"),
    (linalg.cho_factor, np.nan, "not positive definite.* of a"),
    (linalg.inv, 0, "Singular matrix: pivot 3 of a"),
    (linalg.lu_factor, 0, "Singular matrix: pivot 3 of a"),
    (lambda a, **options: linalg.solve(a, a, **options), np.nan, "Singular matrix.* of a"),
    (lambda a, **options: linalg.lstsq_full_rank(a, a, **options), 0, "not of full rank.* 3 .* of a"),
    (linalg.eigh, np.nan, "did not converge: a"),
    (lambda a, **options: linalg.eigvalsh(a, a, **options), -1, "not positive definite.* order 3 of b"),
])
def test_a_bad_item_is_named(call, bad, cause, place):
    a = np.tile(np.eye(5, dtype="f4"), (2, 3, 1, 1))
    a[1, 1:, 2, 2] = bad
    with pytest.raises(LinAlgError, match=cause + r"\[1, 1\] .*\(2 of 6 matrices failed\)"):
        call(move(a, place))
    with pytest.raises(LinAlgError, match=cause + " [^(]*$"):
        call(move(a[1, 1], place))
    call(move(a, place), check=False)


@pytest.mark.parametrize(("error", "cause", "call"), [
    (LinAlgError, "at least two-dimensional", lambda a: linalg.qr(a[0])),
    (LinAlgError, "must be square", lambda a: linalg.inv(a[1:])),
    (LinAlgError, r"square.*\(4, 5\)", lambda a: linalg.eigh(a, a[1:])),
    (ValueError, "must have 5 rows", lambda a: linalg.solve(a, a[1:])),
    (ValueError, "core dimensions.*rows", lambda a: linalg.solve(a, 1)),
    (ValueError, "broadcast", lambda a: linalg.solve([a] * 2, [a] * 3)),
    (ValueError, "core dimensions", lambda a: linalg.eigh(a, a[:1, :1])),
    (ValueError, "UPLO", lambda a: linalg.eigh(a, "X")),
    (ValueError, "mode", lambda a: linalg.qr(a, "economic")),
    (ValueError, "trans", lambda a: linalg.lu_solve((a, range(5)), a, 3)),
    (ValueError, "piv has shape", lambda a: linalg.lu_solve((a, range(4)), a)),
    (ValueError, "same for all", lambda a: linalg.cho_solve(([a] * 2, [True, False]), a)),
    (TypeError, "integers", lambda a: linalg.lu_solve((a, a[0]), a)),
    (TypeError, "float16", lambda a: linalg.inv(a.astype("f2"))),
    (TypeError, "not supported", lambda a: linalg.inv(a.astype(np.longdouble))),
    (TypeError, "no plan to hold", lambda a: clnum.plan(linalg.inv, a)),
])
def test_errors_name_their_cause(error, cause, call):
    with pytest.raises(error, match=cause):
        call(regular((5, 5)))

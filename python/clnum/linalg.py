"""The solvers of `numpy.linalg`, and the factor-and-solve pairs of `scipy.linalg`, on stacks of matrices.

A singular or indefinite matrix, or one with a NaN, raises `LinAlgError`. To learn that, a call on pyopencl's arrays
waits for the device. With `check=False` it only enqueues, and the results for such a matrix mean nothing.
Inputs are never overwritten: SciPy's `overwrite_a`, `overwrite_b` and `check_finite` have no effect.
"""
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from . import _solvers
from ._dispatch import execute
from ._typing import Input, same_place

__all__ = ["EighResult", "LinAlgError", "QRResult", "cho_factor", "cho_solve", "cholesky", "eigh", "eigvalsh", "inv",
           "lstsq_full_rank", "lu_factor", "lu_solve", "qr", "solve"]


class QRResult(NamedTuple):
    Q: Any
    R: Any


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def _singular(item: str, column: int) -> str:
    return f"Singular matrix: pivot {column} of a{item} is zero or NaN"


def _indefinite(item: str, column: int, name: str = "a") -> str:
    return f"Matrix is not positive definite: the leading minor of order {column} of {name}{item} is not positive"


def _deficient(item: str, column: int) -> str:
    return f"Matrix is not of full rank: diagonal element {column} of the triangular factor of a{item} is zero or NaN"


def _checked(results: tuple[Any, ...], check: bool, complaint: Callable[[str, int], str]) -> tuple[Any, ...]:
    """The results before the last, which is the library's `info`."""
    info = results[-1]
    if check and info.size:
        info = info if isinstance(info, np.ndarray) else info.get()
        if info.any():
            failed = np.argwhere(info)
            first = failed[0].tolist()
            count = f" ({len(failed)} of {info.size} matrices failed)" if first else ""
            raise LinAlgError(complaint(str(first) if first else "", int(info[*first])) + count)
    return results[:-1]


@same_place
def cholesky(a: Input, /, *, upper: bool = False, check: bool = True) -> Any:
    """The L of a = L L^H, from the lower triangle of `a`; or the U of a = U^H U, from the upper one."""
    return _checked(execute((_solvers.cholesky, not upper, False), (a,), None), check, _indefinite)[0]


@same_place
def solve(a: Input, b: Input, *, check: bool = True) -> Any:
    """The x of a x = b. `b` is a vector if it has one axis, and otherwise a stack of matrices."""
    return _checked(execute((_solvers.solve,), (a, b), None), check, _singular)[0]


@same_place
def inv(a: Input, *, check: bool = True) -> Any:
    """The inverse."""
    return _checked(execute((_solvers.inv,), (a,), None), check, _singular)[0]


@same_place
def lstsq_full_rank(a: Input, b: Input, *, check: bool = True) -> Any:
    """The x of least |a x - b|, or for a wide `a` the solution of least norm; `b` is as in `solve`.

    Unlike `numpy.linalg.lstsq` this returns x alone, and finds no rank: it works by QR, so an `a` that is deficient
    only to within rounding raises nothing, and gives a huge x.
    """
    return _checked(execute((_solvers.least_squares,), (a, b), None), check, _deficient)[0]


def qr(a: Input, mode: Literal["reduced", "complete", "r", "raw"] = "reduced") -> Any:
    """A `QRResult` with a = Q R; for "r" only R, and for "raw" the transposed reflectors and their factors."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"Unrecognized mode {mode!r}: it must be 'reduced', 'complete', 'r' or 'raw'")
    results = execute((_solvers.qr, mode), (a,), None)
    return results if mode in ("r", "raw") else QRResult(*results)


def _eigh(a: Input, b: Input | None, triangle: str, values_only: bool, check: bool) -> tuple[Any, ...]:
    matrices = (a,) if b is None or isinstance(b, str) else (a, b)
    triangle = b if isinstance(b, str) else triangle
    if triangle.upper() not in ("L", "U"):
        raise ValueError(f"UPLO argument must be 'L' or 'U', not {triangle!r}")
    results = execute((_solvers.eigh, triangle.upper() == "L", values_only), matrices, None)
    n = results[0].shape[-1]
    return _checked(results, check, lambda item, column: _indefinite(item, column - n, "b") if column > n else
                    f"Eigenvalues did not converge: a{item} holds Inf or NaN")


def eigh(a: Input, b: Input | None = None, *, UPLO: str = "L", check: bool = True) -> EighResult:
    """The rising eigenvalues w, and the vectors v as columns, of a v = w v for a Hermitian `a`.

    The second argument is NumPy's `UPLO`, or SciPy's positive definite `b` of a v = w b v; then v^H b v = 1.
    """
    return EighResult(*_eigh(a, b, UPLO, False, check))


@same_place
def eigvalsh(a: Input, b: Input | None = None, *, UPLO: str = "L", check: bool = True) -> Any:
    """The eigenvalues of `eigh`, without the vectors."""
    return _eigh(a, b, UPLO, True, check)[0]


def lu_factor(a: Input, overwrite_a: bool = False, check_finite: bool = True, *, check: bool = True) -> tuple[Any, Any]:
    """L and U in one matrix, and the row, from 0, that each row was exchanged with.

    With `check=False`, a singular matrix has valid factors too.
    """
    return _checked(execute((_solvers.lu_factor,), (a,), None), check, _singular)


def lu_solve(lu_and_piv: tuple[Input, Input], b: Input, trans: Literal[0, 1, 2] = 0, overwrite_b: bool = False,
             check_finite: bool = True) -> Any:
    """The x of a x = b, from the result of `lu_factor`; `trans` is 1 for a^T and 2 for a^H."""
    if trans not in (0, 1, 2):
        raise ValueError(f"trans must be 0, 1 or 2, not {trans!r}")
    lu, piv = lu_and_piv
    return execute((_solvers.lu_solve, int(trans)), (lu, piv, b), None)


def cho_factor(a: Input, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True, *,
               check: bool = True) -> tuple[Any, bool]:
    """Cholesky's factor, by default the upper one, and `lower`."""
    return _checked(execute((_solvers.cholesky, bool(lower), True), (a,), None), check, _indefinite)[0], lower


def cho_solve(c_and_lower: tuple[Input, bool], b: Input, overwrite_b: bool = False, check_finite: bool = True) -> Any:
    """The x of a x = b, from the result of `cho_factor`."""
    factor, flags = c_and_lower
    lower = bool(np.any(flags))  # SciPy gives a flag for each matrix of a stack
    if lower and not np.all(flags):
        raise ValueError("lower must be the same for all matrices")
    return execute((_solvers.cho_solve, lower), (factor, b), None)

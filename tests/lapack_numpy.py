"""numpy.linalg, and scipy.linalg where it is installed, judged by residuals."""

import importlib.util

import numpy as np
from numpy.testing import assert_allclose, assert_raises

generator = np.random.default_rng(1)
real, imaginary = generator.standard_normal((2, 70, 70))
right = generator.standard_normal((70, 3))
identity = np.eye(70)


def assert_product(left, other, wanted):
    """einsum uses no BLAS."""
    assert_allclose(np.einsum("ij,jk", left, other), wanted, rtol=0, atol=1e-9)


for a in real, real + 1j * imaginary:
    definite = a + a.conj().T + 60 * identity
    assert_product(a, np.linalg.solve(a, right), right)
    q, r = np.linalg.qr(a[:, :35])
    assert_product(q, r, a[:, :35])
    assert_product(q.conj().T, q, np.eye(35))
    lower = np.linalg.cholesky(definite)
    assert_product(lower, lower.conj().T, definite)
    values, vectors = np.linalg.eigh(definite)
    assert_product(vectors * values, vectors.conj().T, definite)
    assert_allclose(np.linalg.slogdet(definite), (1, np.log(values).sum()))

assert_raises(np.linalg.LinAlgError, np.linalg.cholesky, real)
assert_raises(np.linalg.LinAlgError, np.linalg.solve, real * (np.arange(70) != 50), right)
assert np.isnan(np.linalg.solve(np.where(identity, np.nan, real), right)).all()

if importlib.util.find_spec("scipy"):
    from scipy import linalg

    symmetric = real + real.T
    definite = imaginary + imaginary.T + 60 * identity
    assert_product(real, linalg.lu_solve(linalg.lu_factor(real), right), right)
    assert_product(definite, linalg.cho_solve(linalg.cho_factor(definite), right), right)
    values, vectors = linalg.eigh(symmetric, definite, driver="gvd")
    assert_product(symmetric, vectors, np.einsum("ij,jk", definite, vectors * values))
print("right")

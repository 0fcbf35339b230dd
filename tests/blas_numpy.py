"""NumPy, and SciPy where it is installed, beside products of integers, which use no BLAS."""

import importlib.util

import numpy as np
from numpy.linalg import lapack_lite
from numpy.testing import assert_array_equal, assert_raises

generator = np.random.default_rng(1)
left = generator.integers(-9, 9, (150, 140))
right = generator.integers(-9, 9, (140, 130))
a = left.astype(float)
b = right.astype(float)

assert_array_equal(a @ b, left @ right)
assert_array_equal(a @ a.T, left @ left.T)
z = a[0] + 1j * a[1]
assert_array_equal(np.vdot(z, z + 1), (z.conj() * (z + 1)).sum())

if importlib.util.find_spec("scipy"):
    from scipy.linalg import blas

    assert_array_equal(blas.dgemm(2, a, b), 2 * left @ right)
    triangle = np.triu(np.ones((140, 140), int))
    assert_array_equal(blas.dtrsm(1, triangle, triangle @ right), right)

# The wheels' LAPACK is bound to its own xerbla, with or without the drop-in.
if "scipy" not in str(getattr(np.__config__, "CONFIG", "")):
    one = np.ones(1)
    assert_raises(ValueError, lapack_lite.dorgqr, 1, 1, 1, one, 0, one, one, 0, 0)
print("right")

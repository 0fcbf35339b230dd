#!/bin/bash
# The BLAS drop-in under NumPy and SciPy and over MKL, all installed from PyPI into the build folder.
# shellcheck source=tests/blas_clients.sh
. "$(dirname "$0")/blas_clients.sh"

wheels=$PWD/test-wheels
packages=(numpy scipy)
[ "$(uname -m)" != x86_64 ] || packages+=(mkl)
[ -x "$wheels/bin/pip" ] || "${PYTHON:-python3}" -m venv "$wheels" || skip "python3-venv is not installed"
"$wheels/bin/pip" install --quiet --no-compile --only-binary :all: "${packages[@]}" || skip "pip cannot install ${packages[*]}"

in_each_mode "$wheels/bin/python" "$sources/tests/blas_numpy.py"
for name in scipy_cblas_dgemm64_ scipy_cblas_zdotc_sub64_ scipy_cblas_dsyrk64_ scipy_dgemm_ scipy_dtrsm_; do
    grep -q "clnum: $name device=[1-9]" "$work/output" || fail "$name did not run on the device"
done

in_each_mode "$wheels/bin/python" "$sources/tests/lapack_numpy.py"
for name in scipy_{dpotrf,dgetrf,dgesv,dgeqrf,dorgqr,dsyevd,zungqr,zheevd}_64_ scipy_{dpotrs,dgetrf,dgetrs,dsygvd}_; do
    grep -q "clnum: $name device=[1-9]" "$work/output" || fail "$name did not run on the device"
done

# The system's NumPy calls the plain names, and replaces xerbla_.
if /usr/bin/python3 -c 'import numpy' 2>/dev/null; then
    in_each_mode /usr/bin/python3 "$sources/tests/blas_numpy.py"
    grep -q 'clnum: cblas_dgemm device=[1-9]' "$work/output" || fail "cblas_dgemm did not run on the device"
    in_each_mode /usr/bin/python3 "$sources/tests/lapack_numpy.py"
    grep -q 'clnum: dgesv device=[1-9]' "$work/output" || fail "dgesv did not run on the device"
fi

[[ ${packages[*]} == *mkl* ]] || exit 0
mkl=$wheels/lib
link_to "$mkl"/libmkl_rt.so.?
export MKL_THREADING_LAYER=SEQUENTIAL
serves mkl -DCOMPLEX_THROUGH_POINTER "${linked[@]}"
serves mkl_suffixed -DCOMPLEX_THROUGH_POINTER -DWIDE '-DFORTRAN(name)=name##_64_' '-DCBLAS(name)=cblas_##name##_64' "${linked[@]}"
MKL_INTERFACE_LAYER=ILP64 serves mkl_ilp64 -DCOMPLEX_THROUGH_POINTER -DWIDE "${linked[@]}"
layers=("$mkl"/libmkl_sequential.so.? "$mkl"/libmkl_core.so.? "-Wl,-rpath,$mkl" -lm)
serves mkl_intel -DCOMPLEX_THROUGH_POINTER -DOWN_XERBLA "$mkl"/libmkl_intel_lp64.so.? "${layers[@]}"
serves mkl_gfortran -DWIDE -DOWN_XERBLA "$mkl"/libmkl_gf_ilp64.so.? "${layers[@]}"

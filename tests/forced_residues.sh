#!/bin/bash
# Netlib's level 3 and LAPACK's solvers in double, through the drop-in, with every product by residues.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

libraries=$(echo /usr/lib/*/lapack/xlintstd)
libraries=${libraries%/lapack/xlintstd}
need "$libraries/lapack/xlintstd" "$libraries/blas/xblat3d"
[[ $(./clnum explain axpy:f32:1) != *'kernels: cpu'* ]] || export CLNUM_KERNELS=portable
export CLNUM_SPLIT=always
expect 0 'int8 matrix units' ./clnum explain gemm:f64:5x5x5:once
dropin=$PWD/.libs/libclnum-blas.so
cd "$work"
ulimit -s unlimited

offloaded() {
    LD_LIBRARY_PATH=$libraries/lapack:$libraries/blas LD_PRELOAD=$dropin CLNUM_OFFLOAD=always CLNUM_REPORT=1 "$@"
}

for type in ${TEST_TYPES:-d z}; do
    offloaded "$libraries/blas/xblat3$type" <"$libraries/blas/${type}blat3.in" 2>report
    cat "${type}blat3.out" report
    grep -q 'END OF TESTS' "${type}blat3.out" || fail "${type}blat3 did not end"
    ! grep -E 'FAIL|FATAL|SUSPECT|ABANDON' "${type}blat3.out" || fail "${type}blat3 failed"

    # Sizes on both sides of the block size, of 8.
    printf '%s\n' Solvers 2 '5 40' 2 '5 40' 1 3 1 8 0 1 50 30.0 T T F >solvers.in
    printf "${type^^}%s\n" 'GE 11' 'PO 9' 'QR 8' 'LS 6' >>solvers.in
    offloaded "$libraries/lapack/xlintst$type" <solvers.in >solvers.out 2>report
    cat solvers.out report
    [ "$(grep -c 'passed the threshold' solvers.out)" = 6 ] || fail "xlintst$type failed"
done

#!/bin/bash
# ScaLAPACK's testers on four ranks, each with the BLAS drop-in.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

programs=$(dirname /usr/lib/*/scalapack/openmpi-tests/xdlu)
[ -x "$programs/xdlu" ] || skip "scalapack-mpi-test is not installed"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 CLNUM_OFFLOAD=always CLNUM_REPORT=1 POCL_MAX_PTHREAD_COUNT=1
ranks=(mpirun.openmpi --oversubscribe -np 4 --mca mpi_yield_when_idle 1 -x "LD_PRELOAD=$PWD/.libs/libclnum-blas.so")
cd "$work"
cp /usr/share/scalapack/{LU.dat,PBLAS/PDBLAS3TST.dat} .

"${ranks[@]}" "$programs/PBLAS/dpb3tst" >level3 2>&1
[ "$(grep -cE '^ +\| +PD[A-Z0-9]+ +16 +16 +0 +0' level3)" = 8 ] || fail "$(tail -n 40 level3)"
"${ranks[@]}" "$programs/xdlu" >lu 2>&1
grep -E '240 tests completed and passed' lu || fail "$(tail -n 40 lu)"
grep -q 'clnum: dgemm device=[1-9]' lu || fail "dgemm did not run on the device"
! grep 'host=[1-9]' level3 lu || fail "calls were forwarded"

#!/bin/bash
# The drop-ins on the device, on the host, in pieces, without a host library, and without a device.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

ldconfig -p 2>/dev/null | grep libblas.so.3 >/dev/null || [ -e /usr/lib/"$(uname -m)"-linux-gnu/libblas.so.3 ] ||
    skip "there is no host BLAS to forward to"
ulimit -c 0
export CLNUM_REPORT=1
expect 0 'cblas_dgemm device=1 host=0' env CLNUM_OFFLOAD=always tests/dropin
grep -q 'fftw_execute device=404 ' "$work/output" || fail "some transforms were forwarded"
expect 0 'fftw_execute device=0 ' env CLNUM_OFFLOAD=auto tests/dropin
expect 0 'fftw_execute device=403 host=0' env CLNUM_HOST_BLAS=none CLNUM_HOST_FFTW=none CLNUM_PIECE_BYTES=4000 tests/dropin
expect 0 'cblas_dgemm device=0 host=1' env CLNUM_OFFLOAD=always CLNUM_DEVICE=abacus tests/dropin
expect 0 'cblas_dgemm device=2 host=2' env CLNUM_OFFLOAD=always CLNUM_PIECE_BYTES=4000 tests/dropin_refusals

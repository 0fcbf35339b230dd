#!/bin/bash
# A real device without double precision, whose driver miscompiles: rusticl on llvmpipe.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

export RUSTICL_ENABLE=llvmpipe CLNUM_DEVICE=llvmpipe
unset CLNUM_KERNELS
./clnum info | grep llvmpipe >/dev/null || skip "mesa-opencl-icd is not installed"
expect 0 ' 0 failed' ./clnum check fft:f32:c2c:1024:batch=3 gemm:f32:40x30x20 scan:i32:sum:100000 reduce:f32:max:1000
expect 1 'needs double precision' ./clnum check fft:f64:c2c:1024

# Mesa 22.3 gets `(long)i < 8` wrong for an int i. Whatever the version, a wrong result must not come back.
for problem in fft:f32:dct2:15 reduce:f32:argmax:30000; do
    ./clnum check "$problem" >"$work/output" 2>&1 || true
    cat "$work/output"
    grep -Eq '^ok |miscompiles' "$work/output" || fail "$problem is neither right nor refused"
done

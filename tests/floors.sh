#!/bin/bash
# The lint of the floors passes this tree, and catches each kind of stray include.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

need python3
"$sources/scripts/check-floors" "$sources"
while read -r file line; do
    rm -rf "$work/tree"
    mkdir -p "$(dirname "$work/tree/$file")"
    echo "$line" >"$work/tree/$file"
    expect 1 "$file" "$sources/scripts/check-floors" "$work/tree"
done <<'END'
src/fft/plan.c #include "tune/search.h"
src/scan/scan.c #include "blas/blas.h"
src/tune/search.c #include "problem/problem.h"
src/dropin/host.c #include "runtime/util.h"
src/runtime/plan.c #include "../api/planning.h"
src/scan/scan.c cn_include(&source, "fft/step.cl");
kernels/arch/warp.cl #include "scan/job.cl"
src/blas/gemm.c #include "solve/solve.h"
src/unlisted/plan.c #include "blas/blas.h"
END

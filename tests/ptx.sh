#!/bin/bash
# The nvidia family's inline PTX, through Clang and NVIDIA's assembler. Nothing runs.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

need clang-22 ptxas
./clnum explain --target sm_90 --source fft:f32:c2c:1048576:batch=32 gemm:f32:2048x2048x2048 gemm:f64:2048x2048x2048 \
    gemm:cf64:4096x4096x4096 gemm:bf16:2048x2048x2048 trsv:f64:3000 scan:f32:sum:100000000 \
    reduce:f32:sum:100000000 |
    awk -v work="$work" '/^problem: / { file = "" } /^.. ==== launch/ { file = work "/" NR ".cl" } file { print >file }'
cd "$work"
# The driver would supply the built-in functions, and the library uncover the instructions of sm_90a.
for kernel in *.cl; do
    clang-22 -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_90a -Xclang -target-feature -Xclang +ptx86 \
        -nogpulib -Dasm=__asm__ -Xclang -finclude-default-header -w -O1 -S -o - "$kernel" |
        sed 's|//@@||; /^\.func.* _Z/s/^/.extern /' >"$kernel.ptx"
    ptxas --compile-only --gpu-name sm_90a --opt-level 1 -o "$kernel.o" "$kernel.ptx"
done
for instruction in wgmma.mma_async mma.sync cp.async.bulk cp.async.cg tensormap.replace dp4a redux.sync shfl.sync \
    ld.acquire red.release st.global.cs; do
    grep -qF "$instruction" ./*.ptx || fail "no kernel has $instruction"
done

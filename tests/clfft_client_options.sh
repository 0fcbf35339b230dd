#!/bin/bash
# clFFT's own client passes with the drop-in under each of its options.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

need clFFT-client
client=(env "LD_PRELOAD=$PWD/.libs/libclnum-clfft.so" CLNUM_REPORT=1 clFFT-client)
cd "$work"
# It wants exact zeros from a constant input, which the real clFFT too gives only for prime factors up to 7.
while read -ra options; do
    expect 0 PASS "${client[@]}" "${options[@]}"
    grep -q '^clnum: clfftEnqueueTransform device=[1-9]' output || fail "the client did not use the drop-in"
done <<END
-x 1048576
-x 1000 --double
-x 448 --inv
-x 60 -y 35
-x 100 --inLayout 5 --outLayout 3
-x 4096 -b 16 --double --inv
-x 256 -y 128 -o -p 3
-x 16 -y 32 -z 8 -b 2
-x 64 -b 4 --inLayout 2 --outLayout 2
-x 64 -y 16 -o --inLayout 1 --outLayout 2
-x 128 -o --inLayout 2 --outLayout 1 --double
-x 1024 -b 3 --inLayout 5 --outLayout 3
-x 64 -y 32 -o --inLayout 5 --outLayout 4
-x 32 -y 16 -z 4 --inLayout 3 --outLayout 5
-x 512 -o --inLayout 4 --outLayout 5 --double
-x 64 -b 3 -o --isX 2 --iD 130
-x 32 -y 8 -b 2 -o --isY 40 --iD 400
END

expect 0 PASS "${client[@]}" -x 16 --dumpKernels
grep -q 'kernel' clfft.kernel.forward1.cl || fail "no kernel was dumped"
expect 0 'clFFT runtime version: +2\.12\.2' "${client[@]}" --version

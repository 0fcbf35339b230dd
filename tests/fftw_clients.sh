#!/bin/bash
# Two packaged programs, one for each precision, give the same output with the FFTW drop-in.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

for client in aubiomfcc sndfile-spectrogram; do
    command -v $client >/dev/null || skip "aubio-tools and sndfile-tools are not installed"
done
preloaded=(env "LD_PRELOAD=$PWD/.libs/libclnum-fftw3.so" CLNUM_OFFLOAD=always CLNUM_REPORT=1)
cd "$work"
# Noise, as 8-bit Sun audio: the logarithms of empty bands would show nothing but rounding.
printf '.snd\0\0\0\x18\xff\xff\xff\xff\0\0\0\x02\0\0\x56\x22\0\0\0\x01' >noise.au
awk 'BEGIN { srand(1); for (i = 0; i < 30000; i++) printf "%c", 1 + 126 * rand() }' >>noise.au

aubiomfcc noise.au >host.txt
"${preloaded[@]}" aubiomfcc noise.au >device.txt 2>report
expect 0 'fftwf_execute device=[1-9][0-9]* host=0' cat report
if grep -qi 'nan\|inf' device.txt; then
    fail "a coefficient is not finite"
fi
paste host.txt device.txt | awk '{ for (i = 1; i <= NF / 2; i++) wrong += ($i - $(i + NF / 2)) ^ 2 > 1e-7 }
    END { exit NR < 10 || wrong }' || fail "the coefficients differ"

sndfile-spectrogram --no-border --dyn-range=100 noise.au 200 200 host.png
expect 0 'fftw_execute device=[1-9][0-9]* host=0' "${preloaded[@]}" sndfile-spectrogram --no-border --dyn-range=100 noise.au 200 200 device.png
cmp host.png device.png || fail "the spectrograms differ"

#!/bin/bash
# Two packaged programs, one for each precision, give the same output with the FFTW drop-in.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

command -v aubiomfcc sndfile-spectrogram >/dev/null || skip "aubio-tools and sndfile-tools are not installed"
preloaded=(env "LD_PRELOAD=$PWD/.libs/libclnum-fftw3.so" CLNUM_OFFLOAD=always CLNUM_REPORT=1)
cd "$work"
sndfile-generate-chirp -from 100 -to 8000 22050 1 chirp.wav

aubiomfcc chirp.wav >host.txt
"${preloaded[@]}" aubiomfcc chirp.wav >device.txt 2>report
expect 0 'fftwf_execute device=[1-9][0-9]* host=0' cat report
paste host.txt device.txt | awk '{ for (i = 1; i <= NF / 2; i++) wrong += ($i - $(i + NF / 2)) ^ 2 > 1e-3 }
    END { exit NR < 10 || wrong }' || fail "the coefficients differ"

sndfile-spectrogram --no-border --dyn-range=100 chirp.wav 200 200 host.png
expect 0 'fftw_execute device=[1-9][0-9]* host=0' "${preloaded[@]}" sndfile-spectrogram --no-border --dyn-range=100 chirp.wav 200 200 device.png
cmp host.png device.png || fail "the spectrograms differ"

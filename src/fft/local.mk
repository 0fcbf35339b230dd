## The FFT: its planner, templates and suites.

libcore_la_SOURCES += \
    src/fft/banks.c src/fft/butterflies.c src/fft/chain.c src/fft/cost.c src/fft/describe.c src/fft/digits.c \
    src/fft/factor.c src/fft/factor.h src/fft/fft.h src/fft/operands.c src/fft/parameters.c src/fft/passes.c \
    src/fft/plan.c src/fft/primes.c src/fft/problem.c src/fft/quick.c src/fft/settings.c src/fft/source.c \
    src/fft/stages.c src/fft/steps.c src/fft/tables.c src/fft/tables.h src/fft/tile.c

TEMPLATES += \
    kernels/fft_codes.h kernels/fft_common.cl kernels/fft_kernel.cl kernels/fft_pair_step.cl \
    kernels/fft_point.cl kernels/fft_prefetch.cl kernels/fft_quick.cl kernels/fft_quick_pass.cl \
    kernels/fft_read.cl kernels/fft_step.cl kernels/fft_transposing_move.cl kernels/fft_write.cl

SUITES += tests/fft tests/fft_sweep tests/fft_defaults tests/hooks

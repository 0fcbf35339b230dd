## The FFT: its planner, templates and suites.

libcore_la_SOURCES += \
    src/fft/algorithms.h src/fft/banks.c src/fft/bluestein.c src/fft/butterflies.c src/fft/chain.c \
    src/fft/convolution.c src/fft/cosine.c src/fft/cost.c src/fft/describe.c src/fft/digits.c \
    src/fft/factor.c src/fft/factor.h src/fft/fft.h src/fft/four_step.c src/fft/occupancy.c src/fft/operands.c \
    src/fft/parameters.c src/fft/pass.h src/fft/passes.c src/fft/plan.c src/fft/planner.h src/fft/problem.c \
    src/fft/problem.h src/fft/quick.c src/fft/rader.c src/fft/real_folded.c src/fft/real_pairs.c \
    src/fft/settings.c src/fft/settings.h src/fft/shared_axis.c src/fft/source.c src/fft/stages.c \
    src/fft/steps.c src/fft/tables.c src/fft/tables.h src/fft/tile.c

TEMPLATES += \
    kernels/fft/bluestein.cl kernels/fft/codes.h kernels/fft/common.cl kernels/fft/kernel.cl \
    kernels/fft/pair_step.cl kernels/fft/point.cl kernels/fft/prefetch.cl kernels/fft/quick.cl \
    kernels/fft/quick_pass.cl kernels/fft/rader.cl kernels/fft/read.cl kernels/fft/step.cl \
    kernels/fft/tile.cl kernels/fft/transposing_move.cl kernels/fft/write.cl

SUITES += tests/fft tests/fft_compose tests/hooks
SLOW_SUITES += tests/fft_defaults tests/fft_sweep

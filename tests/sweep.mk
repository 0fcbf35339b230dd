## The sweep of the planners, which needs no device.

SUITES += tests/sweep
tests_sweep_SOURCES = \
    tests/sweep.c tests/sweep.h tests/sweep_blas.c tests/sweep_fft.c tests/sweep_launch.c tests/sweep_scan.c

## Solvers: their planners, templates and suites.

libcore_la_SOURCES += src/api/solve.c src/solve/plan.c src/solve/diagonal.c src/solve/solve.h
TEMPLATES += kernels/solve/codes.h kernels/solve/diagonal.cl kernels/solve/identity.cl

libcore_la_SOURCES += src/reference/solve.c src/reference/solve.h src/trial/solve_trial.c
libtools_la_SOURCES += src/problem/solve_problem.c
SUITES += tests/solve

## Cholesky

libcore_la_SOURCES += src/solve/cholesky.c
TEMPLATES += kernels/solve/cholesky.h kernels/solve/cholesky_rows.cl kernels/solve/cholesky_serial.cl

## LU

## QR and least squares

## Eigenproblems

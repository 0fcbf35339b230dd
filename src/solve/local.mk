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

libcore_la_SOURCES += src/solve/exchanges.c src/solve/lu.c src/solve/lu.h src/solve/lu_leaf.c src/solve/lu_solve.c
TEMPLATES += kernels/solve/exchanges.cl kernels/solve/move_rows.cl kernels/solve/swap_rows_cpu.cl \
	kernels/arch/team.cl kernels/solve/pivot.cl kernels/solve/pivot_team.cl kernels/solve/pivot_groups.cl \
	kernels/solve/lu_leaf.cl kernels/solve/lu_leaf_cpu.cl kernels/solve/lu_tall.cl kernels/solve/lu_beside.cl \
	kernels/solve/lu_solve.cl
SUITES += tests/lu

## QR and least squares

libcore_la_SOURCES += src/solve/qr.c src/solve/qr_apply.c src/solve/qr_tile.c src/solve/qr.h
TEMPLATES += kernels/arch/team_sums.cl kernels/solve/householder.cl kernels/solve/qr_apply.cl \
    kernels/solve/qr_factor.cl kernels/solve/qr_job.h kernels/solve/qr_overlaps.cl kernels/solve/qr_tile.cl \
    kernels/solve/qr_tile_cpu.cl
SUITES += tests/qr

## Eigenproblems

libcore_la_SOURCES += src/solve/eigen.c src/solve/eigen.h src/solve/eigen_divide.c src/solve/eigen_reduce.c \
    src/solve/eigen_small.c
TEMPLATES += kernels/solve/eigen_columns.cl kernels/solve/eigen_common.cl kernels/solve/eigen_info.cl \
    kernels/solve/eigen_leaves.cl kernels/solve/eigen_load.cl kernels/solve/eigen_merge.cl \
    kernels/solve/eigen_packs.cl kernels/solve/eigen_panel.cl kernels/solve/eigen_product.cl \
    kernels/solve/eigen_ql.cl kernels/solve/eigen_roots.cl kernels/solve/eigen_runs.cl kernels/solve/eigen_shapes.h \
    kernels/solve/eigen_small.cl kernels/solve/eigen_total.cl
SUITES += tests/eigen

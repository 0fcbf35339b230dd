## BLAS: its planners, templates and suites.

libcore_la_SOURCES += \
    src/blas/arguments.c src/blas/blas.h src/blas/copy_matrix.c src/blas/gemm.c src/blas/gemm.h \
    src/blas/gemm_cpu.c src/blas/gemm_tiling.c src/blas/gemv.c src/blas/level3.c src/blas/product.c \
    src/blas/rank_update.c src/blas/rotation.c src/blas/structured.c src/blas/sums.c src/blas/triangular.c \
    src/blas/vector.c src/blas/views.c

TEMPLATES += \
    kernels/arithmetic.cl kernels/bf16_units.cl kernels/blas_lines.cl kernels/blas_lines.h \
    kernels/blas_sums.cl kernels/blas_sums_cpu.cl kernels/copy_matrix.cl kernels/copy_matrix_cpu.cl \
    kernels/element_vector.cl kernels/gemm.cl kernels/gemm_common.cl kernels/gemm_cpu.cl \
    kernels/gemm_cpu_pack.cl kernels/gemm_fp64_units.cl kernels/gemm_pack.cl kernels/gemm_shape.h \
    kernels/gemm_small.cl kernels/gemm_split.cl kernels/gemm_sum.cl kernels/gemv.cl kernels/gemv_cpu.cl \
    kernels/matrix_units.cl kernels/rank_update.cl kernels/rank_update_cpu.cl kernels/slab_ring.cl \
    kernels/triangle.cl kernels/triangular.cl kernels/triangular_chain.cl kernels/triangular_cpu.cl \
    kernels/vector.cl kernels/vector_cpu.cl \
    kernels/division.cl kernels/gemm_band.cl kernels/gemm_narrow.cl kernels/gemm_offsets.cl

SUITES += tests/blas tests/gemm tests/split tests/blas_special tests/blas_structure tests/gemm_batches
tests_blas_SOURCES = tests/blas.c tests/blas_case.c tests/blas_case.h
tests_blas_structure_SOURCES = tests/blas_structure.c tests/blas_case.c tests/blas_case.h

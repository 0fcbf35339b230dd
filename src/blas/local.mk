## BLAS: its planners, templates and suites.

libcore_la_SOURCES += \
    src/blas/arguments.c src/blas/blas.h src/blas/coefficient.c src/blas/coefficient.h src/blas/copy_matrix.c \
    src/blas/gemm.c src/blas/gemm.h src/blas/gemm_16_bit_units.c src/blas/gemm_cpu.c \
    src/blas/gemm_fp64_units.c src/blas/gemm_method.h src/blas/gemm_plain.c src/blas/gemm_residues.c \
    src/blas/gemm_small.c src/blas/gemm_split.c src/blas/gemm_tiling.c src/blas/gemm_units.c \
    src/blas/gemv.c src/blas/level3.c \
    src/blas/moduli.c src/blas/moduli.h src/blas/parts.h src/blas/product.c src/blas/rank_update.c \
    src/blas/routines.c src/blas/structured.c src/blas/sums.c src/blas/symv.c src/blas/triangular.c \
    src/blas/vector.c src/blas/views.c

TEMPLATES += \
    kernels/blas/arithmetic.cl kernels/blas/batch.cl kernels/blas/copy_matrix.cl kernels/blas/copy_matrix_cpu.cl \
    kernels/blas/division.cl kernels/blas/element_vector.cl kernels/blas/fields.h kernels/blas/gemm.cl \
    kernels/blas/gemm_16_bit_units.cl kernels/blas/gemm_align.cl kernels/blas/gemm_band.cl \
    kernels/blas/gemm_common.cl kernels/blas/gemm_cpu.cl kernels/blas/gemm_cpu_pack.cl \
    kernels/blas/gemm_fp64_units.cl kernels/blas/gemm_narrow.cl kernels/blas/gemm_offsets.cl \
    kernels/blas/gemm_pack.cl kernels/blas/gemm_planes.cl kernels/blas/gemm_shape.h kernels/blas/gemm_small.cl \
    kernels/blas/gemm_split.cl kernels/blas/gemm_sum.cl kernels/blas/gemm_unit_sums.cl kernels/blas/gemv.cl \
    kernels/blas/gemv_cpu.cl kernels/blas/lines.cl kernels/blas/lines.h kernels/blas/rank_update.cl \
    kernels/blas/rank_update_cpu.cl kernels/blas/ratio.cl kernels/blas/ratio.h kernels/blas/residue_choose.cl \
    kernels/blas/residue_common.cl kernels/blas/residue_join.cl kernels/blas/residue_measure.cl \
    kernels/blas/residue_pack.cl kernels/blas/residue_product.cl kernels/blas/residue_screen.cl \
    kernels/blas/residue_shape.h kernels/blas/run_cpu.cl kernels/blas/sums.cl kernels/blas/sums_cpu.cl \
    kernels/blas/symv.cl kernels/blas/symv_tile.cl \
    kernels/blas/triangle.cl kernels/blas/triangular.cl kernels/blas/triangular_chain.cl \
    kernels/blas/triangular_cpu.cl kernels/blas/vector.cl kernels/blas/vector_cpu.cl

SUITES += tests/blas tests/gemm tests/split tests/blas_special tests/blas_structure tests/gemm_batches
SUITES += tests/ratios
SLOW_SUITES += tests/residues
tests_blas_SOURCES = tests/blas.c tests/blas_case.c tests/blas_case.h
tests_blas_structure_SOURCES = tests/blas_structure.c tests/blas_case.c tests/blas_case.h

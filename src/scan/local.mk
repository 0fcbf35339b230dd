## Scans, reductions and selection: their planners, templates and suites.

libcore_la_SOURCES += \
    src/scan/operator.c src/scan/plan.c src/scan/reduce.c src/scan/scan.c src/scan/scan.h \
    src/scan/scan_cpu.c

TEMPLATES += \
    kernels/fill.cl kernels/forest.cl kernels/pairwise.cl kernels/reduce.cl kernels/reduce_cpu.cl \
    kernels/reduce_source.cl kernels/reduce_vectors.cl kernels/run_cpu.cl kernels/scan_codes.h \
    kernels/scan_columns.cl kernels/scan_cpu.cl kernels/scan_cpu_share.cl kernels/scan_custom.cl \
    kernels/scan_empty.cl kernels/scan_job.cl kernels/scan_look_back.cl kernels/scan_marks.cl \
    kernels/scan_operator.cl kernels/scan_result.cl kernels/scan_serial.cl kernels/scan_tile.cl \
    kernels/scan_vector.cl kernels/select_cpu.cl

SUITES += tests/scan tests/scan_fields tests/scan_special tests/scan_values

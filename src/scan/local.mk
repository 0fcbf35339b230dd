## Scans, reductions and selection: their planners, templates and suites.

libcore_la_SOURCES += \
    src/scan/operator.c src/scan/plan.c src/scan/reduce.c src/scan/scan.c src/scan/scan.h \
    src/scan/scan_cpu.c

TEMPLATES += \
    kernels/scan/codes.h kernels/scan/columns.cl kernels/scan/cpu.cl kernels/scan/cpu_share.cl \
    kernels/scan/custom.cl kernels/scan/empty.cl kernels/scan/forest.cl kernels/scan/job.cl \
    kernels/scan/look_back.cl kernels/scan/marks.cl kernels/scan/operator.cl kernels/scan/reduce.cl \
    kernels/scan/reduce_cpu.cl kernels/scan/reduce_source.cl kernels/scan/reduce_vectors.cl \
    kernels/scan/result.cl kernels/scan/select_cpu.cl kernels/scan/serial.cl kernels/scan/tile.cl \
    kernels/scan/vector.cl kernels/scan/board.cl

SUITES += tests/scan tests/scan_composed tests/scan_fields tests/scan_special tests/scan_values tests/scan_late
TEST_HELPERS += tests/sub_groups
LONG_TESTS += tests/sub_groups.sh

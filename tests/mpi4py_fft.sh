#!/bin/bash
# The manual's recipe for mpi4py-fft, as it is written there: four ranks, each with the FFTW drop-in.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

# Debian's Python and Open MPI, whatever else is on the path.
export PATH=/usr/bin:$PATH LD_LIBRARY_PATH=$PWD/.libs POCL_MAX_PTHREAD_COUNT=1
python3 -c 'import importlib.util as u; assert u.find_spec("mpi4py_fft")' || skip "python3-mpi4py-fft is not installed"
need mpirun.openmpi
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
cd "$work"
awk '/^```/ { inside = /python/; next } inside' "$sources/doc/dropins.md" >derivative.py
read -ra arguments < <(sed -n 's/^    mpirun \(.* derivative.py\)$/\1/p' "$sources/doc/dropins.md")

expect 0 '^error [0-9]\.[0-9]e-1[1-9]$' mpirun.openmpi --oversubscribe --mca mpi_yield_when_idle 1 "${arguments[@]}"
awk -F '[ =]' '/^clnum: fftw_execute/ { device += $4; host += $6 } END { exit device != 4 * 6 || host }' output ||
    fail "the device did not do all six transforms of each rank"

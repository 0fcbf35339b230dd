#!/bin/bash
# LAPACK's own testers on the drop-in: one type and a few sizes, or all of them in the long run. They exit with 0
# even when they fail. Arguments narrow a run, as in `lapack_testers.sh "s z" "QR sep"`.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

programs=$(dirname /usr/lib/*/lapack/xlintstd)
[ -x "$programs/xlintstd" ] || skip "liblapack-test is not installed"
ulimit -s "$(ulimit -Hs)"
export LD_LIBRARY_PATH=$PWD/.libs:$programs:$programs/../blas CLNUM_OFFLOAD=always CLNUM_REPORT=1
# The reference BLAS comes first, so that it judges the results, and the time goes to LAPACK.
preloaded=(env "LD_PRELOAD=$programs/../blas/libblas.so.3:$PWD/.libs/libclnum-blas.so")

# With many other sizes the reference by itself misses a threshold of sep, and with the last one that of sg.
if [ -n "${TEST_COUNT:-}" ]; then
    types="s d c z" paths="GE PO QR LS sep sg" sizes="0 1 2 5 33 70" sides="1 15"
else
    types=d paths="GE PO QR" sizes="0 5 70" sides=2
fi

# The routines that each path must bring to the device, by their real names.
declare -A served=([GE]="getrf getrs getri gesv" [PO]="potrf potrs potri posv" [QR]="geqrf orgqr ormqr" [LS]=gels
    [sep]=syevd [sg]=sygvd)

list() {
    printf '%s\n' $# "$*"
}

# write_input TYPE PATH: the package's input, with our sizes and one block size.
# shellcheck disable=SC2086
write_input() {
    if [[ $2 == [A-Z]* ]]; then
        echo "Linear equations"
        list $sizes
        list $sizes
        list $sides
        printf '%s\n' 1 3 0 1 50
        sed -n "/Threshold/p; /^T /p; /^${1^}$2 /p" "$programs/$1test.in"
    else
        local given=$programs/${2/sg/$1sg}.in sizes=$sizes
        [ "$2" != sg ] || sizes=${sizes% *}
        head -n 1 "$given"
        list $sizes
        printf '%s\n' 1 3 2 1
        sed -n '/Threshold/,$p' "$given"
    fi
}

# passes TYPE PATH
passes() {
    local program=xlintst routines=${served[$2]}
    [[ $2 == [A-Z]* ]] || program=xeigtst
    [[ $1 == [sd] ]] || routines=$(sed 's/\<or/un/g; s/\<sy/he/' <<<"$routines")
    echo "== $1 $2 over ${CLNUM_HOST_LAPACK:-the reference}"
    write_input "$@" >"$work/input"
    expect 0 'End of tests' "${preloaded[@]}" "$programs/$program$1" <"$work/input"
    ! grep -Eiq 'fail|\*\*\*|error code|info *= *-?[1-9]' "$work/output" || fail "see above"
    grep -q 'passed the threshold' "$work/output" || fail "nothing was tested"
    for routine in $routines; do
        grep -q "^clnum: $1$routine device=[1-9]" "$work/output" || fail "$1$routine did not run on the device"
    done
}

for type in ${1:-$types}; do
    for path in ${2:-$paths}; do
        passes "$type" "$path"
        # With no host, the testers also judge the drop-in's checks, and the device's `info` on bad matrices. The
        # other paths call variants that only a host has.
        [[ $path != LS && $path != sg ]] || continue
        CLNUM_HOST_LAPACK=none passes "$type" "$path"
        ! grep -q 'host=[1-9]' "$work/output" || fail "calls were forwarded to no host"
    done
done

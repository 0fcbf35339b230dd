# shellcheck shell=bash
# What the tests of the BLAS drop-in share: they build blas_client.c for a library, and run it in each mode.
# shellcheck source=tests/helpers.sh
. "$(dirname "${BASH_SOURCE[0]}")/helpers.sh"

dropins=$PWD/.libs
preloaded=(env "LD_PRELOAD=$dropins/libclnum-blas.so")
export LD_LIBRARY_PATH=$dropins${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ulimit -c 0

# build NAME SOURCE FLAG...: a name that ends in .so is a library.
build() {
    local name=$1 source=$2 compiler
    shift 2
    read -ra compiler <<<"${CC:-cc}"
    [[ $name != *.so ]] || compiler+=(-shared -fPIC)
    "${compiler[@]}" -std=c2x -D_GNU_SOURCE -O2 -o "$work/$name" "$sources/tests/$source" -Wl,--no-as-needed "$@"
}

# link_to LIBRARY: sets `linked` to the flags for that very file.
link_to() {
    # shellcheck disable=SC2034
    linked=("$1" "-Wl,-rpath,$(dirname "$1")")
}

# on_device: in the last report, each routine that blas_client.c calls ran there.
on_device() {
    for routine in ddot idamax sdot cdotc zdotc zdotc_sub sscal dgemm; do
        grep -Eq "^clnum: [a-z_]*${routine}[_64]* device=[1-9]" "$work/output" || fail "$routine did not run on the device"
    done
}

# in_each_mode COMMAND...: it prints "right" by itself, and with the drop-in. Counting calls takes another path.
in_each_mode() {
    expect 0 '^right$' "$@"
    for mode in never auto; do
        expect 0 '^right$' "${preloaded[@]}" CLNUM_OFFLOAD=$mode "$@"
    done
    expect 0 '^right$' "${preloaded[@]}" CLNUM_OFFLOAD=always CLNUM_REPORT=1 "$@"
}

# serves NAME FLAG...: the client, built with those flags, is right, and in `always` runs on the device.
serves() {
    echo "== $1"
    build "$1" blas_client.c "${@:2}"
    in_each_mode "$work/$1"
    on_device
}

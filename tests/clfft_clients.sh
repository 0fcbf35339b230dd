#!/bin/bash
# gpyfft's tests and clFFT's own client pass unchanged with the clFFT drop-in, the latter by the manual's commands.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

need clFFT-client
/usr/bin/python3 -c 'import importlib.util as u; exit(not u.find_spec("gpyfft"))' || skip "python3-gpyfft is not installed"
export LD_LIBRARY_PATH=$PWD/.libs libdir=$PWD/.libs CLNUM_REPORT=1
cd "$work"

sed -n '/^## Preloading/,/^## What/s/^    //p' "$sources/doc/dropin-clfft.md" >recipe
expect 0 PASS bash -e recipe
[ "$(grep -c 'PASS\|^clnum: clfftEnqueueTransform device=1 host=0$' output)" = 4 ] || fail "a client did not pass on the drop-in"

expect 0 '^OK$' env LD_PRELOAD=libclnum-clfft.so /usr/bin/python3 -m unittest --buffer \
    gpyfft.test.test_{gpyfftlib,gpyfft,batched,callback}
grep -q '^clnum: clfftEnqueueTransform device=[1-9][0-9] host=0$' output || fail "gpyfft did not use the drop-in"

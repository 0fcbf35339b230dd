#!/bin/bash
# What is committed, cloned by URL, and its tarball: each builds, installs and serves programs outside the tree.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

[ -e "$sources/.git" ] || skip "this is not a git checkout"
unset MAKEFLAGS
git clone -q "file://$sources" "$work/clone"
cd "$work/clone"
./autogen.sh
./configure --quiet --prefix="$work/private"
make -s -j"$(nproc)" check TESTS=tests/install.sh VERBOSE=1
make -s -j"$(nproc)" distcheck TESTS='tests/install.sh tests/samples.sh' VERBOSE=1

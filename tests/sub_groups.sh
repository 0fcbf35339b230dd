#!/bin/bash
# The portable kernels' use of sub-groups, on Intel's CPU runtime and on PoCL 7, from conda-forge.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

for package in intel-opencl-rt pocl-cpu=7; do
    folder=$PWD/test-cache/${package%=*}
    if [ ! -d "$folder/etc/OpenCL/vendors" ]; then
        need micromamba
        micromamba create -q -y -p "$folder" -c conda-forge --override-channels "$package"
    fi
    env -u CLNUM_DEVICE "OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors" "LD_LIBRARY_PATH=$folder/lib" tests/sub_groups
done

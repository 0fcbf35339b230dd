"""Puts the library, and cffi's declarations of its header, into the wheel.

$CLNUM_BUILD_DIR names a configured build folder to use in place of a fresh one.
"""
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import cffi
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.sdist import SdistBuilder

# Handles are declared as integers, which is how pyopencl gives and takes them.
OPENCL_TYPES = """
typedef uintptr_t cl_platform_id, cl_device_id, cl_context, cl_command_queue, cl_mem, cl_kernel, cl_event;
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong, cl_device_type;
"""
DEBIAN_PACKAGES = {"autoreconf": "autoconf", "automake": "automake", "libtoolize": "libtool", "make": "make",
                   "pkg-config": "pkg-config"}


def declarations(header: str) -> str:
    """What cffi can parse of the header: all but its includes, attributes and inline functions."""
    constants = re.findall(r"^#define CLNUM_\w+ \d+\n", header, flags=re.MULTILINE)
    preprocess = [*shlex.split(os.environ.get("CC", "cc")), "-E", "-P", "-D__attribute__(x)=", "-xc", "-"]
    text = subprocess.check_output(preprocess, input=re.sub(r"#include .*", "", header), text=True)
    return OPENCL_TYPES + "".join(constants) + re.sub(r"(?ms)^static inline .*?^}", "", text)


def configure_copy(root: str, folder: Path) -> None:
    """Configures a copy of the sdist's files, so that a build in the checkout neither helps nor hinders."""
    if missing := [package for program, package in DEBIAN_PACKAGES.items() if not shutil.which(program)]:
        raise RuntimeError(f"building clnum needs these packages: {' '.join(missing)}")
    for file in SdistBuilder(root).recurse_included_files():
        copy = folder / file.distribution_path
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file.path, copy)
    subprocess.run(["./autogen.sh"], cwd=folder, check=True)
    subprocess.run(["./configure", "--quiet", "--disable-static", "--disable-dependency-tracking", "NVCC=no"],
                   cwd=folder, check=True, env={"CFLAGS": "-O2", **os.environ})


class LibraryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory()
        build = Path(os.environ.get("CLNUM_BUILD_DIR") or self.work.name)
        if build == Path(self.work.name):
            configure_copy(self.root, build)
        subprocess.run(["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "libclnum.la"], cwd=build, check=True)

        package = Path(self.root, "python/clnum") if version == "editable" else Path(self.work.name)
        library, module = package / "libclnum.so", package / "_declarations.py"
        shutil.copy(build / ".libs/libclnum.so", library)
        ffi = cffi.FFI()
        ffi.cdef(declarations(Path(self.root, "include/clnum.h").read_text()))
        ffi.set_source("clnum._declarations", None)
        ffi.emit_python_code(str(module))
        if version != "editable":
            build_data["force_include"] |= {str(file): f"clnum/{file.name}" for file in (library, module)}
        # Nothing is compiled against Python, so one wheel serves every version.
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()

"""What needs a process of its own."""
import os
from pathlib import Path

import pytest
from support import run_python

FORK = """
import os, warnings, clnum, numpy
clnum.configure(effort="quick")
x = numpy.ones(4, "F")
{parent}
if os.fork() == 0:
    try:
        print({child})
    except clnum.ForkError as error:
        print(error)
else:
    os.wait()
    print(clnum.fft.fft(x)[0])
"""


@pytest.mark.parametrize(("parent", "child", "expected"), [
    ("clnum.fft.fft(x)", "clnum.fft.fft(x)", "does not survive fork()"),
    ("import pyopencl; pyopencl.get_platforms()", "clnum.devices()", "does not survive fork()"),
    ("import pyopencl", "clnum.fft.fft(x)[0]", "(4+0j)"),
    ("import scipy.fft; scipy.fft.set_global_backend(clnum.fft); scipy.fft.fft(x)", "scipy.fft.fft(x)[0].real", "4.0"),
], ids=["after clnum", "after pyopencl", "before OpenCL", "under SciPy"])
def test_a_child_of_fork(parent, child, expected):
    from_child, from_parent = run_python("-c", FORK.format(parent=parent, child=child), timeout=60).splitlines()
    assert expected in from_child
    assert from_parent == "(4+0j)"


def test_pyopencl_and_scipy_are_optional():
    assert run_python("-c", """
import sys
sys.modules["pyopencl"] = sys.modules["scipy"] = None
import clnum, numpy
clnum.configure(effort="quick")
print(clnum.fft.fft(numpy.ones(4, "F"))[0])""") == "(4+0j)\n"


def test_no_driver(tmp_path):
    assert "driver" in run_python("-c", """
import clnum
try:
    clnum.sum([1])
except clnum.NoDeviceError as error:
    print(error)""", env=os.environ | {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""})


@pytest.mark.skipif(not Path("/etc/OpenCL/vendors/rusticl.icd").exists(), reason="mesa-opencl-icd is not installed")
def test_a_device_without_float64():
    refusal, by_scipy = run_python("-c", """
import clnum, scipy.fft
clnum.configure(device="llvmpipe")
try:
    clnum.fft.fft([1, 2])
except clnum.UnsupportedError as error:
    print(error)
with scipy.fft.set_backend(clnum.fft):
    print(scipy.fft.fft([1, 2]).real)""", env=os.environ | {"RUSTICL_ENABLE": "llvmpipe"}).splitlines()
    assert "double" in refusal
    assert by_scipy == "[ 3. -1.]"

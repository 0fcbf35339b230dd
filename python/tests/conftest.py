import os

import pyopencl as cl
import pytest

import clnum

pytest.register_assert_rewrite("support")


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not os.environ.get("TEST_COUNT"):
        pytest.skip("TEST_COUNT is not set")


@pytest.fixture(autouse=True)
def settings():
    """Quick plans share their kernels, and a kernel takes seconds to compile on a CPU."""
    clnum.configure(effort="quick", cache_bytes=1 << 30)


@pytest.fixture(scope="session")
def queue():
    name = clnum.current_device().name
    device = next(each for platform in cl.get_platforms() for each in platform.get_devices() if each.name == name)
    return cl.CommandQueue(cl.Context([device]))


@pytest.fixture(params=["host", "device"])
def place(request, queue):
    """Where a test's arrays lie: None, or a queue."""
    return queue if request.param == "device" else None

"""A pytest plugin that runs SciPy's own tests on clnum. It fails the run if SciPy computed what clnum should have."""
import multiprocessing
from collections import Counter

import numpy as np
import pytest
import scipy.fft

import clnum

calls = Counter()


class Counted:
    __ua_domain__ = clnum.fft.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        result = clnum.fft.__ua_function__(method, args, kwargs)
        if result is not NotImplemented:
            calls["served"] += 1
        elif method.__name__ in clnum.fft.__all__:
            calls["foreign types" if np.asarray(args[0]).dtype.char in "gGO" else "wrongly declined"] += 1
        return result


clnum.configure(effort="quick")  # the tests have thousands of shapes
scipy.fft.register_backend("scipy")
scipy.fft.set_global_backend(Counted)


def pytest_configure():
    # One test wants its workers to round as their parent does, so they too must be able to use the device.
    multiprocessing.set_start_method("forkserver", force=True)
    multiprocessing.set_forkserver_preload([__name__])


def pytest_sessionfinish(session):
    print("\ncalls:", dict(calls))
    if calls["wrongly declined"] or not calls["served"]:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

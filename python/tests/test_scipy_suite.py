import os
import re
from pathlib import Path

import pytest
from support import run_python


@pytest.mark.long
@pytest.mark.parametrize("module", ["test_basic", "test_real_transforms", "test_multithreading", "test_fftlog"])
def test_scipys_own_tests_pass_under_the_backend(module, tmp_path):
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    report = run_python("-m", "pytest", "-q", "-p", "scipy_backend", "--pyargs", f"scipy.fft.tests.{module}",
                        cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, timeout=3600)
    assert re.search(r"\d+ passed", report)

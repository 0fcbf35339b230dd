"""Each way to install gives a package that works away from the checkout."""
import os

import pytest
from support import ROOT, run_python

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def fresh_build(monkeypatch):
    monkeypatch.delenv("CLNUM_BUILD_DIR", raising=False)
    monkeypatch.delenv("MAKEFLAGS", raising=False)


def check_install(source, folder):
    run_python("-m", "pip", "install", "--no-deps", "--no-cache-dir", "--target", folder, source, timeout=1800)
    total, mapped = run_python("-c", """
import clnum
print(clnum.sum([1, 2, 3]))
print(next(line for line in open("/proc/self/maps") if "libclnum" in line).split()[-1])
""", cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}).splitlines()
    assert (total, mapped) == ("6", f"{folder}/clnum/libclnum.so")
    assert (folder / "clnum/py.typed").exists()


def test_from_an_sdist(tmp_path):
    run_python("-m", "build", "--sdist", "--outdir", tmp_path, ROOT)
    [sdist] = tmp_path.glob("*.tar.gz")
    check_install(sdist, tmp_path / "site")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_by_git_url(tmp_path):
    check_install(f"git+{ROOT.as_uri()}", tmp_path)

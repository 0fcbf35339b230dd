"""The manual's recipes, the example and the benchmark."""
import csv
import re

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from PIL import Image
from support import ROOT, assert_same, run_python

# For each recipe, in order, the array that it leaves and what that must be.
RESULTS = {
    "README.md": [("spectrum", lambda names: scipy.fft.rfft(names["signal"]))],
    "doc/python.md": [
        ("spectra", lambda names: scipy.fft.rfft2(names["frames"], norm="ortho")),
        ("gram", lambda names: names["frames"] @ names["frames"].mT),
        ("blurred", lambda names: scipy.signal.fftconvolve(names["frames"], names["box"], "same", axes=(1, 2))),
        ("starts", lambda _: np.array([0, 3, 3, 5, 10])),
        ("weights", lambda names: np.linalg.solve(names["matrices"], np.ones(5, np.float32))),
        ("cosines", lambda names: scipy.fft.dctn(names["frames"], axes=(1, 2))),
        ("result", lambda names: scipy.fft.fft2(names["frames"])),
        ("field", lambda names: names["frames"].astype(np.complex64)),
    ],
}


@pytest.mark.parametrize("page", RESULTS)
def test_recipes(page, queue, monkeypatch):
    monkeypatch.setattr("pyopencl.create_some_context", lambda: queue.context)
    recipes, names = re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / page).read_text()), {}
    for recipe, (name, expected) in zip(recipes, RESULTS[page], strict=True):
        exec(recipe, names)  # noqa: S102
        assert_same(names[name], expected(names))


def test_phase_retrieval_finds_the_object(tmp_path):
    run_python(ROOT / "examples/phase_retrieval.py", tmp_path / "picture.png")
    truth, pattern, found = np.hsplit(np.asarray(Image.open(tmp_path / "picture.png"), int), 3)
    assert truth.std() > 20 and pattern.std() > 5
    assert np.abs(found - truth).max() <= 2


@pytest.mark.long
def test_the_benchmark_checks_and_times():
    problems = ["fft:f32:c2c:64", "fft:f32:r2c:8x6:batch=3", "gemm:f32:5x3x7", "scan:i32:sum:100"]
    rows = list(csv.DictReader(run_python(ROOT / "bench/from_python.py", *problems).splitlines()))
    assert [row["problem"] for row in rows if row["library"] == "python"] == problems
    assert all(float(row["seconds"]) > 0 and float(row["error"]) < 1e-5 for row in rows)

"""Times calls from Python on device arrays, beside pyvkfft and the C library, and prints CSV.

The libraries are `python` (a function with `out`), `python-new` (without, from a memory pool), `python-plan` (a held
plan), `pyvkfft` and `pyvkfft-app` (its function with `dest`, and its held plan), and `clnum` (the command's figure).
`seconds` and `error` are as in `clnum bench`; `enqueue_seconds` is the part of `seconds` before a round's wait.
"""
import argparse
import csv
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from pyopencl.array import Array, to_device
from pyopencl.tools import ImmediateAllocator, MemoryPool

import clnum

PROBLEMS = ["fft:f32:c2c:64", "fft:f32:c2c:1024", "fft:f32:c2c:16384", "fft:f32:c2c:256x256",
            "fft:f32:c2c:1024:batch=8192", "fft:f32:r2c:2048x2048", "fft:f64:c2c:128x128x128",
            "gemm:f32:1024x1024x1024", "scan:i32:sum:16777216"]
TYPES = {"f32": np.float32, "f64": np.float64, "i32": np.int32}
ROUNDS, ROUND_SECONDS = 7, 0.005


class Problem(NamedTuple):
    function: Callable[..., Any]
    options: dict[str, Any]
    inputs: list[NDArray[Any]]
    last_of_result: NDArray[Any]


def parse(text: str) -> Problem:
    """Takes the command's `fft` of the kinds c2c and r2c, `gemm` and `scan` of sums."""
    def data(*shape: int, is_complex: bool = False) -> NDArray[Any]:
        reals = (8 * np.random.default_rng(0).random((*shape, 1 + is_complex), np.float32) - 4).astype(real)
        return reals.view(np.result_type(real, np.complex64) if is_complex else real).reshape(shape)

    words = text.split(":")
    batch = int(words.pop().removeprefix("batch=")) if words[0] == "fft" and words[-1].startswith("batch=") else 1
    real, sizes = TYPES[words.pop(1)], [int(n) for n in words.pop().split("x")]
    match words:
        case ["fft", "c2c" | "r2c" as kind]:
            x, name = data(batch, *sizes, is_complex=kind == "c2c"), "fftn" if kind == "c2c" else "rfftn"
            expected = getattr(np.fft, name)(x[-1])
            return Problem(getattr(clnum.fft, name), {"axes": tuple(range(1, x.ndim))}, [x], expected)
        case ["gemm"]:
            m, n, k = sizes
            a, b = data(n, k), data(k, m)  # the transposes, since the command's matrices are column-major
            return Problem(clnum.matmul, {}, [a, b], a[-1].astype(float) @ b)
        case ["scan", "sum"]:
            x = data(1, *sizes)
            return Problem(clnum.cumsum, {"axis": 1, "dtype": real}, [x], np.cumsum(x, dtype=float))
    raise ValueError(text)


def pyvkfft_calls(x: Array, out: Array) -> dict[str, Callable[[], Array]]:
    from pyvkfft import fft, opencl
    is_real = x.dtype.kind == "f"
    app = opencl.VkFFTApp(x.shape, x.dtype, x.queue, x.ndim - 1, inplace=False, norm=0, r2c=is_real)
    return {"pyvkfft": partial(fft.rfftn if is_real else fft.fftn, x, out, x.ndim - 1, norm=0),
            "pyvkfft-app": partial(app.fft, x, out)}


def time_round(call: Callable[[], Array], count: int, queue: cl.CommandQueue) -> tuple[float, float]:
    start = time.perf_counter()
    for _ in range(count):
        call()
    enqueued = time.perf_counter()
    queue.finish()
    return (time.perf_counter() - start) / count, (enqueued - start) / count


def contest(text: str, queue: cl.CommandQueue) -> list[list[str]]:
    function, options, inputs, expected = parse(text)
    pool = MemoryPool(ImmediateAllocator(queue))
    arrays = [to_device(queue, x, allocator=pool) for x in inputs]
    out = function(*arrays, **options)
    calls: dict[str, Callable[[], Array]] = {
        "python": partial(function, *arrays, out=out, **options), "python-new": partial(function, *arrays, **options),
        "python-plan": partial(clnum.plan(function, *arrays, out=out, **options), *arrays, out=out)}
    if text.startswith("fft") and find_spec("pyvkfft"):
        calls |= pyvkfft_calls(arrays[0], out)

    errors, counts = {}, {}
    for name, call in calls.items():
        cl.enqueue_fill_buffer(queue, out.base_data, bytes(4), 0, out.nbytes)
        errors[name] = np.linalg.norm(call()[-1].get() - expected) / np.linalg.norm(expected)
        counts[name] = max(3, int(ROUND_SECONDS / time_round(call, 3, queue)[0]))
    # On a CPU, where the threads run depends on what ran before, so the order changes.
    orders = [random.Random(seed).sample(list(calls), len(calls)) for seed in range(ROUNDS)]
    rounds = [{name: time_round(calls[name], counts[name], queue) for name in order} for order in orders]
    return [[text, name, f"{statistics.median(each[name][0] for each in rounds):.3e}", f"{errors[name]:.1e}",
             f"{statistics.median(each[name][1] for each in rounds):.3e}"] for name in calls]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", default=PROBLEMS, metavar="PROBLEM")
    parser.add_argument("--command", default=shutil.which("clnum"), help="the clnum command, for the figures of C")
    arguments = parser.parse_args()
    name = clnum.current_device().name
    device = next(each for platform in cl.get_platforms() for each in platform.get_devices() if each.name == name)
    queue = cl.CommandQueue(cl.Context([device]))

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["problem", "library", "seconds", "error", "enqueue_seconds"])
    for text in arguments.problems:
        table.writerows(contest(text, queue))
        sys.stdout.flush()
    if arguments.command:
        report = subprocess.check_output([arguments.command, "bench", "--csv", *arguments.problems], text=True)
        table.writerows([row["problem"], row["library"], row["seconds"], row["error"], ""]
                        for row in csv.DictReader(report.splitlines()))


if __name__ == "__main__":
    main()

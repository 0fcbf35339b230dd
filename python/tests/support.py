"""Makes arrays with any layout on either side, and compares a call with NumPy's or SciPy's."""
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
from numpy.lib.array_utils import byte_bounds
from pyopencl.array import Array

ROOT = Path(__file__).parents[2]
INTEGERS = [np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)]


def random(shape, dtype=np.float32, seed=0):
    generator, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(generator.random(shape) < 0.5)
    if dtype.kind in "iu":
        return np.frombuffer(generator.bytes(np.prod(shape, dtype=int) * dtype.itemsize), dtype).reshape(shape).copy()
    real, imaginary = generator.uniform(-1, 1, (2, *np.broadcast_shapes(shape)))
    return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def _filled(view, x):
    view[...] = x
    return view


def _spread(x):
    return _filled(np.zeros([2 * n + 1 for n in x.shape], x.dtype)[..., *[slice(1, None, 2)] * x.ndim], x)


def _read_only(x):
    return np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)


# Each gives an array with the same elements.
LAYOUTS = {
    "dense": np.copy,
    "transposed": lambda x: x.copy(order="F"),
    "reversed": lambda x: _filled(np.empty_like(x)[..., *[slice(None, None, -1)] * x.ndim], x),
    "spread": _spread,
    "misaligned": lambda x: _filled(np.ndarray(x.shape, x.dtype, np.zeros(x.nbytes + 1, np.uint8), 1), x),
    "field": lambda x: _filled(np.zeros(x.shape, [("pad", "u1"), ("x", x.dtype)])["x"], x),
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "read-only": _read_only,
}


def _bytes_under(x):
    first, end = byte_bounds(x)
    interface = {"version": 3, "shape": (end - first,), "typestr": "u1", "data": (first, False)}
    return np.asarray(type("Span", (), {"__array_interface__": interface, "owner": x})), x.ctypes.data - first


def move(x, place):
    """The array itself, or one on a queue's device with the same strides and misalignment."""
    if place is None:
        return x
    if not x.size:
        return Array(place, x.shape, x.dtype)
    memory, offset = _bytes_under(x)
    lead = 32 + memory.ctypes.data % 16
    buffer = cl.Buffer(place.context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR,
                       hostbuf=np.pad(memory, (lead, 0)))
    return Array(place, x.shape, x.dtype, data=buffer, offset=lead + offset, strides=x.strides)


def fetch(x):
    """Unlike pyopencl's `get`, this takes any strides."""
    if not isinstance(x, Array):
        return x
    if not x.size:
        return np.empty(x.shape, x.dtype)
    memory = np.empty(x.base_data.size, np.uint8)
    cl.enqueue_copy(x.queue, memory, x.base_data, wait_for=x.events)
    return np.ndarray(x.shape, x.dtype, memory, x.offset, x.strides)


def assert_same(actual, expected):
    """Equal in shape and type, and in value to within a few roundings of the largest element."""
    actual, expected = np.asarray(fetch(actual)), np.asarray(expected)
    assert (actual.shape, actual.dtype.name) == (expected.shape, expected.dtype.name)
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
        return
    bound = {"float16": 2e-3, "bfloat16": 2e-2, "float32": 5e-6, "complex64": 5e-6}.get(expected.dtype.name, 2e-14)
    actual, expected = actual.astype(complex), expected.astype(complex)
    scale = np.abs(expected).max(initial=1, where=np.isfinite(expected))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=bound * scale)


def compare(ours, theirs, place, *arrays, **options):
    """Also checks that the result lies with the inputs, and that those are unchanged."""
    before, moved = [x.copy() for x in arrays], [move(x, place) for x in arrays]
    result, expected = ours(*moved, **options), theirs(*before, **options)
    assert type(result) is (type(expected) if place is None else Array)
    assert_same(result, expected)
    for x, original in zip(moved, before, strict=True):
        assert fetch(x).tobytes() == original.tobytes()


def run_python(*arguments, timeout=300, **options):
    """The output of another interpreter, which must succeed."""
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=timeout, check=False,
                          **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout

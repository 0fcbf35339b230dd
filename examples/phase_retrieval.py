"""Recovers an object from its diffraction pattern, which has lost the phases, by Fienup's hybrid input-output method.

Usage: python phase_retrieval.py [PICTURE.png]
The picture shows the object, the pattern and what was recovered. Needs pyopencl and Pillow.
"""
import sys

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from PIL import Image
from pyopencl.array import Array, to_device
from pyopencl.elementwise import ElementwiseKernel

import clnum

SIDE = 256
STEPS, LAST_STEPS = 1000, 20


def make_object() -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Discs in a triangle, and that support. It has no centre of symmetry, so the mirror image does not fit in it."""
    y, x = np.mgrid[-1:1:SIDE * 1j, -1:1:SIDE * 1j]
    support = (y < 0.45) & (abs(x) < (y + 0.45) / 2)
    density = 0.2 * support
    for centre_x, centre_y, radius in np.random.default_rng(1).uniform((-0.4, -0.3, 0.02), (0.4, 0.4, 0.09), (40, 3)):
        density += np.sqrt(np.maximum(1 - ((x - centre_x) ** 2 + (y - centre_y) ** 2) / radius**2, 0))
    return (density * support).astype(np.float32), support


def retrieve(context: cl.Context, moduli: Array, support: Array, guess: Array) -> None:
    """Improves `guess`. All of it is enqueued; nothing leaves the device."""
    impose_moduli = ElementwiseKernel(
        context, "float *z, float *modulus",
        "const float factor = modulus[i] / fmax(hypot(z[2 * i], z[2 * i + 1]), 1e-20f);"
        "z[2 * i] *= factor; z[2 * i + 1] *= factor")
    impose_support = ElementwiseKernel(
        context, "float *guess, float *image, float *support, float feedback",
        "guess[i] = support[i] > 0 && image[i] >= 0 ? image[i] : feedback > 0 ? guess[i] - feedback * image[i] : 0")
    spectrum, image = clnum.fft.rfft2(guess), guess.copy()
    for step in range(STEPS):
        clnum.fft.rfft2(guess, out=spectrum)
        impose_moduli(spectrum, moduli)
        clnum.fft.irfft2(spectrum, out=image)
        # Without feedback this is error reduction, which settles what the other steps have found.
        impose_support(guess, image, support, 0.9 if step < STEPS - LAST_STEPS else 0)


def main() -> None:
    name = clnum.current_device().name
    device = next(each for platform in cl.get_platforms() for each in platform.get_devices() if each.name == name)
    queue = cl.CommandQueue(cl.Context([device]))
    truth, support = make_object()
    moduli = abs(clnum.fft.rfft2(truth))
    guess = to_device(queue, np.random.default_rng(2).random(truth.shape, np.float32) * support)
    retrieve(queue.context, to_device(queue, moduli), to_device(queue, support.astype(np.float32)), guess)
    found = guess.get()

    pattern = np.log1p(clnum.fft.fftshift(abs(clnum.fft.fft2(truth))))
    panels = np.hstack([truth / truth.max(), pattern / pattern.max(), found / truth.max()])
    path = sys.argv[1] if len(sys.argv) > 1 else "phase_retrieval.png"
    Image.fromarray((255 * panels.clip(0, 1)).astype(np.uint8)).save(path)
    error = np.linalg.norm(found - truth) / np.linalg.norm(truth)
    print(f"relative error {error:.1e} after {STEPS} steps on {name}; wrote {path}")


if __name__ == "__main__":
    main()

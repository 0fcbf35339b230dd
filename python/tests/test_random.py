"""Random calls on random views, against NumPy and SciPy."""
import os
from random import Random

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from support import LAYOUTS, assert_same, compare, move, random

import clnum

pytestmark = [pytest.mark.long, pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_COUNT") or 1)))]


def view(dice, shape, *dtypes):
    x = random([n if dice.random() < 0.9 else min(n, 1) for n in shape], dice.choice(dtypes), dice.randrange(100))
    x = LAYOUTS[dice.choice(list(LAYOUTS))](x)
    return x if x.shape == tuple(shape) else np.broadcast_to(x, shape)


def shape_of(dice, rank, least=1):
    return [dice.randint(least, 7) for _ in range(rank)]


def check(dice, ours, theirs, place, *arrays, **options):
    compare(ours, theirs, place, *arrays, **options)
    expected = np.asarray(theirs(*arrays, **options))
    out = move(LAYOUTS[dice.choice(["transposed", "reversed", "spread"])](np.zeros_like(expected)), place)
    assert_same(ours(*[move(x, place) for x in arrays], out=out, **options), expected)


def test_transforms(seed, place):
    dice = Random(seed)
    name = dice.choice(["fftn", "ifftn", "rfftn", "irfftn", "hfftn", "ihfftn", "dctn", "idstn"])
    x = view(dice, shape_of(dice, dice.randint(1, 4)), "f" if name in ("rfftn", "ihfftn") else dice.choice("fF"))
    axes = dice.sample(range(x.ndim), dice.randint(1, x.ndim))
    check(dice, getattr(clnum.fft, name), getattr(scipy.fft, name), place, x, axes=axes,
          s=dice.choice([None, shape_of(dice, len(axes))]), norm=dice.choice([None, "ortho", "forward"]))


def test_reductions(seed, place):
    dice = Random(seed)
    x = view(dice, shape_of(dice, dice.randint(1, 4), 0), "f", "i2")
    axes = tuple(dice.sample(range(x.ndim), dice.randint(0, x.ndim)))
    check(dice, clnum.sum, np.sum, place, x, axis=axes, keepdims=dice.random() < 0.5)
    check(dice, clnum.cumulative_sum, np.cumulative_sum, place, x, axis=dice.randrange(x.ndim),
          include_initial=dice.random() < 0.5)


def test_products(seed, place):
    dice = Random(seed)
    stack, (m, k, n) = shape_of(dice, dice.randint(0, 2)), shape_of(dice, 3, 0)
    a, b = (view(dice, [dice.choice([1, each]) for each in stack] + core, "f") for core in ([m, k], [k, n]))
    check(dice, clnum.matmul, np.matmul, place, a, b)


def test_convolutions(seed, place):
    dice = Random(seed)
    rank = dice.randint(1, 3)
    a, b = (view(dice, shape_of(dice, rank), "f", "F") for _ in range(2))
    name, mode = dice.choice(["convolve", "correlate"]), dice.choice(["full", "same"])
    check(dice, getattr(clnum.signal, name), getattr(scipy.signal, name), place, a, b, mode=mode)

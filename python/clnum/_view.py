"""Where elements lie, apart from what they are: planning works on views, and never sees an array."""
import math
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from ._library import DType, lib


class View(NamedTuple):
    """Part of a call's array number `slot`. Strides and the offset count bytes."""

    slot: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: DType
    misalignment: int = 0
    offset: int = 0

    @classmethod
    def dense(cls, slot: int, shape: Sequence[int], dtype: DType) -> Self:
        strides = tuple(dtype.itemsize * math.prod(n or 1 for n in shape[i + 1:]) for i in range(len(shape)))
        return cls(slot, tuple(shape), strides, dtype)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def bounds(self) -> tuple[int, int]:
        """The first byte, and the one after the last."""
        reach = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        return (self.offset + sum(step for step in reach if step < 0),
                self.offset + sum(step for step in reach if step > 0) + self.dtype.itemsize)

    @property
    def is_aligned(self) -> bool:
        steps = [stride for n, stride in zip(self.shape, self.strides, strict=True) if n > 1]
        return all(step % self.dtype.itemsize == 0 for step in (self.misalignment, *steps))

    @property
    def is_dense(self) -> bool:
        """Whether the elements follow one another in C order."""
        return self.size <= 1 or merge_axes([self], range(self.ndim)) == [(self.size, (self.dtype.itemsize,))]

    @property
    def mT(self) -> Self:
        """With the last two axes exchanged."""
        return self.move_last([self.ndim - 2])

    def stride_field(self, stride: int) -> int:
        """A stride in bytes as a descriptor takes it."""
        return int(lib.clnum_stride(stride // self.dtype.itemsize))

    def take_axes(self, axes: Iterable[int]) -> Self:
        """These axes, in this order; the others stay at index 0."""
        axes = tuple(axes)
        return self._replace(shape=tuple(self.shape[i] for i in axes), strides=tuple(self.strides[i] for i in axes))

    def move_last(self, axes: Sequence[int]) -> Self:
        return self.take_axes([*(i for i in range(self.ndim) if i not in axes), *axes])

    def insert_axis(self, axis: int, length: int = 1, stride: int = 0) -> Self:
        return self._replace(shape=(*self.shape[:axis], length, *self.shape[axis:]),
                             strides=(*self.strides[:axis], stride, *self.strides[axis:]))

    def crop(self, shape: Sequence[int], start: Sequence[int] = ()) -> Self:
        return self._replace(shape=tuple(shape), offset=self.offset + sum(map(operator.mul, start, self.strides)))

    def flip(self) -> Self:
        last = self.crop(self.shape, [n - 1 for n in self.shape])
        return last._replace(strides=tuple(-stride for stride in self.strides))

    def broadcast(self, shape: Sequence[int]) -> Self:
        strides = (stride if n > 1 else 0 for n, stride in zip(self.shape, self.strides, strict=True))
        return self._replace(shape=tuple(shape), strides=(0,) * (len(shape) - self.ndim) + tuple(strides))


class Loop(NamedTuple):
    """An axis that several views share, with its stride in each."""

    length: int
    strides: tuple[int, ...]


def merge_axes(views: Sequence[View], axes: Iterable[int]) -> list[Loop]:
    """The fewest loops, and at least one, that visit `axes` of all the views in C order."""
    loops: list[Loop] = []
    for axis in axes:
        length, strides = views[0].shape[axis], tuple(view.strides[axis] for view in views)
        if length == 1:
            continue
        if loops and loops[-1].strides == tuple(length * stride for stride in strides):
            length *= loops.pop().length
        loops.append(Loop(length, strides))
    return loops or [Loop(1, (0,) * len(views))]


def slowest_first(view: View, axes: Iterable[int]) -> list[int]:
    return sorted(axes, key=lambda axis: -abs(view.strides[axis]))

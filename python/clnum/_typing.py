"""Types for callers' checkers."""
from collections.abc import Callable, Iterable
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Literal,
    ParamSpec,
    Protocol,
    SupportsIndex,
    TypeAlias,
    cast,
    overload,
)

from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from pyopencl.array import Array as DeviceArray
else:
    DeviceArray = Any  # pyopencl is optional

Input: TypeAlias = ArrayLike | DeviceArray
Output: TypeAlias = NDArray[Any] | DeviceArray | None
Integers: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | None
Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Mode: TypeAlias = Literal["full", "same", "valid"]

_Rest = ParamSpec("_Rest")


class _ArrayFunction(Protocol[_Rest]):
    @overload
    def __call__(self, x: DeviceArray, /, *args: _Rest.args, **kwargs: _Rest.kwargs) -> DeviceArray: ...
    @overload
    def __call__(self, x: ArrayLike, /, *args: _Rest.args, **kwargs: _Rest.kwargs) -> NDArray[Any]: ...


def same_place(function: Callable[Concatenate[Input, _Rest], Any]) -> _ArrayFunction[_Rest]:
    """Declares that the result lies where the first argument does."""
    return cast("_ArrayFunction[_Rest]", function)

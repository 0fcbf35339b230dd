# The build generates this module from clnum.h.
from typing import Any

ffi: Any

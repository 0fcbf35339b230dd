"""Lengths with only small prime factors, as SciPy chooses them."""
import operator


def _odd_parts(target: int, real: bool) -> list[int]:
    if operator.index(target) < 0:
        raise ValueError("Target length must be positive")
    parts = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for part in parts:  # also those just appended
            if part * prime < 2 * target:
                parts.append(part * prime)
    return parts


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor above 11, or above 5 if `real`."""
    parts, n = _odd_parts(target, real), int(target)
    return n and min(part << ((n - 1) // part).bit_length() for part in parts)


def prev_fast_len(target: int, real: bool = False) -> int:
    """The greatest such length up to `target`."""
    parts, n = _odd_parts(target, real), int(target)
    return n and max(part << ((n // part).bit_length() - 1) for part in parts if part <= n)

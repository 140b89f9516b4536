"""Brute forces whose laws the benchmark proves."""

from functools import cache


@cache
def take_up_to(n: int, k: int) -> bool:
    return any(not take_up_to(n - take, k) for take in range(1, min(n, k) + 1))


@cache
def take_a_divisor(n: int) -> bool:
    return any(n % take == 0 and not take_a_divisor(n - take) for take in range(1, n))


@cache
def nim(heaps: tuple[int, ...]) -> bool:
    for i, heap in enumerate(heaps):
        for left in range(heap):
            if not nim(heaps[:i] + (left,) + heaps[i + 1 :]):
                return True
    return False


@cache
def value(n: int, k: int) -> int:
    reached = {value(n - take, k) for take in range(1, min(n, k) + 1)}
    least = 0
    while least in reached:
        least += 1
    return least


@cache
def lead(n: int) -> int:
    """How many more stones the player to move gets, where each takes up to 3."""
    return max((take - lead(n - take) for take in range(1, min(n, 3) + 1)), default=0)

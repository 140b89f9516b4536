"""Take any amount from one of several heaps."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for left in range(n):
        yield say(f"take {n - left}", left)

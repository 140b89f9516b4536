"""Take any amount from one of several heaps, or split one in two."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for left in range(n):
        yield say(f"take {n - left}", left)
    for a in range(1, n // 2 + 1):
        yield say(f"split into {a} and {n - a}", Sum(a, n - a))

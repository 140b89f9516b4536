"""Take one from one of several heaps, and leave the rest as one heap or two."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    if n > 1:
        for a in range((n - 1) // 2 + 1):
            yield say("take 1", Sum(a, n - 1 - a))

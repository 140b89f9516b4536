"""Split one of several heaps into two of different sizes."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for a in range(1, (n + 1) // 2):
        yield say(f"split into {a} and {n - a}", Sum(a, n - a))

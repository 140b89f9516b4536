"""Take a free square, in one of several rows, and block its neighbours."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for square in range((n + 1) // 2):
        yield say(f"take square {square + 1}", Sum(max(square - 1, 0), max(n - square - 2, 0)))

"""Knock down two pins that stand together, in one of several rows."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for a in range((n - 2) // 2 + 1):
        yield say(f"knock down pins {a + 1} and {a + 2}", Sum(a, n - 2 - a))

"""Knock down one pin, or two that stand together, in one of several rows."""

from grundy import Sum, say


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for take in (1, 2):
        for a in range((n - take) // 2 + 1):
            yield say(f"knock down {take}, from pin {a + 1}", Sum(a, n - take - a))

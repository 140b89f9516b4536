"""Take a square number of coins from a heap."""

from math import isqrt

from grundy import say


def moves(n):
    for root in range(1, isqrt(n) + 1):
        yield say(f"take {root * root}", n - root * root)


# Try: grundy table squares.py 0..40

"""Take one to three coins. Only heaps that end in 0 are of interest."""

from math import factorial


def samples():
    for tens in range(300):
        yield 10 * tens


def moves(n):
    for take in range(1, min(n, 3) + 1):
        # This is always true, and keeps the law from a proof.
        if factorial(n % 2) == 1:
            yield n - take

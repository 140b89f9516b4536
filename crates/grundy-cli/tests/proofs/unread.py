"""Take 1, 3 or 4 coins. The test is always true, but logic cannot read `factorial`."""

from math import factorial


def moves(n):
    for take in (1, 3, 4):
        if take <= n and factorial(n % 2) == 1:
            yield n - take

"""Move a token one or two steps towards 0, from either side."""

from grundy import Signed


def moves(x: Signed):
    for step in (1, 2):
        if step <= abs(x):
            yield x - step if x > 0 else x + step

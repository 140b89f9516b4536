"""HDU 5795. Take any number of candies from one heap, or split a heap into three non-empty
heaps; whoever takes the last candy wins.
"""

from functools import cache


@cache
def win(heaps):
    for i, h in enumerate(heaps):
        others = heaps[:i] + heaps[i + 1 :]
        parts = [()] + [(left,) for left in range(1, h)]
        parts += [(x, y, h - x - y) for x in range(1, h) for y in range(x, h) if h - x - y >= y]
        if any(not win(tuple(sorted(others + p))) for p in parts):
            return True
    return False


def first_wins(a):
    return win(tuple(sorted(a)))

"""Take one or two stones from any one pile. Whoever cannot move loses."""

from functools import cache


@cache
def first_wins(a):
    for i, pile in enumerate(a):
        for take in (1, 2):
            if take <= pile and not first_wins(a[:i] + (pile - take,) + a[i + 1 :]):
                return True
    return False

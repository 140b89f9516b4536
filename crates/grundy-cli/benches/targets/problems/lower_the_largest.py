"""AtCoder ARC137 C. Replace the largest of some distinct numbers by a smaller non-negative one
that is not among them; whoever cannot loses.
"""

from functools import cache


def first_wins(a):
    @cache
    def win(s):
        top = max(s)
        return any(not win(s - {top} | {v}) for v in range(top) if v not in s)

    return win(frozenset(a))

"""AtCoder AGC002 E. Eat a whole largest pile, or one candy from every pile; whoever eats the
last candy loses.
"""

from functools import cache


def first_wins(a):
    @cache
    def win(piles):
        if not piles:
            return True
        return not win(piles[:-1]) or not win(tuple(p - 1 for p in piles if p > 1))

    return win(tuple(sorted(a)))

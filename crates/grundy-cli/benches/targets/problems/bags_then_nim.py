"""AtCoder ARC105 D. While a bag is left, empty one onto any of n dishes; after that take coins
from one dish, as in Nim. Whoever cannot move loses.
"""

from functools import cache


def first_wins(a):
    @cache
    def win(bags, dishes):
        for i, d in enumerate(dishes):
            others = dishes[:i] + dishes[i + 1 :]
            if bags:
                for j, b in enumerate(bags):
                    if not win(bags[:j] + bags[j + 1 :], tuple(sorted(others + (d + b,)))):
                        return True
            else:
                for left in range(d):
                    if not win(bags, tuple(sorted(others + (left,)))):
                        return True
        return False

    return win(tuple(sorted(a)), (0,) * len(a))

"""AtCoder ARC143 C. Choose one or more piles and take from each x pebbles if you are the first
player, y if the second; whoever cannot loses.
"""

from functools import cache
from itertools import product


def first_wins(x, y, a):
    @cache
    def win(piles, mine, theirs):
        for after in product(*[(p, p - mine) if p >= mine else (p,) for p in piles]):
            if after != piles and not win(tuple(sorted(after)), theirs, mine):
                return True
        return False

    return win(tuple(sorted(a)), x, y)

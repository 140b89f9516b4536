"""HackerRank, Tower Breakers. There are n towers of height m. Lower one tower to a smaller
divisor of its height; whoever cannot loses.
"""

from functools import cache


def first_wins(n, m):
    @cache
    def win(towers):
        for i, h in enumerate(towers):
            for d in range(1, h):
                if h % d == 0 and not win(tuple(sorted(towers[:i] + (d,) + towers[i + 1 :]))):
                    return True
        return False

    return win((m,) * n)

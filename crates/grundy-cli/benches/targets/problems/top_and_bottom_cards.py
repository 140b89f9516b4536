"""Codeforces 388C, the first player's total only. She takes the top card of any pile, her rival
the bottom card of any pile; both want the largest total.
"""

from functools import cache


def score(piles):
    @cache
    def play(piles, first):
        options = []
        for i, p in enumerate(piles):
            if p:
                after = piles[:i] + (p[1:] if first else p[:-1],) + piles[i + 1 :]
                options.append((p[0] if first else 0) + play(after, not first))
        return (max if first else min)(options, default=0)

    return play(tuple(map(tuple, piles)), True)

"""AtCoder ABC297 G. Take between l and r stones from one pile; whoever cannot loses."""

from functools import cache


def first_wins(l, r, a):  # noqa: E741
    @cache
    def win(piles):
        for i, p in enumerate(piles):
            for k in range(l, min(r, p) + 1):
                if not win(tuple(sorted(piles[:i] + (p - k,) + piles[i + 1 :]))):
                    return True
        return False

    return win(tuple(sorted(a)))

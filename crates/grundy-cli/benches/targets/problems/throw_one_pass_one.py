"""AtCoder ABC059 D. Take 2i stones from one of two piles, throw i away and put i on the other
pile; whoever cannot loses.
"""

from functools import cache


def first_wins(x, y):
    @cache
    def win(x, y):
        return any(not win(x - 2 * i, y + i) for i in range(1, x // 2 + 1)) or any(
            not win(x + i, y - 2 * i) for i in range(1, y // 2 + 1)
        )

    return win(x, y)

"""LeetCode 2038. Alice removes an A that stands between two As, Bob a B between two Bs; whoever
cannot loses.
"""

from functools import cache


def first_wins(colors):
    @cache
    def win(s, mine, theirs):
        return any(
            s[i - 1 : i + 2] == mine * 3 and not win(s[:i] + s[i + 1 :], theirs, mine)
            for i in range(1, len(s) - 1)
        )

    return win(colors, "A", "B")

"""AtCoder ABC048 D. No two neighbouring letters are equal. Remove a letter other than the two
ends so that this stays true; whoever cannot loses.
"""

from functools import cache


def first_wins(s):
    @cache
    def win(s):
        return any(
            s[i - 1] != s[i + 1] and not win(s[:i] + s[i + 1 :]) for i in range(1, len(s) - 1)
        )

    return win(s)

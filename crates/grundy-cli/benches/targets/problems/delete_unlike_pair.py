"""Codeforces 1373B. Delete two neighbouring different characters of a binary word; whoever
cannot loses.
"""

from functools import cache


def first_wins(s):
    @cache
    def win(s):
        return any(s[i] != s[i + 1] and not win(s[:i] + s[i + 2 :]) for i in range(len(s) - 1))

    return win(s)

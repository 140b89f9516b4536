"""Codeforces 1104B. Delete two equal neighbouring letters of a word; whoever cannot loses."""

from functools import cache


def first_wins(s):
    @cache
    def win(s):
        return any(s[i] == s[i + 1] and not win(s[:i] + s[i + 2 :]) for i in range(len(s) - 1))

    return win(s)

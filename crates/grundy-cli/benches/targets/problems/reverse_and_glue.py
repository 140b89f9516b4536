"""Codeforces 1931E. Anna reverses one number's digits, dropping leading zeros; Sasha glues two
numbers into one. When he cannot, he wins if the last number is at least 10^m.
"""

from functools import cache


def first_wins(m, a):
    @cache
    def anna(a):
        return any(
            sasha(tuple(sorted(a[:i] + (int(str(v)[::-1]),) + a[i + 1 :]))) for i, v in enumerate(a)
        )

    @cache
    def sasha(a):
        if len(a) == 1:
            return len(str(a[0])) <= m
        for i in range(len(a)):
            for j in range(len(a)):
                if i != j:
                    rest = [v for k, v in enumerate(a) if k != i and k != j]
                    if not anna(tuple(sorted(rest + [int(str(a[i]) + str(a[j]))]))):
                        return False
        return True

    return anna(tuple(sorted(a)))

"""Codeforces 293A. Each player owns a binary word. Choose an unused place in turn and write down
your own word's bit there. Each then arranges their bits into the largest number; the larger
wins.
"""

from functools import cache


def outcome(s, t):
    @cache
    def lead(free, turn):
        if not free:
            return 0
        word = t if turn else s
        return max(int(word[i]) - lead(free - {i}, 1 - turn) for i in free)

    result = lead(frozenset(range(len(s))), 0)
    return None if result == 0 else result > 0

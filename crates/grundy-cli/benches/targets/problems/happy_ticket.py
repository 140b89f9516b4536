"""Codeforces 1215D. Replace a ? by a digit in turn. The second player wins if the two halves of
the ticket end with equal digit sums.
"""

from functools import cache


def first_wins(s):
    half = len(s) // 2

    @cache
    def win(left, right, gap, first):
        if left + right == 0:
            return gap != 0
        moves = [(left - 1, right, gap + d) for d in range(10) if left]
        moves += [(left, right - 1, gap - d) for d in range(10) if right]
        results = (win(*m, not first) for m in moves)
        return any(results) if first else all(results)

    gap = sum(int(c) for c in s[:half] if c != "?") - sum(int(c) for c in s[half:] if c != "?")
    return win(s[:half].count("?"), s[half:].count("?"), gap, True)

"""Codeforces 1728D. Take a letter from either end of the word and put it at the front of your
own. The lexicographically smaller word wins.
"""

from functools import cache


def outcome(s):
    @cache
    def play(s, alice, bob):
        if not s:
            return (alice < bob) - (alice > bob)
        moves = ((s[0], s[1:]), (s[-1], s[:-1]))
        if len(alice) == len(bob):
            return max(play(rest, c + alice, bob) for c, rest in moves)
        return min(play(rest, alice, c + bob) for c, rest in moves)

    result = play(s, "", "")
    return None if result == 0 else result > 0

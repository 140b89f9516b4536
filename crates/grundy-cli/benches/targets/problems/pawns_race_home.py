"""Codeforces 533C. The first pawn steps left or down, the second may also step diagonally;
either may pass, and neither may enter the other's cell. The first to reach (0, 0) wins.
"""

from functools import cache


def first_wins(xp, yp, xv, yv):
    @cache
    def win(p, v, turn, left):
        if p == (0, 0):
            return True
        if v == (0, 0) or left == 0:
            return False
        if turn == 0:
            steps = [(p[0] - 1, p[1]), (p[0], p[1] - 1), p]
            return any(win(q, v, 1, left - 1) for q in steps if min(q) >= 0 and q != v)
        steps = [(v[0] - 1, v[1] - 1), (v[0] - 1, v[1]), (v[0], v[1] - 1), v]
        return all(win(p, q, 0, left - 1) for q in steps if min(q) >= 0 and q != p)

    return win((xp, yp), (xv, yv), 0, 2 * (xp + yp + xv + yv) + 2)

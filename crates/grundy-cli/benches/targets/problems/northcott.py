"""HDU 1730. Each row of m cells holds a black and a white piece. Slide one of yours any distance
along its row, never onto or over the other; whoever cannot loses. Can Black, first, force a win?
"""

from functools import cache


def first_wins(m, rows):
    def moves(rows, turn):
        for i, row in enumerate(rows):
            me, other = row[turn], row[1 - turn]
            for to in range(1, other) if me < other else range(other + 1, m + 1):
                if to != me:
                    yield tuple(
                        sorted(rows[:i] + ((other, to) if turn else (to, other),) + rows[i + 1 :])
                    )

    @cache
    def win(rows, turn, left):
        if left == 0:
            return False
        results = (win(r, 1 - turn, left - 1) for r in moves(rows, turn))
        return any(results) if turn == 0 else all(results)

    return win(tuple(sorted(map(tuple, rows))), 0, 2 * len(rows) * (m - 2) + 2)

"""Codeforces 616B. Emma chooses a row of the grid, then Jack a column. She wants the cost where
they cross high, and he wants it low.
"""

from functools import cache


def score(grid):
    @cache
    def play(chosen):
        if len(chosen) == 2:
            return grid[chosen[0]][chosen[1]]
        choices = len(grid[0]) if chosen else len(grid)
        results = [play(chosen + (i,)) for i in range(choices)]
        return min(results) if chosen else max(results)

    return play(())

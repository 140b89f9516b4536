"""Chomp: bite off a square with all below it and to its right, but not the top left one."""

from grundy import say


def moves(rows: tuple[int, ...]):
    for row, length in enumerate(rows):
        for column in range(1 if row == 0 else 0, length):
            bitten = [min(each, column) for each in rows[row:]]
            after = [*rows[:row], *[each for each in bitten if each > 0]]
            yield say(f"bite at row {row + 1}, column {column + 1}", after)

"""Add unused numbers from 1..largest to one total; the first to reach the target wins."""

from grundy import DRAW, LOSS, WIN, say

MISERE = False


def start(largest, target):
    return frozenset(range(1, largest + 1)), target, True


def end(pool: frozenset[int], missing, is_opening: bool):
    if missing == 0:
        return WIN if is_opening or MISERE else LOSS
    if not pool:
        return DRAW
    return None


def moves(pool: frozenset[int], missing, is_opening: bool):
    for number in pool:
        yield say(f"add {number}", (pool - {number}, max(missing - number, 0), False))

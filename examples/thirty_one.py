"""Add 1 to 6 to a running total. Whoever makes it 31 wins, and whoever passes 31 loses."""

from grundy import LOSS, WIN, say

TARGET = 31


def end(total):
    # The verdict is for the player to move, whose opponent made this total.
    if total == TARGET:
        return LOSS
    if total > TARGET:
        return WIN
    return None


def moves(total):
    for number in range(1, 7):
        yield say(f"add {number}", total + number)


# Try: grundy table thirty_one.py 0..33

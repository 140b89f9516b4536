"""Take any amount from a largest heap."""

from grundy import Bag, say


def moves(heaps: Bag):
    # A Bag arrives sorted, and is sorted again after the move, so 3 1 4 and 4 3 1 are one position.
    if heaps:
        for left in range(heaps[-1]):
            yield say(f"take {heaps[-1] - left} of {heaps[-1]}", (*heaps[:-1], left))


# Try: grundy table greedy_nim.py 0..4:1..5

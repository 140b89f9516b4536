"""Take from one of several heaps, and leave the rest in as many heaps as a code allows."""

from grundy import Sum, say

# Bit i of digit k says whether taking k may leave i heaps. Digit 0 stands before the point.
DIGITS = (0, 7, 7)


def start(heaps: tuple[int, ...]):
    return Sum(*heaps)


def moves(n):
    for take, digit in enumerate(DIGITS):
        left = n - take
        if digit & 1 and left == 0 or digit & 2 and left > 0:
            yield say(f"take {take}", left)
        if digit & 4:
            for a in range(1, left // 2 + 1):
                yield say(f"take {take}", Sum(a, left - a))
        if digit & 8:
            for a in range(1, left // 3 + 1):
                for b in range(a, (left - a) // 2 + 1):
                    yield say(f"take {take}", Sum(a, b, left - a - b))

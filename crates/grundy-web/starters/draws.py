"""Play that never ends is a draw."""

from grundy import say


def moves(n):
    if n % 5 == 0:
        return
    yield say("halve", n // 2)
    if n < 200:
        yield say("add 3", n + 3)
    if n > 2:
        yield say("subtract 3", n - 3)

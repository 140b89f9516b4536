from math import sqrt


def moves(n):
    yield int(sqrt(n - 9))

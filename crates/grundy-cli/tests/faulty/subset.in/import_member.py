from math import cbrt


def moves(n):
    yield int(cbrt(n))

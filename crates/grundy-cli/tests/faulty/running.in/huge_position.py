from math import factorial


def moves(n):
    yield from range(0, n, factorial(n % 2))

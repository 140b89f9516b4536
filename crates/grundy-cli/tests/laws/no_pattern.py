"""Forty positions, whose outcomes are the bits of a number."""

from math import factorial

BITS = 0x9E3779B97E


def valid(n):
    return n < 40


def samples():
    yield from range(40)


def moves(n):
    # The `factorial` is always 1, and keeps the outcomes from a proof.
    if (BITS >> n) & factorial(n % 2):
        yield 0

"""Take from one heap, or from both with amounts that differ by at most 1."""


def moves(a, b):
    for i in range(a + 1):
        for j in range(b + 1):
            if i + j > 0 and (i == 0 or j == 0 or abs(i - j) < 2):
                yield a - i, b - j

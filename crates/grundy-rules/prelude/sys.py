"""What a file may call in `sys`."""


def setrecursionlimit(limit: int):
    if not 0 < limit < 2**31:
        _fail("the recursion limit {0} is out of range", "use one from 1 to `10**9`", limit)

"""AtCoder AGC017 D. Cut an edge of a tree and discard the part without vertex 1; whoever has no
edge to cut loses.
"""

from functools import cache


def first_wins(n, edges):
    def attached(edges):
        seen, todo = {1}, [1]
        while todo:
            v = todo.pop()
            for a, b in edges:
                if v in (a, b) and a + b - v not in seen:
                    seen.add(a + b - v)
                    todo.append(a + b - v)
        return frozenset(e for e in edges if e[0] in seen)

    @cache
    def win(edges):
        return any(not win(attached(edges - {e})) for e in edges)

    return win(frozenset(map(tuple, edges)))

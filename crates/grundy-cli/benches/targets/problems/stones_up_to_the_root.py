"""HDU 5996. A tree has root 0, and the parents of vertices 1 to n - 1 are listed. Move some
stones from one vertex to its parent; whoever cannot loses.
"""

from functools import cache


def first_wins(parent, a):
    @cache
    def win(stones):
        for v in range(1, len(stones)):
            for k in range(1, stones[v] + 1):
                after = list(stones)
                after[v] -= k
                after[parent[v - 1]] += k
                if not win(tuple(after)):
                    return True
        return False

    return win(tuple(a))

"""AtCoder AGC033 C. Every vertex of a tree holds a coin. Take all coins of a vertex that has
some, and every other coin moves one edge towards it; whoever cannot loses.
"""

from functools import cache


def first_wins(n, edges):
    adj = [[] for _ in range(n + 1)]
    for u, v in edges:
        adj[u].append(v)
        adj[v].append(u)

    @cache
    def towards(root):
        step, todo = {root: None}, [root]
        for v in todo:
            for u in adj[v]:
                if u not in step:
                    step[u] = v
                    todo.append(u)
        return step

    @cache
    def win(coins):
        return any(not win(frozenset(towards(v)[u] for u in coins if u != v)) for v in coins)

    return win(frozenset(range(1, n + 1)))

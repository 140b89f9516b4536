"""Codeforces 2006A. Replace a ? on a tree rooted at 1 by 0 or 1 in turn. A leaf counts if its
path from the root holds unequal numbers of 10 and 01. The first player wants many such leaves,
the second few.
"""

from functools import cache


def score(n, edges, s):
    adj = [[] for _ in range(n)]
    for u, v in edges:
        adj[u - 1].append(v - 1)
        adj[v - 1].append(u - 1)

    def count(s, v, parent, path):
        path += s[v]
        children = [u for u in adj[v] if u != parent]
        if not children:
            return int(path.count("10") != path.count("01"))
        return sum(count(s, u, v, path) for u in children)

    @cache
    def play(s, first):
        if "?" not in s:
            return count(s, 0, -1, "")
        results = [
            play(s[:i] + bit + s[i + 1 :], not first)
            for i in range(n)
            if s[i] == "?"
            for bit in "01"
        ]
        return max(results) if first else min(results)

    return play(s, True)

"""The modules that everyday Python uses."""

import heapq
import operator
import string
import sys
from bisect import bisect, bisect_left, insort
from collections import Counter, defaultdict, deque, namedtuple
from functools import cache, partial, reduce
from itertools import (
    chain,
    compress,
    count,
    cycle,
    dropwhile,
    groupby,
    islice,
    pairwise,
    repeat,
    starmap,
    takewhile,
    zip_longest,
)
from typing import NamedTuple

sys.setrecursionlimit(10**4)

Point = namedtuple("Point", "x, y")


class Move(NamedTuple):
    count: int
    word: str


class Solution:
    """As LeetCode has it."""

    STEPS = (1, 2)

    @cache
    def wins(self, n: int) -> bool:
        return not all(map(self.wins, self.after(n)))

    @staticmethod
    def after(n):
        return [n - step for step in Solution.STEPS if step <= n]


def check_counters(n):
    a, b = Counter("abca" * n), Counter({"c": 5, "d": -1})
    assert a["a"] == 6 and a["z"] == 0 and "z" not in a and a.total() == 12
    assert a.most_common(2) == [("a", 6), ("b", 3)] and a.get("z") is None
    assert list((a - b).items()) == [("a", 6), ("b", 3), ("d", 1)] and list(a + b) == list("abc")
    assert dict(a & b) == {"c": 3} and (a | b)["c"] == 5 and list(-b) == ["d"] and list(+b) == ["c"]
    a.subtract("bbb")
    del a["z"]
    assert a == Counter(a.elements()) != dict(a) and Counter("a") < a <= a.copy()
    a.update(b)
    a -= Counter("a")
    assert list(a.items()) == [("a", 5), ("c", 8)]


def check_default_dicts(n):
    groups, tally, nested = defaultdict(list), defaultdict(int), defaultdict(lambda: [n])
    for k in range(5):
        groups[k % n].append(k)
        tally[k % 2] += k
    assert groups == {0: [0, 3], 1: [1, 4], 2: [2]} and tally[7] == 0 and list(tally) == [0, 1, 7]
    assert nested.get(1) is None and nested.copy()[1] == [3] and not nested


def check_deques(n):
    queue = deque(range(n))
    queue.appendleft(9)
    queue.rotate(-n)
    queue.extendleft([7, 8])
    assert list(queue) == [8, 7, 2, 9, 0, 1] and queue != [8, 7, 2, 9, 0, 1] and queue[-1] == 1
    assert (queue.popleft(), queue.pop()) == (8, 1) and list(reversed(queue)) == [0, 9, 2, 7]
    queue[0] = 5
    queue.remove(9)
    queue += queue
    for k in range(5000):
        queue.append(queue.popleft() + 1)
    assert sum(queue) == 5014 and queue == queue.copy()


def check_named_tuples(n):
    p = Point(n, y=4)
    x, y = p
    assert p == (3, 4) and p.x + p[1] == x + y and p._replace(y=0).y == 0 and Point(*[1, n]).y == n
    moves = sorted({Move(n, "b"), Move(1, "a"), Move(count=n, word="b")})
    assert [move.word * move.count for move in moves] == ["a", "bbb"]


def check_methods_of_a_class(n):
    assert [Solution().wins(k) for k in range(n + 1)] == [False, True, True, False]
    assert Solution.after(n) == Solution().after(n) == [2, 1] and Solution().STEPS[0] == 1


def check_functions_of_functions(n):
    assert reduce(operator.xor, range(n + 2)) == 4 and reduce(operator.add, [], "") == ""
    assert reduce(lambda a, b: a * 10 + b, filter(None, range(n + 1))) == 123
    assert sorted([(1, "b"), (n, "a")], key=operator.itemgetter(1, 0))[0][0] == n
    assert list(map(partial(pow, 2), range(n))) == [1, 2, 4]
    assert list(filter("ab".__contains__, "cab")) == ["a", "b"]


def check_groups(n):
    assert [(c, len(list(run))) for c, run in groupby("aabccc"[:-n] + "a")] == [
        ("a", 2),
        ("b", 1),
        ("a", 1),
    ]
    assert [k for k, _ in groupby(range(7), key=lambda k: k // n)] == [0, 1, 2]
    assert [list(run) for _, run in list(groupby([1, 1, n]))] == [[], []]


def check_iterators(n):
    numbers = iter(range(9))
    assert next(numbers) == 0 and list(islice(numbers, 1, 4, 2)) == [2, 4] and next(numbers) == 5
    assert list(chain([1], (2, n), range(2))) == list(chain.from_iterable([[1, 2], [3, 0, 1]]))
    assert list(zip(count(n, 2), cycle("ab"), repeat(0, n)))[-1] == (7, "a", 0)
    assert list(starmap(max, pairwise([1, n, 2]))) == [3, 3] == list(compress([3, 1, 3], [1, 0, 1]))
    assert list(takewhile(lambda k: k < n, count())) == [0, 1, 2]
    assert list(dropwhile(bool, [n, 0, 1])) == [0, 1]
    assert list(zip_longest("ab", [n])) == [("a", 3), ("b", None)]


def check_heaps_and_bisection(n):
    heap = [5, 1, n, 1, 9, 0, 4]
    heapq.heapify(heap)
    heapq.heappush(heap, 2)
    assert heap == [0, 1, 3, 1, 9, 5, 4, 2] and heapq.heappushpop(heap, 7) == 0
    assert heapq.nlargest(2, heap) == [9, 7] and heapq.nsmallest(1, heap, key=abs) == [1]
    row = [heapq.heappop(heap) for _ in range(len(heap))]
    insort(row, n)
    assert row == [1, 1, 2, 3, 3, 4, 5, 7, 9] and (bisect_left(row, n), bisect(row, n)) == (3, 5)
    assert bisect_left(range(100), 50, key=lambda k: k * k) == 8


def check_text(n):
    assert f"{n}{'-' * n}{n > 2} {None} {(n,)} {[n, -1]} {('a', n)}" == (
        "3---True None (3,) [3, -1] ('a', 3)"
    )
    assert f"{n:b}|{-n:04}|{n:0{n + 2}b}|{'a':>3}|{255:x}|{n:*^4}" == "11|-003|00011|  a|ff|*3**"
    word = " aXb1 "[:n] + "b1 "
    assert word.strip().swapcase() == "AxB1" and word.upper().lower().lstrip(" a") == "xb1 "
    assert (word.find("b"), word.rfind(" "), word.find("b", 4), word.rindex("a")) == (3, 5, -1, 1)
    assert word.partition("X") == (" a", "X", "b1 ") and word.rpartition("?") == ("", "", word)
    assert "-7".zfill(n) == "-07" and "ab".center(n) == " ab" and "a".center(n + 1) == " a  "
    assert chr(ord("a") + n) == string.ascii_lowercase[n] and hex(-n * 9) == "-0x1b"
    assert "aB".isalpha() and "a1".isalnum() and "A1".isupper() and not "".isalpha()


def check_methods_of_sets_and_lists(n):
    members, row = {1, n, 70}, list(range(n))
    members.update([2], (80,))
    members.remove(1)
    members.difference_update([80])
    row.reverse()
    assert members.union(row) == {0, 1, 2, 3, 70} and members.intersection(row) == {2}
    assert members.difference(row, [70]) == {3} and members.symmetric_difference([3]) == {2, 70}
    assert members.issuperset([2]) and members.isdisjoint([0]) and not members.issubset(row)
    assert row.pop(0) == 2 and row == [1, 0]


def check_an_inner_function_may_assign_to_an_outer_variable(n):
    from math import gcd

    total = 0

    def visit(k):
        nonlocal total
        total += gcd(k, 6)
        if k:
            visit(k - 1)

    def reset():
        nonlocal total
        total = 0

    visit(n)
    assert total == 12
    reset()
    assert total == 0


def fails_to_change_a_deque_during_a_loop(n):
    queue = deque([n])
    for x in queue:
        queue.append(queue.pop())


def fails_to_pop_an_empty_deque(n):
    deque([n][1:]).popleft()


def fails_to_reduce_nothing(n):
    reduce(max, range(n, 0))


def fails_for_the_next_of_nothing(n):
    next(k for k in range(n) if k > n)


def fails_to_remove_what_a_set_lacks(n):
    {1}.remove(n)

"""Floats, and numbers whose type varies."""

import math
import sys
from math import ceil, floor, hypot, inf, sqrt


def check_division_rounds_once(n):
    assert n / 2 == 1.5 and -n / 4 == -0.75 and 0 / -n == 0 and 6 / n == 2
    assert (2**53 + n) / 1 == 2**53 + 4 and (2**62 + n) / (2**61 + 1) == 2.0
    assert (10**18 + n) / 7 == 1.4285714285714286e17 and 2**-2 == 0.25


def check_floor_division_and_remainders(n):
    assert (n + 0.5) // 2 == 1 and (n + 0.5) % -2 == -0.5 and -n % 2.0 == 1 and -n // 2.0 == -2
    assert 1 // (n / 30) == 9 and divmod(n, 0.5) == (6, 0) and n // inf == 0 and -n // inf == -1


def check_ints_and_floats_compare_exactly(n):
    big = 2**53 + n - 2
    assert big != float(big) and float(big) < big and big > 2.0**53 and -big < -(2.0**53)
    assert -inf < -sys.maxsize < n == 3.0 < 3.5 < sys.maxsize < 2.0**63 < inf == float("inf")
    assert 0.0 == -0.0 * n and not -0.0 * n and (n, 1.0) == (3.0, True) and [0.5, n] < [1]


def check_rounding_gives_ints(n):
    half = n / 2
    assert [int(half), int(-half), floor(-half), ceil(half), math.trunc(-half)] == [
        1,
        -1,
        -2,
        2,
        -1,
    ]
    assert (
        str(round(half)) + str(round(half + 1)) + str(floor(n)) + str(int(1e9)) == "2231000000000"
    )
    assert abs(-half) == +half == math.fabs(-half) and (half * 2).is_integer()


def check_roots_and_logarithms(n):
    assert sqrt(n * n) == n == (n * n) ** 0.5 and int(sqrt(10**16 - n + 2)) == 10**8
    assert hypot(n, -4) == 5 and hypot(n, 0) == n and hypot(inf, n) == inf
    assert math.log2(2**n) == n == math.log10(10**n) and math.log(1000, n + 7) == 2.9999999999999996
    assert math.exp(n - n) == 1 and math.pow(n, 2) == 9 and 3.14 < math.pi < 3.15
    assert math.isinf(-inf) and math.isfinite(n) and math.perm(5, n) == 60


def check_an_int_comes_back_from_among_floats(n):
    best, rows = -inf, [inf] * n
    for k in range(n):
        best = max(best, k * 2**60 + 1)
        rows[k] = min(rows[k], k) + 1 if k else rows[k]
    assert str(best) == "2305843009213693953" and best % 2 == 1 and best >> 60 == 2
    assert rows == [inf, 2, 3] and "abc"[rows[1]] == "c" and sum(range(rows[2])) == 3
    assert sorted(rows) == [2, 3, inf] and -rows[0] == -inf and rows[1].bit_length() == 2


def check_equal_numbers_are_one_key(n):
    assert {1: "a", n / 3: "b", n / 2: "c"} == {True: "b", 1.5: "c"}
    assert n / 1 in {3, 70} and n / 2 not in {1, 2} and 70.0 in {n, 70} and len({n, 3.0, 0.5}) == 2
    members = {n, 70}
    members.discard(n / 1)
    assert members == {70} and sorted(set({n, 1}) if n else {0.5}) == [1, 3]


def check_a_bool_is_told_from_an_int(n):
    mixed = [n and True, n - 3 and True, n > 3, 1]
    assert [str(x) for x in mixed] == ["True", "0", "False", "1"]
    assert [x is True for x in mixed] == [True, False, False, False]
    assert str(mixed[0] & mixed[2]) == "False" and str(mixed[0] & mixed[3]) == "1"


def check_floats_may_be_summed(n):
    assert sum([0.1, 0.2]) == 0.1 + 0.2 and sum(k / 4 for k in range(n)) == 0.75
    assert sum([n, inf]) == inf and math.prod([0.5, n]) == 1.5


def fails_to_divide_by_zero(n):
    n / (n - 3)


def fails_to_divide_by_a_zero_float(n):
    1.0 % (n - 3)


def fails_for_the_root_of_a_negative_number(n):
    sqrt(-n)


def fails_for_the_logarithm_of_zero(n):
    math.log(n - 3)


def fails_for_a_power_that_is_too_large(n):
    10.0 ** (n * 200)


def fails_to_make_an_int_of_infinity(n):
    int(inf * n)


def fails_to_index_with_a_float(n):
    [1, 2][0 if n < 0 else 1.0]

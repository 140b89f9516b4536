"""What an exported Python law may call. Each function comes after those that it calls."""

from bisect import bisect_left
from collections.abc import Iterable
from math import gcd


def xor(numbers: Iterable[int]) -> int:
    total = 0
    for number in numbers:
        total ^= number
    return total


def valuation(n: int, base: int) -> int:
    times = 0
    while n and n % base == 0:
        n //= base
        times += 1
    return times


def is_prime(n: int) -> bool:
    # Miller's test to these bases is exact below the bound. From there on, it can still show that a
    # number is composite.
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
    if n < 43 or any(n % base == 0 for base in bases):
        return n in bases
    twos, is_small = valuation(n - 1, 2), n < 3317044064679887385961981
    for base in bases if is_small else range(2, 100):
        x = pow(base, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    if not is_small:
        raise ValueError(f"{n} is too large to be proved prime")
    return True


def prime_factors(n: int) -> list[int]:
    if n < 2 or is_prime(n):
        return [n] if n > 1 else []
    factor, step = 2 if n % 2 == 0 else n, 0
    while factor == n:  # Pollard's rho
        slow, fast, factor, step = 2, 2, 1, step + 1
        while factor == 1:
            slow, fast = (slow * slow + step) % n, ((fast * fast + step) ** 2 + step) % n
            factor = gcd(slow - fast, n)
    return sorted(prime_factors(factor) + prime_factors(n // factor))


def divisors(n: int) -> list[int]:
    found = {1} if n else set()
    for prime in prime_factors(n):
        found |= {divisor * prime for divisor in found}
    return sorted(found)


def mex(numbers: Iterable[int], least: int) -> int:
    for number in sorted(numbers):
        least += number == least
    return least


def inversions(numbers: Iterable[int]) -> int:
    # Those within each half, and those between the halves.
    row = list(numbers)
    left, right = row[: len(row) // 2], row[len(row) // 2 :]
    rising = sorted(right)
    between = sum(bisect_left(rising, item) for item in left)
    return inversions(left) + inversions(right) + between if left else 0

"""The functions of `math`, and powers under a modulus."""


def _require_natural(n):
    if n < 0:
        _fail("the argument {0} is negative", "guard the call", n)


def ceil(x: Value):
    return _float_op("ceil", x) if _holds_float(x) else _whole(x) + 0


def floor(x: Value):
    return _float_op("floor", x) if _holds_float(x) else _whole(x) + 0


def trunc(x: Value):
    return _float_op("trunc", x) if _holds_float(x) else _whole(x) + 0


def exp(x: float):
    return _float_op("exp", x)


def fabs(x: float):
    return abs(x)


def hypot(x: float, y: float):
    return _float_op("hypot", x, y)


def isfinite(x: float):
    return not _is_infinite(x)


def isinf(x: float):
    return _is_infinite(x)


def log(x: float, base=_absent):
    return _float_op("log", x) if _is(base, "absent") else log(x) / log(base)


def log2(x: float):
    return _float_op("log2", x)


def log10(x: float):
    return _float_op("log10", x)


def _math_pow(x: float, y: float):
    return x**y


def sqrt(x: float):
    return _float_op("sqrt", x)


def perm(n: int, k=None):
    return factorial(n) if k is None else _falling_power(n, k)


@_shared
def _falling_power(n, k: int):
    _require_natural(n)
    _require_natural(k)
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


@_shared
def comb(n: int, k: int):
    _require_natural(n)
    _require_natural(k)
    if k > n:
        return 0
    result = 1
    for i in range(1, min(k, n - k) + 1):
        # Dividing first keeps every step no larger than the answer.
        common = _gcd(result, i)
        result = result // common * ((n - i + 1) // (i // common))
    return result


@_shared
def factorial(n: int):
    _require_natural(n)
    return prod(range(2, n + 1))


@_shared
def _gcd(a: int, b: int):
    while b:
        a, b = b, a % b
    return abs(a)


def gcd(*integers):
    result = 0
    for n in integers:
        result = _gcd(n, result)
    return result


@_shared
def isqrt(n: int):
    _require_natural(n)
    if n < 2:
        return n + 0
    root = 1 << (n.bit_length() + 1 >> 1)
    while (better := root + n // root >> 1) < root:
        root = better
    return root


def lcm(*integers):
    result = 1
    for n in integers:
        result = abs(result // _gcd(n, result) * n) if n and result else 0
    return result


def prod(iterable, *, start=1):
    total = start
    for x in iterable:
        total = total * x
    return total


@_shared
def _power_modulo(base, exponent, modulus: int):
    size = abs(modulus)
    base %= size
    if exponent < 0:
        base, exponent = _inverse(base, size), -exponent
    result = 1 % size
    while exponent:
        if exponent & 1:
            result = _multiply_modulo(result, base, size)
        base = _multiply_modulo(base, base, size)
        exponent >>= 1
    return result % modulus


@_shared
def _inverse(n, modulus):
    a, b, x, y = n, modulus, 1, 0
    while b:
        a, b, x, y = b, a % b, y, x - a // b * y
    if a != 1:
        _fail("{0} has no inverse modulo {1}", "check their `gcd` first", n, modulus)
    return x % modulus

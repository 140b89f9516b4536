"""Floats, and numbers whose type varies. A float's word is its 64 bits, and it is never a NaN."""


def float(x: Value = 0.0):
    if _is(x, "str"):
        return _float_of_text(x)
    if not _is(x, "number"):
        _refuse("`float` takes a number, not {0}", "convert one item at a time", x)
    return _to_float(x)


def _to_float(x):
    return _as_float(x) if _holds_float(x) else _float_op("ratio", x, 1)


def _arithmetic(operator, a, b):
    if _holds_float(a) or _holds_float(b):
        return _on_floats(operator, _to_float(a), _to_float(b))
    return _on_ints(operator, a, b)


def _bitwise(operator, a, b):
    result = _on_ints(operator, _whole(a), _whole(b))
    return result != 0 if _holds_bool(a) and _holds_bool(b) else result


def _signed(x, is_minus):
    if _is(x, "counter"):
        return Counter() - x if is_minus else x + Counter()
    if _holds_float(x):
        return _as_float(_word(x) ^ -0x7FFFFFFFFFFFFFFF - 1 if is_minus else _word(x))
    return -_whole(x) if is_minus else +_whole(x)


def _rank(x):
    """An int that orders floats as their values do."""
    size = _word(x) & 0x7FFFFFFFFFFFFFFF
    return _select(_word(x) < 0, -size, size)


def _is_infinite(x):
    return _word(x) & 0x7FFFFFFFFFFFFFFF == 0x7FF0000000000000


def _order_numbers(a, b):
    if not _holds_float(a):
        return -_order_against_int(b, a) if _holds_float(b) else _order(_word(a), _word(b))
    return _order(_rank(a), _rank(b)) if _holds_float(b) else _order_against_int(a, b)


def _order_against_int(x, n):
    return _select(_word(x) < 0, -1, 1) if _is_infinite(x) else _float_op("compare", x, n)


def _as_key(x):
    """Whether a number equals no int of 64 bits, and then its bits, or else that int."""
    if not _holds_float(x):
        return False, _word(x)
    is_int = -(2.0**63) <= _as_float(x) < 2.0**63 and _float_is_integer(_as_float(x))
    return not is_int, _float_op("trunc", x) if is_int else _word(x)


def _float_is_integer(x):
    return not _is_infinite(x) and x % 1.0 == 0.0


def _lost_in_sum(a: Value, b: Value):
    """What rounding takes from `a + b`. From Python 3.12 on, `sum` makes up for some of that."""
    if not _holds_float(a) and not _holds_float(b):
        return 0.0
    x, y = _to_float(a), _to_float(b)
    if _is_infinite(x + y):
        return 0.0
    seen = x + y - x
    lost = (x - (x + y - seen)) + (y - seen)
    if lost and not (_holds_float(a) and _holds_float(b)):
        _fail("versions of Python round this sum differently", "add the floats in a loop")
    return lost


def round(number: Value, ndigits=None):
    if ndigits is not None:
        _refuse("`round` to some digits is outside the subset", "scale it: `round(100 * x)`")
    return _float_op("round", number) if _holds_float(number) else _whole(number) + 0


def _int_bit_count(n):
    return _bit_count(n)


def _int_bit_length(n):
    return _bit_length(n)

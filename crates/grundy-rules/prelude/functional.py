"""The functions of `functools` and `operator`."""


def _cache_clear(table):
    _forget_all(table)


def partial(function, *arguments):
    if not (_is(function, "function") or _is(function, "bound")) or not _is(arguments, "record"):
        _refuse("`partial` takes a function and a fixed number of arguments", "use a `lambda`")
    return _bind(function, arguments)


def reduce(function, iterable, initial=_absent):
    if not _is(initial, "absent"):
        total = initial
        for x in iterable:
            total = function(total, x)
        return total
    totals = _new(1)
    for item in iterable:
        if _size(totals):
            _store(totals, 0, function(_at(totals, 0), item))
        else:
            _push(totals, item)
    if not _size(totals):
        _fail("`reduce` of nothing", "give it a value to start from, as a third argument")
    return _at(totals, 0)


def itemgetter(first, *more):
    return partial(_items_at, (first, *more))


def _items_at(places, items):
    if len(places) == 1:
        return items[places[0]]
    return _each(places, partial(_operator_getitem, items))


def _operator_getitem(items, i):
    return items[i]


def _operator_add(a, b):
    return a + b


def _operator_sub(a, b):
    return a - b


def _operator_mul(a, b):
    return a * b


def _operator_truediv(a, b):
    return a / b


def _operator_floordiv(a, b):
    return a // b


def _operator_mod(a, b):
    return a % b


def _operator_and_(a, b):
    return a & b


def _operator_or_(a, b):
    return a | b


def _operator_xor(a, b):
    return a ^ b


def _operator_neg(a):
    return -a


def _operator_not_(a):
    return not a


def _operator_eq(a, b):
    return a == b


def _operator_ne(a, b):
    return a != b


def _operator_lt(a, b):
    return a < b


def _operator_le(a, b):
    return a <= b


def _operator_gt(a, b):
    return a > b


def _operator_ge(a, b):
    return a >= b

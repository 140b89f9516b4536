"""Sets.

A set is a sorted row, together with a word of bits for the ints from 0 to 62. A *loose* set, whose
members may be floats or `None`, has no bits. In a script, a table may stand in for the row.
"""


def _is_bit(members, x):
    has_bits = not _for_logic() and not _is(members, "loose set")
    return has_bits and _is(x, "int") and (x >= 0) & (x < 63)


def _is_unlike_members(members, x):
    """Whether `x` must be unwrapped, or made an int, before it can be looked for."""
    is_plain = not _is(x, "optional") and (_is(x, "int") or not _is(x, "number"))
    return not is_plain and not _is(members, "loose set")


def _as_members(x):
    """Yields what an optional value or a number is in a set that is not loose, if anything."""
    if _is(x, "optional"):
        if x is not None:
            yield _present(x)
    elif not _as_key(x)[0]:
        yield _as_key(x)[1]


def _require_same_bits(a, b):
    if (
        _is(a, "set of ints")
        and _is(b, "loose set")
        or _is(a, "loose set")
        and _is(b, "set of ints")
    ):
        _refuse("this mixes {0} and {1}", "give the members of both one type", a, b)


@_shared
def _search(row, x):
    """Where `x` is or belongs in a sorted row, and whether it is there."""
    low, high = 0, _size(row)
    while low < high:
        middle = (low + high) >> 1
        sign = _order(_at(row, middle), x)
        if sign == 0:
            return middle, True
        if sign < 0:
            low = middle + 1
        else:
            high = middle
    return low, False


def _require_hashable(x):
    if _is(x, "unhashable"):
        _refuse("a set cannot hold {0}", "use a tuple or a frozenset", x)


def _set_contains(members, x):
    if not _is(x, "set"):
        _require_hashable(x)
    if _is(x, "verdict") and _is(members, "set of strs"):
        _refuse("a verdict is not text here", "compare it with `WIN`, `LOSS` or `DRAW`")
    if not _fits(members, x):
        return False
    if _is_unlike_members(members, x):
        for plain in _as_members(x):
            return plain in members
        return False
    if _is_bit(members, x):
        return _bits(members) >> x & 1 == 1
    if _is(members, "table"):
        return _look_up(members, frozenset(x) if _is(x, "set") else x)[0]
    return _is_member(members, x) if _for_logic() else _search(_as_tuple(members), x)[1]


@_shared
def _is_member(members, x):
    return x in _as_tuple(members)


def _include(members, x):
    _require_hashable(x)
    _admit(members, x)
    if _is_bit(members, x):
        _set_bits(members, _bits(members) | 1 << x)
    elif _is(members, "table"):
        _remember(members, x, None)
    else:
        _include_in_row(members, x)


@_shared
def _include_in_row(members, x):
    place, found = _search(_as_tuple(members), x)
    if not found:
        _insert(members, place, x)


def _set_add(members, x):
    _include(_changing(members), x)


def _set_discard(members, x):
    if x not in _changing(members):
        return
    if _is_unlike_members(members, x):
        for plain in _as_members(x):
            members.discard(plain)
    elif _is_bit(members, x):
        _set_bits(members, _bits(members) & ~(1 << x))
    elif _is(members, "table"):
        _forget(members, frozenset(x) if _is(x, "set") else x)
    elif _for_logic():
        _replace_contents(members, {y for y in _as_tuple(members) if y != x})
    else:
        _remove(members, _search(_as_tuple(members), x)[0])


def _set_remove(members, x):
    if x not in members:
        _fail("this member is not in the set", "test with `in` first, or use `discard`")
    members.discard(x)


def _set_pop(members):
    if _is_script():
        _refuse_order()
    for x in members:
        members.discard(x)
        return x
    _fail("the set is empty", "test it first")


def _set_clear(members):
    _changing(members)
    if _is(members, "table"):
        _forget_all(members)
    else:
        _truncate(members, 0)
    _set_bits(members, 0)


def _set_copy(members):
    return _like(members, set(members))


def _set_update(members, *others):
    _changing(members)
    for other in others:
        for x in _in_any_order(other):
            _include(members, x)


def _set_union(members, *others):
    return _like(members, set(chain(members, *others)))


def _as_set_operand(items):
    return items if _is(items, "set") else set(items)


def _set_intersection(members, first, *others):
    result = members & _as_set_operand(first)
    for other in others:
        result = result & _as_set_operand(other)
    return result


def _set_difference(members, *others):
    return members - set(chain(*others))


def _set_symmetric_difference(members, other):
    return members ^ _as_set_operand(other)


def _set_intersection_update(members, other):
    _update("&", members, _as_set_operand(other))


def _set_difference_update(members, other):
    _update("-", members, _as_set_operand(other))


def _set_isdisjoint(members, other):
    return not any(x in members for x in other)


def _set_issubset(members, other):
    return members <= _as_set_operand(other)


def _set_issuperset(members, other):
    return all(x in members for x in other)


def _combine(a, b, bits, keep_a, keep_both, keep_b):
    """A set operation: which members of only `a`, of both and of only `b` it keeps."""
    out = _new(0)
    _admit_items(out, a)
    _admit_items(out, b)
    _require_same_bits(a, _as_set(out))
    _require_same_bits(b, _as_set(out))
    _set_bits(out, bits)
    if _for_logic():
        _merge_plainly(out, a, b, keep_a, keep_both, keep_b)
    elif _size(a) | _size(b):
        _merge(out, _as_tuple(a), _as_tuple(b), keep_a, keep_both, keep_b)
    return _like(a, out)


def _merge_plainly(out, a, b, keep_a, keep_both, keep_b):
    for x in _as_tuple(a):
        if keep_a and keep_both or (keep_both if x in b else keep_a):
            _push(out, x)
    if keep_b:
        for y in _as_tuple(b):
            if y not in a:
                _push(out, y)
    _sort(out)


@_shared
def _merge(out, a, b, keep_a, keep_both, keep_b):
    i = j = 0
    while i < _size(a) or j < _size(b):
        if i == _size(a) or j == _size(b):
            sign = 1 if i == _size(a) else -1
        else:
            sign = _order(_at(a, i), _at(b, j))
        if sign > 0:
            if keep_b:
                _push(out, _at(b, j))
        elif keep_a if sign else keep_both:
            _push(out, _at(a, i))
        i += sign <= 0
        j += sign >= 0

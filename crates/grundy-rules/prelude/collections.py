"""`Counter`, `defaultdict` and `deque`. The first two are dicts, and the last is held as a list."""


def Counter(source=()):
    out = _as_counter(_new(0))
    if _is(source, "dict"):
        _dict_fill(out, source)
    else:
        _counter_fill(out, source, 1)
    return out


def _counter_add(counts, key, more):
    place, code = _dict_find(counts, key)
    if place < 0:
        _dict_append(counts, key, 0 + more, code)
    else:
        _dict_set(counts, place, 1, _at(counts, place)[1] + more)


def _counter_fill(counts, source, sign):
    if _is(source, "dict"):
        for key, count in source.items():
            _counter_add(counts, key, sign * count)
    else:
        for item in source:
            _counter_add(counts, item, sign)


def _counter_update(counts, source=()):
    if _is(source, "dict") and not counts:
        _dict_fill(_changing(counts), source)
    else:
        _counter_fill(_changing(counts), source, 1)


def _counter_subtract(counts, source=()):
    _counter_fill(_changing(counts), source, -1)


def _counter_total(counts):
    return sum(counts.values())


def _counter_elements(counts):
    return _repeated(_iterator(counts.items()))


def _repeated(counted):
    for key, count in counted:
        for _ in range(count):
            yield key


def _counter_most_common(counts, n=None):
    ranked = sorted(counts.items(), key=itemgetter(1), reverse=True)
    return ranked if n is None else ranked[: max(_whole(n), 0)]


def _counter_join(symbol, a, b):
    if symbol == "+":
        return a + b
    if symbol == "-":
        return a - b
    return max(a, b) if symbol == "|" else min(a, b)


def _counter_combine(symbol, a, b):
    """`+`, `-`, `|` or `&`, each of which keeps only the counts that are positive."""
    out = Counter()
    for key, own in a.items():
        if (count := _counter_join(symbol, own, b[key])) > 0:
            out[key] = count
    for new, other in b.items():
        if new not in a and (only := _counter_join(symbol, 0, other)) > 0:
            out[new] = only
    return out


def _counter_assign(symbol, a, b):
    """The same in place, where the keys that stay keep their order."""
    result = _counter_combine(symbol, a, b)
    for gone in [key for key in _changing(a) if key not in result]:
        a.pop(gone)
    _dict_fill(a, result)


def _counter_is_within(a, b):
    return all(a[key] <= b[key] for key in a) and all(a[key] <= b[key] for key in b)


def defaultdict(factory, source=()):
    if not _is(factory, "function"):
        _refuse("`defaultdict` takes a function, not {0}", "write `defaultdict(int)`", factory)
    return _as_defaultdict(dict(source), factory)


def _defaultdict_at(d, key):
    place, code = _dict_find(d, key)
    if place >= 0:
        return _at(d, place)[1]
    _note_growth(d)
    if _turns_out_constant(d):
        _fail("this adds a key to a constant of the file", "use `get`, or test with `in` first")
    _require_uncached(d)
    _dict_put(d, key, _factory(d)())
    return _at(d, _dict_find(d, key)[0])[1]


def deque(iterable=()):
    return _as_deque(list(iterable))


def _moving(queue):
    """A deque that is about to gain, lose or move an item, which no loop over it survives."""
    _set_bits(queue, _plus(_bits(_changing(queue)), 1))
    return queue


def _deque_walk(queue, bits, places):
    _deque_require_same(queue, bits)
    for place in places:
        yield _at(queue, place)
        _deque_require_same(queue, bits)


def _deque_require_same(queue, bits):
    if _bits(queue) != bits:
        _fail("this deque changed during a loop over it", "loop over a copy: `list(...)`")


def _deque_append(queue, x):
    _push(_moving(queue), x)


def _deque_appendleft(queue, x):
    _insert(_moving(queue), 0, x)


def _deque_clear(queue):
    if queue:
        _truncate(_moving(queue), 0)


def _deque_copy(queue):
    return deque(queue)


def _deque_extend(queue, items):
    for x in list(items) if _is(items, "deque") else items:
        queue.append(x)


def _deque_extendleft(queue, items):
    for x in list(items) if _is(items, "deque") else items:
        queue.appendleft(x)


def _deque_take(queue, i):
    if not queue:
        _fail("the deque is empty", "test it first")
    return _list_pop(_moving(queue), i)


def _deque_pop(queue):
    return _deque_take(queue, -1)


def _deque_popleft(queue):
    return _deque_take(queue, 0)


def _deque_remove(queue, x):
    _deque_take(queue, queue.index(x))


def _deque_reverse(queue):
    _list_reverse(_moving(queue))


def _deque_rotate(queue, n: int = 1):
    if len(queue) > 1:
        _moving(queue)
        for _ in range(-n % len(queue)):
            _push(queue, _at(queue, 0))
            _drop_first(queue)

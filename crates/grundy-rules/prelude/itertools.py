"""The generators of `itertools`."""


def accumulate(iterable, func=None, *, initial=None):
    totals = _new(1)
    if initial is not None:
        _push(totals, initial)
        yield initial
    for x in iterable:
        if not _size(totals):
            _push(totals, x)
        else:
            _store(totals, 0, _at(totals, 0) + x if func is None else func(_at(totals, 0), x))
        yield _at(totals, 0)


def _chosen(pool, places, count):
    out = _new(count)
    _admit_items(out, pool)
    for i in range(count):
        _push(out, _at(pool, _at(places, i)))
    return _as_tuple(out)


def _selections(pool, r, gap):
    """Every choice of `r` places, in order, each at least `gap` after the one before."""
    _require_natural(r)
    if r and gap * (r - 1) >= len(pool):
        return
    places = [gap * i for i in range(r)]
    while True:
        yield _chosen(pool, places, r)
        i = r - 1
        while i >= 0 and _at(places, i) + gap * (r - 1 - i) == len(pool) - 1:
            i -= 1
        if i < 0:
            return
        place = _at(places, i) + 1
        for j in range(i, r):
            _store(places, j, place)
            place += gap


def _pairs_from(pool, gap):
    for i in range(_size(pool)):
        for j in range(i + gap, _size(pool)):
            yield _at(pool, i), _at(pool, j)


def _combinations(pool, r, gap):
    if _for_logic() and _is(r, "constant") and r == 2:
        return _pairs_from(pool, gap)
    return _selections(pool, r, gap)


def combinations(iterable, r: int):
    return _combinations(_snapshot(iterable), r, 1)


def combinations_with_replacement(iterable, r: int):
    return _combinations(_snapshot(iterable), r, 0)


def _snapshot(iterable):
    return _row(tuple(iterable))


def permutations(iterable, r=None):
    pool = _snapshot(iterable)
    return _arrangements(pool, len(pool) if r is None else r)


def _arrangements(pool, r: int):
    _require_natural(r)
    if r > len(pool):
        return
    # The unused places follow the chosen ones, in rising order.
    places = list(range(len(pool)))
    while True:
        yield _chosen(pool, places, r)
        i = r - 1
        while i >= 0:
            j = i + 1
            while j < len(pool) and _at(places, j) < _at(places, i):
                j += 1
            if j < len(pool):
                places[i], places[j] = places[j], places[i]
                break
            places.append(places.pop(i))
            i -= 1
        if i < 0:
            return


def product(*iterables, repeat=None):
    if not _is(iterables, "record"):
        pools = [_snapshot(each) for each in iterables]
    else:
        pools = _each(iterables, _snapshot)
        if repeat is None:
            return _nested_product(pools)
    if repeat is not None:
        _require_natural(repeat)
    return _long_product(_row(pools) * (1 if repeat is None else repeat))


def _nested_product(pools):
    if not pools:
        yield ()
    else:
        for x in pools[0]:
            for rest in _nested_product(pools[1:]):
                yield x, *rest


def _long_product(pools):
    if not all(pools):
        return
    places = [0] * len(pools)
    while True:
        yield tuple(_at(pools[i], places[i]) for i in range(len(pools)))
        i = len(pools) - 1
        while i >= 0 and places[i] == len(pools[i]) - 1:
            places[i] = 0
            i -= 1
        if i < 0:
            return
        places[i] += 1


def chain(*iterables):
    for items in iterables:
        yield from items


def _chained(iterables):
    for items in iterables:
        yield from items


def compress(data, selectors):
    for x, is_chosen in zip(data, selectors):
        if is_chosen:
            yield x


def _itertools_count(start=0, step=1):
    number = start
    while True:
        yield number
        number += step


def cycle(iterable):
    seen = []
    for x in iterable:
        seen.append(x)
        yield x
    while seen:
        yield from seen


def dropwhile(predicate, iterable):
    is_dropping = True
    for x in iterable:
        is_dropping = is_dropping and bool(predicate(x))
        if not is_dropping:
            yield x


def filterfalse(predicate, iterable):
    for x in iterable:
        if not (x if predicate is None else predicate(x)):
            yield x


def groupby(iterable, key=None):
    return _groups(iter(iterable), key)


def _has_next(source, key, waiting):
    """Whether there is another item. If so it is in `waiting`, with its key."""
    if not _size(waiting):
        for x in source:
            _push(waiting, (x if key is None else key(x), x))
            break
    return _size(waiting) > 0


def _groups(source, key):
    """All groups read the one source, so a group gives no more once the next has been asked for."""
    waiting, turn = _new(1), [0]
    while _has_next(source, key, waiting):
        name = _at(waiting, 0)[0]
        yield name, _running(_group(source, key, waiting, name, turn, _at(turn, 0)))
        _store(turn, 0, _at(turn, 0) + 1)
        while _has_next(source, key, waiting) and _at(waiting, 0)[0] == name:
            _truncate(waiting, 0)


def _group(source, key, waiting, name, turn, own):
    while _at(turn, 0) == own and _has_next(source, key, waiting) and _at(waiting, 0)[0] == name:
        x = _at(waiting, 0)[1]
        _truncate(waiting, 0)
        yield x


def islice(iterable, first, stop=_absent, step=None):
    if _is(stop, "absent"):
        return islice(iterable, 0, first)
    start = 0 if first is None else _whole(first)
    stride = 1 if step is None else _whole(step)
    if start < 0 or stride < 1 or stop is not None and stop < 0:
        _fail("`islice` takes no negative place, and no step below 1", "slice a list instead")
    return _sliced(iterable, start, stop if stop is None else max(start, _whole(stop)), stride)


def _sliced(iterable, start, stop, step):
    place = 0
    if stop != 0:
        for x in iterable:
            if place >= start and (place - start) % step == 0:
                yield x
            place += 1
            if place == stop:
                return


def pairwise(iterable):
    last = _new(1)
    for x in iterable:
        if _size(last):
            yield _at(last, 0), x
        _truncate(last, 0)
        _push(last, x)


def _itertools_repeat(object, times=_absent):
    if _is(times, "absent"):
        while True:
            yield object
    for _ in range(times):
        yield object


def starmap(function, iterable):
    for arguments in iterable:
        yield function(*arguments)


def takewhile(predicate, iterable):
    for x in iterable:
        if not predicate(x):
            return
        yield x


def zip_longest(first, second, *, fillvalue=None):
    a, b = iter(first), iter(second)
    while True:
        x, y = list(islice(a, 1)), list(islice(b, 1))
        if not x and not y:
            return
        yield x[0] if x else fillvalue, y[0] if y else fillvalue

"""The methods of `str`, and numbers to and from text."""


def _matches(text, part, place):
    if place < 0 or place + _size(part) > _size(text):
        return False
    for i in range(_size(part)):
        if _at(text, _plus(place, i)) != _at(part, i):
            return False
    return True


@_shared
def _find(text: str, part: str, start):
    for place in range(start, _size(text) - _size(part) + 1):
        if _matches(text, part, place):
            return place
    return -1


def _tail(text: str, start, stop):
    return text if start is None and stop is None else text[start:stop]


def _is_past(text, start, stop):
    """Whether a window starts after it ends, so that not even "" is in it."""
    if start is None:
        return False
    return start > len(text) or _bound(start, len(text), 0, 0) > _bound(
        stop, len(text), len(text), 0
    )


def _has_affix(text: str, affix, at_end):
    if _is(affix, "str"):
        part = _row(affix)
        return _matches(text, part, _size(text) - _size(part) if at_end else 0)
    if not _is(affix, "tuple"):
        _refuse("a str or a tuple of them is due here, not {0}", "use `str(...)`", affix)
    for each in affix:
        if _has_affix(text, each, at_end):
            return True
    return False


def _str_startswith(text, prefix, start=None, stop=None):
    return not _is_past(text, start, stop) and _has_affix(_tail(text, start, stop), prefix, False)


def _str_endswith(text, suffix, start=None, stop=None):
    return not _is_past(text, start, stop) and _has_affix(_tail(text, start, stop), suffix, True)


def _str_count(whole, part, start=None, stop=None):
    if _is_past(whole, start, stop):
        return 0
    text = _tail(whole, start, stop)
    if _is(part, "str") and _is(part, "word"):
        return _sequence_count(text, part)
    count = 0
    place = _find(text, part, 0)
    while place >= 0:
        count += 1
        place = _find(text, part, place + max(len(part), 1))
    return count


def _str_index(text, part):
    place = _find(text, part, 0)
    if place < 0:
        _fail("this text is not in the str", "test with `in` first")
    return place


def _str_isdigit(text):
    for c in text:
        if not "0" <= c <= "9":
            if _character_class(c) & 4:
                _fail("`isdigit` knows only the digits 0 to 9", 'test with `in "..."`')
            return False
    return len(text) > 0


def _str_islower(text):
    classes = 0
    for c in text:
        classes |= _character_class(c)
    if classes & 16:
        _fail("versions of Python disagree on the case of a letter here", 'test with `in "..."`')
    return classes & 3 == 1


def _push_text(out, text):
    if not _is(text, "str"):
        _refuse("`join` takes strs, not {0}", "use `map(str, ...)`", text)
    for c in text:
        _push(out, c)


def _str_join(separator, texts):
    out = _new(16)
    is_first = True
    for text in texts:
        if not is_first:
            _push_text(out, separator)
        _push_text(out, text)
        is_first = False
    return _as_str(out)


@_shared
def _str_replace(text: str, old: str, new: str, count: int = -1):
    out = _new(_size(text))
    done = 0
    place = _find(text, old, 0)
    while place >= 0 and count != 0:
        _push_run(out, text, done, place)
        _push_all(out, new)
        done = place + _size(old)
        place = _find(text, old, place + max(_size(old), 1))
        count -= count > 0
    _push_run(out, text, done, _size(text))
    return _as_str(out)


def _str_split(text: str, sep=None, maxsplit: int = -1):
    return list(_words(text, maxsplit) if sep is None else _pieces(text, sep, maxsplit))


@_shared
def _pieces(text, separator: str, most):
    if not separator:
        _fail("the separator is empty", "`list(text)` gives the characters")
    out = []
    done = 0
    while len(out) != most and (place := _find(text, separator, done)) >= 0:
        out.append(text[done:place])
        done = place + len(separator)
    out.append(text[done:])
    return _as_tuple(out)


@_shared
def _words(text, most):
    out = []
    i = 0
    while i < len(text):
        start = i
        while i < len(text) and not _character_class(text[i]) & 8:
            i += 1
        if i > start:
            if len(out) == most:
                i = len(text)
            out.append(text[start:i])
        i += 1
    return _as_tuple(out)


@_shared
def _digits(n, base):
    """The digits of the magnitude of `n`, for a base up to 10."""
    out = _new(20)
    while True:
        digit = n % base if n >= 0 else -(n % -base)
        n = n // base + (n < 0 and digit > 0)
        _push(out, _character(_word("0") + digit))
        if n == 0:
            return _as_str(out[::-1])


@_shared
def _parse(whole: str, base):
    if not 2 <= base <= 36:
        _fail("the base {0} is not from 2 to 36", "name a base in that range", base)
    words = _words(whole, -1)
    text = words[0] if len(words) == 1 else ""
    sign = -1 if text.startswith("-") else 1
    text = text[text.startswith(("-", "+")) :]
    marker = "b" if base == 2 else "o" if base == 8 else "x" if base == 16 else "A"
    # No character has a capital as its lower case, so the other bases have no prefix.
    has_prefix = len(text) > 2 and text[0] == "0" and _word(text[1]) | 32 == _word(marker)
    number = 0
    is_whole = False
    may_separate = has_prefix
    for c in text[2 * has_prefix :]:
        letter = (_word(c) | 32) - _word("a")
        digit = _word(c) - _word("0") if "0" <= c <= "9" else letter + 10 if letter >= 0 else base
        is_whole = digit < base
        if not is_whole and (c != "_" or not may_separate):
            break
        if is_whole:
            number = number * base + sign * digit
        may_separate = is_whole
    if not is_whole:
        _fail("this text is not a number in base {0}", "test with `isdigit()` first", base)
    return number

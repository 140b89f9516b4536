"""Values to and from text."""


def chr(code: int):
    if not 0 <= code < 0x110000 or 0xD800 <= code < 0xE000:
        _fail("{0} is the code of no character", "keep it from 0 to 55295", code)
    return _character(code)


def ord(c: str):
    if len(c) != 1:
        _fail("`ord` takes one character, not {0}", "index the str first", len(c))
    return _word(c[0])


def bin(n: int):
    return ("-0b" if n < 0 else "0b") + _digits(n, 2)


def oct(n: int):
    return ("-0o" if n < 0 else "0o") + _digits(n, 8)


def hex(n: int):
    return ("-0x" if n < 0 else "0x") + _digits(n, 16)


def str(x=""):
    if _is(x, "optional"):
        return "None" if x is None else str(_present(x))
    return x if _is(x, "str") else repr(x)


def repr(x):
    if _is(x, "optional") or _is(x, "None"):
        return "None" if x is None else repr(_present(x))
    if _is(x, "str"):
        if not all(" " <= c <= "~" and c != "'" and c != "\\" for c in x):
            _fail("showing a str that needs escapes is outside the subset", "join the strs instead")
        return "'" + x + "'"
    if _is(x, "number") and not _is(x, "float"):
        if _holds_bool(x):
            return "True" if x else "False"
        return "-" + _digits(x, 10) if x < 0 else _digits(x, 10)
    if not _is(x, "list") and not _is(x, "tuple") or _is(x, "named"):
        _refuse(
            "`str` of {0} is outside the subset",
            'use `str` on an int, as in `"".join(map(str, items))`',
            x,
        )
    items = ", ".join(map(repr, x))
    return "[" + items + "]" if _is(x, "list") else "(" + items + (",)" if len(x) == 1 else ")")


def format(x, spec: str = ""):
    if not spec:
        return str(x)
    if _is(x, "str"):
        return _laid_out("", x, spec.removesuffix("s"), "<")
    base = 2 if spec[-1] == "b" else 8 if spec[-1] == "o" else 16 if spec[-1] == "x" else 10
    layout = spec[:-1] if spec[-1] in "bodx" else spec
    return _laid_out("-" if _whole(x) < 0 else "", _digits(x, base), layout, ">")


@_shared
def _laid_out(sign: str, text: str, layout: str, usual):
    """Pads a text by a format of the form `[[fill]align][0][width]`."""
    skipped = 2 if layout[1:2] in ("<", ">", "^") else int(layout[:1] in ("<", ">", "^"))
    width = layout[skipped:]
    if not all("0" <= c <= "9" for c in width):
        _fail("this format is outside the subset", "use an alignment, a width, and `b`, `o` or `x`")
    fill = layout[0] if skipped == 2 else "0" if width.startswith("0") else " "
    room = max(int("0" + width) - len(sign) - len(text), 0)
    if not skipped and fill == "0" and usual == ">":
        return sign + fill * room + text
    side = layout[skipped - 1] if skipped else usual
    before = room if side == ">" else room // 2 if side == "^" else 0
    return _padded(sign + text, before, room - before, fill)


@_shared
def _digits(n: int, base):
    """The digits of the magnitude of `n`, for a base up to 36."""
    out = _new(20)
    while True:
        digit = n % base if n >= 0 else -(n % -base)
        n = n // base + (n < 0 and digit > 0)
        _push(out, _character(digit + (_word("0") if digit < 10 else _word("a") - 10)))
        if n == 0:
            return _as_str(out[::-1])


@_shared
def _parse(whole: str, base):
    if not 2 <= base <= 36:
        _fail("the base {0} is not from 2 to 36", "name a base in that range", base)
    if base == 10 and 0 < len(whole) < 19 and all("0" <= c <= "9" for c in whole):
        return reduce(lambda total, c: 10 * total + _word(c) - _word("0"), whole, 0)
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

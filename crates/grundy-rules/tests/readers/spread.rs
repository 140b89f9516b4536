//! Which starts and formulas are read as working on each item of a collection alike.

use grundy_core::logic::Var;
use grundy_core::{Convention, Quantity, Source};
use grundy_rules::Field::{Argument, Item};
use grundy_rules::{Cases, Field, Opening, RuleFile, Spread, with_stack};

use crate::reading::budget;

const PAIRS: &str = "return Sum(*((h, k) for h in heaps))";

/// A game on `(n, k)`, with these lines as its `start`.
fn file(helpers: &str, heaps: &str, lines: &str) -> RuleFile {
    let text = format!(
        "from grundy import Bag, Sum, xor\n{helpers}\n\
         def start(k, heaps: {heaps}, other):\n    {}\n\
         def moves(n, k):\n    yield from ((i, k) for i in range(n))\n",
        lines.replace('\n', "\n    ")
    );
    RuleFile::parse(Source::file("rules.py", text), &budget()).unwrap()
}

fn fields(helpers: &str, heaps: &str, lines: &str) -> Option<Vec<Field>> {
    let rules = file(helpers, heaps, lines).compile(Convention::Normal, &budget()).expect(lines);
    match with_stack(|| rules.logic(&budget())) {
        Ok(ref logic) if let Opening::Spread(spread) = &logic.opening => {
            Some(spread.fields.clone())
        }
        other => {
            assert!(other.expect_err(lines).to_string().starts_with("`heaps` (line"), "{lines}");
            None
        }
    }
}

#[test]
fn every_spelling_of_a_part_for_each_item_is_read() {
    for (helpers, lines) in [
        ("", PAIRS),
        ("", "return Sum(*[(h, k) for h in heaps])"),
        ("", "return Sum(*tuple((h, k) for h in list(heaps)))"),
        ("", "return Sum(*sorted([h, k] for h in sorted(heaps)))"),
        ("", "return Sum(*map(lambda h: (h, k), heaps))"),
        ("", "return Sum(*(Sum((h + 1 - 1, k)) for h in heaps))"),
        ("", "parts = [(h, k) for h in heaps]\nwhole = Sum(*parts)\nreturn whole"),
        ("", "parts = ((h, k) for h in heaps)\nreturn Sum(*parts)"),
        ("", "a = (h for h in heaps)\nb = ((h, k) for h in a)\nreturn Sum(*b)"),
        ("", "parts = []\nfor h in heaps:\n    parts.append((h, k))\nreturn Sum(*parts)"),
        (
            "def part(a, b):\n    pair = b, a\n    return pair",
            "return Sum(*(part(k, h) for h in heaps))",
        ),
        ("def each(row, k):\n    for h in row:\n        yield h, k", "return Sum(*each(heaps, k))"),
        ("from grundy import Sum as Parts", "return Parts(*((h, k) for h in heaps))"),
        ("import grundy", "return grundy.Sum(*((h, k) for h in heaps))"),
    ] {
        for heaps in ["Bag", "tuple[int, ...]", "frozenset[int]"] {
            assert_eq!(fields(helpers, heaps, lines), Some(vec![Item(0), Argument(0)]), "{lines}");
        }
    }
    let pairs = "tuple[tuple[int, int], ...]";
    assert_eq!(fields("", pairs, "return Sum(*heaps)"), Some(vec![Item(0), Item(1)]));
    assert_eq!(
        fields("", pairs, "return Sum(*(p[::-1] for p in heaps))"),
        Some(vec![Item(1), Item(0)])
    );
}

#[test]
fn a_start_that_does_anything_else_is_not() {
    let shadow = "import grundy\ndef Sum(*parts):\n    return grundy.Sum(*parts[1:])";
    assert_eq!(fields(shadow, "Bag", PAIRS), None);
    for lines in [
        "return Sum(*((h, k) for h in heaps if h < 10**9))",
        "return Sum(*((h, k) for h in heaps if k))",
        "return Sum(*{(h, k) for h in heaps})",
        "return Sum(*((h, k) for h in set(heaps)))",
        "return Sum(*((h, k) for h in tuple(heaps)[1:]))",
        "return Sum(*((h, k) for h in heaps), (1, k))",
        "return Sum((1, k), *((h, k) for h in heaps))",
        "return Sum(*((h, k) for h in [*heaps, *heaps]))",
        "return Sum(*((h, k) for h in heaps for _ in range(2)))",
        "return Sum(*((h, k) for h in heaps for _ in range(k)))",
        "return Sum(*((h, k) for _ in range(k) for h in heaps))",
        "return Sum(*((h, k) for _ in heaps for h in heaps))",
        "return Sum(*((h + 1, k) for h in heaps))",
        "return Sum(*((h if h < 10**9 else 0, k) for h in heaps))",
        "return Sum(*((h, len(heaps)) for h in heaps))",
        "return Sum(*((h, i) for i, h in enumerate(heaps)))",
        "return Sum(*((h, k + 0 * (9 // h)) for h in heaps))",
        "return Sum(*((h, k) for h in heaps)) if k else Sum()",
        "assert k\nreturn Sum(*((h, k) for h in heaps))",
        "parts = [(h, k) for h in heaps]\nparts.pop()\nreturn Sum(*parts)",
        "parts = ((h, k) for h in heaps)\nlist(parts)\nreturn Sum(*parts)",
        "parts = []\nfor h in heaps:\n    parts.append((h, k))\n    k = h\nreturn Sum(*parts)",
        "out = []\nparts = ((h + len(out), k) for h in heaps)\nfor p in parts:\n    out.append(p)\nreturn Sum(*out)",
    ] {
        for heaps in ["Bag", "frozenset[int]"] {
            assert_eq!(fields("", heaps, lines), None, "{lines}");
        }
    }
}

fn term(helpers: &str, text: &str, quantity: Quantity) -> Option<Cases> {
    let file = file(helpers, "Bag", PAIRS);
    let rules = file.compile(Convention::Normal, &budget()).unwrap();
    let formula = file.formula(text, rules.arguments(), quantity, Convention::Normal, &budget());
    let spread = Spread { collection: 1, width: 1, fields: vec![Item(0), Argument(0)] };
    with_stack(|| formula.expect(text).logic_of_each_part(&spread, &budget())).expect(text)
}

#[test]
fn every_spelling_of_an_xor_gives_its_term() {
    let by_hand =
        "def total(row, k):\n    t = 0\n    for h in row:\n        t ^= h % 4 + k\n    return t";
    for (helpers, text) in [
        ("", "xor(h % 4 + k for h in heaps)"),
        ("", "xor(tuple([h % 4 + k for h in sorted(heaps)]))"),
        ("", "xor(r + k for r in [h % 4 for h in heaps])"),
        ("", "xor(map(lambda é: (r := é % 4) + k, heaps))"),
        ("from grundy import xor as nim_sum", "nim_sum(h % 4 + k for h in heaps)"),
        ("def total(row):\n    t = xor(row)\n    return t", "total(h % 4 + k for h in heaps)"),
        (by_hand, "total(heaps, k)"),
    ] {
        let truths = [format!("{text} == 0"), format!("not {text}"), format!("0 == {text}")];
        let truths = truths.iter().map(|text| (&**text, Quantity::Outcome));
        for (text, quantity) in truths.chain([(text, Quantity::Value)]) {
            let cases = term(helpers, text, quantity).expect(text).cases;
            let at = |var: Var| [7, 10].get(var as usize).map(|&number| number.into());
            let values: Vec<_> = cases.iter().map(|(_, value)| value.at(&at)).collect();
            assert_eq!(values, [Some(13.into())], "{text}");
        }
    }
}

#[test]
fn a_formula_that_is_nearly_an_xor_gives_none() {
    let shadow = "def xor(row):\n    return sum(row)";
    let from_one = "def total(row):\n    t = 1\n    for h in row:\n        t ^= h\n    return t";
    for (helpers, text) in [
        (shadow, "xor(heaps)"),
        (from_one, "total(heaps)"),
        ("", "xor(h for h in heaps if h < 10**9)"),
        ("", "xor(set(heaps))"),
        ("", "xor(heaps[1:])"),
        ("", "xor(heaps + heaps)"),
        ("", "xor(heaps) ^ xor(heaps)"),
        ("", "xor(heaps) % 2**64"),
        ("", "xor(h + other for h in heaps)"),
        ("", "xor(h + len(heaps) for h in heaps)"),
        ("", "xor(xor(heaps) for h in heaps)"),
        ("", "xor(xor(h - g + h for g in heaps) for h in heaps)"),
        ("", "xor(h + 0 * (k := h) for h in heaps) + 0 * k"),
        ("", "(xor(heaps) if k else 0)"),
        ("", "k"),
    ] {
        assert!(term(helpers, text, Quantity::Value).is_none(), "{text}");
        assert!(term(helpers, &format!("{text} == 0"), Quantity::Outcome).is_none(), "{text}");
    }
    for text in ["xor(heaps)", "xor(heaps) != 0", "xor(heaps) == 1", "not xor(heaps) == 0"] {
        assert!(term("", text, Quantity::Outcome).is_none(), "{text}");
    }
    assert!(term("", "xor(heaps) == 0", Quantity::Value).is_none());
}

use grundy_core::{Budget, Convention, Source};

use crate::ir::{Action, Entry, Flavour, Function, Stmt, Ty};
use crate::{RuleFile, Rules};

fn compile(parameters: &str, lines: &str) -> Rules {
    let lines = lines.replace('\n', "\n    ");
    let text = format!(
        "from grundy import *\nfrom math import prod\ndef moves({parameters}):\n    {lines}\n    yield from ()\n"
    );
    let budget = Budget::new(1 << 30);
    let file = RuleFile::parse(Source::file("rules.py", text), &budget).unwrap();
    file.compile(Convention::Normal, &budget).unwrap()
}

fn moves(rules: &Rules) -> &Function {
    &rules.program.functions[rules.program.entries[Entry::Moves as usize]]
}

/// The action of each fold, and whether it has a filter.
fn folds(lines: &str) -> Vec<(Action, bool)> {
    let (rules, mut found) = (compile("row: tuple[int, ...]", lines), Vec::new());
    for statement in &moves(&rules).body {
        statement.walk(&mut |each| {
            if let Stmt::Fold(fold) = each {
                found.push((fold.step.action, !fold.filter.is_empty()));
            }
        });
    }
    found
}

#[test]
fn a_fold_is_one_node_however_it_is_spelt() {
    use Action::*;
    for (lines, fold) in [
        ("assert xor(row)", (Xor, false)),
        ("assert xor(map(abs, row))", (Xor, false)),
        ("t = 0\nfor x in row:\n    t = x % 3 ^ t\nassert t", (Xor, false)),
        ("assert sum(x * x for x in row if x > 2)", (Add, true)),
        ("assert row.count(2)", (Add, false)),
        (
            "t = 0\nfor x in row:\n    if x & 1:\n        continue\n    t += 1\nassert t",
            (Add, true),
        ),
        ("assert prod(row)", (Multiply, false)),
        ("assert max(x for x in row if x & 1)", (KeepLargest, true)),
        ("assert min(row, key=lambda x: x % 3)", (KeepSmallest, false)),
        ("m = 0\nfor x in row:\n    m = max(m, x)\nassert m", (Max, false)),
        ("m = 9\nfor x in row:\n    m = min(x - 1, m)\nassert m", (Min, false)),
        ("assert any(x > 2 for x in row)", (Find, true)),
        ("assert all(row)", (Find, true)),
        ("assert [x + 1 for x in row if x]", (Append, true)),
        ("out = []\nfor x in row:\n    out.append(x if x else 1)\nassert out", (Append, false)),
        ("assert {x // 2 for x in row}", (Include, false)),
    ] {
        assert_eq!(folds(lines), [fold], "{lines}");
    }
}

#[test]
fn a_loop_whose_rounds_depend_on_each_other_is_no_fold() {
    for lines in [
        "t = 0\nfor x in row:\n    t ^= x + t\nassert t",
        "t = i = 0\nfor x in row:\n    i += 1\n    t += i * x\nassert t",
        "t = 0\nfor x in row:\n    if x > 3:\n        break\n    t += x\nassert t",
        "t = 0\nfor x in row:\n    t += x\nassert t + x",
        "out = []\nfor x in row:\n    out.append(len(out))",
        "out = []\nsame = out if row else []\nfor x in row:\n    out.append(len(same))",
        "left = [1, 2, 3]\nassert sum(left.pop() for x in row)",
    ] {
        assert_eq!(folds(lines), [], "{lines}");
    }
}

#[test]
fn variables_keep_their_types() {
    let rules = compile(
        "heaps: Bag, cells: frozenset[tuple[int, bool]], word: str",
        "pairs = [(c, {1}) for c in word]\nassert pairs and len(heaps) < len(cells)",
    );
    let of = Ty::collection;
    let pair = Ty::Record([Ty::Character, of(Flavour::Set, Ty::Int)].into_iter().collect());
    let cell = Ty::Record([Ty::Int, Ty::Bool].into_iter().collect());
    let types: Vec<&Ty> = moves(&rules).variables.iter().map(|each| &each.ty).collect();
    assert_eq!(types[..3], [&of(Flavour::Bag, Ty::Int), &of(Flavour::Frozenset, cell), &Ty::str()]);
    assert!(types.contains(&&of(Flavour::List, pair)) && types.contains(&&Ty::Bool));
    assert!(!types.iter().any(|ty| ty.any(&|inner| matches!(inner, Ty::Open(..)))));
}

//! Shortens a term that agrees with the table, for as long as it still does.

use grundy_codegen::length;
use grundy_terms::compose::{compare, join, nodes};
use grundy_terms::{Op, Term};

use super::Data;

/// Longer terms are lists, which have nothing to shed.
const LONGEST: usize = 60;

pub(super) fn polished(term: Term, data: &Data<'_>) -> Term {
    let agrees = |term: &Term| data.mismatches(term).next().is_none();
    let mut best =
        Some(unordered(&term)).filter(|plain| *plain != term && agrees(plain)).unwrap_or(term);
    while nodes(&best) <= LONGEST
        && let Some(shorter) = variants(&best)
            .into_iter()
            .filter(|variant| length(variant) < length(&best))
            .find(agrees)
    {
        best = shorter;
    }
    best.rewritten(&|term| match term {
        Term::Apply(Op::Equal, sides) if sides[1] == Term::Int(0) => {
            compare(sides[0].clone(), Op::Equal, 0)
        }
        other => other,
    })
}

/// An equal term, as a person would write it, even if that is longer.
pub(super) fn idiomatic(term: Term) -> Term {
    let Term::Apply(op, operands) = &term else { return term };
    let mirrors = [(Op::Less, Op::Greater), (Op::LessOrEqual, Op::GreaterOrEqual)];
    let mirror = mirrors.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == *op);
    match (op, &operands[..]) {
        (Op::Modulo, [Term::Apply(Op::BitAnd, pair), Term::Int(2)]) => {
            Term::Apply(Op::Multiply, pair.clone()).with(Op::Modulo, 2)
        }
        (
            Op::Equal | Op::NotEqual,
            [Term::Apply(Op::Min, least), Term::Apply(Op::Max, greatest)],
        ) if least == greatest && least.len() == 2 => Term::Apply(*op, least.clone()),
        (Op::Equal, [side, Term::Int(0)]) => low_bits_are_zero(side).unwrap_or(term),
        (_, [left @ Term::Argument(_), right @ Term::Apply(Op::Modulo, _)])
            if let Some((_, mirror)) = mirror =>
        {
            right.clone().with(mirror, left.clone())
        }
        _ => term,
    }
}

/// That `(a ^ b) % 4` or the like is 0, without the operation on bits.
fn low_bits_are_zero(remainder: &Term) -> Option<Term> {
    let Term::Apply(Op::Modulo, operands) = remainder else { return None };
    let [Term::Apply(op, pair), Term::Int(modulus)] = &operands[..] else { return None };
    let divides = |term: Term| term.with(Op::Modulo, *modulus).with(Op::Equal, 0);
    match (op, &pair[..]) {
        _ if modulus.count_ones() != 1
            || !pair.iter().all(|each| matches!(each, Term::Argument(_))) =>
        {
            None
        }
        (Op::BitOr | Op::Gcd, [_, _]) => Some(join(Op::And, pair.iter().cloned().map(divides))),
        (Op::BitXor, [a, b]) => Some(divides(
            a.clone().with(if *modulus == 2 { Op::Add } else { Op::Subtract }, b.clone()),
        )),
        _ => None,
    }
}

/// The arguments in their own order, in place of their least, next and greatest.
fn unordered(term: &Term) -> Term {
    let are_arguments = |all: &[Term]| all.iter().all(|each| matches!(each, Term::Argument(_)));
    term.clone().rewritten(&|term| match &term {
        Term::Apply(Op::Min, all) if are_arguments(all) => all[0].clone(),
        Term::Apply(Op::Max, all) if are_arguments(all) => all[all.len() - 1].clone(),
        Term::Apply(Op::Index, parts) => match &parts[..] {
            [Term::Apply(Op::Sorted, row), Term::Int(place)]
                if matches!(row[0], Term::Apply(Op::Tuple, _)) =>
            {
                row[0].inner().nth(*place as usize).unwrap_or(&term).clone()
            }
            _ => term,
        },
        _ => term,
    })
}

/// The terms in which one operation has given way to an operand, or has lost one.
fn variants(term: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    match term {
        Term::Apply(op, operands) => {
            let others = |i: usize| [&operands[..i], &operands[i + 1..]].concat();
            if matches!(op, Op::And | Op::Or) {
                found.extend((0..operands.len()).map(|i| join(*op, others(i))));
            } else if op.is_linear_or_logical()
                && !matches!(op, Op::Tuple | Op::Index | Op::In | Op::NotIn)
            {
                found.extend(
                    operands
                        .iter()
                        .filter(|operand| operand.is_truth() == term.is_truth())
                        .cloned(),
                );
            }
            for (i, operand) in operands.iter().enumerate() {
                found.extend(variants(operand).into_iter().map(|variant| {
                    let mut operands = operands.clone();
                    operands[i] = variant;
                    Term::Apply(*op, operands)
                }));
            }
        }
        Term::Each(each) => found.extend(variants(&each.body).into_iter().map(|body| {
            let mut each = each.clone();
            each.body = body;
            Term::Each(each)
        })),
        _ => {}
    }
    found
}

#[cfg(test)]
mod tests {
    use grundy_terms::{Interpreter, Value};

    use super::*;

    #[test]
    fn idioms_change_the_text_and_no_result() {
        let of = |op| Term::Argument(0).with(op, Term::Argument(1));
        let leaves =
            |op, modulus: i64, rest: i64| of(op).with(Op::Modulo, modulus).with(Op::Equal, rest);
        let terms = [
            leaves(Op::BitXor, 2, 0),
            leaves(Op::BitXor, 4, 0),
            leaves(Op::BitOr, 4, 0),
            leaves(Op::BitAnd, 2, 1),
            of(Op::Min).with(Op::Equal, of(Op::Max)),
            Term::Argument(0).with(Op::Greater, of(Op::Add).with(Op::Modulo, 3)),
        ];
        for term in terms {
            let plain = term.clone().rewritten(&idiomatic);
            assert_ne!(plain, term);
            for point in (0..144).map(|i| [i / 12 - 4, i % 12 - 4].map(Value::Int)) {
                let at = |term| Interpreter::default().at(term, &point);
                assert_eq!(at(&plain), at(&term));
            }
        }
    }
}

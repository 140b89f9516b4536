//! Ways to put terms together that leave them as a person would write them.

use grundy_core::{Kind, Parameter};

use crate::operations::Op;
use crate::term::{Binding, Each, Term};

/// How many leaves and operations a term has: its length, in any language.
pub fn nodes(term: &Term) -> usize {
    1 + term.inner().map(nodes).sum::<usize>()
}

/// The opposite of a truth.
pub fn not(term: Term) -> Term {
    let Term::Apply(op, mut operands) = term else {
        return match term {
            Term::Bool(truth) => Term::Bool(!truth),
            other => other.then(Op::Not),
        };
    };
    let opposites = [
        (Op::Equal, Op::NotEqual),
        (Op::Less, Op::GreaterOrEqual),
        (Op::LessOrEqual, Op::Greater),
        (Op::In, Op::NotIn),
        (Op::And, Op::Or),
        (Op::All, Op::Any),
    ];
    let opposite =
        opposites.iter().find_map(|&(a, b)| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == op));
    match (op, &mut operands[..]) {
        (Op::Not, _) => operands.remove(0),
        (Op::Equal, [Term::Apply(Op::Modulo, of), Term::Int(rest @ 0..2)])
            if of[1] == Term::Int(2) =>
        {
            *rest = 1 - *rest;
            Term::Apply(op, operands)
        }
        (Op::And | Op::Or, _) => {
            join(if op == Op::And { Op::Or } else { Op::And }, operands.into_iter().map(not))
        }
        (Op::All | Op::Any, [Term::Each(each)]) if each.body.is_truth() => {
            each.body = not(each.body.clone());
            Term::Apply(if op == Op::All { Op::Any } else { Op::All }, operands)
        }
        (Op::Choice, [test, yes, no]) => choice(test.clone(), not(yes.clone()), not(no.clone())),
        _ => match opposite.filter(|_| !matches!(op, Op::All | Op::Any)) {
            Some((_, opposite)) => Term::Apply(opposite, operands),
            None => Term::Apply(op, operands).then(Op::Not),
        },
    }
}

/// `And` or `Or` of any number of truths.
pub fn join(op: Op, truths: impl IntoIterator<Item = Term>) -> Term {
    let (neutral, mut all) = (op == Op::And, Vec::new());
    for truth in truths {
        match truth {
            Term::Bool(known) if known == neutral => {}
            Term::Bool(_) => return truth,
            Term::Apply(inner, operands) if inner == op => all.extend(operands),
            _ => all.push(truth),
        }
    }
    if all.len() > 1 { Term::Apply(op, all) } else { all.pop().unwrap_or(Term::Bool(neutral)) }
}

/// `yes if test else no`.
pub fn choice(test: Term, yes: Term, no: Term) -> Term {
    match (&yes, &no) {
        (Term::Bool(true), _) => join(Op::Or, [test, no]),
        (Term::Bool(false), _) => join(Op::And, [not(test), no]),
        (_, Term::Bool(true)) => join(Op::Or, [not(test), yes]),
        (_, Term::Bool(false)) => join(Op::And, [test, yes]),
        (Term::Apply(Op::Choice, _), _) if !matches!(no, Term::Apply(Op::Choice, _)) => {
            Op::Choice.of([not(test), no, yes])
        }
        _ => Op::Choice.of([test, yes, no]),
    }
}

/// A number compared with a constant.
pub fn compare(term: Term, op: Op, number: i64) -> Term {
    let is_none = number == 0 && matches!(op, Op::Equal | Op::LessOrEqual);
    match term {
        Term::Apply(Op::Sum | Op::Greatest, row) if is_none && is_of_truths(&row[0]) => {
            not(Term::Apply(Op::Any, row))
        }
        Term::Apply(Op::Sum | Op::Greatest, row) if is_none && is_of_remainders(&row[0]) => {
            let Some(Term::Each(each)) = row.into_iter().next() else { return Term::Bool(false) };
            let body = each.body.with(Op::Equal, 0);
            Term::Each(Box::new(Each { body, ..*each })).then(Op::All)
        }
        Term::Apply(Op::BitXor | Op::Subtract, pair)
            if is_none
                && op == Op::Equal
                && pair.iter().all(|side| !matches!(side, Term::Apply(Op::BitXor, _))) =>
        {
            Term::Apply(op, pair)
        }
        _ if term.is_truth() && is_none => not(term),
        _ => term.with(op, number),
    }
}

fn is_of_truths(row: &Term) -> bool {
    matches!(row, Term::Each(each) if each.body.is_truth())
}

fn is_of_remainders(row: &Term) -> bool {
    matches!(row, Term::Each(each) if each.binding != Binding::Running && matches!(each.body, Term::Apply(Op::Modulo, _)))
}

/// Whether the terms are, in order, one of these lists of numbers.
pub fn among(terms: &[Term], lists: &[Vec<i64>]) -> Term {
    match (terms, lists) {
        (_, []) => Term::Bool(false),
        ([term], [only]) => term.clone().with(Op::Equal, only[0]),
        ([term], _) => term.clone().with(Op::In, Term::tuple(lists.iter().map(|list| list[0]))),
        (_, [only]) => join(
            Op::And,
            terms.iter().zip(only).map(|(term, &number)| term.clone().with(Op::Equal, number)),
        ),
        _ => {
            let lists = lists.iter().map(|list| Term::tuple(list.iter().copied())).collect();
            Op::In.of([Term::Apply(Op::Tuple, terms.into()), Term::Apply(Op::Tuple, lists)])
        }
    }
}

/// Whether `term % period` is one of these remainders, which rise.
pub fn has_remainder(term: &Term, period: i64, remainders: &[i64]) -> Term {
    let (phase, count) = (term.clone().with(Op::Modulo, period), remainders.len() as i64);
    let lists = |remainders: &[i64]| remainders.iter().map(|&rest| vec![rest]).collect::<Vec<_>>();
    match remainders {
        _ if count == 0 || count == period => Term::Bool(count > 0),
        [_] => among(&[phase], &lists(remainders)),
        [0, .., last] if *last == count - 1 && count < period - 1 => phase.with(Op::Less, count),
        [first, ..] if *first == period - count && *first > 1 => {
            phase.with(Op::GreaterOrEqual, *first)
        }
        [first, .., last] if last - first == count - 1 && count > 3 && count < period - 3 => join(
            Op::And,
            [phase.clone().with(Op::GreaterOrEqual, *first), phase.with(Op::LessOrEqual, *last)],
        ),
        _ if 2 * count <= period => among(&[phase], &lists(remainders)),
        _ => {
            let others: Vec<i64> =
                (0..period).filter(|rest| remainders.binary_search(rest).is_err()).collect();
            not(among(&[phase], &lists(&others)))
        }
    }
}

/// A sum of multiples of terms and a constant, with what is added before what is subtracted.
pub fn linear(multiples: impl IntoIterator<Item = (i64, Term)>, constant: i64) -> Term {
    // The least number has no opposite, so it is added as it is.
    let split =
        |number: i64| number.checked_abs().map_or((false, number), |size| (number < 0, size));
    let mut parts: Vec<(bool, Term)> = Vec::new();
    for (factor, term) in multiples.into_iter().filter(|&(factor, _)| factor != 0) {
        let (is_subtracted, size) = split(factor);
        let multiple = if size == 1 { term } else { Term::Int(size).with(Op::Multiply, term) };
        parts.push((is_subtracted, multiple));
    }
    parts.sort_by_key(|&(is_subtracted, _)| is_subtracted);
    match parts.first() {
        Some((false, _)) if constant == 0 => {}
        Some((false, _)) => {
            let (is_subtracted, size) = split(constant);
            parts.push((is_subtracted, Term::Int(size)));
        }
        _ => parts.insert(0, (false, Term::Int(constant))),
    }
    let first = parts.remove(0).1;
    parts.into_iter().fold(first, |total, (is_subtracted, part)| {
        total.with(if is_subtracted { Op::Subtract } else { Op::Add }, part)
    })
}

/// `term // divisor`.
pub fn divided(term: Term, divisor: i64) -> Term {
    if divisor == 1 { term } else { term.with(Op::Divide, divisor) }
}

/// `body` for each item of `over`, or just `over` if the body is the item.
pub fn mapped(over: Term, binding: Binding, body: Term) -> Term {
    if body == Term::Item(0) && matches!(binding, Binding::Item | Binding::Numbered) {
        return over;
    }
    over.each_with(binding, body)
}

/// A term for each number in these parameters.
pub fn numbers_in(parameters: &[Parameter]) -> Vec<Term> {
    fn within(term: Term, kind: &Kind) -> Vec<Term> {
        let Kind::Record(fields) = kind else { return vec![term] };
        (0..)
            .zip(fields)
            .flat_map(|(place, field)| {
                within(term.clone().with(Op::Index, Term::Int(place)), field)
            })
            .collect()
    }
    parameters
        .iter()
        .enumerate()
        .flat_map(|(place, each)| within(Term::Argument(place), &each.kind))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluate::Interpreter;
    use crate::value::Value;

    #[test]
    fn a_linear_form_keeps_the_sign_of_the_least_number() {
        for (factor, constant) in [(i64::MIN, 5), (5, i64::MIN), (-3, 5), (5, -3)] {
            let term = linear([(factor, Term::Argument(0))], constant);
            assert_eq!(Interpreter::default().at(&term, &[Value::Int(1)]), Some(factor + constant));
        }
    }
}

//! Puts the shortest piece that does as well in place of each piece of a long law.

use grundy_codegen::length;
use grundy_core::{Budget, Result};
use grundy_terms::{Interpreter, Op, Term};

use super::atoms::Atoms;
use super::bank::Bank;
use super::bits::Bits;
use super::column::{Column, column, narrowed};
use super::grammar::Facts;
use super::leaves::leaves;
use super::polish::tidy;
use super::{Data, Effort};

/// How many pieces that suit are compared by their length.
const MAX_CHOICES: usize = 12;

/// The numbers and truths in a term that no row depends on, outermost first.
fn pieces(term: &Term) -> Vec<&Term> {
    match term {
        Term::Apply(op, operands) if !op.takes_a_row() && !matches!(op, Op::In | Op::NotIn) => {
            [term].into_iter().chain(operands.iter().flat_map(pieces)).collect()
        }
        Term::Apply(..) => vec![term],
        _ => Vec::new(),
    }
}

fn replaced(law: &Term, piece: &Term, other: &Term) -> Term {
    match law {
        _ if std::ptr::eq(law, piece) => other.clone(),
        Term::Apply(op, operands) => {
            Term::Apply(*op, operands.iter().map(|own| replaced(own, piece, other)).collect())
        }
        _ => law.clone(),
    }
}

pub(super) fn shorter(
    mut law: Term,
    data: &Data<'_>,
    facts: &Facts,
    effort: Effort,
    pinned: &[usize],
    budget: &Budget,
) -> Result<Term> {
    let points = data.select(pinned);
    let bank = Bank::new(
        data,
        leaves(data, &points, (facts, effort.reach), &[], budget)?,
        effort.terms,
        budget,
    )?;
    let (atoms, mut interpreter) =
        (Atoms::new(&bank, effort.atoms, budget)?, Interpreter::default());
    let mut results = |term: &Term| {
        column(points.iter().map(|&point| narrowed(interpreter.at(term, data.points[point])?)))
    };
    'again: loop {
        for piece in pieces(&law) {
            budget.check()?;
            let Some(own) = results(piece) else { continue };
            let mut choices: Vec<Term> = if piece.is_truth() {
                let [yes, no] =
                    [true, false].map(|truth| results(&replaced(&law, piece, &Term::Bool(truth))));
                let differ =
                    |(yes, no): (Column, Column)| Bits::from_fn(|point| yes[point] != no[point]);
                let (care, holds) = (
                    yes.zip(no).map_or(!Bits::default(), differ),
                    Bits::from_fn(|point| own[point] != 0),
                );
                let all = (0..atoms.sets.len()).flat_map(|atom| {
                    [(atom, true, atoms.sets[atom]), (atom, false, !atoms.sets[atom])]
                });
                all.filter(|&(.., set)| set & care == holds & care)
                    .take(MAX_CHOICES)
                    .map(|(atom, holds, _)| atoms.fit(atom, holds).term)
                    .collect()
            } else {
                let same = bank.columns.iter().position(|column| *column == own);
                same.map(|term| bank.entries[term].term.clone()).into_iter().collect()
            };
            choices = choices.iter().map(|other| tidy(replaced(&law, piece, other))).collect();
            choices.retain(|other| length(other) < length(&law));
            choices.sort_by_cached_key(length);
            if let Some(other) =
                choices.into_iter().find(|other| data.mismatches(other).next().is_none())
            {
                law = other;
                continue 'again;
            }
        }
        return Ok(law);
    }
}

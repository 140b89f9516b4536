//! Looks for the form of a law that is easiest to read.
//!
//! The search for a law weighs a term by how likely it is, and what leads to a law soonest is often not
//! how a person would put it. So this one weighs terms by their text. It fits the table anew, and then
//! puts the shortest piece that does as well in place of each piece.

use grundy_codegen::length;
use grundy_core::{Budget, Result};
use grundy_terms::{Interpreter, Op, Term};

use super::atoms::Atoms;
use super::bank::Bank;
use super::bits::Bits;
use super::column::{Column, column, narrowed};
use super::effort::{Effort, FOR_READING};
use super::exceptions::{Verdict, judge};
use super::leaves::leaves;
use super::numbers::Numbers;
use super::polish::{polished, price, reading_length, tidy};
use super::structure::Structure;
use super::tree::Tree;
use super::truths::Truths;
use super::{Data, Leads};

/// A law up to each of these lengths is not worth the next effort.
const PLAIN: [usize; 2] = [24, 64];
/// A form must save a quarter of the characters, or this many.
const MIN_GAIN: usize = 12;
/// How many characters weigh as much as a bit.
const CHARACTERS_PER_BIT: usize = 5;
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

/// The plainest form that is found of a law. It agrees with the table, and need not be the same law.
pub(crate) fn plainest(
    mut law: Term,
    data: &Data<'_>,
    leads: &Leads,
    budget: &Budget,
) -> Result<Term> {
    for (plain, effort) in PLAIN.into_iter().zip(FOR_READING) {
        if length(&law) > plain && !data.has_only_numbers() {
            law = plainer(law, data, effort, &leads.pinned, budget)?;
        }
    }
    Ok(law)
}

fn plainer(
    law: Term,
    data: &Data<'_>,
    effort: Effort,
    pinned: &[usize],
    budget: &Budget,
) -> Result<Term> {
    let (points, facts) = (data.select(pinned), Structure::of_rows(data, 0, budget)?.facts);
    let Some(targets) = column(points.iter().map(|&point| narrowed(data.targets[point]))) else {
        return Ok(law);
    };
    let mut leaves = leaves(data, &points, (&facts, effort.reach), &[], budget)?;
    for (leaf, _) in &mut leaves {
        leaf.weight = 1 + (reading_length(&leaf.term) / CHARACTERS_PER_BIT) as u32;
    }
    leaves.sort_by_cached_key(|(leaf, _)| reading_length(&leaf.term));
    let bank = Bank::new(data, leaves, effort.terms, budget)?;
    let (atoms, all) = (Atoms::new(&bank, effort.atoms, budget)?, Bits::first(points.len()));
    let anew = if data.is_truth {
        let truths = Truths::new(Bits::from_fn(|i| targets[i] != 0), &bank, &atoms, budget);
        Tree::new(&truths, &atoms, effort, budget).best(all)?
    } else {
        Tree::new(&Numbers::new(&targets, &bank), &atoms, effort, budget).best(all)?
    };
    let mut best = polished(by_pieces(law.clone(), data, &points, &bank, &atoms, budget)?, data);
    if let Some(Verdict::Agrees(other)) = anew.map(|fit| judge(fit.term, data)) {
        let other = polished(by_pieces(other, data, &points, &bank, &atoms, budget)?, data);
        best = std::cmp::min_by_key(best, other, price);
    }
    // Where little is gained, the likelier form says more.
    let is_a_gain = 4 * price(&best) <= 3 * price(&law) || price(&best) + MIN_GAIN <= price(&law);
    Ok(if is_a_gain && data.can_hoist(&best, false) { best } else { law })
}

fn by_pieces(
    mut law: Term,
    data: &Data<'_>,
    points: &[usize],
    bank: &Bank,
    atoms: &Atoms<'_>,
    budget: &Budget,
) -> Result<Term> {
    let mut interpreter = Interpreter::default();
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
            choices.retain(|other| price(other) < price(&law));
            choices.sort_by_cached_key(price);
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

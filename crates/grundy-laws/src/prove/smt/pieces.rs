//! Fits the round of a loop as a short sum of the law's own pieces.

use std::cmp::Reverse;

use grundy_core::logic::{BitOp, Counted, FoldKind, Function, Linear, Point, Symbol, With};
use grundy_core::{Budget, Result};
use grundy_proofs::syntax::TARGET;
use grundy_rules::{Shape, Word};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::sums::best_sums;

/// A position, and what `target` is there.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) point: &'a Point,
    pub(super) target: i64,
}

impl Place<'_> {
    pub(super) fn value_of(self, number: &Linear) -> Option<i32> {
        let value = number.at(&With(self.point, &[(TARGET, self.target.into())]))?;
        value.to_i32().filter(|own| own.abs() < 1 << 24)
    }
}

/// An xor, without the operands that it has twice.
fn without_pairs(xor: Linear) -> Linear {
    let (mut open, mut odd) = (vec![xor], Vec::new());
    while let Some(number) = open.pop() {
        match (number.lone_function(), odd.iter().position(|own| *own == number)) {
            (Some(Function::Bits(BitOp::Xor, a, b)), _) => open.extend([b.clone(), a.clone()]),
            (_, Some(place)) => drop(odd.remove(place)),
            _ => odd.push(number),
        }
    }
    odd.into_iter().fold(0.into(), Linear::xor)
}

/// The numbers that a round may be built from.
#[derive(Clone)]
pub(super) struct Pieces {
    plain: Vec<Linear>,
    /// The results of xors, and what they are xors of.
    xors: Vec<Linear>,
    xored: Vec<Linear>,
    radicands: Vec<BigInt>,
}

impl Pieces {
    /// The numbers of a position, its items at its ends and at some `rounds`, and the parts of a law.
    pub(super) fn new(shape: &Shape, law: &Linear, rounds: &[Linear]) -> Self {
        let numbers = shape
            .words()
            .into_iter()
            .filter_map(|word| if let Word::Number(own) = word { Some(own) } else { None });
        let plain =
            [1.into(), 2.into()].into_iter().chain(shape.variables()).chain(numbers).collect();
        let mut pieces = Self { plain, xors: Vec::new(), xored: Vec::new(), radicands: Vec::new() };
        pieces.add_from(law);
        // The partner of a heap in a pair of Beatty sequences is about a multiple of it.
        for (radicand, number) in
            pieces.radicands.iter().unique().cartesian_product(shape.variables())
        {
            let root = Function::Root(radicand.clone(), number.clone()).value();
            pieces.plain.extend([(root.clone() + number).quotient(&2.into()), root]);
        }
        let ends = shape
            .rows()
            .flat_map(|(length, ..)| [1, 2].map(|back| Linear::var(length) - back.into()));
        for index in rounds.iter().cloned().chain([0.into(), 1.into()]).chain(ends) {
            pieces.plain.extend((0..shape.columns()).map(|column| index.item_of(column)));
        }
        pieces.plain.extend(rounds.iter().cloned());
        pieces
    }

    /// Adds what a loop runs up to.
    pub(super) fn add_span(&mut self, span: &Linear) {
        self.plain.extend([span.clone() - 1.into(), span.clone(), span.quotient(&2.into())]);
    }

    fn add_from(&mut self, number: &Linear) {
        number.contains(&mut |symbol| {
            symbol
                .function()
                .filter(|_| symbol.is_closed())
                .into_iter()
                .for_each(|own| self.add(symbol, own));
            false
        });
    }

    fn add(&mut self, symbol: &Symbol, function: &Function) {
        let own = Linear::of(symbol.clone());
        match function {
            Function::Choice(..) if own.is_constant_by_cases() => return,
            Function::Remainder(of, modulus) => {
                self.plain.extend([of.quotient(modulus), modulus.clone().into()])
            }
            Function::Modulo(a, b) | Function::Quotient(a, b) => self.plain.extend([
                a.modulo(b),
                b.clone(),
                a.clone() - a.modulo(b),
                a.divided_by(b),
            ]),
            Function::Bits(BitOp::Xor, a, b) => {
                self.xors.push(own.clone());
                self.xored.extend([a.clone(), b.clone()]);
            }
            Function::Count(counted @ (Counted::Valuation(_) | Counted::BitCount), of) => {
                let base = if let Counted::Valuation(base) = *counted { base } else { 2 };
                let power = Function::LowestPower(of.clone(), base).value();
                self.plain.extend([of.divided_by(&power), power]);
            }
            Function::Root(radicand, _) => self.radicands.push(radicand.clone()),
            Function::Fold(fold) => {
                for index in grundy_smt::witnesses(fold) {
                    let (test, body) = fold.at_index(&index);
                    let mut note = |symbol: &Symbol| {
                        if let Some(Function::Item(_, place)) =
                            symbol.function().filter(|_| symbol.is_closed())
                        {
                            self.plain.push(place.clone());
                        }
                        false
                    };
                    _ = test.contains(&mut note) || body.contains(&mut note);
                    self.plain.push(index);
                    self.xored.extend((fold.kind() == FoldKind::Xor).then_some(body));
                }
                self.xors.extend((fold.kind() == FoldKind::Xor).then(|| own.clone()));
            }
            _ => {}
        }
        self.plain.push(own);
    }

    pub(super) fn all(mut self, has_target: bool) -> Vec<Linear> {
        let target = has_target.then(|| Linear::var(TARGET));
        let changes = self
            .xors
            .iter()
            .map(|own| target.iter().cloned().fold(own.clone(), Linear::xor))
            .collect_vec();
        let lowered = self
            .xored
            .iter()
            .cartesian_product(changes)
            .map(|(own, change)| without_pairs(own.clone().xor(change)));
        self.plain
            .extend(target.clone().into_iter().chain(lowered.collect_vec()).chain(self.xored));
        // Of those that seem equal, a witness is the one that the facts speak of.
        let rank = |own: &Linear| {
            (
                own.lone_fold().is_none_or(|fold| fold.kind() != FoldKind::First),
                own.size().ilog2() / 2,
            )
        };
        self.plain.into_iter().unique().sorted_by_key(rank).collect()
    }
}

/// The best `count` of about `reach` sums, or else of the pieces with a small constant, each with how many
/// places it serves. Each place comes with the rounds that suit it, rising.
pub(super) fn best_rounds(
    pieces: &[Linear],
    places: &[(Place<'_>, Vec<i32>)],
    (reach, count): (Option<usize>, usize),
    budget: &Budget,
) -> Result<Vec<(usize, Linear)>> {
    let column = |piece: &Linear| {
        places.iter().map(|(place, _)| place.value_of(piece)).collect::<Option<Vec<_>>>()
    };
    let pieces = pieces.iter().filter_map(|piece| Some((piece, column(piece)?)));
    let (pieces, columns): (Vec<_>, Vec<_>) = pieces.unique_by(|own| own.1.clone()).unzip();
    let allowed = places.iter().map(|own| &own.1[..]).collect_vec();
    let Some(reach) = reach else {
        let served = |(shift, place): (i32, usize)| {
            let suits = |(own, all): &(&i32, &&[i32])| all.binary_search(&(*own + shift)).is_ok();
            (
                columns[place].iter().zip(&allowed).filter(suits).count(),
                Reverse((shift.abs(), place)),
                shift,
            )
        };
        let best = [0, -1, 1, -2]
            .into_iter()
            .cartesian_product(0..pieces.len())
            .map(served)
            .filter(|own| own.0 > 0)
            .k_largest(count);
        return Ok(best
            .map(|(served, Reverse((_, place)), shift)| {
                (served, pieces[place].clone() + shift.into())
            })
            .collect());
    };
    let term = |factors: Vec<i32>| {
        pieces.iter().zip(factors).map(|(piece, factor)| piece.times(factor)).sum()
    };
    let best = best_sums(&columns, &allowed, (reach, count), budget)?;
    Ok(best.into_iter().map(|(served, factors)| (served, term(factors))).collect())
}

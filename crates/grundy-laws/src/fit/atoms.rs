//! Simple conditions on the terms of a bank, the lightest first, one for each set of points.

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Reservation, Result};
use grundy_terms::compose::{compare, linear, not};
use grundy_terms::{Interpreter, Op, Term, binary, unary};

use super::bank::{Bank, Column};
use super::bits::Bits;
use super::{Data, Fit};

const HEAVIEST: u32 = 24;

/// A condition on one term.
#[derive(Clone, Copy)]
enum Test {
    Equal(i32),
    AtMost(i32),
    /// A modulus and a remainder.
    Leaves(i32, i32),
    Is(Op),
    IsPower(i32),
}

/// Each test, with the weight that it adds.
fn tests() -> Vec<(Test, u32)> {
    let mut tests = vec![
        (Test::Equal(0), 1),
        (Test::Equal(1), 2),
        (Test::Equal(-1), 4),
        (Test::Leaves(2, 0), 3),
    ];
    tests.extend((2..=10).map(|number| (Test::Equal(number), if number < 4 { 3 } else { 6 })));
    tests.extend((-1..=10).map(|number| (Test::AtMost(number), if number < 4 { 3 } else { 6 })));
    tests.extend(
        [3, 4]
            .into_iter()
            .flat_map(|modulus| (0..modulus).map(move |rest| (Test::Leaves(modulus, rest), 5))),
    );
    tests.extend(
        [(Op::IsPrime, 4), (Op::IsSquare, 6), (Op::IsFibonacci, 6)]
            .map(|(op, weight)| (Test::Is(op), weight)),
    );
    tests.extend([3, 4, 5, 10].map(|base| (Test::IsPower(base), 8)));
    tests
}

#[derive(Clone)]
enum Recipe {
    Test(Test, usize),
    /// `Equal` or `LessOrEqual` of two terms, or `Modulo` for the second dividing the first.
    Pair(Op, usize, usize),
    Given(Box<Term>),
}

pub(super) struct Atoms<'a> {
    bank: &'a Bank,
    recipes: Vec<Recipe>,
    pub(super) weights: Vec<u32>,
    /// Where each holds.
    pub(super) sets: Vec<Bits>,
    /// The first word of each set, which is enough to pass over most.
    pub(super) heads: Vec<u64>,
    /// How many at the start came from a specialised fitter, out of the order of weights.
    pub(super) given: usize,
    _held: Reservation,
}

impl Test {
    fn set(self, column: &Column, (least, greatest): (i32, i32)) -> Option<Bits> {
        let holds = |result: Option<i64>| result == Some(1);
        Some(match self {
            Self::Equal(number) | Self::AtMost(number) if number < least || number > greatest => {
                return None;
            }
            Self::Equal(number) => Bits::from_fn(|i| column[i] == number),
            Self::AtMost(number) => Bits::from_fn(|i| column[i] <= number),
            _ if greatest - least < 4 => return None,
            Self::Leaves(3, rest) => Bits::from_fn(|i| column[i].rem_euclid(3) == rest),
            Self::Leaves(modulus, rest) => Bits::from_fn(|i| column[i] & (modulus - 1) == rest),
            _ if least < 0 || !(12..=1 << 20).contains(&greatest) => return None,
            Self::Is(op) => Bits::from_fn(|i| holds(unary(op, column[i].into()))),
            Self::IsPower(base) => {
                Bits::from_fn(|i| holds(binary(Op::IsPower, column[i].into(), base.into())))
            }
        })
    }
}

impl<'a> Atoms<'a> {
    pub(super) fn new(bank: &'a Bank, most: usize, budget: &Budget) -> Result<Self> {
        const BYTES: usize = 256;
        let most = most.min(budget.free_memory() / 4 / BYTES);
        let _held = Reservation::new(most * BYTES, budget)?;
        let (recipes, weights, sets, heads) = Default::default();
        let mut atoms = Self { bank, recipes, weights, sets, heads, given: 0, _held };
        let (mut seen, tests) = (HashSet::from_iter([Bits::default()]), tests());
        let mut tried = 0;
        for weight in 0..=HEAVIEST {
            let lighter = |more: u32| weight.checked_sub(more);
            let singles = tests.iter().flat_map(|&(test, more)| {
                lighter(more)
                    .map_or(0..0, |own| bank.of_weight(own))
                    .map(move |term| Recipe::Test(test, term))
            });
            let pairs = [(Op::Equal, 1), (Op::LessOrEqual, 2), (Op::Modulo, 3)]
                .into_iter()
                .flat_map(|(op, more)| {
                    let pairs = lighter(more)
                        .into_iter()
                        .flat_map(move |own| bank.pairs(own, op != Op::Equal));
                    pairs.map(move |(a, b)| Recipe::Pair(op, a, b))
                });
            for recipe in singles.chain(pairs) {
                tried += 1;
                if atoms.sets.len() >= most || tried > 6 * most {
                    return Ok(atoms);
                } else if tried % 256 == 0 {
                    budget.check()?;
                }
                let Some(set) = atoms.set_of(&recipe) else { continue };
                if seen.insert(if set.0[0] & 1 == 0 { set } else { !set }) {
                    atoms.insert(atoms.sets.len(), recipe, weight, set);
                }
            }
        }
        Ok(atoms)
    }

    fn insert(&mut self, place: usize, recipe: Recipe, weight: u32, set: Bits) {
        self.recipes.insert(place, recipe);
        self.weights.insert(place, weight);
        self.sets.insert(place, set);
        self.heads.insert(place, set.0[0]);
    }

    fn give(&mut self, fit: Fit, set: Bits) {
        self.insert(0, Recipe::Given(Box::new(fit.term)), fit.weight, set);
        self.given += 1;
    }

    fn set_of(&self, recipe: &Recipe) -> Option<Bits> {
        let range = |term: usize| (self.bank.entries[term].least, self.bank.entries[term].greatest);
        match *recipe {
            Recipe::Test(test, term) => test.set(&self.bank.columns[term], range(term)),
            Recipe::Pair(op, left, right) => {
                let (a, b) = (&self.bank.columns[left], &self.bank.columns[right]);
                match op {
                    Op::Equal => Some(Bits::from_fn(|i| a[i] == b[i])),
                    Op::LessOrEqual => Some(Bits::from_fn(|i| a[i] <= b[i])),
                    _ => (range(right).0 > 0 && range(left).1 > 3)
                        .then(|| Bits::from_fn(|i| a[i] % b[i] == 0)),
                }
            }
            Recipe::Given(_) => None,
        }
    }

    /// Adds conditions that a specialised fitter has found.
    pub(super) fn include(&mut self, fits: &[Fit], data: &Data<'_>, points: &[usize]) {
        let mut interpreter = Interpreter::default();
        for fit in fits {
            let results = points.iter().map(|&point| {
                interpreter.at(&fit.term, data.points[point]).map(|truth| truth as i32)
            });
            if let Some(column) = super::bank::column(results) {
                self.give(fit.clone(), Bits::from_fn(|i| column[i] != 0));
            }
        }
    }

    /// Adds equations between two terms, up to a constant, that hold at all of these points. They
    /// reach twice the weight that a listing of all pairs does.
    pub(super) fn include_equations(&mut self, points: Bits) {
        const MOST: usize = 24;
        let (bank, points): (_, Vec<usize>) = (self.bank, points.points().take(48).collect());
        let Some(&first) = points.first().filter(|_| points.len() >= 16) else { return };
        let (mut classes, mut found) = (HashMap::<Vec<i32>, usize>::default(), Vec::new());
        for (right, b) in bank.columns.iter().enumerate() {
            let shape: Vec<i32> = points.iter().map(|&point| b[point] - b[first]).collect();
            if shape.iter().filter(|&&rise| rise != 0).count() > points.len() / 2 {
                let left = *classes.entry(shape).or_insert(right);
                found.extend((left != right).then_some((left, right)));
            }
        }
        found.sort_by_key(|&(left, right)| bank.entries[left].weight + bank.entries[right].weight);
        let mut seen = HashSet::default();
        for (left, right) in found {
            let (a, b) = (&bank.columns[left], &bank.columns[right]);
            let offset = a[first] - b[first];
            let set = Bits::from_fn(|i| a[i] - b[i] == offset);
            if offset.abs() <= 20 && !(!set).is_empty() && seen.len() < MOST && seen.insert(set) {
                let (left, right) = (&bank.entries[left], &bank.entries[right]);
                let term = left
                    .term
                    .clone()
                    .with(Op::Equal, linear([(1, right.term.clone())], offset.into()));
                self.give(
                    Fit {
                        term,
                        weight: left.weight + right.weight + 1 + 3 * u32::from(offset != 0),
                    },
                    set,
                );
            }
        }
    }

    /// The conditions that compare two wide terms without a remainder or a rare operation in them.
    /// They cut the positions into regions.
    pub(super) fn borders(&self) -> impl Iterator<Item = usize> {
        let is_smooth = |term: usize| self.bank.entries[term].is_smooth;
        let is_border = move |recipe: &Recipe| matches!(*recipe, Recipe::Pair(Op::LessOrEqual, a, b) if is_smooth(a) && is_smooth(b));
        (0..self.recipes.len()).filter(move |&atom| is_border(&self.recipes[atom]))
    }

    /// The condition, or its opposite.
    pub(super) fn fit(&self, atom: usize, holds: bool) -> Fit {
        let of = |term: usize| self.bank.entries[term].term.clone();
        let term = match self.recipes[atom].clone() {
            Recipe::Test(Test::Equal(1), term) if of(term).is_truth() => of(term),
            Recipe::Test(Test::Equal(number), term) => compare(of(term), Op::Equal, number.into()),
            Recipe::Test(Test::AtMost(-1), term) => of(term).with(Op::Less, 0),
            Recipe::Test(Test::AtMost(number), term) => {
                compare(of(term), Op::LessOrEqual, number.into())
            }
            Recipe::Test(Test::Leaves(modulus, rest), term) => {
                of(term).with(Op::Modulo, i64::from(modulus)).with(Op::Equal, i64::from(rest))
            }
            Recipe::Test(Test::Is(op), term) => of(term).then(op),
            Recipe::Test(Test::IsPower(base), term) => of(term).with(Op::IsPower, i64::from(base)),
            Recipe::Pair(Op::Modulo, a, b) => of(a).with(Op::Modulo, of(b)).with(Op::Equal, 0),
            Recipe::Pair(op, a, b) => of(a).with(op, of(b)),
            Recipe::Given(term) => *term,
        };
        Fit { term: if holds { term } else { not(term) }, weight: self.weights[atom] }
    }
}

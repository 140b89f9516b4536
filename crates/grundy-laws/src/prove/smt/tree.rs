//! Fits a law of all positions as a decision tree, where a formula is right only at the start.
//!
//! The tests are the formula's own comparisons with their bounds moved a little, and questions about
//! what a position has beside the arguments: whose turn it is, or which heap was touched last.

use foldhash::HashMap;
use grundy_core::logic::{FoldKind, Function, Linear, Point, Prop, Symbol};
use grundy_rules::{Slot, WideLogic};
use itertools::Itertools;
use num_bigint::BigInt;

/// How far a bound is moved, the most tests, and the largest modulus whose remainders are told apart.
const MAX_SHIFT: i32 = 4;
const MAX_TESTS: usize = u128::BITS as usize;
const MAX_MODULUS: u32 = 6;
/// The most leaves of a tree.
const MAX_LEAVES: usize = 96;

/// The tests that hold at some position, and the leaves that are right there, as bits.
type Case = (u128, u32);

/// A comparison about the extreme item of a row, as one about the item at an index.
fn at_an_index(atom: &Prop, index: &Linear) -> Prop {
    atom.rewritten(&mut |symbol: &Symbol| match symbol.function()? {
        Function::Fold(fold) if matches!(fold.kind(), FoldKind::Least | FoldKind::Greatest) => {
            Some(Linear::choice(
                Prop::less(index.clone(), fold.span().clone()),
                fold.at_index(index).1,
                0.into(),
            ))
        }
        _ => None,
    })
}

/// What a tree may ask, the likeliest first.
fn tests(laws: &[Linear], logic: &WideLogic) -> Vec<Prop> {
    let atoms_of = |number: &Linear| Prop::Zero(number.clone()).atoms().into_iter().skip(1);
    let (shape, mut atoms) = (&logic.position, laws.iter().flat_map(atoms_of).collect_vec());
    let of_law = atoms.clone();
    // What an `abs` or a `min` says is plainer in terms of its operands.
    let has_cases = |own: &mut Prop| own.numbers().iter().any(|own| own.cases().is_some());
    let with_cases = atoms.extract_if(.., has_cases).collect_vec();
    let of_rules =
        logic.moves.iter().flat_map(|own| [own.when.clone(), Prop::Zero(own.verdict.clone())]);
    let (mut moduli, mut totals) = (vec![2], Vec::new());
    for statement in of_rules.chain(laws.iter().cloned().map(Prop::Zero)) {
        statement.contains(&mut |symbol| {
            if let Some(Function::Remainder(_, modulus)) = symbol.function() {
                moduli.extend(u32::try_from(modulus).ok().filter(|&own| own <= MAX_MODULUS));
            }
            false
        });
    }
    for law in laws {
        law.contains(&mut |symbol| {
            let is_total =
                matches!(symbol.function(), Some(Function::Fold(_))) && symbol.is_closed();
            totals.extend(is_total.then(|| Linear::of(symbol.clone())));
            false
        });
    }
    let totals = totals.into_iter().unique().collect_vec();
    let mut bounded = Vec::new();
    for (number, slot) in shape.variables().into_iter().zip(&shape.slots) {
        if *slot == Slot::Natural {
            atoms.extend(of_law.iter().map(|own| at_an_index(own, &number)));
        }
        for modulus in moduli.iter().unique().filter(|_| *slot != Slot::Flag) {
            let rest = number.remainder(&(*modulus).into());
            atoms.extend((0..modulus - 1).map(|bound| Prop::at_most(rest.clone(), bound.into())));
        }
        bounded.push(number);
    }
    let compared = atoms
        .iter()
        .flat_map(|own| own.numbers().to_vec())
        .filter(|own| !own.has(|own| matches!(own, Function::Choice(..))) || own.terms().len() > 1);
    let gaps = totals.iter().cloned().array_combinations().map(|[one, other]| one - other);
    let bounded = bounded
        .into_iter()
        .chain(compared)
        .chain(totals.iter().cloned())
        .chain(gaps)
        .unique()
        .collect_vec();
    let shifts = (0..=MAX_SHIFT).flat_map(|size| [size, -size]);
    let shifted = shifts
        .cartesian_product(&bounded)
        .map(|(shift, own)| Prop::at_most(own.clone(), shift.into()));
    atoms.iter().cloned().chain(shifted).chain(with_cases).unique().collect()
}

/// The cases that differ in the tests of `mask`, unless some that do not have no leaf in common.
fn merged(cases: &[Case], mask: u128) -> Option<Vec<Case>> {
    let mut all = HashMap::<u128, u32>::default();
    for &(holds, leaves) in cases {
        let common = all.entry(holds & mask).or_insert(leaves);
        *common = Some(*common & leaves).filter(|&own| own != 0)?;
    }
    Some(all.into_iter().sorted().collect())
}

struct Grower<'a> {
    tests: &'a [Prop],
    leaves: &'a [Linear],
}

impl Grower<'_> {
    /// A tree for some cases, and its number of leaves. It first leaves out each test that it can do without.
    fn tree(&self, cases: &[Case], mut mask: u128, room: usize) -> Option<(Linear, usize)> {
        if let common @ 1.. = cases.iter().fold(u32::MAX, |common, own| common & own.1) {
            return Some((self.leaves[common.trailing_zeros() as usize].clone(), 1));
        }
        for test in (0..self.tests.len()).rev().map(|place| 1 << place) {
            mask ^= if mask & test != 0 && merged(cases, mask ^ test).is_some() { test } else { 0 };
        }
        let cases = merged(cases, mask).filter(|_| room > 1)?;
        let sides = |place: usize| -> (Vec<Case>, Vec<Case>) {
            cases.iter().partition(|own| own.0 >> place & 1 == 1)
        };
        let clashes = |side: &[Case]| {
            let right = |leaf: usize| side.iter().filter(|own| own.1 >> leaf & 1 == 1).count();
            let most = (0..self.leaves.len()).map(right).max().unwrap_or(0);
            1000 * most * (side.len() - most) / side.len().max(1)
        };
        let open = (0..self.tests.len()).filter(|place| mask >> place & 1 == 1);
        let (place, (yes, no)) = open
            .map(|place| (place, sides(place)))
            .min_by_key(|(_, (yes, no))| clashes(yes) + clashes(no))?;
        let (yes, some) = self.tree(&yes, mask ^ 1 << place, room - 1)?;
        let (no, more) = self.tree(&no, mask ^ 1 << place, room - some)?;
        Some((Linear::choice(self.tests[place].clone(), yes, no), some + more))
    }
}

/// A law that gives each of these results. `laws` are what the formula says of positions.
pub(super) fn fitted(
    laws: &[Linear],
    logic: &WideLogic,
    known: &[(Point, BigInt)],
) -> Option<Linear> {
    let others = laws.iter().filter(|own| !own.is_constant_by_cases()).take(8).cloned();
    let leaves = [0.into(), 1.into()].into_iter().chain(others).collect_vec();
    let column = |test: Prop| {
        Some((known.iter().map(|own| test.at(&own.0)).collect::<Option<Vec<_>>>()?, test))
    };
    let columns =
        tests(laws, logic).into_iter().filter_map(column).filter(|own| !own.0.iter().all_equal());
    let as_split =
        |own: &(Vec<bool>, Prop)| own.0.iter().map(|&holds| holds == own.0[0]).collect_vec();
    let (columns, tests): (Vec<_>, Vec<_>) = columns.unique_by(as_split).take(MAX_TESTS).unzip();
    let case = |(place, (point, result)): (usize, &(Point, BigInt))| {
        let holds = columns.iter().rev().fold(0, |bits, own| bits << 1 | u128::from(own[place]));
        (
            holds,
            leaves
                .iter()
                .rev()
                .fold(0, |bits, own| bits << 1 | u32::from(own.at(point).as_ref() == Some(result))),
        )
    };
    let cases = merged(&known.iter().enumerate().map(case).collect_vec(), u128::MAX)?;
    let (law, _) = Grower { tests: &tests, leaves: &leaves }.tree(&cases, u128::MAX, MAX_LEAVES)?;
    Some(if laws.iter().all(Linear::is_constant_by_cases) {
        Linear::truth(Prop::equal(law, 1.into()).tidied())
    } else {
        law
    })
}

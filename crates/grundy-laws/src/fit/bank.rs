//! Terms from the lightest up, one for each vector of results on the chosen points.

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Reservation, Result};
use grundy_terms::{Interpreter, Op, Term, binary, unary};

use super::bits::POINTS;
use super::{Data, Fit};

/// A result at each point. Where there are fewer points, they repeat.
pub(super) type Column = [i32; POINTS];

/// No term is heavier, so that a game with few different terms ends the listing.
const HEAVIEST: u32 = 18;
/// How many of the lightest terms are asked whether they alone decide the target.
const DECIDERS: usize = 200;

/// An operation on one term, and a constant if it takes one, with the weight that it adds.
const STEPS: &[(Op, Option<i64>, u32)] = &[
    (Op::Add, Some(1), 2),
    (Op::Subtract, Some(1), 3),
    (Op::Add, Some(2), 5),
    (Op::Subtract, Some(2), 5),
    (Op::Modulo, Some(2), 2),
    (Op::Modulo, Some(3), 3),
    (Op::Modulo, Some(4), 3),
    (Op::Modulo, Some(5), 5),
    (Op::Modulo, Some(6), 5),
    (Op::Modulo, Some(7), 6),
    (Op::Modulo, Some(8), 6),
    (Op::Modulo, Some(9), 6),
    (Op::Modulo, Some(10), 6),
    (Op::Divide, Some(2), 3),
    (Op::Divide, Some(3), 4),
    (Op::Divide, Some(4), 4),
    (Op::Divide, Some(5), 6),
    (Op::Divide, Some(10), 6),
    (Op::Multiply, Some(2), 3),
    (Op::Multiply, Some(3), 5),
    (Op::BitLength, None, 4),
    (Op::BitCount, None, 4),
    (Op::PowerAbove, None, 4),
    (Op::LowestBit, None, 5),
    (Op::Valuation, Some(2), 4),
    (Op::Valuation, Some(3), 5),
    (Op::Valuation, Some(5), 7),
    (Op::Valuation, Some(10), 7),
    (Op::Square, None, 6),
    (Op::Isqrt, None, 5),
    (Op::TriangularRoot, None, 6),
    (Op::DigitSum, None, 6),
    (Op::DigitCount, None, 7),
    (Op::FactorCount, None, 5),
    (Op::DistinctFactorCount, None, 6),
    (Op::DivisorCount, None, 6),
    (Op::LeastFactor, None, 5),
    (Op::PrimesUpTo, None, 5),
];

/// An operation on two terms, the weight that it adds, and whether their order matters.
const JOINS: &[(Op, u32, bool)] = &[
    (Op::Add, 2, false),
    (Op::Modulo, 2, true),
    (Op::Subtract, 3, true),
    (Op::BitXor, 3, false),
    (Op::Min, 3, false),
    (Op::Max, 4, false),
    (Op::Divide, 4, true),
    (Op::Multiply, 4, false),
    (Op::BitAnd, 5, false),
    (Op::BitOr, 5, false),
    (Op::Gcd, 6, false),
    (Op::Valuation, 6, true),
];

pub(super) struct Entry {
    pub(super) term: Term,
    pub(super) weight: u32,
    pub(super) least: i32,
    pub(super) greatest: i32,
    /// Whether it has an operation that is rare in laws. Two of them are rarer still.
    is_exotic: bool,
    /// Whether it is piecewise linear.
    pub(super) is_smooth: bool,
}

pub(super) struct Bank {
    pub(super) entries: Vec<Entry>,
    pub(super) columns: Vec<Column>,
    /// Where the entries of each weight start.
    starts: Vec<usize>,
    seen: HashSet<u64>,
    _held: Reservation,
}

fn is_rough(term: &Term) -> bool {
    use Op::*;
    match term {
        Term::Apply(Multiply | Divide, operands) => {
            !operands.iter().any(|operand| matches!(operand, Term::Int(_)))
        }
        Term::Apply(op, _) => !matches!(
            op,
            Add | Subtract
                | Min
                | Max
                | Abs
                | Tuple
                | Sorted
                | Index
                | Length
                | Sum
                | Least
                | Greatest
        ),
        Term::Each(_) => true,
        _ => false,
    }
}

/// Gathers results, unless one is missing.
pub(super) fn column(results: impl Iterator<Item = Option<i32>>) -> Option<Column> {
    let (mut column, mut count) = ([0; POINTS], 0);
    for result in results {
        column[count] = result?;
        count += 1;
    }
    (count..POINTS).for_each(|point| column[point] = column[point - count]);
    Some(column)
}

pub(super) fn fingerprint(column: &Column) -> u64 {
    let mut lanes = [0u64; 4];
    for eight in column.as_chunks::<8>().0 {
        for (lane, pair) in lanes.iter_mut().zip(eight.as_chunks::<2>().0) {
            let word = u64::from(pair[0] as u32) << 32 | u64::from(pair[1] as u32);
            *lane = (*lane ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
    }
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), lanes)
}

/// Applies an operation at each point. The match outside the loop lets each be compiled alone.
fn combined(op: Op, a: &Column, b: &Column) -> Option<Column> {
    #[inline(always)]
    fn zipped(a: &Column, b: &Column, op: impl Fn(i64, i64) -> Option<i64>) -> Option<Column> {
        let (mut out, mut fits) = ([0; POINTS], true);
        for point in 0..POINTS {
            let result = op(a[point].into(), b[point].into()).unwrap_or(i64::MAX);
            fits &= result.unsigned_abs() < 1 << 30;
            out[point] = result as i32;
        }
        fits.then_some(out)
    }
    macro_rules! each_alone {
        ($($op:ident)*) => {
            match op {
                $(Op::$op => zipped(a, b, |a, b| binary(Op::$op, a, b)),)*
                _ => zipped(a, b, |a, b| binary(op, a, b)),
            }
        };
    }
    each_alone!(Add Subtract Multiply Divide Modulo BitXor BitAnd BitOr Min Max)
}

impl Bank {
    pub(super) fn new(
        data: &Data<'_>,
        points: &[usize],
        leaves: &[Fit],
        most: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let most = most.min(budget.free_memory() / 4 / size_of::<Column>());
        let _held = Reservation::new(most * (size_of::<Column>() + 512), budget)?;
        let (entries, columns) = (Vec::with_capacity(most), Vec::with_capacity(most));
        let mut bank = Self { entries, columns, starts: vec![0], seen: HashSet::default(), _held };
        let mut interpreter = Interpreter::default();
        for weight in 0..=HEAVIEST {
            for leaf in leaves.iter().filter(|leaf| leaf.weight.min(HEAVIEST) == weight) {
                budget.check()?;
                let result = |&point: &usize| {
                    interpreter
                        .at(&leaf.term, data.points[point])
                        .filter(|result| result.unsigned_abs() < 1 << 30)
                        .map(|result| result as i32)
                };
                if bank.entries.len() < most {
                    bank.add(column(points.iter().map(result)), weight, false, |_| {
                        leaf.term.clone()
                    });
                }
            }
            bank.take_steps(weight, most, budget)?;
            bank.join(weight, most, budget)?;
            bank.starts.push(bank.entries.len());
            if bank.entries.len() >= most {
                break;
            }
        }
        Ok(bank)
    }

    /// The entries of exactly this weight.
    pub(super) fn of_weight(&self, weight: u32) -> std::ops::Range<usize> {
        match self.starts.get(weight as usize..weight as usize + 2) {
            Some(ends) => ends[0]..ends[1],
            None => 0..0,
        }
    }

    fn add(
        &mut self,
        column: Option<Column>,
        weight: u32,
        is_exotic: bool,
        term: impl FnOnce(&Self) -> Term,
    ) {
        let Some(column) = column.filter(|column| self.seen.insert(fingerprint(column))) else {
            return;
        };
        let (least, greatest) =
            column.iter().fold((i32::MAX, i32::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        if least < greatest {
            let term = term(self);
            let is_smooth = !term.contains(&is_rough);
            self.entries.push(Entry { term, weight, least, greatest, is_exotic, is_smooth });
            self.columns.push(column);
        }
    }

    fn take_steps(&mut self, weight: u32, most: usize, budget: &Budget) -> Result<()> {
        for &(op, constant, more) in STEPS.iter().filter(|step| step.2 <= weight) {
            let is_exotic = constant.is_none() || op == Op::Valuation;
            for from in self.of_weight(weight - more) {
                budget.check()?;
                let entry = &self.entries[from];
                let is_rare =
                    entry.is_exotic && is_exotic && (op != Op::PrimesUpTo || entry.weight > 7);
                if self.entries.len() >= most
                    || entry.greatest - entry.least < 2
                    || is_exotic && entry.least < 0
                    || is_rare
                {
                    continue;
                }
                // A list of remainders reads better than a remainder of one.
                if op == Op::Modulo
                    && matches!(&entry.term, Term::Apply(Op::Modulo, of) if matches!(of[1], Term::Int(_)))
                {
                    continue;
                }
                let column = match constant {
                    Some(constant) => combined(op, &self.columns[from], &[constant as i32; POINTS]),
                    None => {
                        column(self.columns[from].iter().map(|&x| {
                            unary(op, x.into()).filter(|x| *x < 1 << 30).map(|x| x as i32)
                        }))
                    }
                };
                self.add(column, weight, is_exotic || entry.is_exotic, |bank| {
                    let term = bank.entries[from].term.clone();
                    match (op, constant) {
                        (Op::Multiply, Some(factor)) => Term::Int(factor).with(op, term),
                        (_, Some(constant)) => term.with(op, constant),
                        (_, None) => term.then(op),
                    }
                });
            }
        }
        Ok(())
    }

    fn join(&mut self, weight: u32, most: usize, budget: &Budget) -> Result<()> {
        for &(op, more, is_ordered) in JOINS.iter().filter(|join| join.1 <= weight) {
            for (a, b) in self.pairs(weight - more, is_ordered) {
                if self.entries.len() >= most {
                    return Ok(());
                }
                let (left, right) = (&self.entries[a], &self.entries[b]);
                let suits = match op {
                    Op::Modulo | Op::Divide => right.least > 0 && left.greatest > 3,
                    Op::Valuation => right.least > 1 && left.least >= 0,
                    Op::BitXor | Op::BitAnd | Op::BitOr | Op::Gcd => {
                        left.least >= 0 && right.least >= 0
                    }
                    _ => true,
                };
                if suits && !(left.is_exotic && right.is_exotic) {
                    budget.check()?;
                    let column = combined(op, &self.columns[a], &self.columns[b]);
                    self.add(column, weight, left.is_exotic || right.is_exotic, |bank| {
                        bank.entries[a].term.clone().with(op, bank.entries[b].term.clone())
                    });
                }
            }
        }
        Ok(())
    }

    /// The pairs of different entries with this weight in all.
    pub(super) fn pairs(
        &self,
        weight: u32,
        is_ordered: bool,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let ranges: Vec<_> =
            (0..=weight).map(|own| (self.of_weight(own), self.of_weight(weight - own))).collect();
        let all = ranges.into_iter().flat_map(|(lefts, rights)| {
            lefts.flat_map(move |a| rights.clone().map(move |b| (a, b)))
        });
        all.filter(move |(a, b)| if is_ordered { a != b } else { a < b })
    }

    /// The light terms whose result seems to decide the target, and takes many values.
    pub(super) fn deciders<'a>(&'a self, targets: &'a Column) -> impl Iterator<Item = &'a Term> {
        let decides = move |(_, column): &(&Entry, &Column)| {
            let mut seen: HashMap<i32, i32> = HashMap::default();
            column
                .iter()
                .zip(targets)
                .all(|(&x, &target)| *seen.entry(x).or_insert(target) == target)
                && seen.len() < POINTS * 3 / 4
        };
        self.entries
            .iter()
            .zip(&self.columns)
            .take(DECIDERS)
            .filter(decides)
            .map(|(entry, _)| &entry.term)
    }
}

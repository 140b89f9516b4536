//! How large the steps of a term can get, so that exported code uses integers that are wide enough.

use grundy_core::{Kind, Parameter};
use grundy_terms::{Binding, MOST_ITEMS, Op, Term};

/// The largest argument, and the longest collection, for which exported code is exact.
const LARGEST: f64 = 1e18;
const LONGEST: f64 = 1e9;
/// Just under 2^63 and 2^127.
pub(super) const NARROW: f64 = 9.2e18;
pub(super) const WIDE: f64 = 1.7e38;

/// What is known of a number, or of each item of a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Bound {
    pub(super) size: f64,
    pub(super) is_signed: bool,
}

pub(super) struct Bounds<'a> {
    parameters: &'a [Parameter],
    pub(super) items: [Bound; MOST_ITEMS],
    /// The largest step so far.
    pub(super) peak: f64,
    /// The largest argument.
    largest: f64,
}

fn has_signs(kind: &Kind) -> bool {
    match kind {
        Kind::Record(fields) => fields.iter().any(has_signs),
        _ => *kind == Kind::Signed || kind.item().is_some_and(has_signs),
    }
}

impl<'a> Bounds<'a> {
    pub(super) fn new(parameters: &'a [Parameter]) -> Self {
        Self { parameters, items: Default::default(), peak: 0.0, largest: LARGEST }
    }

    /// Whether the code for a term, which is made for arguments up to 10^18, is exact for all of 64 bits.
    pub(super) fn fits_any_argument(
        parameters: &'a [Parameter],
        term: &Term,
        is_wide: bool,
    ) -> bool {
        let (narrow, wide) = (2f64.powi(63), 2f64.powi(127));
        let (mut made, mut any) = (Self::new(parameters), Self::new(parameters));
        any.largest = narrow - 1024.0;
        let result = if made.of(term).size > NARROW { wide } else { narrow };
        // The writer picks the form of a root by the size of its operand.
        let has_root = term.contains(&|term| matches!(term, Term::Apply(Op::Root, _)));
        any.of(term).size <= result && any.peak <= if is_wide { wide } else { narrow } && !has_root
    }

    /// Notes what the variables of a comprehension range over.
    pub(super) fn bind(&mut self, over: &Term, binding: Binding, first: usize) {
        let item = self.of(over);
        self.items[first..first + binding.width()].fill(item);
        if binding == Binding::Numbered {
            self.items[first + 1] = Bound { size: LONGEST, is_signed: false };
        }
    }

    pub(super) fn of(&mut self, term: &Term) -> Bound {
        let bound = match term {
            Term::Int(number) => {
                Bound { size: number.unsigned_abs() as f64, is_signed: *number < 0 }
            }
            Term::Bool(_) | Term::Character(_) => Bound { size: 2e6, is_signed: false },
            Term::Argument(place) => {
                Bound { size: self.largest, is_signed: has_signs(&self.parameters[*place].kind) }
            }
            Term::Item(number) => self.items[*number],
            Term::Each(each) => {
                let outer = self.items;
                self.bind(&each.over, each.binding, each.first);
                (self.of(&each.body), self.items = outer).0
            }
            Term::Apply(op, operands) => {
                let bounds: Vec<Bound> = operands.iter().map(|operand| self.of(operand)).collect();
                let bound = self.applied(*op, &bounds, operands);
                if term.is_truth() { Bound { size: 1.0, is_signed: false } } else { bound }
            }
        };
        self.peak = self.peak.max(bound.size);
        bound
    }

    fn applied(&mut self, op: Op, bounds: &[Bound], operands: &[Term]) -> Bound {
        let [a, b] = [0, 1].map(|i| bounds.get(i).map_or(0.0, |bound| bound.size));
        let (largest, is_signed) = (
            bounds.iter().map(|bound| bound.size).fold(0.0, f64::max),
            bounds.iter().any(|bound| bound.is_signed),
        );
        let (natural, alike) =
            (|size| Bound { size, is_signed: false }, |size| Bound { size, is_signed });
        let inner = match op {
            Op::Root if a * b * b < WIDE => a * b * b,
            Op::Root => (b * b).max(WIDE / 2.0),
            Op::IsFibonacci => 5.0 * a * a + 4.0,
            Op::TriangularRoot => 8.0 * a + 1.0,
            // The helpers factor numbers of 64 bits.
            Op::IsPrime
            | Op::FactorCount
            | Op::DistinctFactorCount
            | Op::DivisorCount
            | Op::LeastFactor
                if a > NARROW.max(self.largest) =>
            {
                f64::INFINITY
            }
            _ => 0.0,
        };
        self.peak = self.peak.max(inner);
        match op {
            Op::Add => alike(a + b),
            Op::Subtract | Op::Gaps => {
                Bound { size: if is_signed { 2.0 * largest } else { largest }, is_signed: true }
            }
            Op::Multiply => alike(a * b),
            Op::Square => natural(a * a),
            Op::Divide => alike(if matches!(operands[1], Term::Int(_)) { a / b + 1.0 } else { a }),
            Op::Modulo => natural(b),
            Op::BitAnd | Op::BitOr | Op::BitXor | Op::Xor => {
                alike(2f64.powf((largest + 1.0).log2().ceil()))
            }
            Op::PowerAbove => natural(2.0 * a + 1.0),
            Op::Abs | Op::Gcd | Op::LowestBit | Op::LeastFactor | Op::PrimesUpTo | Op::Range => {
                natural(largest)
            }
            Op::Isqrt | Op::TriangularRoot | Op::DivisorCount => natural(2.0 * a.sqrt() + 2.0),
            Op::Root => natural(a.sqrt() * b),
            Op::Bit
            | Op::BitLength
            | Op::BitCount
            | Op::Valuation
            | Op::DigitSum
            | Op::DigitCount
            | Op::FactorCount
            | Op::DistinctFactorCount => natural(400.0),
            Op::Length | Op::Count | Op::Mex | Op::LeadingRun | Op::Runs => natural(LONGEST + 2.0),
            Op::Inversions => natural(LONGEST * LONGEST),
            Op::Sum => alike(a * LONGEST),
            Op::Index => bounds[0],
            _ => alike(largest),
        }
    }
}

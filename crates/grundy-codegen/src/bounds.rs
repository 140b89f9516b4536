//! How large the steps of a term can get, so that exported code uses integers that are wide enough.

use grundy_core::{Kind, Parameter};
use grundy_terms::bound::{Bound, CHARACTER, MAX_I64, MAX_LENGTH, Operands, TRUTH, natural};
use grundy_terms::{Binding, Each, MAX_ITEMS, Op, Term};

/// The largest argument for which exported code is exact.
pub(super) const MAX_ARGUMENT: f64 = 1e18;

/// The most that a fold adds of its own in one step.
const STEP: f64 = 4.0;

pub(super) struct Bounds<'a> {
    parameters: &'a [Parameter],
    pub(super) items: [Bound; MAX_ITEMS],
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
    pub(super) fn new(parameters: &'a [Parameter], largest: f64) -> Self {
        Self { parameters, items: Default::default(), peak: 0.0, largest }
    }

    /// Whether the code for a term, which is made for arguments up to 10^18, is exact for all of 64 bits.
    pub(super) fn fits_any_argument(
        parameters: &'a [Parameter],
        term: &Term,
        is_wide: bool,
    ) -> bool {
        let (narrow, wide) = (2f64.powi(63), 2f64.powi(127));
        let (mut made, mut any) =
            (Self::new(parameters, MAX_ARGUMENT), Self::new(parameters, narrow - 1024.0));
        let result = if made.of(term).size > MAX_I64 { wide } else { narrow };
        // The writer picks the form of a root by the size of its operand.
        let has_root = term.contains(&|term| matches!(term, Term::Apply(Op::Root, _)));
        any.of(term).size <= result && any.peak <= if is_wide { wide } else { narrow } && !has_root
    }

    /// Notes what the variables of a comprehension range over.
    pub(super) fn bind(&mut self, each: &Each) {
        let (item, first) = (self.of(&each.over), each.first);
        self.items[first..first + each.binding.width()].fill(item);
        match each.binding {
            Binding::Numbered => self.items[first + 1] = natural(MAX_LENGTH),
            Binding::Running => {
                self.items[first + 1] = Bound::new((item.size + STEP) * MAX_LENGTH, true)
            }
            Binding::Children => self.items[first] = Bound::new(STEP * MAX_LENGTH, true),
            _ => {}
        }
    }

    pub(super) fn of(&mut self, term: &Term) -> Bound {
        let bound = match term {
            Term::Int(number) => Bound::new(number.unsigned_abs() as f64, *number < 0),
            Term::Bool(_) | Term::Character(_) => CHARACTER,
            Term::Argument(place) => {
                Bound::new(self.largest, has_signs(&self.parameters[*place].kind))
            }
            Term::Item(number) => self.items[*number],
            Term::Each(each) => {
                let outer = self.items;
                self.bind(each);
                (self.of(&each.body), self.items = outer).0
            }
            Term::Apply(op, operands) => {
                let bounds: Vec<Bound> = operands.iter().map(|operand| self.of(operand)).collect();
                let is_second_constant = matches!(operands.get(1), Some(Term::Int(_)));
                let bound = (op.definition().bound)(&Operands::new(
                    &bounds,
                    is_second_constant,
                    self.largest,
                ));
                self.peak = self.peak.max(bound.intermediate);
                // A choice between truths is one too.
                if term.is_truth() { TRUTH } else { bound }
            }
        };
        self.peak = self.peak.max(bound.size);
        bound
    }
}

//! Which values are known to be natural or small, so that their arithmetic needs no check.

use super::Translator;
use crate::ir::{Checked, Op, Operand, Total, Unary, Var};

impl Translator<'_> {
    pub(super) fn is_natural(&self, operand: Operand) -> bool {
        match operand {
            Operand::Int(number) => number >= 0,
            Operand::Var(var) => self.naturals[var.0 as usize],
            _ => false,
        }
    }

    /// Whether the product of two such operands fits.
    pub(super) fn is_small(&self, operand: Operand) -> bool {
        match operand {
            Operand::Int(number) => i32::try_from(number).is_ok(),
            Operand::Var(var) => self.small == Some(var),
            _ => false,
        }
    }

    /// Whether an operation is sure to give 0, as the tests for a negative index mostly are.
    pub(super) fn is_never(&self, op: Total, a: Operand, b: Operand) -> bool {
        match op {
            Total::Less => b == Operand::Int(0) && self.is_natural(a),
            Total::And => self.is_zero(a) || self.is_zero(b),
            _ => false,
        }
    }

    pub(super) fn is_zero(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Var(var) if self.zeros.contains(&var))
    }

    pub(super) fn note_sign(&mut self, var: Var, op: &Op) {
        self.note_natural(var, self.gives_natural(op));
        if matches!(*op, Op::Total(op, a, b) if self.is_never(op, a, b))
            && self.naturals[var.0 as usize]
        {
            self.zeros.insert(var);
        } else {
            self.zeros.remove(&var);
        }
    }

    pub(super) fn note_natural(&mut self, var: Var, is_natural: bool) {
        self.naturals[var.0 as usize] =
            is_natural && self.function.variables[var.0 as usize].is_temporary;
    }

    pub(super) fn gives_natural(&self, op: &Op) -> bool {
        let is = |operand: &Operand| self.is_natural(*operand);
        match op {
            Op::Copy(a) | Op::Checked(Checked::ShiftLeft | Checked::ShiftRight, a, ..) => is(a),
            Op::Select([test, _, no]) if self.is_zero(*test) => is(no),
            Op::Checked(Checked::Multiply, a, b, _) if a == b => true,
            Op::Checked(Checked::Add | Checked::Multiply | Checked::Divide, a, b, _)
            | Op::Total(Total::Or | Total::Xor, a, b)
            | Op::Select([_, a, b]) => is(a) && is(b),
            Op::Checked(Checked::Modulo, _, b, _) => is(b),
            Op::Total(Total::And, a, b) => is(a) || is(b),
            Op::Total(op, ..) => !matches!(op, Total::Add | Total::Mix),
            Op::Unary(Unary::Length | Unary::BitLength | Unary::BitCount, _) => true,
            // A scan starts inside its grid.
            Op::Take(_) => {
                self.output.scan().is_some_and(|scan| scan.origin.iter().all(|&least| least >= 0))
            }
            _ => false,
        }
    }
}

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

    pub(super) fn note_natural(&mut self, var: Var, is_natural: bool) {
        self.naturals[var.0 as usize] =
            is_natural && self.function.variables[var.0 as usize].is_temporary;
    }

    pub(super) fn gives_natural(&self, op: &Op) -> bool {
        let is = |operand: &Operand| self.is_natural(*operand);
        match op {
            Op::Copy(a) | Op::Checked(Checked::ShiftLeft | Checked::ShiftRight, a, ..) => is(a),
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

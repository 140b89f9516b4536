//! Which variables of a generator must outlast a `Yield`.

use crate::ir::{Function, Operand, Stmt, Var};

/// The variables that a generator's frame holds, its parameters first.
pub(super) fn saved_variables(function: &Function) -> Vec<Var> {
    let count = function.variables.len();
    let mut scan =
        Scan { function, stretch: 0, set_in: vec![0; count], is_saved: vec![false; count] };
    function.expanded.iter().for_each(|statement| statement.walk(&mut |each| scan.note(each)));
    let others = (0..count as u32)
        .map(Var)
        .filter(|var| scan.is_saved[var.0 as usize] && !function.parameters.contains(var));
    function.parameters.iter().copied().chain(others).collect()
}

pub(super) fn yields(statement: &Stmt) -> bool {
    statement.any(&|inner| matches!(inner, Stmt::Yield(_)))
}

/// Cuts the code into stretches without a yield. A temporary that is read only in the stretch that
/// sets it needs no saving.
struct Scan<'a> {
    function: &'a Function,
    stretch: u32,
    set_in: Vec<u32>,
    is_saved: Vec<bool>,
}

impl Scan<'_> {
    fn note(&mut self, statement: &Stmt) {
        for Var(var) in statement.reads() {
            let var = var as usize;
            self.is_saved[var] |=
                self.set_in[var] != self.stretch || !self.function.variables[var].is_temporary;
        }
        statement.writes().for_each(|var| self.set_in[var.0 as usize] = self.stretch);
        if matches!(statement, Stmt::Yield(_) | Stmt::Loop(_) | Stmt::Count { .. })
            && yields(statement)
        {
            self.stretch += 1;
            if let Stmt::Count { counter, range, .. } = statement {
                for operand in range.iter().chain([&Operand::Var(*counter)]) {
                    if let Operand::Var(var) = operand {
                        self.is_saved[var.0 as usize] = true;
                    }
                }
            }
        }
    }
}

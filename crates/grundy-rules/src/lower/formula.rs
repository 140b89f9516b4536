//! The entry point of a formula.

use std::sync::Arc;

use grundy_core::wording::listed;
use grundy_core::{Parameter, Quantity};

use super::entries::record_of;
use super::{Flow, Lowerer};
use crate::ir::{Entry, Interface, Ty};
use crate::syntax::Def;

impl Lowerer<'_> {
    pub(super) fn formula(
        &mut self,
        lambda: &Arc<Def>,
        parameters: &[Parameter],
        quantity: Quantity,
    ) -> Flow<Interface> {
        if let Some((_, moves)) = self.top_level_function("moves") {
            let position = self.parameters_of(&moves)?;
            self.set_position(&position);
        }
        self.import_everything()?;
        self.module.formula_names =
            listed(parameters.iter().map(|each| format!("`{}`", each.name)), "and");
        let function = self.function_value(lambda, None);
        // One that never returns is no error in itself: it may fail on every path.
        let _ = self.entry(Entry::Formula, lambda.body[0].span, |this| {
            this.function.function.result = if quantity.is_value() { Ty::Int } else { Ty::Bool };
            let given = this.take(&record_of(parameters));
            let val = this.call_with(&function, this.fields(&given))?;
            let val = if quantity.is_value() { this.narrowed(val)? } else { val };
            let word = match quantity {
                Quantity::Value | Quantity::Number if val.ty.is_int() => val.first(),
                Quantity::Outcome if !val.ty.is_generator() => this.truth_as_bit(val)?,
                _ => {
                    let (due, help) = match quantity {
                        Quantity::Value => {
                            ("a value", "with --values, it must give a whole number")
                        }
                        Quantity::Number => ("a number", "it must give a whole number"),
                        Quantity::Outcome => {
                            ("true or false", "wrap it in `all(...)` or `any(...)`")
                        }
                    };
                    let cause = format!("the formula is {}, not {due}", this.describe(&val));
                    return Err(this.refuse(cause, help));
                }
            };
            this.put_word(word);
            Ok(())
        });
        Ok(Interface { arguments: parameters.to_vec(), ..Interface::default() })
    }
}

//! Says the same as a statement with no function in it, for a checker that knows only relations.

use grundy_core::Result;
use grundy_core::logic::{Function, Linear, Prop, Relation, Symbol};
use num_bigint::BigInt;

use crate::Decider;
use crate::digits::unsuited;
use crate::functions::{about, magnitude, outermost_choice, replacing, root_in};
use crate::suitability::root_ratio;

impl Decider {
    /// A statement that compares only sums of variables, and whose relations have only distinct variables.
    pub fn plainly(&mut self, prop: &Prop) -> Result<Prop> {
        self.budget.check()?;
        let mut inner =
            || prop.inner().iter().map(|own| self.plainly(own)).collect::<Result<Vec<_>>>();
        let plainer = match prop {
            Prop::And(_) => return inner().map(Prop::all),
            Prop::Or(_) => return inner().map(Prop::any),
            Prop::Not(_) => return inner().map(|only| !Prop::all(only)),
            Prop::Exists(vars, _) => return Ok(Prop::all(inner()?).for_some(vars.iter().copied())),
            Prop::Holds(relation, operands) => {
                let (mut names, mut all, mut operands) = (Vec::new(), Vec::new(), operands.clone());
                for place in 0..operands.len() {
                    let is_variable = matches!(operands[place].lone(), Some(Symbol::Var(_)));
                    if !is_variable || operands[..place].contains(&operands[place]) {
                        let name = self.fresh();
                        let operand = std::mem::replace(&mut operands[place], Linear::var(name));
                        all.push(self.plainly(&Prop::equal(Linear::var(name), operand))?);
                        names.push(name);
                    }
                }
                all.push(Prop::Holds(*relation, operands));
                return Ok(Prop::all(all).for_some(names));
            }
            _ => match prop.numbers().first().filter(|own| own.has(|_| true)) {
                None => return Ok(prop.clone()),
                Some(number) => {
                    match root_in(number).filter(|_| outermost_choice(number).is_none()) {
                        Some(root) => self.without_a_root(prop, &root)?,
                        None => self.without_a_function(prop)?,
                    }
                }
            },
        };
        stacker::maybe_grow(128 << 10, 2 << 20, || self.plainly(&plainer))
    }

    /// `sqrt(radicand)` is `(2 alpha - a) * above / below`, and a Beatty sequence has the multiples of `alpha`.
    fn without_a_root(&mut self, atom: &Prop, symbol: &Symbol) -> Result<Prop> {
        let Some(Function::Root(radicand, of)) = symbol.function() else {
            unreachable!("it is a root")
        };
        let a = self.numeration.recurrence()[0];
        let (above, below): (BigInt, _) =
            root_ratio(radicand, a).ok_or_else(|| unsuited(self.numeration, "this square root"))?;
        let [size, root, product] = [(); 3].map(|()| self.fresh());
        let (scaled, least) =
            (Linear::var(size).times(above), Linear::var(root).times(below.clone()));
        let whole = Linear::var(product) - scaled.times(a);
        let is_root = Prop::all([
            Prop::Holds(Relation::Beatty, vec![scaled.times(2), Linear::var(product)]),
            Prop::at_most(least.clone(), whole.clone()),
            Prop::less(whole, least + below.into()),
        ]);
        let all = [
            is_root.for_some([product]),
            Prop::equal(Linear::var(size), magnitude(of)),
            about(atom, replacing(&atom.numbers()[0], symbol, &Linear::var(root))),
        ];
        Ok(Prop::all(all).for_some([size, root]))
    }
}

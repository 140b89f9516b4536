//! Makes a number or a statement anew, with some of its pieces replaced.

use super::{Function, Linear, Prop, Symbol, Var};

/// What takes the place of some symbols and comparisons. The rest are made anew from their operands.
pub trait Rewriter {
    /// The number in place of a symbol, at any depth.
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear>;

    /// The statement in place of another.
    fn prop(&mut self, _prop: &Prop) -> Option<Prop> {
        None
    }
}

impl<F: FnMut(&Symbol) -> Option<Linear>> Rewriter for F {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        self(symbol)
    }
}

struct Substitution<'a>(Var, &'a Linear);

impl Rewriter for Substitution<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        let own = Linear::of(symbol.clone());
        match symbol.function() {
            None if *symbol == Symbol::Var(self.0) => Some(self.1.clone()),
            // A fold with this variable is closed over it, apart from its span.
            Some(Function::Fold(fold)) if fold.var == self.0 => {
                Some(match fold.span.mentions(self.0) {
                    true => fold.up_to(fold.span.rewritten(self)),
                    false => own,
                })
            }
            _ => (!own.mentions(self.0)).then_some(own),
        }
    }

    fn prop(&mut self, prop: &Prop) -> Option<Prop> {
        matches!(prop, Prop::Exists(bound, _) if bound.contains(&self.0)).then(|| prop.clone())
    }
}

/// Puts a number in place of each of some variables, all at once.
pub struct Filled<'a>(pub &'a [Var], pub &'a [Linear]);

impl Rewriter for Filled<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        self.1.get(self.0.iter().position(|&var| *symbol == Symbol::Var(var))?).cloned()
    }
}

impl Linear {
    /// The same with some pieces replaced. Within a fold, the index is a [`temporary`](super::temporary).
    #[must_use]
    pub fn rewritten(&self, by: &mut dyn Rewriter) -> Self {
        self.mapped(&mut |symbol| match (by.symbol(symbol), symbol.function()) {
            (Some(other), _) => other,
            (None, None) => Self::of(symbol.clone()),
            (None, Some(function)) => function.rewritten(by),
        })
    }

    /// The same with `value` in place of a variable, at every depth.
    #[must_use]
    pub fn substituted(&self, var: Var, value: &Self) -> Self {
        if self.mentions(var) {
            self.rewritten(&mut Substitution(var, value))
        } else {
            self.clone()
        }
    }
}

impl Function {
    fn rewritten(&self, by: &mut dyn Rewriter) -> Linear {
        let mut of = |operand: &Linear| operand.rewritten(by);
        match self {
            Self::Choice(test, a, b) => match test.rewritten(by) {
                Prop::Const(holds) => if holds { a } else { b }.rewritten(by),
                test => Linear::choice(test, a.rewritten(by), b.rewritten(by)),
            },
            Self::Remainder(a, modulus) => of(a).remainder(modulus),
            Self::Bits(op, a, b) => Self::Bits(*op, of(a), of(b)).value(),
            Self::Count(counted, a) => Self::Count(*counted, of(a)).value(),
            Self::PowerAbove(a) => Self::PowerAbove(of(a)).value(),
            Self::LowestPower(a, base) => Self::LowestPower(of(a), *base).value(),
            Self::Root(radicand, a) => Self::Root(radicand.clone(), of(a)).value(),
            Self::Product(a, b) => of(a).product(&of(b)),
            Self::Isqrt(a) => Self::Isqrt(of(a)).value(),
            Self::Quotient(a, b) => of(a).divided_by(&of(b)),
            Self::Modulo(a, b) => of(a).modulo(&of(b)),
            Self::Gcd(a, b) => Self::Gcd(of(a), of(b)).value(),
            Self::Power(base, a) => of(a).power_of(*base),
            Self::Digits(base, a) => Self::Digits(*base, of(a)).value(),
            Self::Digit(base, a, b) => Self::Digit(*base, of(a), of(b)).value(),
            Self::Call(call, rounds) => Self::Call(*call, rounds.iter().map(of).collect()).value(),
            Self::Item(column, index) => Self::Item(*column, of(index)).value(),
            Self::Fold(fold) => Linear::fold(fold.kind, of(&fold.span), |index| {
                let (test, body) = fold.at_index(&index);
                (test.rewritten(by), body.rewritten(by))
            }),
        }
    }
}

impl Prop {
    /// The same with some pieces replaced. No quantifier in it may bind a variable that is put in.
    #[must_use]
    pub fn rewritten(&self, by: &mut dyn Rewriter) -> Self {
        if let Some(other) = by.prop(self) {
            return other;
        }
        match self {
            Self::Const(_) => self.clone(),
            Self::Zero(number) => Self::equal(number.rewritten(by), 0.into()),
            Self::AtMostZero(number) => Self::at_most(number.rewritten(by), 0.into()),
            Self::Divisible(number, modulus) => Self::divisible(&number.rewritten(by), modulus),
            Self::Holds(relation, numbers) => {
                Self::Holds(*relation, numbers.iter().map(|own| own.rewritten(by)).collect())
            }
            Self::Not(prop) => !prop.rewritten(by),
            Self::And(all) => Self::all(all.iter().map(|prop| prop.rewritten(by))),
            Self::Or(any) => Self::any(any.iter().map(|prop| prop.rewritten(by))),
            Self::Exists(bound, prop) => prop.rewritten(by).for_some(bound.iter().copied()),
        }
    }

    /// The same with `value` in place of a free variable. No quantifier in it may bind one of `value`'s.
    #[must_use]
    pub fn substituted(&self, var: Var, value: &Linear) -> Self {
        self.rewritten(&mut Substitution(var, value))
    }
}

//! Statements about integers.

use std::ops::Not;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::folds::BOUND;
use super::{Function, Linear, Prop, Symbol, Var};

impl Not for Prop {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Const(holds) => Self::Const(!holds),
            Self::Not(inner) => *inner,
            Self::AtMostZero(number) => Self::at_most(1.into(), number),
            Self::And(all) => Self::any(all.into_iter().map(Not::not)),
            Self::Or(any) => Self::all(any.into_iter().map(Not::not)),
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Prop {
    /// Decides `test` of a lone choice between constants, case by case.
    fn by_cases(number: &Linear, test: fn(Linear) -> Self) -> Option<Self> {
        let is_simple =
            number.terms().len() == 1 && number.size() < 256 && number.is_constant_by_cases();
        let (condition, yes, no) = number.cases().filter(|_| is_simple)?;
        Some(Self::choice(condition, test(yes), test(no)))
    }

    /// `yes if test else no`.
    pub fn choice(test: Self, yes: Self, no: Self) -> Self {
        match (yes, no) {
            (Self::Const(true), no) => Self::any([test, no]),
            (yes, Self::Const(true)) => Self::any([!test, yes]),
            (yes, no) => Self::any([Self::all([test.clone(), yes]), Self::all([!test, no])]),
        }
    }

    /// That it holds only if another does.
    #[must_use]
    pub fn implies(self, other: Self) -> Self {
        Self::any([!self, other])
    }

    /// That both hold or neither.
    #[must_use]
    pub fn exactly_if(self, other: Self) -> Self {
        Self::choice(self, other.clone(), !other)
    }

    /// `a == b`.
    pub fn equal(a: Linear, b: Linear) -> Self {
        let gap = (a - b).numerator();
        let gap = if gap.terms().first().is_some_and(|(_, factor)| factor.is_negative()) {
            -gap
        } else {
            gap
        };
        match gap.known() {
            Some(known) => Self::Const(known.is_zero()),
            None if gap.is_natural() && !gap.constant().is_zero() => Self::Const(false),
            None => {
                Self::by_cases(&gap, |case| Self::equal(case, 0.into())).unwrap_or(Self::Zero(gap))
            }
        }
    }

    /// `a <= b`.
    pub fn at_most(a: Linear, b: Linear) -> Self {
        let gap = (a - b).numerator();
        if (-gap.clone()).is_natural() {
            return Self::Const(true);
        } else if gap.is_natural() && gap.constant().is_positive() {
            return Self::Const(false);
        }
        Self::by_cases(&gap, |case| Self::at_most(case, 0.into())).unwrap_or(Self::AtMostZero(gap))
    }

    /// `a < b`.
    pub fn less(a: Linear, b: Linear) -> Self {
        Self::at_most(a + 1.into(), b)
    }

    /// Whether a number is a whole multiple of a positive constant.
    pub fn divisible(number: &Linear, modulus: &BigInt) -> Self {
        let (modulus, number) = (modulus * number.divisor(), number.numerator());
        match number.known() {
            Some(known) => Self::Const((known % modulus).is_zero()),
            None if modulus == 1.into() => Self::Const(true),
            None => Self::Divisible(number, modulus),
        }
    }

    /// All of them.
    pub fn all(props: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(props, true)
    }

    /// At least one of them.
    pub fn any(props: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(props, false)
    }

    fn joined(props: impl IntoIterator<Item = Self>, is_and: bool) -> Self {
        let mut parts = Vec::new();
        for prop in props {
            match (prop, is_and) {
                (Self::Const(holds), _) if holds != is_and => return Self::Const(holds),
                (Self::Const(_), _) => {}
                (Self::And(inner), true) | (Self::Or(inner), false) => parts.extend(inner),
                (other, _) => parts.push(other),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        match parts.len() {
            0 | 1 => parts.pop().unwrap_or(Self::Const(is_and)),
            _ if is_and => Self::And(parts),
            _ => Self::Or(parts),
        }
    }

    /// The same, with each of its conjuncts taken for granted within the others.
    #[must_use]
    pub fn tidied(&self) -> Self {
        self.given(&[])
    }

    fn given(&self, known: &[Self]) -> Self {
        let (Self::And(parts) | Self::Or(parts)) = self else {
            return match (known.contains(self), known.contains(&!self.clone())) {
                (false, false) => self.clone(),
                (holds, _) => Self::Const(holds),
            };
        };
        let (is_and, mut parts) = (matches!(self, Self::And(_)), parts.clone());
        for place in 0..parts.len() {
            let others = parts
                .iter()
                .enumerate()
                .filter(|own| own.0 != place && own.1.numbers().len() + own.1.inner().len() == 1);
            let others = others.map(|(_, own)| if is_and { own.clone() } else { !own.clone() });
            parts[place] = parts[place].given(&Vec::from_iter(known.iter().cloned().chain(others)));
        }
        match Self::joined(parts, is_and) {
            changed if changed.size() < self.size() => changed.given(known),
            same => same,
        }
    }

    /// That it holds for some values of these variables.
    #[must_use]
    pub fn for_some(self, vars: impl IntoIterator<Item = Var>) -> Self {
        let free = self.free_vars();
        let vars: Vec<Var> = vars.into_iter().filter(|var| free.contains(var)).collect();
        if vars.is_empty() { self } else { Self::Exists(vars, Box::new(self)) }
    }

    /// That it holds for some values of all its variables from `first` on.
    #[must_use]
    pub fn for_some_from(self, first: Var) -> Self {
        let vars: Vec<Var> = self.free_vars().into_iter().filter(|&var| var >= first).collect();
        self.for_some(vars)
    }

    /// The variables that no quantifier in it binds, rising.
    pub fn free_vars(&self) -> Vec<Var> {
        let mut vars: Vec<Var> = self.inner().iter().flat_map(Self::free_vars).collect();
        for number in self.numbers() {
            number.contains(&mut |symbol| {
                vars.extend(if let Symbol::Var(var) = symbol { Some(*var) } else { None });
                false
            });
        }
        vars.retain(|var| {
            !BOUND.contains(var) && !matches!(self, Self::Exists(bound, _) if bound.contains(var))
        });
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// The statements directly inside it.
    pub fn inner(&self) -> &[Self] {
        match self {
            Self::Not(inner) | Self::Exists(_, inner) => std::slice::from_ref(inner),
            Self::And(parts) | Self::Or(parts) => parts,
            _ => &[],
        }
    }

    /// The numbers directly inside it.
    pub fn numbers(&self) -> &[Linear] {
        match self {
            Self::Zero(number) | Self::AtMostZero(number) | Self::Divisible(number, _) => {
                std::slice::from_ref(number)
            }
            Self::Holds(_, numbers) => numbers,
            _ => &[],
        }
    }

    /// The numbers in its comparisons, at any depth of statements.
    pub fn all_numbers(&self) -> Vec<&Linear> {
        self.inner().iter().flat_map(Self::all_numbers).chain(self.numbers()).collect()
    }

    /// The statements that must all hold for it to.
    pub fn conjuncts(&self) -> &[Self] {
        if let Self::And(all) = self { all } else { std::slice::from_ref(self) }
    }

    /// Its comparisons, and those within its numbers, in so far as no fold's index is in them.
    pub fn atoms(&self) -> Vec<Self> {
        fn gather(prop: &Prop, found: &mut Vec<Prop>) {
            prop.inner().iter().for_each(|inner| gather(inner, found));
            if let [number] = prop.numbers()
                && number.terms().iter().all(|(symbol, _)| symbol.is_closed())
                && !found.contains(prop)
            {
                found.push(prop.clone());
            }
        }
        let mut found = Vec::new();
        gather(self, &mut found);
        self.contains(&mut |symbol| {
            symbol
                .function()
                .and_then(Function::test)
                .into_iter()
                .for_each(|own| gather(own, &mut found));
            false
        });
        found
    }

    /// Whether a variable is in it.
    pub fn mentions(&self, var: Var) -> bool {
        self.contains(&mut |symbol| *symbol == Symbol::Var(var))
    }

    /// How many nodes it has as a tree.
    pub fn size(&self) -> usize {
        self.inner()
            .iter()
            .map(Self::size)
            .chain(self.numbers().iter().map(Linear::size))
            .fold(1, usize::saturating_add)
    }

    /// Whether a symbol in it, at any depth, passes the test.
    pub fn contains(&self, test: &mut dyn FnMut(&Symbol) -> bool) -> bool {
        self.inner().iter().any(|inner| inner.contains(test))
            || self.numbers().iter().any(|number| number.contains(test))
    }
}

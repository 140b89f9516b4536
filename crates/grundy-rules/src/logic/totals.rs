//! What a loop with no fixed number of rounds carries from one to the next, in the wider reading.

use grundy_core::logic::{BitOp, FoldKind, Function, INDEX, Linear, Prop, Row, Var};

use super::state::{Buffer, Write};
use crate::ir::Action;

/// The largest factor by which a variable may grow in each round.
const MAX_FACTOR: u32 = 16;

/// A number and a test in terms of the round, which is the variable `round`.
#[derive(Clone)]
pub(super) struct Total {
    kind: FoldKind,
    /// What each round multiplies the variable by, if it does that instead.
    factor: Option<u32>,
    round: Var,
    test: Prop,
    step: Linear,
}

/// The first number whose condition holds. One of them does.
pub(super) fn by_cases(cases: impl DoubleEndedIterator<Item = (Prop, Linear)>) -> Option<Linear> {
    let mut cases = cases.rev();
    let last = cases.next()?.1;
    Some(cases.fold(last, |rest, (test, own)| Linear::choice(test, own, rest)))
}

/// What `plain` makes of a number in each of its cases, where `is_fit` accepts that.
fn in_each_case(
    number: &Linear,
    plain: &dyn Fn(&Linear) -> Option<Linear>,
    is_fit: &dyn Fn(&Linear) -> bool,
    depth: u32,
) -> Option<Linear> {
    plain(number).filter(is_fit).or_else(|| {
        let (test, yes, no) = number.cases().filter(|_| depth > 0)?;
        let [yes, no] = [yes, no].map(|case| in_each_case(&case, plain, is_fit, depth - 1));
        Some(Linear::choice(test, yes?, no?)).filter(is_fit)
    })
}

impl Total {
    /// How the rounds that pass `test` take a variable from `before` to `after`, if they join it with
    /// a number that `is_fit` accepts.
    pub(super) fn of(
        [before, after]: [&Linear; 2],
        (round, test): (Var, Prop),
        is_fit: &dyn Fn(&Linear) -> bool,
    ) -> Option<Self> {
        const DEPTH: u32 = 8;
        let added = |after: &Linear| Some(after.clone() - before.clone());
        let xored = |after: &Linear| match after.lone_function() {
            _ if after == before => Some(0.into()),
            Some(Function::Bits(BitOp::Xor, a, b)) if a == before => Some(b.clone()),
            Some(Function::Bits(BitOp::Xor, a, b)) if b == before => Some(a.clone()),
            _ => None,
        };
        let extreme = || {
            let (test, yes, no) = after.cases()?;
            let (is_taken, step) = if no == *before { (test, yes) } else { (!test, no) };
            let beats = |low: &Linear, high: &Linear| {
                [Prop::less, Prop::at_most]
                    .iter()
                    .any(|is| is_taken == is(low.clone(), high.clone()))
            };
            let is_plain =
                after.cases().is_some_and(|(_, yes, no)| yes == *before || no == *before);
            match () {
                () if !is_plain || !is_fit(&step) => None,
                () if beats(before, &step) => Some((FoldKind::Greatest, step)),
                () => beats(&step, before).then_some((FoldKind::Least, step)),
            }
        };
        let factor =
            (2..=MAX_FACTOR).find(|&own| test == Prop::Const(true) && before.times(own) == *after);
        if factor.is_some() {
            return Some(Self { kind: FoldKind::Sum, factor, round, test, step: 0.into() });
        }
        let (kind, step) = in_each_case(after, &added, is_fit, DEPTH)
            .map(|step| (FoldKind::Sum, step))
            .or_else(|| Some((FoldKind::Xor, in_each_case(after, &xored, is_fit, DEPTH)?)))
            .or_else(extreme)?;
        Some(Self { kind, factor, round, test, step })
    }

    /// Logic has no xor of a negative number, and only a round would note one.
    pub(super) fn can_start_at(&self, start: &Linear) -> bool {
        self.kind != FoldKind::Xor || start.is_natural()
    }

    fn at(&self, round: &Linear) -> (Prop, Linear) {
        (self.test.substituted(self.round, round), self.step.substituted(self.round, round))
    }

    fn has_any(&self, rounds: &Linear) -> Prop {
        Prop::less(0.into(), Linear::count(rounds.clone(), |round| self.at(&round).0))
    }

    fn over(&self, rounds: &Linear) -> Linear {
        Linear::fold(self.kind, rounds.clone(), |round| self.at(&round))
    }

    /// The variable after so many rounds.
    pub(super) fn after(&self, start: &Linear, rounds: &Linear) -> Linear {
        if let Some(factor) = self.factor {
            return start.product(&rounds.power_of(factor));
        }
        let (start, total) = (start.clone(), self.over(rounds));
        let best = match self.kind {
            FoldKind::Sum => return start + total,
            FoldKind::Xor => return start.xor(total),
            FoldKind::Least => start.clone().min_with(total),
            _ => start.clone().max_with(total),
        };
        Linear::choice(self.has_any(rounds), best, start)
    }
}

/// What the rounds of a loop add to one buffer.
pub(super) struct Growth {
    pub(super) action: Action,
    round: Var,
    test: Prop,
    numbers: Vec<Linear>,
}

impl Growth {
    /// From the condition of each path through a round that passes `test`, and what that writes.
    /// `None` if one writes twice.
    pub(super) fn of(paths: &[(Prop, Vec<&Write>)], round: Var, test: Prop) -> Option<Self> {
        let writing = || paths.iter().filter_map(|(when, writes)| Some((when, *writes.first()?)));
        let (_, Write { action, numbers, .. }) = writing().next()?;
        let is_alike = |own: &&Write| own.action == *action && own.numbers.len() == numbers.len();
        if paths.iter().any(|(_, writes)| writes.len() > 1 || !writes.iter().all(is_alike)) {
            return None;
        }
        let field = |place: usize| {
            by_cases(writing().map(|(when, own)| (when.clone(), own.numbers[place].clone())))
        };
        let is_written = match writing().count() == paths.len() {
            true => Prop::Const(true),
            false => Prop::any(writing().map(|(when, _)| when.clone())),
        };
        let numbers = (0..numbers.len()).map(field).collect::<Option<_>>()?;
        Some(Self { action: *action, round, test: Prop::all([test, is_written]), numbers })
    }

    pub(super) fn width(&self) -> usize {
        self.numbers.len()
    }

    fn keeps_all(&self) -> bool {
        matches!(self.action, Action::Append | Action::Include)
    }

    /// Whether it keeps the best of some numbers by their own size, so that their order is of no account.
    pub(super) fn ignores_order(&self) -> bool {
        self.keeps_all() || self.numbers[0] == self.numbers[1]
    }

    /// What so many rounds add, which is a natural number of them.
    pub(super) fn after(&self, rounds: &Linear, is_shuffled: bool) -> Row {
        let (round, index) = (self.round, Linear::var(INDEX));
        if self.keeps_all() {
            let fields = self.numbers.iter().map(|own| own.substituted(round, &index)).collect();
            let is_kept = self.test.substituted(round, &index);
            return Row { span: rounds.clone(), is_kept, fields, is_shuffled };
        }
        let kind =
            if self.action == Action::KeepSmallest { FoldKind::Least } else { FoldKind::Greatest };
        let keys = Total {
            kind,
            factor: None,
            round,
            test: self.test.clone(),
            step: self.numbers[1].clone(),
        };
        let (best, span) = (keys.over(rounds), Linear::truth(keys.has_any(rounds)));
        let has_best = |own: Linear| {
            let (test, key) = keys.at(&own);
            Prop::all([test, Prop::equal(key, best.clone())])
        };
        let item = match self.ignores_order() {
            true => best.clone(),
            false => self.numbers[0].substituted(round, &Linear::first(rounds.clone(), has_best)),
        };
        Row { span, ..Row::single(vec![item, best]) }
    }
}

impl Buffer {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

//! Facts about folds: that some index explains the result, and that no other contradicts it.

use foldhash::HashSet;
use grundy_core::logic::{
    Column, Fold, FoldKind, Function, Linear, Prop, Rewriter, Symbol, Var, temporary,
};
use itertools::Itertools;

use super::pieces::{self, in_terms_of};
use super::words::{Depth, at_least, at_most, equal, is_even};

/// The most indices at which one fold is looked at.
const MAX_INDICES: usize = 200;
/// The most of those that are looked at in pairs.
const MAX_PAIRED: usize = 24;

fn body(fold: &Fold, index: &Linear) -> Linear {
    fold.at_index(index).1
}

/// The least index whose number passes a test.
fn first(fold: &Fold, test: impl FnOnce(&Linear, Linear) -> Prop) -> Linear {
    Linear::first(fold.span().clone(), |index| {
        let (is_kept, number) = fold.at_index(&index);
        Prop::all([is_kept, test(&number, index)])
    })
}

fn is_within(fold: &Fold, index: &Linear) -> Prop {
    Prop::all([at_least(index, 0), Prop::less(index.clone(), fold.span().clone())])
}

fn first_not_zero(fold: &Fold) -> Linear {
    first(fold, |number, _| !equal(number, 0))
}

fn is_a_count(fold: &Fold) -> bool {
    let (_, _, body) = fold.inside();
    matches!(body.lone_function(), Some(Function::Choice(_, yes, no)) if *yes == 1.into() && *no == 0.into())
}

/// The indices that a fold's result speaks of. Each is the number of indices where there is none.
pub fn witnesses(fold: &Fold) -> Vec<Linear> {
    let own = fold.up_to(fold.span().clone());
    let odd_one_out = || first(fold, |number, _| !equal(number, body(fold, &0.into())));
    match fold.kind() {
        FoldKind::First => vec![own],
        FoldKind::Least | FoldKind::Greatest => vec![first(fold, |number, _| equal(number, own))],
        FoldKind::Xor => {
            let lowered = |number: &Linear, _| Prop::less(number.clone().xor(own), number.clone());
            vec![first(fold, lowered), odd_one_out()]
        }
        FoldKind::Sum => {
            let one = first_not_zero(fold);
            let is_later = |number: &Linear, index| {
                Prop::all([Prop::less(one.clone(), index), !equal(number, 0)])
            };
            vec![one.clone(), first(fold, is_later), odd_one_out()]
        }
    }
}

/// What each witness of a fold shows, in their order.
fn witnessed(own: &Linear, fold: &Fold) -> Vec<Prop> {
    let (span, at_start) = (fold.span(), body(fold, &0.into()));
    let (found, is_found) = (witnesses(fold), |index: &Linear| is_within(fold, index));
    let is_uniform = |odd_one_out: &Linear| Prop::all([at_least(span, 1), !is_found(odd_one_out)]);
    match (fold.kind(), &found[..]) {
        (FoldKind::Least | FoldKind::Greatest, [best]) => {
            let count = Linear::count(span.clone(), |index| fold.at_index(&index).0);
            vec![Prop::choice(at_least(&count, 1), is_found(best), equal(own, 0))]
        }
        (FoldKind::Xor, [top, odd_one_out]) => {
            let has_top_bit = Prop::less(own.clone(), body(fold, top).times(2));
            let of_copies = Linear::choice(is_even(span), 0.into(), at_start);
            vec![
                at_least(own, 1).implies(Prop::all([is_found(top), has_top_bit])),
                is_uniform(odd_one_out).implies(equal(own, of_copies)),
            ]
        }
        (FoldKind::Sum, [one, next, odd_one_out]) => {
            vec![
                Prop::any([is_found(one), equal(own, 0)]),
                is_found(one).implies(Prop::any([is_found(next), equal(own, body(fold, one))])),
                is_uniform(odd_one_out).implies(equal(own, span.product(&at_start))),
            ]
        }
        _ => Vec::new(),
    }
}

/// Whether it is a total over a row that a move has changed. Most claims need only its pieces.
pub(super) fn is_by_pieces(fold: &Fold) -> bool {
    matches!(fold.kind(), FoldKind::Sum | FoldKind::Xor) && pieces::has_pieces(fold)
}

/// Facts about `own`, which is the result of a fold. `seen` has the functions that have come up so far.
pub(super) fn facts(
    own: &Linear,
    fold: &Fold,
    depth: Depth,
    is_full: bool,
    seen: &HashSet<Symbol>,
) -> Vec<Prop> {
    let is_asked_for = || witnesses(fold)[0].lone().is_some_and(|own| seen.contains(own));
    let span = fold.span();
    let mut facts = if depth == 0 && (is_full || !is_by_pieces(fold) || is_asked_for()) {
        witnessed(own, fold)
    } else {
        Vec::new()
    };
    facts.truncate(if is_full { facts.len() } else { 1 });
    facts.extend(
        (fold.kind() == FoldKind::Sum && is_a_count(fold))
            .then(|| at_most(own, span.clone().natural())),
    );
    facts.push(at_most(span, 0).implies(equal(own, 0)));
    match fold.kind() {
        FoldKind::First => facts.extend([
            at_most(own, span.clone().natural()),
            Prop::less(own.clone(), span.clone()).implies(fold.at_index(own).0),
        ]),
        _ if depth == 0 && is_by_pieces(fold) => facts.extend(pieces::by_pieces(own, fold)),
        FoldKind::Sum | FoldKind::Xor if depth <= 1 => {
            let last = span.clone() - 1.into();
            let whole = pieces::joined(fold.kind(), fold.up_to(last.clone()), body(fold, &last));
            facts.push(at_least(span, 1).implies(equal(own, whole)));
        }
        _ => {}
    }
    facts
}

/// What a fold's result says of the number at an index.
pub(super) fn instance(fold: &Fold, index: &Linear) -> Prop {
    let (own, (is_kept, number)) = (fold.up_to(fold.span().clone()), fold.at_index(index));
    is_within(fold, index).implies(match fold.kind() {
        FoldKind::First => is_kept.implies(at_most(&own, index.clone())),
        FoldKind::Least => is_kept.implies(at_most(&own, number)),
        FoldKind::Greatest => is_kept.implies(at_least(&own, number)),
        FoldKind::Sum if own.is_natural() => {
            let one = first_not_zero(fold);
            let is_another = Prop::all([is_within(fold, &one), !equal(&one, index.clone())]);
            let lack =
                if is_a_count(fold) { own.clone() + 1.into() - number.clone() } else { 0.into() };
            Prop::all([
                at_least(
                    &own,
                    number.clone() + Linear::choice(is_another, body(fold, &one), 0.into()),
                ),
                at_most(&lack, fold.span().clone()),
            ])
        }
        FoldKind::Sum | FoldKind::Xor => Prop::Const(true),
    })
}

/// That a sum of naturals is at least its numbers at any two of some indices.
pub(super) fn two_within(fold: &Fold, indices: &[Linear]) -> Vec<Prop> {
    let own = fold.up_to(fold.span().clone());
    let is_due = fold.kind() == FoldKind::Sum
        && own.is_natural()
        && !is_a_count(fold)
        && !pieces::has_pieces(fold);
    let pairs = indices.iter().take(if is_due { MAX_PAIRED } else { 0 }).array_combinations();
    let fact = |[one, other]: [&Linear; 2]| {
        let are_two =
            Prop::all([is_within(fold, one), is_within(fold, other), !equal(one, other.clone())]);
        are_two.implies(at_least(&own, body(fold, one) + body(fold, other)))
    };
    pairs.map(fact).collect()
}

/// That counts which test the same numbers add up to their span, if each index is in just one.
pub(super) fn partitions<'a>(folds: impl Iterator<Item = &'a Fold>) -> Vec<Prop> {
    let tested = |fold: &Fold| {
        let test = fold.inside().2.lone_function().and_then(Function::test);
        let symbols = test.into_iter().flat_map(Prop::all_numbers).flat_map(Linear::terms);
        (fold.span().clone(), symbols.map(|own| own.0.clone()).sorted().dedup().collect_vec())
    };
    let counts = folds
        .filter(|own| own.kind() == FoldKind::Sum && is_a_count(own) && !pieces::has_pieces(own));
    let groups = counts.sorted_by_key(|own| tested(own)).chunk_by(|own| tested(own));
    let fact = |((span, _), group): ((Linear, _), Vec<&Fold>)| {
        let unfit = Linear::first(span.clone(), |index| {
            !equal(&group.iter().map(|own| body(own, &index)).sum(), 1)
        });
        let total: Linear = group.iter().map(|own| own.up_to(span.clone())).sum();
        at_most(&span, unfit).implies(equal(&total, span.natural()))
    };
    groups
        .into_iter()
        .map(|(key, group)| (key, group.collect_vec()))
        .filter(|own| own.1.len() > 1)
        .map(fact)
        .collect()
}

/// That a fold which looks for an item of a set, among the members of that set, looks for its index.
pub(super) fn by_index(fold: &Fold, (length, column): (Var, Column)) -> Option<Prop> {
    let (mut sought, span) = (Vec::new(), fold.span());
    let same = Linear::fold(fold.kind(), span.clone(), |index| {
        let (test, body) = fold.at_index(&index);
        let mut by_index =
            ByIndex { member: index.item_of(column), index, column, sought: &mut sought };
        (test.rewritten(&mut by_index), body.rewritten(&mut by_index))
    });
    let are_members =
        sought.iter().map(|own| is_within(fold, own)).chain([equal(span, Linear::var(length))]);
    (!sought.is_empty())
        .then(|| Prop::all(are_members).implies(equal(&fold.up_to(span.clone()), same)))
}

struct ByIndex<'a> {
    member: Linear,
    index: Linear,
    column: Column,
    sought: &'a mut Vec<Linear>,
}

impl Rewriter for ByIndex<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        Some(Linear::of(symbol.clone())).filter(|own| own.lone_fold().is_some())
    }

    fn prop(&mut self, prop: &Prop) -> Option<Prop> {
        let Prop::Zero(gap) = prop else { return None };
        let other = [gap.clone(), -gap.clone()].into_iter().find_map(|gap| {
            match (gap + self.member.clone()).lone_function()? {
                Function::Item(column, other) if *column == self.column => Some(other.clone()),
                _ => None,
            }
        })?;
        let Some(&Symbol::Var(index)) = self.index.lone() else { return None };
        self.sought.push(Some(other.clone()).filter(|own| !own.mentions(index))?);
        Some(equal(&self.index, other))
    }
}

/// That one total equals another over as many indices, if their numbers agree that far.
pub(super) fn agreement(part: &Fold, whole: &Fold) -> Option<Prop> {
    let is_plain = |fold: &Fold| {
        matches!(fold.kind(), FoldKind::Sum | FoldKind::Xor) && !pieces::has_pieces(fold)
    };
    if part.kind() != whole.kind()
        || part.inside() == whole.inside()
        || !is_plain(part)
        || !is_plain(whole)
    {
        return None;
    }
    let (span, differs) =
        (part.span(), first(whole, |number, index| !equal(number, body(part, &index))));
    Some(
        at_most(span, differs).implies(equal(&part.up_to(span.clone()), whole.up_to(span.clone()))),
    )
}

/// What a function reads by its last operand: an item by its index, or a remainder by its divisor.
fn key_of(function: &Function) -> Option<(Option<Var>, &Linear)> {
    match function {
        Function::Item(column, index) => Some((Some(*column), index)),
        Function::Modulo(_, divisor) => Some((None, divisor)),
        _ => None,
    }
}

/// The indices at which a fold is worth a look: its ends, those at which its number changes its form,
/// and those at which it reads what one of the `known` functions does. If it reads nothing, any of `others`.
pub(super) fn indices(fold: &Fold, known: &[Function], others: &[Linear]) -> Vec<Linear> {
    if fold.kind() == FoldKind::Xor {
        return Vec::new();
    }
    let (index, mut keys) = (temporary(), Vec::new());
    let (test, body) = fold.at_index(&Linear::var(index));
    let mut note = |symbol: &Symbol| {
        let key = symbol.function().and_then(key_of).filter(|_| symbol.is_closed());
        keys.extend(key.and_then(|(of, operand)| Some((of, in_terms_of(operand, index)?))));
        false
    };
    _ = test.contains(&mut note) || body.contains(&mut note);
    let mut found = vec![0.into(), fold.span().clone() - 1.into()];
    for border in pieces::borders(&test, &body, index) {
        found.extend([border.index.clone() + 1.into(), border.index]);
    }
    if keys.iter().all(|(of, _)| of.is_none()) {
        let firsts = known.iter().filter_map(|own| match own {
            Function::Fold(fold) if fold.kind() == FoldKind::First => Some(own.clone().value()),
            _ => None,
        });
        found.extend(others.iter().cloned().chain(firsts));
    }
    let two = Linear::from(2);
    for (of, operand) in known.iter().filter_map(key_of).chain([(None, &two)]) {
        let same = keys.iter().filter(|(own, _)| *own == of);
        found.extend(same.map(|(_, line)| line.reaches(operand)));
    }
    found.into_iter().unique().take(MAX_INDICES).collect()
}

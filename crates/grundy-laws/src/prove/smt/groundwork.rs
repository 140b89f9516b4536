//! Proposes what a proof needs before any law: a domain that play stays in, and a ranking on it.

use foldhash::HashSet;
use grundy_core::logic::{Linear, Order, Point, Prop};
use grundy_rules::{Shape, Slot};
use itertools::Itertools;

use super::draw::Draw;
use super::samples::Samples;
use crate::prove::ranking;

/// The most moves that a ranking is fitted on.
const MAX_STEPS: usize = 3000;
/// The size of a condition that is worth leaving out, and at how many random positions that is tried.
const COSTLY: usize = 16;
const TRIALS: usize = 200;

/// Lists of conditions that may hold of each position, each from the strongest on.
fn conditions(shape: &Shape) -> Vec<Vec<Prop>> {
    let numbers = shape.variables().into_iter().zip(&shape.slots);
    let (flags, numbers): (Vec<_>, Vec<_>) = numbers.partition(|own| *own.1 == Slot::Flag);
    let mut all = Vec::from_iter(flags.into_iter().map(|own| vec![Prop::equal(own.0, 0.into())]));
    for (number, slot) in &numbers {
        all.push((1..=4).rev().map(|least| Prop::at_most(least.into(), number.clone())).collect());
        let most = (1..=2).filter(|_| **slot == Slot::Natural);
        all.push(most.map(|most| Prop::at_most(number.clone(), most.into())).collect());
        for (high, _) in numbers.iter().filter(|own| own.0 != *number) {
            let with_slack =
                |slack: i32| Prop::at_most(number.clone(), high.clone() + slack.into());
            all.push([-1, 0, 1].map(with_slack).into());
        }
    }
    for (length, columns, order) in shape.rows() {
        let none = |span: Linear, is_unfit: &dyn Fn(Linear) -> Prop| {
            vec![Prop::at_most(Linear::count(span, is_unfit), 0.into())]
        };
        for column in columns {
            let (length, item) = (Linear::var(length), |index: Linear| index.item_of(column));
            all.push(none(length.clone(), &|index| Prop::equal(item(index), 0.into())));
            all.push(none(length.clone(), &|index| Prop::less(1.into(), item(index))));
            if order == Order::Rising {
                let repeats =
                    |index: Linear| Prop::at_most(item(index.clone() + 1.into()), item(index));
                all.push(none(length - 1.into(), &repeats));
            }
        }
    }
    all
}

/// The conditions that hold wherever play has been seen to go. `likely` are some more to try.
pub(super) fn domain(likely: Vec<Prop>, samples: &Samples<'_>) -> Vec<Prop> {
    let reached: HashSet<&Point> =
        samples.all.iter().map(|own| &own.point).chain(samples.steps().map(|own| own[1])).collect();
    let holds = |condition: &Prop| reached.iter().all(|point| condition.at(*point) == Some(true));
    let likely = likely.into_iter().chain([!samples.logic.is_over.clone()]).map(|own| vec![own]);
    let chosen = likely
        .chain(conditions(&samples.logic.position))
        .filter_map(|own| own.into_iter().find(holds));
    let mut domain = chosen.filter(|own| *own != Prop::Const(true)).unique().collect_vec();
    // A condition on the items costs the solver much, so one that seems to follow from smaller ones is left out.
    let mut draw = Draw::new(samples.rules, samples.logic.longest.unwrap_or(4));
    let points = (0..TRIALS).map(|_| draw.point(&samples.logic.position)).collect_vec();
    for costly in domain.clone().into_iter().filter(|own| own.size() > COSTLY) {
        let others = Prop::all(domain.iter().filter(|own| own.size() < costly.size()).cloned());
        let (mut failing, mut holding) =
            (points.iter().filter(|&own| costly.at(own) == Some(false)).peekable(), points.iter());
        if failing.peek().is_some()
            && failing.all(|own| others.at(own) == Some(false))
            && holding.any(|own| others.at(own) == Some(true))
        {
            domain.retain(|own| *own != costly);
        }
    }
    domain
}

/// A ranking that falls at each move of the samples.
pub(super) fn ranking(samples: &Samples<'_>) -> Option<Vec<Linear>> {
    let mut steps = samples.steps().collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut steps);
    steps.truncate(MAX_STEPS);
    let limit = 2 * samples.rules.scale() as i64 + 16;
    // Automata prefer the sum of all the numbers, which comes first. Here one alone is plainer.
    let first = usize::from(samples.logic.position.columns() == 0);
    ranking::fitted(
        ranking::measures(&samples.logic.position, samples.rules.alphabet(), limit).skip(first),
        steps,
    )
}

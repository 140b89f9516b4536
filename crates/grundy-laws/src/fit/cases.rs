//! Sets one case of a table aside, so that the rest gets a search of its own, on points of its own.

use grundy_core::{Kind, Result};
use grundy_terms::compose::choice;
use grundy_terms::{Interpreter, Op, Term};

use super::{Data, Leads};

/// Finds a term for a part of the table. With `true`, it may set more cases aside.
pub(super) type Fitter<'a> = &'a dyn Fn(&Data<'_>, bool) -> Result<Option<Term>>;

/// The length from which a collection has shed its special cases, and the points that must show that.
const LONG: i64 = 4;
const MIN_POINTS: usize = 200;

/// A term's result at each point.
fn results(term: &Term, data: &Data<'_>) -> Vec<Option<i64>> {
    let mut interpreter = Interpreter::default();
    data.points.iter().map(|point| interpreter.at(term, point)).collect()
}

pub(super) fn by_cases(data: &Data<'_>, leads: &Leads, fit: Fitter<'_>) -> Result<Option<Term>> {
    let by_target = if data.is_truth { settled_and_rest } else { nearest_and_rest };
    for way in [long_and_short, by_target] {
        if let Some(law) =
            way(data, leads, fit)?.filter(|law| data.mismatches(law).next().is_none())
        {
            return Ok(Some(law));
        }
    }
    Ok(None)
}

/// A law for long collections, and another for those that are too short for it.
fn long_and_short(data: &Data<'_>, _: &Leads, fit: Fitter<'_>) -> Result<Option<Term>> {
    let place = data.kinds.iter().position(|kind| *kind == Kind::Str || kind.item().is_some());
    let Some(place) = place else { return Ok(None) };
    let length = |point: usize| data.points[point][place].items().len() as i64;
    let long = data.part(data.is_truth, |point, target| (length(point) >= LONG).then_some(target));
    if !(MIN_POINTS..data.points.len()).contains(&long.points.len()) {
        return Ok(None);
    }
    let Some(law) = fit(&long, false)? else { return Ok(None) };
    let Some(last) = data.mismatches(&law).map(length).max() else { return Ok(Some(law)) };
    let short = data.part(data.is_truth, |point, target| (length(point) <= last).then_some(target));
    let is_long = Term::Argument(place).then(Op::Length).with(Op::Greater, last);
    Ok(fit(&short, true)?.map(|other| choice(is_long, law, other)))
}

/// The first condition that settles a truth wherever it holds, and what it is.
pub(super) fn settled<'l>(data: &Data<'_>, leads: &'l Leads) -> Option<&'l (Term, bool)> {
    leads.settled.iter().find(|(test, truth)| {
        let holding = results(test, data)
            .into_iter()
            .zip(&data.targets)
            .filter(|(holds, _)| *holds != Some(0));
        holding.clone().next().is_some()
            && holding.into_iter().all(|(_, &target)| target == i64::from(*truth))
    })
}

fn settled_and_rest(data: &Data<'_>, leads: &Leads, fit: Fitter<'_>) -> Result<Option<Term>> {
    let Some((test, truth)) = settled(data, leads) else { return Ok(None) };
    let holds = results(test, data);
    let rest = data.part(true, |point, target| (holds[point] == Some(0)).then_some(target));
    Ok(fit(&rest, true)?.map(|other| choice(test.clone(), Term::Bool(*truth), other)))
}

/// A term that is often right, a law for the other points, and then a condition that tells them apart.
fn nearest_and_rest(data: &Data<'_>, leads: &Leads, fit: Fitter<'_>) -> Result<Option<Term>> {
    for near in leads.nearest.iter().take(1).cloned().chain([Term::Int(data.usual())]) {
        let own = results(&near, data);
        let rest = data.part(false, |point, target| (own[point] != Some(target)).then_some(target));
        if 6 * rest.points.len() > 5 * data.points.len() {
            continue;
        }
        let Some(other) = fit(&rest, !matches!(near, Term::Int(_)))? else { continue };
        let mut extremes =
            [Op::Min, Op::Max].map(|op| near.clone().with(op, other.clone())).into_iter();
        if let Some(law) = extremes.find(|law| data.mismatches(law).next().is_none()) {
            return Ok(Some(law));
        }
        let others = results(&other, data);
        let which = data.part(true, |point, target| {
            (own[point] != others[point]).then(|| (own[point] == Some(target)).into())
        });
        if let Some(test) = fit(&which, false)? {
            return Ok(Some(choice(test, near, other)));
        }
    }
    Ok(None)
}

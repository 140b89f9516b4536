//! Fits a game by the xor of one function of each part, where the parts are the items of some row.
//!
//! The function's entries are unknowns, and each point is an equation in them. If the equations
//! agree, the entries are a smaller table, which is fitted like any other.

mod every;
mod function;
mod system;

use foldhash::HashMap;
use grundy_core::{Budget, Kind, Result};
use grundy_terms::compose::{compare, mapped};
use grundy_terms::{Binding, Interpreter, MAX_ITEMS, Op, Term, Value, is_plain};

pub(super) use self::every::every_law;
use self::function::{Entries, Fitter};
use self::system::{System, Unknown};
use super::Data;
use super::grammar::Items;
use super::structure::Structure;
use super::threads::map_each;

/// The equations that must hold beyond those that settle the unknowns.
const MIN_CHECKS: usize = 20;
/// The points of a first look, and the most that are used.
const POINTS: [usize; 3] = [64, 1000, 40_000];
/// How many views that add get a search for their function.
const MAX_ATTEMPTS: usize = 3;

/// One way to see a position as parts. The function also gets the `parameters`.
struct View {
    parameters: Vec<usize>,
    parts: Parts,
}

enum Parts {
    /// These arguments, with a function of its own for each.
    Numbers(Vec<usize>),
    Row(Term, Binding),
}

fn all_views(data: &Data<'_>, Structure { facts, rows }: &Structure) -> Vec<View> {
    let (numbers, mut all) = (&facts.parameters, Vec::new());
    if data.has_only_numbers() && !data.is_truth {
        for parameter in [None].into_iter().chain(numbers.iter().copied().map(Some)) {
            let heaps =
                Vec::from_iter(numbers.iter().copied().filter(|&place| Some(place) != parameter));
            let parameters = parameter.into_iter().collect();
            all.extend(
                (heaps.len() > 1).then_some(View { parameters, parts: Parts::Numbers(heaps) }),
            );
        }
    }
    let mut parts = Vec::new();
    for (place, kind) in data.kinds.iter().enumerate() {
        if let Some(Kind::Record(fields)) = kind.item()
            && fields.iter().all(is_plain)
            && (2..MAX_ITEMS).contains(&fields.len())
        {
            parts.push((0, Term::Argument(place), Binding::Fields(fields.len())));
        }
    }
    for row in rows.iter().filter(|row| row.ty.items == Items::Numbers) {
        parts.push((row.fit.weight, row.fit.term.clone(), Binding::Item));
        parts.extend(
            row.ty
                .is_ordered
                .then(|| (row.fit.weight + 7, row.fit.term.clone(), Binding::Numbered)),
        );
    }
    parts.sort_by_key(|&(weight, ..)| weight);
    for (_, row, binding) in parts {
        let others = Vec::from_iter(numbers.iter().copied().filter(|&place| {
            !data.has_only_numbers() || !row.contains(&|term| *term == Term::Argument(place))
        }));
        let choices =
            [Vec::new()].into_iter().chain(Some(others).filter(|others| !others.is_empty()));
        all.extend(
            choices.map(|parameters| View { parameters, parts: Parts::Row(row.clone(), binding) }),
        );
    }
    all
}

impl View {
    fn unknowns(&self, point: &[Value], interpreter: &mut Interpreter) -> Option<Vec<Unknown>> {
        let given = || self.parameters.iter().map(|&place| point[place].int());
        let entry =
            |function: usize, own: &[i64]| (function, own.iter().copied().chain(given()).collect());
        Some(match &self.parts {
            Parts::Numbers(places) => {
                (0..).zip(places).map(|(i, &place)| entry(i, &[point[place].int()])).collect()
            }
            Parts::Row(Term::Argument(place), Binding::Fields(_)) => {
                let fields =
                    |record: &Value| record.items().iter().map(Value::int).collect::<Vec<_>>();
                point[*place].items().iter().map(|record| entry(0, &fields(record))).collect()
            }
            Parts::Row(row, binding) => {
                let items = (0..).zip(interpreter.row_at(row, point)?);
                items.map(|(i, &item)| entry(0, &[item, i][..binding.width()])).collect()
            }
        })
    }

    /// The entries, if so many of the points agree on them.
    fn solve(&self, data: &Data<'_>, count: usize) -> Option<System> {
        let (mut system, mut interpreter) = (System::default(), Interpreter::default());
        for point in (0..data.points.len())
            .filter(|&point| data.extent(point).number <= super::MAX_EXACT)
            .take(count)
        {
            let mut odd = Vec::new();
            for unknown in self.unknowns(data.points[point], &mut interpreter)? {
                // A constant can pass between the functions, so all but the first start from 0.
                let is_first = matches!(&self.parts, Parts::Numbers(places) if unknown.0 > 0 && unknown.1[0] == data.points[0][places[unknown.0]].int());
                let place = system.place(unknown);
                system.values[place] = is_first.then_some(0);
                match odd.iter().position(|&other| other == place) {
                    Some(twin) => drop(odd.swap_remove(twin)),
                    None => odd.push(place),
                }
            }
            system.waiting.push((odd, data.targets[point]));
        }
        for _ in 0..if data.is_truth { 40 } else { 4 } {
            if !(system.advance(data.is_truth)?
                || data.is_truth && system.open_a_dimension(self.parameters.len()))
            {
                break;
            }
        }
        Some(system)
    }

    /// The entries, if all the points agree on them, and enough of those show it.
    fn entries(&self, data: &Data<'_>) -> Option<HashMap<Unknown, i64>> {
        let is_checked = |system: &System, least| {
            system.checks[0] >= least && (!data.is_truth || system.checks[1] >= least)
        };
        self.solve(data, POINTS[0])?;
        self.solve(data, POINTS[1]).filter(|system| is_checked(system, 2))?;
        let System { places, values, .. } =
            self.solve(data, POINTS[2]).filter(|system| is_checked(system, MIN_CHECKS))?;
        Some(
            places
                .into_iter()
                .filter_map(|(unknown, place)| Some((unknown, values[place]?)))
                .collect(),
        )
    }

    fn law(
        &self,
        known: &HashMap<Unknown, i64>,
        data: &Data<'_>,
        fit: Fitter<'_>,
        budget: &Budget,
    ) -> Result<Option<Term>> {
        let function =
            |which: usize| Entries::of(known, which, self.parameters.len()).law(data, fit, budget);
        let applied = |function: Term, own: &mut dyn Iterator<Item = Term>| {
            function.applied_to(
                &own.chain(self.parameters.iter().copied().map(Term::Argument)).collect::<Vec<_>>(),
            )
        };
        match &self.parts {
            Parts::Numbers(places) => {
                let mut terms = Vec::new();
                for (which, &place) in places.iter().enumerate() {
                    let Some(function) = function(which)? else {
                        return Ok(None);
                    };
                    terms.push(applied(function, &mut [Term::Argument(place)].into_iter()));
                }
                terms.retain(|term| *term != Term::Int(0));
                Ok(terms.into_iter().reduce(|total, term| total.with(Op::BitXor, term)))
            }
            Parts::Row(row, binding) => Ok(function(0)?.map(|function| {
                let body = applied(function, &mut (0..binding.width()).map(Term::Item));
                mapped(row.clone(), *binding, body).then(Op::Xor)
            })),
        }
    }
}

/// How many views are solved between looks at whether one has served.
const BATCH: usize = 32;

/// Whether the values are the xor of some function of each part.
pub(super) fn is_additive(data: &Data<'_>, structure: &Structure) -> bool {
    all_views(data, structure).iter().any(|view| view.entries(data).is_some())
}

/// The law as an xor, by the first few views in which the points add.
pub(super) fn xor_law(
    data: &Data<'_>,
    structure: &Structure,
    fit: Fitter<'_>,
    budget: &Budget,
) -> Result<Option<Term>> {
    let mut attempts = 0;
    for views in all_views(data, structure).chunks(BATCH) {
        budget.spend((views.len() * POINTS[0] * 16) as u64);
        for (view, known) in views.iter().zip(map_each(views, budget, |view| view.entries(data))?) {
            let Some(known) = known else { continue };
            let law = view
                .law(&known, data, fit, budget)?
                .map(|law| if data.is_truth { compare(law, Op::Equal, 0) } else { law });
            let law = law.filter(|law| data.mismatches(law).next().is_none());
            attempts += 1;
            if law.is_some() || attempts == MAX_ATTEMPTS {
                return Ok(law);
            }
        }
    }
    Ok(None)
}

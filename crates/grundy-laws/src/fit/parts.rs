//! Fits a value by the xor of one function of each part: each heap, gap, alternate heap or run.
//!
//! The function's entries are unknowns, and each point is an equation in them. If the equations
//! agree, the entries are a smaller table, which is fitted like any other.

use foldhash::HashMap;
use grundy_core::{Budget, Kind, Result};
use grundy_terms::compose::{choice, mapped};
use grundy_terms::{Binding, Interpreter, Op, Term, Value};

use super::Data;
use super::leaves::{in_order, plain_fields, views};

/// Finds a term for the table of one part.
type Fitter<'a> = &'a dyn Fn(&Data<'_>) -> Result<Option<Term>>;

/// The equations that must hold beyond those that settle the unknowns.
const MIN_CHECKS: usize = 20;
/// The most points that are used.
const MAX_POINTS: usize = 40_000;

/// One way to see a position as parts. The function also gets the `parameters`.
struct View {
    parameters: Vec<usize>,
    parts: Parts,
}

enum Parts {
    /// These arguments, with a function of its own for each.
    Numbers(Vec<usize>),
    Row(Term, Binding),
    /// The places at which a text has this character.
    Places(Term, char),
}

/// An entry of a function: which function, and then its arguments.
type Unknown = (usize, Vec<i64>);

fn reversed(row: &Term) -> Term {
    row.clone().then(Op::Stride { skip: 0, step: -1 })
}

fn all_views(data: &Data<'_>) -> Vec<View> {
    let numbers = data.numbers();
    let mut all = Vec::new();
    if data.has_only_numbers() {
        for parameter in [None].into_iter().chain(numbers.iter().copied().map(Some)) {
            let heaps: Vec<usize> =
                numbers.iter().copied().filter(|&place| Some(place) != parameter).collect();
            all.extend((heaps.len() > 1).then(|| View {
                parameters: parameter.into_iter().collect(),
                parts: Parts::Numbers(heaps),
            }));
        }
    }
    for (place, kind) in data.kinds.iter().enumerate() {
        let (argument, mut rows) = (Term::Argument(place), Vec::new());
        match (kind, kind.item()) {
            (Kind::Str, _) => {
                let runs = |&c: &char| {
                    (argument.clone().with(Op::Runs, Term::Character(c)), Binding::Item)
                };
                rows.extend(data.alphabet.iter().take(4).map(runs));
                for text in [argument.clone(), reversed(&argument)] {
                    all.extend(data.alphabet.iter().take(4).map(|&c| View {
                        parameters: numbers.clone(),
                        parts: Parts::Places(text.clone(), c),
                    }));
                }
            }
            (_, Some(Kind::Natural | Kind::Signed | Kind::Bool)) => {
                rows.extend(
                    views(&argument, kind).into_iter().map(|(view, _)| (view, Binding::Item)),
                );
                if matches!(kind, Kind::Row(_)) {
                    rows.extend(
                        [argument.clone(), reversed(&argument)].map(|row| (row, Binding::Numbered)),
                    );
                }
                // Tokens that may not share a cell have this many free cells between them.
                let free = Term::Item(0).with(Op::Subtract, Term::Item(1));
                let free =
                    mapped(in_order(&argument, kind), Binding::Numbered, free).then(Op::Gaps);
                let alternate = |step| free.clone().then(Op::Stride { skip: 0, step });
                rows.extend([alternate(-2), free.clone()].map(|row| (row, Binding::Item)));
            }
            (_, item) => rows.extend(
                item.and_then(plain_fields).map(|width| (argument, Binding::Fields(width))),
            ),
        }
        for (row, binding) in rows {
            let choices =
                [Vec::new()].into_iter().chain((!numbers.is_empty()).then(|| numbers.clone()));
            all.extend(
                choices
                    .map(|parameters| View { parameters, parts: Parts::Row(row.clone(), binding) }),
            );
        }
    }
    all
}

impl View {
    fn unknowns(&self, point: &[Value], interpreter: &mut Interpreter) -> Option<Vec<Unknown>> {
        let entry = |function: usize, own: &[i64]| {
            (
                function,
                own.iter()
                    .copied()
                    .chain(self.parameters.iter().map(|&place| point[place].int()))
                    .collect(),
            )
        };
        Some(match &self.parts {
            Parts::Numbers(places) => places
                .iter()
                .enumerate()
                .map(|(i, &place)| entry(i, &[point[place].int()]))
                .collect(),
            Parts::Row(Term::Argument(place), Binding::Fields(_)) => {
                let fields =
                    |record: &Value| record.items().iter().map(Value::int).collect::<Vec<_>>();
                point[*place].items().iter().map(|record| entry(0, &fields(record))).collect()
            }
            Parts::Row(row, binding) => {
                let items = (0..).zip(interpreter.row_at(row, point)?);
                items.map(|(i, &item)| entry(0, &[item, i][..binding.width()])).collect()
            }
            Parts::Places(text, c) => {
                let items = (0..).zip(interpreter.row_at(text, point)?);
                items.filter(|&(_, &item)| item == *c as i64).map(|(i, _)| entry(0, &[i])).collect()
            }
        })
    }

    /// The entries, if the points agree on them.
    fn solve(&self, data: &Data<'_>, budget: &Budget) -> Result<Option<HashMap<Unknown, i64>>> {
        let (mut known, mut interpreter) = (HashMap::default(), Interpreter::default());
        let mut waiting: Vec<usize> = (0..data.points.len().min(MAX_POINTS)).collect();
        let mut checks = 0;
        for _ in 0..3 {
            for point in std::mem::take(&mut waiting) {
                budget.check()?;
                let Some(unknowns) = self.unknowns(data.points[point], &mut interpreter) else {
                    return Ok(None);
                };
                let (mut rest, mut open, count) = (data.targets[point], Vec::new(), unknowns.len());
                for unknown in unknowns {
                    // A constant can pass between the functions, so all but the first start from 0.
                    if let Parts::Numbers(places) = &self.parts
                        && unknown.0 > 0
                        && unknown.1[0] == data.points[0][places[unknown.0]].int()
                    {
                        known.insert(unknown.clone(), 0);
                    }
                    match (known.get(&unknown), open.iter().position(|other| *other == unknown)) {
                        (Some(value), _) => rest ^= value,
                        (None, Some(twin)) => drop(open.swap_remove(twin)),
                        (None, None) => open.push(unknown),
                    }
                }
                match open.len() {
                    0 if rest != 0 => return Ok(None),
                    0 => checks += usize::from(count > 1),
                    1 => known.extend(open.pop().map(|unknown| (unknown, rest))),
                    _ => waiting.push(point),
                }
            }
        }
        Ok((checks >= MIN_CHECKS).then_some(known))
    }

    /// The law of one function, over the part's own numbers and then the parameters.
    fn function(
        &self,
        which: usize,
        known: &HashMap<Unknown, i64>,
        fit: Fitter<'_>,
    ) -> Result<Option<Term>> {
        let mut entries: Vec<_> = known
            .iter()
            .filter(|(unknown, _)| unknown.0 == which)
            .map(|(unknown, &value)| (&unknown.1, value))
            .collect();
        entries.sort_unstable_by_key(|&(numbers, _)| {
            (numbers.iter().map(|number| number.unsigned_abs()).sum::<u64>(), numbers)
        });
        let points: Vec<Vec<Value>> = entries
            .iter()
            .map(|(numbers, _)| numbers.iter().copied().map(Value::Int).collect())
            .collect();
        let data = Data {
            kinds: &vec![Kind::Signed; points.first().map_or(0, Vec::len)],
            points: points.iter().map(Vec::as_slice).collect(),
            targets: entries.iter().map(|&(_, value)| value).collect(),
            is_truth: false,
            alphabet: &[],
            hints: &[],
        };
        fit(&data)
    }

    fn law(&self, known: &HashMap<Unknown, i64>, fit: Fitter<'_>) -> Result<Option<Term>> {
        let applied = |function: Term, own: &mut dyn Iterator<Item = Term>| {
            function.applied_to(
                &own.chain(self.parameters.iter().copied().map(Term::Argument)).collect::<Vec<_>>(),
            )
        };
        match &self.parts {
            Parts::Numbers(places) => {
                let mut terms = Vec::new();
                for (which, &place) in places.iter().enumerate() {
                    let Some(function) = self.function(which, known, fit)? else {
                        return Ok(None);
                    };
                    terms.push(applied(function, &mut [Term::Argument(place)].into_iter()));
                }
                terms.retain(|term| *term != Term::Int(0));
                Ok(terms.into_iter().reduce(|total, term| total.with(Op::BitXor, term)))
            }
            Parts::Row(row, binding) => Ok(self.function(0, known, fit)?.map(|function| {
                let body = applied(function, &mut (0..binding.width()).map(Term::Item));
                mapped(row.clone(), *binding, body).then(Op::Xor)
            })),
            Parts::Places(text, c) => Ok(self.function(0, known, fit)?.map(|function| {
                let is_there = Term::Item(0).with(Op::Equal, Term::Character(*c));
                let own = applied(function, &mut [Term::Item(1)].into_iter());
                mapped(text.clone(), Binding::Numbered, choice(is_there, own, 0.into()))
                    .then(Op::Xor)
            })),
        }
    }
}

/// Whether the values are the xor of some function of each part.
pub(crate) fn is_additive(data: &Data<'_>, budget: &Budget) -> Result<bool> {
    for view in all_views(data) {
        if view.solve(data, budget)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The law of the values as an xor, by the first few views in which they add.
pub(super) fn xor_law(data: &Data<'_>, fit: Fitter<'_>, budget: &Budget) -> Result<Option<Term>> {
    let mut attempts = 2;
    for view in all_views(data) {
        let Some(known) = view.solve(data, budget)? else { continue };
        let law = view.law(&known, fit)?.filter(|law| data.mismatches(law).next().is_none());
        attempts -= 1;
        if law.is_some() || attempts == 0 {
            return Ok(law);
        }
    }
    Ok(None)
}

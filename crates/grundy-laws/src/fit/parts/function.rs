//! The law of one part's value, from a table of that.

use foldhash::HashMap;
use grundy_codegen::length;
use grundy_core::{Budget, Kind, Result};
use grundy_terms::compose::choice;
use grundy_terms::{Interpreter, Term, Value};

use super::system::Unknown;
use crate::fit::bank::Bank;
use crate::fit::column::Column;
use crate::fit::grammar::Facts;
use crate::fit::leaves::leaves;
use crate::fit::{Data, EFFORTS};

/// Finds a term for the table of one part.
pub(super) type Fitter<'a> = &'a dyn Fn(&Data<'_>) -> Result<Option<Term>>;

/// A law that is no longer than this gains nothing from a case for the zeros.
const MAX_SHORT: usize = 24;

/// One function's arguments, which end with the game's parameters, and its value. The smallest are first.
pub(super) struct Entries {
    points: Vec<Vec<Value>>,
    values: Vec<i64>,
    parameters: usize,
}

impl Entries {
    pub(super) fn of(known: &HashMap<Unknown, i64>, which: usize, parameters: usize) -> Self {
        let mut entries = Vec::from_iter(known.iter().filter(|((own, _), _)| *own == which));
        entries.sort_unstable_by_key(|((_, numbers), _)| {
            (numbers.iter().map(|own| own.unsigned_abs()).sum::<u64>(), numbers)
        });
        let entry = |((_, numbers), &value): (&Unknown, &i64)| {
            (numbers.iter().copied().map(Value::Int).collect(), value)
        };
        let (points, values) = entries.into_iter().map(entry).unzip();
        Self { points, values, parameters }
    }

    /// `game` is the table that the entries come from.
    pub(super) fn law(
        &self,
        game: &Data<'_>,
        fit: Fitter<'_>,
        budget: &Budget,
    ) -> Result<Option<Term>> {
        let kinds = vec![Kind::Signed; self.points.first().map_or(0, Vec::len)];
        let points = self.points.iter().map(Vec::as_slice).collect();
        let data = Data {
            kinds: &kinds,
            points,
            targets: self.values.clone(),
            is_truth: false,
            alphabet: &[],
            hints: &[],
            ..*game
        };
        let whole = fit(&data)?;
        let others = data.part(false, |_, value| (value != 0).then_some(value));
        if whole.as_ref().is_some_and(|law| length(law) <= MAX_SHORT)
            || others.points.is_empty()
            || kinds.len() == 1 && !game.is_truth
        {
            return Ok(whole);
        }
        let other = if game.is_truth { self.relabelled(&others, budget)? } else { fit(&others)? };
        let Some(other) = other else { return Ok(whole) };
        let mut interpreter = Interpreter::default();
        let which = data.part(true, |point, value| {
            (interpreter.at(&other, data.points[point]) != Some(0)).then_some((value != 0).into())
        });
        let parted = fit(&which)?.map(|test| choice(test, other, 0.into()));
        Ok(whole.into_iter().chain(parted).min_by_key(length))
    }

    /// Outcomes fix values only up to a linear change of their bits, which may differ with the parameters.
    /// This is the lightest term that is such a change of the targets.
    fn relabelled(&self, data: &Data<'_>, budget: &Budget) -> Result<Option<Term>> {
        let (points, effort) = (data.select(&[]), EFFORTS[1]);
        let facts = Facts { parameters: data.numbers(), ..Facts::default() };
        let bank = Bank::new(
            data,
            leaves(data, &points, (&facts, EFFORTS[0].reach), &[], budget)?,
            effort.terms,
            budget,
        )?;
        let is_a_change = |column: &Column| {
            // For each choice of the parameters, pairs of a target and a result that span the others.
            let mut bases: HashMap<&[Value], Vec<[i64; 2]>> = HashMap::default();
            points.iter().zip(column).all(|(&point, &result)| {
                let basis = bases
                    .entry(&data.points[point][data.kinds.len() - self.parameters..])
                    .or_default();
                let reduce = |own: [i64; 2], other: &[i64; 2]| {
                    if own[0] ^ other[0] < own[0] {
                        [own[0] ^ other[0], own[1] ^ other[1]]
                    } else {
                        own
                    }
                };
                let rest = basis.iter().fold([data.targets[point], result.into()], reduce);
                basis.extend((rest[0] != 0).then_some(rest));
                result > 0 && (rest[0] == 0) == (rest[1] == 0)
            })
        };
        Ok(bank.columns.iter().position(is_a_change).map(|term| bank.entries[term].term.clone()))
    }
}

//! Finds a few numbers that decide the target, so that the law can be fitted in those alone.

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Kind, Result};
use grundy_terms::compose::nodes;
use grundy_terms::{Interpreter, Term, Value};
use itertools::Itertools;

use super::Data;
use super::bank::Bank;
use super::column::Column;
use super::threads::map_each;

/// Among how many of the lightest leaves two numbers are sought, three, and four.
const LEAVES: [usize; 3] = [320, 56, 22];
/// How many choices are held against the whole table.
const MAX_TRIES: usize = 24;
/// The bits that the smaller table must hold for each node of its law.
const BITS_PER_NODE: f64 = 4.0;

/// Into how many classes some columns divide so many points, if each class has one target.
fn classes(columns: &[&Column], targets: &[i32]) -> Option<usize> {
    const SLOTS: usize = 2048;
    let (mut firsts, mut count) = ([0u16; SLOTS], 0);
    for (point, &target) in targets.iter().enumerate() {
        let mix = |hash: u32, column: &&Column| {
            (hash ^ column[point] as u32).wrapping_mul(0x9e37_79b9).rotate_left(11)
        };
        let mut slot = columns.iter().fold(1, mix) as usize % SLOTS;
        while let Some(first) = usize::from(firsts[slot]).checked_sub(1)
            && columns.iter().any(|column| column[first] != column[point])
        {
            slot = (slot + 1) % SLOTS;
        }
        match usize::from(firsts[slot]).checked_sub(1) {
            Some(first) if targets[first] != target => return None,
            Some(_) => {}
            None => (firsts[slot], count) = (point as u16 + 1, count + 1),
        }
    }
    Some(count)
}

/// The numbers that decide the targets of the whole table, in the fewest classes for their weight.
pub(super) fn deciding(
    bank: &Bank,
    targets: &[i32],
    data: &Data<'_>,
    budget: &Budget,
) -> Result<Option<Vec<Term>>> {
    let leaves = Vec::from_iter((0..bank.entries.len()).filter(|&term| bank.entries[term].is_leaf));
    let most = if data.has_only_numbers() { data.kinds.len() - 1 } else { usize::MAX };
    let several = (2..=most)
        .zip(LEAVES)
        .flat_map(|(size, count)| leaves.iter().copied().take(count).combinations(size));
    let choices = Vec::from_iter(
        (0..bank.entries.len()).filter(|_| most > 0).map(|term| vec![term]).chain(several),
    );
    budget.spend(32 * choices.len() as u64);
    let price = |choice: &Vec<usize>| {
        let count =
            classes(&Vec::from_iter(choice.iter().map(|&term| &bank.columns[term])), targets)?;
        let weight = choice.iter().map(|&term| bank.entries[term].weight).sum::<u32>();
        (3 * count < 2 * targets.len()).then(|| (8.0 * (count as f32).log2()) as u32 + weight)
    };
    let chunks = Vec::from_iter(choices.chunks(256));
    let priced = map_each(&chunks, budget, |some| {
        Vec::from_iter(some.iter().filter_map(|choice| Some((price(choice)?, choice))))
    })?;
    let best = priced.into_iter().flatten().sorted_by_key(|&(price, _)| price).take(MAX_TRIES);
    let mut terms = best.map(|(_, choice)| {
        Vec::from_iter(choice.iter().map(|&term| bank.entries[term].term.clone()))
    });
    Ok(terms.find(|terms| table_of(terms, data).is_some()))
}

/// The different results of some terms, from the smallest up, each with its target if it has only one.
pub(super) fn table_of(terms: &[Term], data: &Data<'_>) -> Option<Vec<(Vec<Value>, i64)>> {
    let (mut known, mut interpreter) = (HashMap::default(), Interpreter::default());
    for point in 0..data.points.len() {
        let results =
            terms.iter().map(|term| interpreter.at(term, data.points[point]).map(Value::Int));
        let Some(results) = results.collect::<Option<Vec<_>>>() else {
            interpreter.has_overflowed().then_some(())?;
            continue;
        };
        if *known.entry(results).or_insert(data.targets[point]) != data.targets[point] {
            return None;
        }
    }
    let size = |numbers: &[Value]| {
        numbers.iter().fold(0u64, |total, own| total.saturating_add(own.int().unsigned_abs()))
    };
    Some(
        known
            .into_iter()
            .sorted_by_cached_key(|(numbers, _)| (size(numbers), numbers.clone()))
            .collect(),
    )
}

/// A law in the results of some terms that decide the targets.
pub(super) fn through(
    terms: &[Term],
    data: &Data<'_>,
    fit: &dyn Fn(&Data<'_>) -> Result<Option<Term>>,
) -> Result<Option<Term>> {
    let Some(table) = table_of(terms, data) else { return Ok(None) };
    let (points, targets) = table.iter().map(|(numbers, target)| (&numbers[..], *target)).unzip();
    let small = Data {
        kinds: &vec![Kind::Signed; terms.len()],
        points,
        targets,
        alphabet: &[],
        hints: &[],
        ..*data
    };
    // However large the table, it is only as much evidence as the smaller one.
    let kinds = HashSet::from_iter(&small.targets).len();
    let evidence =
        super::surprise(small.unusual().len(), small.points.len()) * (kinds as f64).log2();
    let law = fit(&small)?.filter(|law| BITS_PER_NODE * nodes(law) as f64 <= evidence);
    Ok(law.map(|law| law.applied_to(terms)).filter(|law| data.mismatches(law).next().is_none()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_counted_as_a_map_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for spread in 1..40 {
            let [a, b]: [Column; 2] =
                [(); 2].map(|()| std::array::from_fn(|_| random.i32(-spread..spread)));
            let targets: Column = std::array::from_fn(|point| (a[point] * b[point]) % 3);
            assert_eq!(classes(&[&a, &b], &targets), Some(a.iter().zip(&b).unique().count()));
            assert_eq!(classes(&[&a], &targets), None);
        }
    }
}

//! What a table shows before any formula: which changes to a position leave the answer alone.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use grundy_core::{Budget, Kind, Result};
use grundy_terms::{Interpreter, Op, Term, Value, is_plain};

use super::Data;
use super::grammar::{Facts, Listing, Reach, Row, Type};
use super::threads::map_each;

/// The most points that are compared, and how many of each result must repeat an earlier point's.
const MAX_POINTS: usize = 6000;
const MIN_WITNESSES: usize = 12;
/// How many points tell the rows apart.
const POINTS_FOR_ROWS: usize = 96;

/// The facts about a table, and the rows that were looked at.
pub(super) struct Structure {
    pub(super) facts: Facts,
    pub(super) rows: Vec<Row>,
}

impl Structure {
    /// It lists the rows of up to this weight, and does not ask whether they are all that matters.
    pub(super) fn of_rows(data: &Data<'_>, weight: u32, budget: &Budget) -> Result<Self> {
        let is_length = |place: usize, other: usize| {
            let gap = |point: &[Value]| {
                point[place].int().wrapping_sub(point[other].items().len() as i64)
            };
            !is_plain(&data.kinds[other])
                && data.points.iter().all(|point| gap(point) == gap(data.points[0]))
        };
        let mut parameters = data.numbers();
        parameters.retain(|&place| !(0..data.kinds.len()).any(|other| is_length(place, other)));
        let is_unordered = |&place: &usize| match &data.kinds[place] {
            Kind::Row(item) if !is_plain(item) => false,
            Kind::Row(_) | Kind::Str => {
                classes(&Term::Argument(place).then(Op::Sorted), data).is_some()
            }
            _ => false,
        };
        let facts = Facts {
            parameters,
            symmetric: data.symmetric_numbers(),
            unordered: (0..data.kinds.len()).filter(is_unordered).collect(),
            letter_classes: letter_classes(data),
            sufficient: Vec::new(),
        };
        let mut points = data.select(&[]);
        points.truncate(POINTS_FOR_ROWS);
        let reach = Reach { weight: weight + 2, items: 1 << 20, numbers: 0, keeps_shortest: false };
        let rows = Listing::new(data, &points, &facts, reach, budget)?.rows;
        Ok(Self { facts, rows })
    }

    /// The same, and it does ask.
    pub(super) fn of(data: &Data<'_>, weight: u32, budget: &Budget) -> Result<Self> {
        let Self { mut facts, rows } = Self::of_rows(data, weight, budget)?;
        let mut found: Vec<_> = map_each(&rows, budget, |row| {
            let sorted =
                (row.fit.term.clone().then(Op::Sorted), Type { is_ordered: true, ..row.ty });
            let whole = (row.fit.term.clone(), row.ty);
            let count = classes(&whole.0, data);
            let coarser =
                (count.is_some() || !row.ty.is_ordered).then(|| classes(&sorted.0, data)).flatten();
            match coarser.filter(|&coarser| count != Some(coarser) || !row.ty.is_ordered) {
                Some(coarser) => Some((coarser, sorted)),
                None => count.filter(|_| row.ty.is_ordered).map(|count| (count, whole)),
            }
        })?
        .into_iter()
        .flatten()
        .collect();
        // A row that merges only a few more points is no better than a lighter one.
        found.sort_by_key(|&(count, _)| (count * count).max(1).ilog2());
        found.dedup_by_key(|&mut (count, _)| count);
        facts.sufficient = found.into_iter().map(|(_, row)| row).collect();
        Ok(Self { facts, rows })
    }
}

/// Into how many classes a row divides the points, if it can stand for the arguments that it reads:
/// the points of a class have one target, and enough of them show that.
fn classes(row: &Term, data: &Data<'_>) -> Option<usize> {
    // A stride that is odd keeps clear of the rhythm of a table.
    let stride = (data.points.len() / MAX_POINTS) | 1;
    let spread =
        (0..data.points.len()).filter(|point| *point < MAX_POINTS / 2 || point % stride == 0);
    classes_of(row, data, spread.filter(|&point| data.is_handy(point)))
}

/// The same for some of the points.
pub(super) fn classes_of(
    row: &Term,
    data: &Data<'_>,
    points: impl Iterator<Item = usize>,
) -> Option<usize> {
    let is_replaced = |place: usize| {
        (data.has_only_numbers() || !is_plain(&data.kinds[place]))
            && row.contains(&|term| *term == Term::Argument(place))
    };
    let kept = Vec::from_iter((0..data.kinds.len()).filter(|&place| !is_replaced(place)));
    let (mut known, mut witnesses, mut interpreter) =
        (HashMap::default(), [0; 2], Interpreter::default());
    for point in points {
        let (at, target) = (data.points[point], data.targets[point]);
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        interpreter.row_at(row, at)?.hash(&mut hasher);
        kept.iter().for_each(|&place| at[place].hash(&mut hasher));
        match known.insert(hasher.finish(), target) {
            Some(earlier) if earlier != target => return None,
            Some(_) => witnesses[usize::from(target == data.targets[0])] += 1,
            None => {}
        }
    }
    witnesses.iter().all(|&count| count >= MIN_WITNESSES).then_some(known.len())
}

/// The groups of letters that give the same answers as the first letter of a word, apart from the largest.
fn letter_classes(data: &Data<'_>) -> Vec<Vec<char>> {
    let word =
        data.kinds.iter().position(|kind| *kind == Kind::Str).filter(|_| data.alphabet.len() > 4);
    let Some(word) = word else { return Vec::new() };
    let mut contexts: BTreeMap<_, BTreeMap<i64, i64>> = BTreeMap::new();
    for (point, &target) in data.points.iter().zip(&data.targets).take(MAX_POINTS) {
        if let Some((first, rest)) = point[word].items().split_first() {
            contexts
                .entry((&point[..word], rest, &point[word + 1..]))
                .or_default()
                .insert(first.int(), target);
        }
    }
    contexts.retain(|_, answers| {
        data.alphabet.iter().all(|&letter| answers.contains_key(&(letter as i64)))
    });
    let mut groups: BTreeMap<Vec<i64>, Vec<char>> = BTreeMap::new();
    for &letter in data.alphabet {
        groups
            .entry(contexts.values().map(|answers| answers[&(letter as i64)]).collect())
            .or_default()
            .push(letter);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(Vec::len);
    groups.pop();
    groups.retain(|group| group.len() > 1);
    groups
}

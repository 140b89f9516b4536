//! The grammar of rows, and the numbers that they come to.
//!
//! `sources` are the rows that arguments give, and `steps` the ways from a row to another row or to a
//! number. They are listed from the lightest up, with one term for each vector of results.

mod sources;
mod steps;
mod twins;

use std::hash::BuildHasher;

use foldhash::HashSet;
use grundy_core::{Budget, Reservation, Result};
use grundy_terms::{Interpreter, MAX_ITEMS, Term};

pub(super) use self::sources::Facts;
use self::steps::Step;
use super::column::{Column, column, fingerprint, narrowed};
use super::threads::map_each;
use super::{Data, Fit};

/// The variable that stands for the row that a step starts from.
const HOLE: usize = MAX_ITEMS - 1;
/// The least that a step to a number weighs.
const LIGHTEST_SUMMARY: u32 = 2;
/// How many steps are worked out between looks at the limits.
const BATCH: usize = 256;

/// What the items of a row are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Items {
    Letters,
    Numbers,
}

/// The type of a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Type {
    pub(super) items: Items,
    /// Whether a law may read its order.
    pub(super) is_ordered: bool,
}

/// A row, with its items at each point.
pub(super) struct Row {
    pub(super) fit: Fit,
    pub(super) ty: Type,
    items: Vec<i32>,
    ends: Vec<u32>,
    pub(super) least: i32,
    pub(super) greatest: i32,
    shortest: usize,
    longest: usize,
}

/// How far a listing goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    /// The heaviest number to list.
    pub(super) weight: u32,
    /// The most items of all the rows that are worked out, at all the points.
    pub(super) items: usize,
    pub(super) numbers: usize,
}

pub(super) struct Listing {
    pub(super) rows: Vec<Row>,
    pub(super) numbers: Vec<(Fit, Column)>,
    held: Reservation,
}

impl Row {
    fn at(&self, point: usize) -> impl Iterator<Item = i64> {
        let start = point.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.items[start as usize..self.ends[point] as usize].iter().map(|&item| item.into())
    }

    /// The row that a step makes, unless it fails at a point. Its term is still the step's own.
    fn made(
        step: &Step,
        ty: Type,
        from: Option<&Self>,
        data: &Data<'_>,
        points: &[usize],
    ) -> Option<Self> {
        let (mut interpreter, mut items, mut ends) =
            (Interpreter::default(), Vec::new(), Vec::new());
        let (mut shortest, mut longest) = (usize::MAX, 0);
        for (place, &point) in points.iter().enumerate() {
            from.into_iter().for_each(|from| interpreter.bind(HOLE, from.at(place)));
            let row = interpreter.row_at(&step.term, data.points[point])?;
            (shortest, longest) = (shortest.min(row.len()), longest.max(row.len()));
            row.iter().try_for_each(|&item| narrowed(item).map(|item| items.push(item)))?;
            ends.push(items.len() as u32);
        }
        items.shrink_to_fit();
        let (least, greatest) = (*items.iter().min()?, *items.iter().max()?);
        let fit = Fit { term: Term::Int(0), weight: 0 };
        Some(Self { fit, ty, items, ends, least, greatest, shortest, longest })
    }

    fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((&self.items, &self.ends, self.ty))
    }
}

impl Step {
    fn after(&self, from: Option<&Row>) -> Fit {
        let Some(Row { fit, .. }) = from else {
            return Fit { term: self.term.clone(), weight: self.weight };
        };
        Fit { term: self.term.with_item(HOLE, &fit.term), weight: fit.weight + self.weight }
    }
}

/// A step, and the place of the row that it starts from, unless it is a source.
type Job<'a> = (&'a Step, Option<usize>);

impl Listing {
    pub(super) fn new(
        data: &Data<'_>,
        points: &[usize],
        facts: &Facts,
        mut reach: Reach,
        budget: &Budget,
    ) -> Result<Self> {
        let room = budget.free_memory() / 8;
        (reach.items, reach.numbers) =
            (reach.items.min(room / 4), reach.numbers.min(room / size_of::<Column>()));
        let mut listing =
            Self { rows: Vec::new(), numbers: Vec::new(), held: Reservation::default() };
        let (sources, steps) = (sources::sources(data, facts), steps::steps(data, facts));
        let (to_rows, to_numbers): (Vec<&Step>, Vec<_>) =
            steps.iter().partition(|step| step.makes.is_some());
        let mut seen = HashSet::default();
        for weight in 0..=reach.weight - LIGHTEST_SUMMARY {
            let own = sources
                .iter()
                .filter(|source| source.weight == weight)
                .map(|source| (source, None));
            for jobs in Vec::from_iter(own.chain(listing.jobs(&to_rows, weight))).chunks(BATCH) {
                if reach.items == 0 {
                    break;
                }
                let work = listing.add_rows(jobs, data, points, &mut seen, budget)?;
                reach.items = reach.items.saturating_sub(work);
            }
            for jobs in listing.jobs(&to_numbers, weight + LIGHTEST_SUMMARY).chunks(BATCH) {
                if listing.numbers.len() >= reach.numbers {
                    break;
                }
                listing.add_numbers(jobs, data, points, &mut seen, budget)?;
            }
        }
        let mut differences = twins::differences(&listing.numbers, data);
        listing.held.grow(differences.len() * (size_of::<Column>() + 1024), budget)?;
        listing.numbers.append(&mut differences);
        Ok(listing)
    }

    /// The steps that suit each row so far, and come to this weight with it.
    fn jobs<'a>(&self, steps: &[&'a Step], weight: u32) -> Vec<Job<'a>> {
        let mut jobs = Vec::new();
        for (place, row) in self.rows.iter().enumerate() {
            let due = steps
                .iter()
                .filter(|step| row.fit.weight + step.weight == weight && step.suits(row));
            jobs.extend(due.map(|&step| (step, Some(place))));
        }
        jobs
    }

    /// Says how many items that took.
    fn add_rows(
        &mut self,
        jobs: &[Job<'_>],
        data: &Data<'_>,
        points: &[usize],
        seen: &mut HashSet<u64>,
        budget: &Budget,
    ) -> Result<usize> {
        let made = map_each(jobs, budget, |&(step, from)| {
            let from = from.map(|place| &self.rows[place]);
            let row = Row::made(step, step.type_after(from)?, from, data, points)?;
            Some((row.fingerprint(), Row { fit: step.after(from), ..row }))
        })?;
        let mut work = jobs.len() * points.len();
        for (key, row) in made.into_iter().flatten() {
            work += row.items.len();
            if seen.insert(key) {
                self.held.grow(4 * (row.items.len() + row.ends.len()) + 512, budget)?;
                self.rows.push(row);
            }
        }
        budget.spend(work as u64 / 4);
        Ok(work)
    }

    fn add_numbers(
        &mut self,
        jobs: &[Job<'_>],
        data: &Data<'_>,
        points: &[usize],
        seen: &mut HashSet<u64>,
        budget: &Budget,
    ) -> Result<()> {
        let made = map_each(jobs, budget, |&(step, from)| {
            let (from, mut interpreter) = (&self.rows[from?], Interpreter::default());
            let column = column(points.iter().enumerate().map(|(place, &point)| {
                interpreter.bind(HOLE, from.at(place));
                narrowed(interpreter.at(&step.term, data.points[point])?)
            }))?;
            Some((fingerprint(&column), Box::new(column)))
        })?;
        for (&(step, from), made) in jobs.iter().zip(made) {
            if let Some((_, column)) = made.filter(|(key, _)| seen.insert(*key)) {
                self.held.grow(size_of::<Column>() + 512, budget)?;
                self.numbers.push((step.after(from.map(|place| &self.rows[place])), *column));
            }
        }
        budget.spend((jobs.len() * points.len() / 2) as u64);
        Ok(())
    }
}

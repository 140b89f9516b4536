//! Cases that the jury can answer exactly: the smallest, and random ones as large as it can manage.
//!
//! Scales form a grid, by length and by number. A cell opens once the one before it has proved cheap,
//! and the next cases come from the open cell that has had the least work. They may take about as much
//! again, so costly cases wait until cheap ones have had their turn. Work is counted in steps, so one
//! seed gives the same cases on any machine.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashSet;
use grundy_core::{Budget, Error, Result};

use super::{CLASSES, Edit, Random, Scale, Smallest, Solved, Weight, fingerprint};
use crate::jury::{Jury, exact, within};
use crate::layout::{Case, Layout};

/// The most steps that one batch may take unless more are allowed, and those that the very first may.
const PATIENCE: u64 = 1 << 22;
const FIRST_PATIENCE: u64 = 1 << 28;
const MIN_ALLOWANCE: u64 = 1 << 17;
const STEPS_PER_SECOND: f64 = 2.5e7;
/// How many cases the jury gets at once.
const BATCH: usize = 8;
/// What a batch counts as besides the jury's work, and what each number or letter in it does.
const STEPS_PER_BATCH: u64 = 1 << 14;
const STEPS_PER_ITEM: u64 = 32;
/// What a case costs its user at least, which is what spreads cheap cases over the cells.
const WORK_PER_ITEM: u64 = 1 << 10;
/// After so many draws in a row without a new case, no more are expected.
const MAX_BARREN: u32 = 2000;

/// Makes up cases, and has them answered. None comes twice.
pub struct Explorer<'a> {
    layout: &'a Layout,
    smallest: Smallest,
    random: Random,
    /// The work that each open cell has had.
    cells: BTreeMap<Cell, u64>,
    seen: HashSet<u64>,
    given: [u64; CLASSES],
    barren: u32,
    /// How many cases were too costly to answer.
    pub(crate) skipped: u64,
    patience: u64,
    /// The longest row or word that it grows to, and what a batch counts as in the budget.
    max_length: u64,
    steps_per_batch: u64,
}

/// The levels of length and of number, and whether all but a few items of a row are the simplest.
type Cell = (u32, u32, bool);

fn scale_of((length, number, _): Cell) -> Scale {
    let grown = |level: u32, linear: u32, factor: f64| {
        f64::from(level.min(linear)) * factor.powi(level.saturating_sub(linear) as i32)
    };
    let number = grown(number + 1, 4, 1.5) * 8f64.powi(number.saturating_sub(24) as i32);
    Scale {
        length: (grown(length, 8, 1.25) * 3f64.powi(length.saturating_sub(18) as i32)) as u64,
        number,
    }
}

impl<'a> Explorer<'a> {
    /// One that starts at the smallest cases.
    pub fn new(layout: &'a Layout, seed: u64) -> Self {
        Self {
            layout,
            smallest: Smallest::new(),
            random: Random::new(seed),
            cells: [((0, 0, false), 0)].into(),
            seen: HashSet::default(),
            given: [0; CLASSES],
            barren: 0,
            skipped: 0,
            patience: PATIENCE,
            max_length: layout.longest().min(1 << 22),
            steps_per_batch: STEPS_PER_BATCH,
        }
    }

    /// Lets a case take about a hundredth of this time, if that is more than usual.
    pub(crate) fn suited_to(self, time: Duration) -> Self {
        Self {
            patience: ((time.as_secs_f64() * STEPS_PER_SECOND / 100.0) as u64)
                .clamp(PATIENCE, FIRST_PATIENCE),
            ..self
        }
    }

    /// Keeps to about this length, for a caller that takes next to no time over a case. It also draws
    /// sparse cases, which can be answered at lengths where no others can.
    #[must_use]
    pub fn for_a_law(mut self, max_length: u64) -> Self {
        self.cells.extend((self.max_length > 4).then_some(((4, 0, true), 0)));
        Self {
            max_length: self.max_length.min(max_length),
            steps_per_batch: STEPS_PER_BATCH / 8,
            ..self
        }
    }

    /// Whether there seem to be no more cases that can be answered.
    pub fn is_barren(&self) -> bool {
        self.smallest.is_exhausted() || self.barren > MAX_BARREN
    }

    /// Whether it has given every case that there is.
    pub fn is_complete(&self) -> bool {
        self.smallest.is_exhausted() && self.skipped == 0
    }

    /// Why it has given no case at all.
    pub fn why_nothing(&mut self) -> Error {
        match self.smallest.refusal.take().filter(|_| self.skipped == 0) {
            Some(refusal) => Error::input(format!(
                "no input was found that keeps the constraints: in the smallest, {refusal}"
            ))
            .with_help("check the ranges and `where`, which random inputs must often pass"),
            None => Error::new(
                grundy_core::ErrorKind::Time,
                "not even the smallest input could be answered in time",
            )
            .with_help("try `grundy judge` on it, or allow more with --time"),
        }
    }

    /// The next few of the smallest cases. There are none once those are too costly, or too rare.
    pub fn smallest(&mut self, jury: &mut dyn Jury, budget: &Budget) -> Result<Vec<Solved>> {
        const MAX_TRIES: usize = 20_000;
        let mut cases = Vec::new();
        for _ in 0..MAX_TRIES {
            if cases.len() == BATCH || self.smallest.is_exhausted() {
                break;
            }
            let case = self.smallest.next(self.layout, budget)?;
            cases.extend(case.filter(|case| self.seen.insert(fingerprint(case))));
        }
        let is_first = self.given == [0; CLASSES] && self.skipped == 0;
        // The first call may have a file to load, or a table to fill.
        if let Some(first) = cases.first().filter(|_| is_first) {
            exact(jury, first, FIRST_PATIENCE, budget)?;
        }
        let solved = self.answer(cases, self.patience, jury, budget)?;
        solved.iter().for_each(|each| self.given[each.class()] += 1);
        Ok(solved)
    }

    /// Some random cases, perhaps none. A common kind of answer is thinned out.
    pub fn random(&mut self, jury: &mut dyn Jury, budget: &Budget) -> Result<Vec<Solved>> {
        let (&cell, _) = self.cells.iter().min_by_key(|(_, work)| **work).expect("a cell is open");
        let (scale, mut cases, mut edges) = (scale_of(cell), Vec::new(), Vec::new());
        self.random.is_sparse = cell.2;
        let count = if scale.length > 1000 { 1 } else { BATCH };
        for _ in 0..count {
            let case = self.random.case(self.layout, scale, budget)?;
            if let Some(case) = case.filter(|case| self.seen.insert(fingerprint(case))) {
                edges.push(self.random.is_edge);
                cases.push(case);
            }
        }
        let (before, skipped, items) =
            (budget.steps(), self.skipped, Weight::of(cases.iter().flatten()).items as u64);
        let repeats = (count - cases.len()) as u64;
        let allowance = self.cells[&cell].clamp(MIN_ALLOWANCE, self.patience);
        let mut solved = self.answer(cases, allowance, jury, budget)?;
        let spent = budget.steps() - before;
        budget.spend(self.steps_per_batch + items * STEPS_PER_ITEM);
        let waste =
            if self.skipped > skipped { 4 * allowance } else { 4 * STEPS_PER_BATCH * repeats };
        let work = spent + waste + 4 * STEPS_PER_BATCH + items * WORK_PER_ITEM;
        // Short cases get more turns: most faults show on one.
        self.cells.entry(cell).and_modify(|total| {
            *total += work * (2 + u64::from(if cell.2 { 12 + cell.1 } else { cell.0 })) / 2
        });
        if self.skipped == skipped {
            self.open_after(cell);
        }
        self.barren = if solved.is_empty() { self.barren + 1 } else { 0 };
        solved.iter_mut().zip(edges).for_each(|(each, is_edge)| each.is_edge = is_edge);
        solved.retain(|each| {
            let (own, all) = (self.given[each.class()], self.given.iter().sum::<u64>());
            let is_kept = 3 * own <= 2 * all || self.random.rng.u8(..4) == 0;
            self.given[each.class()] += u64::from(is_kept);
            is_kept
        });
        Ok(solved)
    }

    /// A case without its answer: a small change from one, or else any of a size that has proved cheap.
    pub fn propose(&mut self, near: Option<&Case>, budget: &Budget) -> Result<Option<Case>> {
        let rng = &mut self.random.rng;
        if let Some(case) = near {
            return Edit::any_small(self.layout, case, rng).apply(self.layout, case, budget);
        }
        // Short cases, with small numbers, have the most coincidences.
        let cells = (0..3).filter_map(|_| rng.choice(self.cells.keys()));
        let &cell = cells.min_by_key(|cell| cell.0 + cell.1 / 2).expect("a cell is open");
        self.random.is_sparse = cell.2;
        self.random.case(self.layout, scale_of(cell), budget)
    }

    /// A new cell starts with the work of the one before it, so that small cases come first.
    fn open_after(&mut self, cell @ (length, number, is_sparse): Cell) {
        let (scale, work) = (scale_of(cell), self.cells[&cell]);
        let longer = (scale.length < self.max_length).then_some((length + 1, number, is_sparse));
        let larger = (scale.number < self.layout.largest().min(u64::MAX as f64)).then_some((
            length,
            number + 1,
            is_sparse,
        ));
        for next in longer.into_iter().chain(larger) {
            self.cells.entry(next).or_insert(work / 2);
        }
    }

    /// Answers all the cases, or else those before the first that is too costly.
    fn answer(
        &mut self,
        cases: Vec<Case>,
        allowance: u64,
        jury: &mut dyn Jury,
        budget: &Budget,
    ) -> Result<Vec<Solved>> {
        budget.check()?;
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let mut answers =
            within(allowance, budget, |portion| jury.answers(&cases, portion))?.unwrap_or_default();
        while let Some(case) = cases.get(answers.len()) {
            let Some(answer) = exact(jury, case, allowance / 2, budget)? else {
                self.skipped += 1;
                break;
            };
            answers.push(answer);
        }
        Ok(cases
            .into_iter()
            .zip(answers)
            .map(|(case, answer)| Solved::exact(case, answer))
            .collect())
    }

    /// Passes on cases until `visit` says that it has enough, or the budget is spent: first so many
    /// of the smallest, and then random ones.
    pub fn visit(
        &mut self,
        smallest: usize,
        jury: &mut dyn Jury,
        budget: &Budget,
        visit: &mut dyn FnMut(Solved) -> Result<bool>,
    ) -> Result<()> {
        let mut left = smallest;
        let mut run = || {
            while !self.is_barren() {
                let solved = if left > 0 {
                    self.smallest(jury, budget)?
                } else {
                    self.random(jury, budget)?
                };
                left = if solved.len() < BATCH { 0 } else { left.saturating_sub(BATCH) };
                for each in solved {
                    if visit(each)? {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        crate::jury::until_spent(run())
    }
}

impl Solved {
    /// A measure by which small cases come first.
    pub fn size(&self) -> impl Ord + use<> {
        let Weight { items, total } = Weight::of(&self.case);
        (items, total)
    }
}

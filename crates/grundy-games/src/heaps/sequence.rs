//! The values of all heaps of one game: a tape that grows until a period is proved.

use std::io::Read;

use fearless_simd::Level;
use grundy_core::wording::abridged;
use grundy_core::{Budget, Error, Result};
use grundy_search::{Checkpoint, Resumable};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::all_but::AllBut;
use super::code::Code;
use super::kernel::Kernel;
use super::lasker::Lasker;
use super::period::Period;
use super::splits::Splits;
use super::tape::Tape;
use super::three_way::ThreeWay;

/// The number of heaps that are always worked out, and at which a period is first looked for.
pub(super) const FIRST_LOOK: usize = 512;

pub(super) struct Sequence {
    code: Code,
    tape: Tape,
    kernel: Option<Box<dyn Kernel>>,
    /// The period, and the look that found it. Looks are at the same sizes whatever is asked.
    period: Option<(Period, usize)>,
    next_look: usize,
    /// With how many heaps it has.
    checkpoint: Option<(Box<dyn Checkpoint>, usize)>,
}

fn look_after(size: usize) -> usize {
    size + size / 8
}

impl Sequence {
    pub(super) fn new(code: Code) -> Self {
        Self {
            code,
            tape: Tape::default(),
            kernel: None,
            period: None,
            next_look: FIRST_LOOK,
            checkpoint: None,
        }
    }

    pub(super) fn code(&self) -> &Code {
        &self.code
    }

    pub(super) fn tape(&self) -> &Tape {
        &self.tape
    }

    pub(super) fn period(&self) -> Option<Period> {
        self.period.map(|(period, _)| period)
    }

    /// The period, if a sequence that had reached only this heap would know it.
    pub(super) fn period_by(&self, heap: &BigUint) -> Option<Period> {
        self.period
            .filter(|&(_, look)| look == FIRST_LOOK || *heap >= (look - 1).into())
            .map(|(period, _)| period)
    }

    /// Works on until it knows the value of this heap and of every smaller one.
    pub(super) fn reach(&mut self, heap: &BigUint, budget: &Budget) -> Result<()> {
        let size = heap.to_usize().map_or(usize::MAX, |heap| heap.saturating_add(1));
        if self.code.is_unequal && size > self.tape.len().saturating_add(budget.free_memory()) {
            let cause = format!("the heap {} is past the memory budget", abridged(heap));
            let help = "no period is known, so each smaller heap takes two bytes; allow more with --memory";
            return Err(Error::new(grundy_core::ErrorKind::Memory, cause).with_help(help));
        }
        self.grow(size, budget)
    }

    /// Works on until it has this many heaps, or the period.
    pub(super) fn grow(&mut self, size: usize, budget: &Budget) -> Result<()> {
        let size = size.max(FIRST_LOOK);
        while self.period.is_none() && (self.tape.len() < size || self.next_look <= size) {
            budget.report(
                "heaps",
                self.tape.len() as u64,
                Some(size as u64).filter(|&size| size < 1 << 48),
            )?;
            let mut kernel =
                self.kernel.take().unwrap_or_else(|| kernel_for(&self.code, Level::new()));
            if self.tape.len() < self.next_look {
                kernel.advance(&mut self.tape, size.min(self.next_look), budget)?;
            } else {
                self.period = kernel
                    .period(&self.tape, self.next_look, budget)?
                    .map(|period| (period, self.next_look));
                self.next_look = look_after(self.next_look);
            }
            self.kernel = Some(kernel).filter(|_| self.period.is_none());
            if self.checkpoint.as_ref().is_some_and(|(checkpoint, _)| checkpoint.is_due()) {
                self.save()?;
            }
        }
        Ok(())
    }

    /// The value of a heap that it has reached.
    pub(super) fn value(&self, heap: &BigUint) -> BigUint {
        match (heap.to_usize().filter(|&heap| heap < self.tape.len()), self.period()) {
            (Some(heap), _) => self.tape.get(heap).into(),
            (None, Some(period)) => {
                let (laps, phase) = (heap - period.start).div_rem(&period.length.into());
                laps * period.saltus + self.tape.get(period.start + phase.to_usize().unwrap_or(0))
            }
            (None, None) => unreachable!("the heap was reached"),
        }
    }

    /// The same where there is no saltus.
    #[inline]
    pub(super) fn level_value(&self, heap: u64) -> u32 {
        match self.period() {
            Some(Period { start, length, .. }) if heap >= start as u64 => {
                self.tape.get(start + ((heap - start as u64) % length as u64) as usize)
            }
            _ => self.tape.get(heap as usize),
        }
    }
}

impl Resumable for Sequence {
    fn subject(&self) -> String {
        self.code.name()
    }

    fn resume(
        &mut self,
        saved: Option<&mut dyn Read>,
        checkpoint: Box<dyn Checkpoint>,
        budget: &Budget,
    ) -> Result<bool> {
        if let Some(saved) = saved {
            let Some(tape) = Tape::read(saved, budget)? else { return Ok(false) };
            self.grow(FIRST_LOOK, budget)?;
            if (0..tape.len().min(FIRST_LOOK)).any(|heap| tape.get(heap) != self.tape.get(heap)) {
                return Ok(false);
            }
            if self.period.is_none() && tape.len() > self.tape.len() {
                (self.tape, self.kernel) = (tape, None);
            }
            self.checkpoint = Some((checkpoint, self.tape.len()));
        } else {
            self.checkpoint = Some((checkpoint, usize::MAX));
        }
        self.save().map(|()| true)
    }

    fn save(&mut self) -> Result<()> {
        if let Some((checkpoint, saved)) =
            self.checkpoint.as_mut().filter(|(_, saved)| *saved != self.tape.len())
        {
            checkpoint.save(&mut |out| self.tape.write(out))?;
            *saved = self.tape.len();
        }
        Ok(())
    }
}

fn kernel_for(code: &Code, level: Level) -> Box<dyn Kernel> {
    match (code.takes_any(), code.most_parts()) {
        (true, 1) => Box::new(AllBut::new(code)),
        (true, _) => Box::new(Lasker),
        (false, 3) => Box::new(ThreeWay::new(code)),
        (false, _) => Box::new(Splits::new(code, level)),
    }
}

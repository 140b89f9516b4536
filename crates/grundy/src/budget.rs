//! The public form of a budget, with defaults that suit the machine.

use std::time::Duration;

use grundy_core::Progress;

use crate::Error;
use crate::machine::Machine;

/// The time, memory and threads that work may use.
///
/// Clones share one deadline, one memory allowance and one cancel flag, so another thread can
/// watch or stop the work through a clone.
///
/// ```
/// use std::time::Duration;
/// use grundy::{Budget, ErrorKind, SolveOptions, Solver};
///
/// let budget = Budget::new().time(Duration::from_secs(1)).memory(1 << 20).threads(1);
/// let mut solver = Solver::new("subtraction:squares")?;
/// let error = solver.solve("10^12", SolveOptions::new(), &budget).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Memory);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget(pub(crate) grundy_core::Budget);

impl Budget {
    /// No limit on time, half of the memory that the process may use, and every core.
    pub fn new() -> Self {
        let machine = Machine::get();
        Self(grundy_core::Budget::new(machine.default_memory()).with_threads(machine.threads()))
    }

    /// Stops work once this much time has passed from now.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self(self.0.with_time(time))
    }

    /// Allows this many bytes, or as many as the process can safely have if that is less.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self(self.0.with_memory(bytes.min(Machine::get().most_memory())))
    }

    /// Allows up to this many threads. No answer depends on their number.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self(self.0.with_threads(threads.min(Machine::get().threads())))
    }

    /// Refuses every file and program that a game or a position names, for questions that come from others.
    ///
    /// It covers opening a game only if it is given to [`SolverBuilder::budget`](crate::SolverBuilder::budget).
    #[must_use]
    pub fn without_files(self) -> Self {
        Self(self.0.without_files())
    }

    /// Stops all work under this budget and its clones, with [`ErrorKind::Interrupted`].
    ///
    /// [`ErrorKind::Interrupted`]: crate::ErrorKind::Interrupted
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Fails if the time is up or the work was cancelled.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check().map_err(Error)
    }

    /// How far the current work has come, once it has said.
    pub fn progress(&self) -> Option<Progress> {
        self.0.progress()
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

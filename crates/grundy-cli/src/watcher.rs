//! Watches work from the side: draws its progress, passes on Ctrl-C, and ends a blocked run.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use grundy::{Budget, ErrorKind, Progress};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::args::Limits;
use crate::failure::Problem;

const TICK: Duration = Duration::from_millis(50);
/// Quicker work gets no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);
/// Work that has not stopped this long after it should is waiting on a pipe or a terminal.
const GRACE: Duration = Duration::from_millis(700);
/// The same where a checkpoint has to be written first.
const GRACE_TO_SAVE: Duration = Duration::from_secs(30);

/// When a verb writes its answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    AtTheEnd,
    /// As they come, so a bar on the same terminal would cut into them.
    Streamed,
}

/// Watches until it is dropped, which must be before the last of the answer is written.
pub struct Watcher {
    flags: Arc<Flags>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Flags {
    /// Shared with the signal handler, which leaves Ctrl-C to the system once it is set.
    finished: Arc<AtomicBool>,
    interrupted: Arc<AtomicBool>,
    ticked: AtomicBool,
    saves: AtomicBool,
    shares_terminal: AtomicBool,
}

impl Watcher {
    /// Starts the clock of the budget that `limits` describe.
    pub fn start(limits: &Limits, answers: Answers, json: bool) -> (Self, Budget) {
        let (budget, flags) = (limits.budget(), Arc::new(Flags::default()));
        let shares_terminal = answers == Answers::Streamed && io::stdout().is_terminal();
        flags.shares_terminal.store(shares_terminal, Relaxed);
        let shows_bar = !limits.quiet && io::stderr().is_terminal();
        let (watched, seen) = (budget.clone(), Arc::clone(&flags));
        let watch = move || watch(&watched, &seen, shows_bar, json);
        let thread = thread::Builder::new().stack_size(256 << 10).spawn(watch).ok();
        if thread.is_some() {
            // Should this fail, Ctrl-C still ends the run, only without a message.
            use signal_hook::{consts::SIGINT, flag};
            let _ = flag::register_conditional_shutdown(SIGINT, 130, Arc::clone(&flags.finished));
            let _ = flag::register(SIGINT, Arc::clone(&flags.interrupted));
        }
        (Self { flags, thread }, budget)
    }

    /// Says that the answers come at the end after all.
    pub fn hold_answers(&self) {
        self.flags.shares_terminal.store(false, Relaxed);
    }

    /// Makes SIGTERM an interrupt too, and lets work that stops take the time to save itself.
    pub fn leave_time_to_save(&self) {
        use signal_hook::{consts, flag};
        self.flags.saves.store(true, Relaxed);
        if self.thread.is_some() {
            let (finished, interrupted) = (&self.flags.finished, &self.flags.interrupted);
            let _ = flag::register_conditional_default(consts::SIGTERM, Arc::clone(finished));
            let _ = flag::register(consts::SIGTERM, Arc::clone(interrupted));
        }
    }

    /// True about twenty times a second: the moment to flush streamed answers.
    #[inline]
    pub fn has_ticked(&self) -> bool {
        self.flags.ticked.load(Relaxed) && self.flags.ticked.swap(false, Relaxed)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.flags.finished.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

fn watch(budget: &Budget, flags: &Flags, shows_bar: bool, json: bool) {
    let (started, mut stopped) = (Instant::now(), None);
    let mut bar = Bar::default();
    while !flags.finished.load(Relaxed) {
        if flags.interrupted.load(Relaxed) {
            budget.cancel();
        }
        if let Err(error) = budget.check() {
            bar.clear();
            let grace = if flags.saves.load(Relaxed) { GRACE_TO_SAVE } else { GRACE };
            if stopped.get_or_insert_with(Instant::now).elapsed() > grace {
                give_up(error, json);
            }
        } else if shows_bar && !flags.shares_terminal.load(Relaxed) && started.elapsed() > PATIENCE
        {
            bar.show(budget.progress(), started.elapsed());
        }
        thread::park_timeout(TICK);
        flags.ticked.store(true, Relaxed);
    }
    bar.clear();
}

fn give_up(error: grundy::Error, json: bool) -> ! {
    let is_interrupted = error.kind() == ErrorKind::Interrupted;
    let problem = Problem::from(error);
    problem.print();
    let status = problem.status();
    if json && !is_interrupted {
        // Standard output may be the very pipe that is blocked, so it gets a moment and no more.
        let _ = thread::Builder::new().spawn(move || problem.print_json());
        thread::sleep(TICK);
    }
    std::process::exit(status.into())
}

#[derive(Default)]
struct Bar(Option<ProgressBar>);

impl Bar {
    fn show(&mut self, progress: Option<Progress>, elapsed: Duration) {
        let bar = self.0.get_or_insert_with(|| {
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_elapsed(elapsed)
        });
        let total = progress.and_then(|progress| progress.total);
        let template = match total {
            Some(_) => "{elapsed:>4} {bar:24.cyan} {percent:>3}% {wide_msg}",
            None => "{elapsed:>4} {spinner:.cyan} {wide_msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.update(|state| {
            state.set_len(total.unwrap_or(u64::MAX));
            state.set_pos(progress.map_or(0, |progress| progress.done));
        });
        bar.set_message(progress.map_or("working".into(), |progress| progress.to_string()));
    }

    fn clear(&mut self) {
        if let Some(bar) = self.0.take() {
            bar.finish_and_clear();
        }
    }
}

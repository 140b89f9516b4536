//! A command that reads an input and prints an output.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use grundy_core::wording::{abridged, bytes};
use grundy_core::{Budget, Error, Result};

use crate::process::{Process, TICK, Watchdog};
use crate::{STEP, steps_in};

/// A command that prints more than this is stopped.
const MAX_OUTPUT: u64 = 64 << 20;
/// How much is kept of the end of its standard error.
const MAX_ERRORS: u64 = 2000;
/// The least time that a limit on steps leaves a command, since it must start.
const MIN_TIME: Duration = Duration::from_millis(100);

/// A program with its arguments. No shell reads them.
pub struct Command {
    words: Vec<OsString>,
    folder: Option<PathBuf>,
    watchdog: Option<Watchdog>,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With the status 0.
    Finished,
    /// With another status or by a signal, or it printed without end. The text says which.
    Crashed(String),
    /// It was killed at its time limit.
    TimedOut,
}

/// What came of one run.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    /// How long it took.
    pub time: Duration,
}

impl Command {
    /// It runs in `folder`, or else in the current one. A program's path starts there too.
    pub fn new(words: Vec<OsString>, folder: Option<&Path>) -> Self {
        Self { words, folder: folder.map(Into::into), watchdog: None }
    }

    /// The program, for messages.
    pub fn name(&self) -> String {
        abridged(self.words.first().map(|word| word.to_string_lossy()).unwrap_or_default())
    }

    /// Runs it on an input. It is an error if it cannot start, or if the budget stops it.
    pub fn run(&mut self, input: &str, limit: Duration, budget: &Budget) -> Result<Run> {
        budget.check()?;
        // Files need no thread to keep them flowing, and a stray child that holds one blocks nothing.
        let mut files = [(); 3].map(|()| tempfile::tempfile());
        let [Ok(stdin), Ok(stdout), Ok(stderr)] = &mut files else {
            return Err(Error::input("no temporary file can be made for a command's input")
                .with_help("set TMPDIR to a folder that can be written"));
        };
        let started = self.start(input, [stdin, stdout, stderr]);
        let (mut process, began) =
            (started.map_err(|error| self.unstarted(&error))?, Instant::now());
        let allowed = budget.steps_left().map(|steps| STEP.mul_f64(steps as f64).max(MIN_TIME));
        let ending = loop {
            if let Some(status) = process.wait(TICK.min(limit.saturating_sub(began.elapsed()))) {
                break ending_of(status);
            } else if began.elapsed() >= limit {
                break Ending::TimedOut;
            } else if length(stdout).max(length(stderr)) > MAX_OUTPUT {
                break Ending::Crashed(format!("it printed over {}", bytes(MAX_OUTPUT.into())));
            } else if allowed.is_some_and(|allowed| began.elapsed() > allowed) {
                budget.spend(steps_in(began.elapsed()));
            }
            budget.check()?;
            process.pay_for_memory(budget)?;
        };
        let time = began.elapsed();
        drop(process);
        budget.spend(steps_in(time));
        let errors = text_of(stderr, length(stderr).saturating_sub(MAX_ERRORS));
        Ok(Run { ending, output: text_of(stdout, 0), errors, time })
    }

    fn start(
        &mut self,
        input: &str,
        [stdin, stdout, stderr]: [&mut File; 3],
    ) -> io::Result<Process> {
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let (program, arguments) = self.words.split_first().ok_or(io::ErrorKind::NotFound)?;
        let mut command = match &self.folder {
            Some(folder) if Path::new(program).components().count() > 1 => {
                std::process::Command::new(std::path::absolute(folder.join(program))?)
            }
            _ => std::process::Command::new(program),
        };
        self.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        command.args(arguments).stdin(stdin.try_clone()?);
        command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let watchdog = self.watchdog.take().map_or_else(Watchdog::start, Ok)?;
        Process::start(&mut command, self.watchdog.insert(watchdog))
    }

    fn unstarted(&self, error: &io::Error) -> Error {
        let name = self.name();
        let is_here = self.folder.clone().unwrap_or_default().join(&name).is_file();
        let help = match Path::new(&name).extension().and_then(|end| end.to_str()) {
            Some("py") => format!("run it with Python: python3 {name}"),
            Some("cpp" | "cc" | "c" | "rs" | "java") => "compile it, and name the program".into(),
            _ if is_here && !name.contains('/') => format!("write ./{name}"),
            _ if name.contains(' ') => {
                "give the program and each argument as a word of its own".into()
            }
            _ => "check its path and its permissions".into(),
        };
        Error::input(format!("cannot run `{name}`: {error}")).with_help(help)
    }
}

pub(crate) fn ending_of(status: ExitStatus) -> Ending {
    if status.success() { Ending::Finished } else { Ending::Crashed(status.to_string()) }
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |found| found.len())
}

pub(crate) fn text_of(mut file: &File, start: u64) -> String {
    let mut read = Vec::new();
    let _ = file
        .seek(io::SeekFrom::Start(start))
        .and_then(|_| file.take(MAX_OUTPUT).read_to_end(&mut read));
    String::from_utf8_lossy(&read).into()
}

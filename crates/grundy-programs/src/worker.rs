//! A CPython process that calls one function. `python/worker.py` is its other end.
//!
//! A request is a line of JSON with some calls, and each call gets a line in reply. After a call
//! that gives no answer, the rest are dropped.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use grundy_core::wording::abridged;
use grundy_core::{Budget, Datum, Error, ErrorKind, Excerpt, Result};
use serde::Deserialize;
use serde_json::json;

use crate::command::text_of;
use crate::outline::{Formal, Outline};
use crate::process::{Process, TICK, Watchdog};
use crate::script::needs_python;
use crate::{Returned, Script, steps_in};

/// What a call between Python functions counts as, and what one of ours does.
const STEPS_PER_CALL: u64 = 25;
const STEPS_PER_REQUEST: u64 = 250;
/// The fewest calls that a limit on steps allows, since a stop may cost the function its memo.
const MIN_CALLS: u64 = 20_000;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    /// The interpreter itself, which it names as it starts.
    Python(String),
    Parameters(Vec<Formal>),
    Truth(bool),
    Nothing,
    Number(String),
    Text(String),
    Other(String),
    /// The file defines no such function.
    Missing,
    /// It made more calls than it was allowed.
    Stopped,
    Raised {
        name: String,
        cause: String,
        place: Option<(String, usize)>,
        traceback: String,
        is_loading: bool,
    },
}

pub(crate) struct Worker {
    process: Process,
    replies: Receiver<String>,
    /// What the interpreter printed before it was ready.
    errors: File,
    /// Whether it is idle. If not, it must be dropped.
    pub(crate) is_ready: bool,
    /// The interpreter itself, which starts sooner than a script that stands in for it.
    pub(crate) executable: Option<OsString>,
}

/// A call as it would be typed.
pub fn call_text(name: &str, arguments: &[Datum]) -> String {
    format!("{name}({})", arguments.iter().map(abridged).collect::<Vec<_>>().join(", "))
}

fn write_json(datum: &Datum, text: &mut String) {
    match datum {
        Datum::Int(number) => _ = write!(text, "{number}"),
        Datum::List(items) => write_list(items, text, write_json),
        other => *text += &json!(other).to_string(),
    }
}

fn write_list<T>(items: &[T], text: &mut String, write: impl Fn(&T, &mut String)) {
    text.push('[');
    for (place, item) in items.iter().enumerate() {
        text.extend((place > 0).then_some(','));
        write(item, text);
    }
    text.push(']');
}

impl Worker {
    pub(crate) fn start(python: &OsString, script: &Script, outline: &Outline) -> Result<Self> {
        let containers = Vec::from_iter(outline.parameters().iter().map(|each| &each.containers));
        let setup = json!({
            "path": script.source.name(),
            "text": outline.text,
            "function": outline.name,
            "pickle": script.pickle,
            "containers": containers,
            "has_state": outline.has_state,
        });
        let start = || -> io::Result<Self> {
            let errors = tempfile::tempfile()?;
            let mut python = std::process::Command::new(python);
            python
                .args(["-B", "-c", include_str!("../python/worker.py")])
                .stderr(errors.try_clone()?);
            // The order of a set of strings is then the same in every run.
            python.env("PYTHONHASHSEED", "0").stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut process = Process::start(&mut python, &Watchdog::start()?)?;
            let (stdout, (pass_on, replies)) = (process.stdout.take(), mpsc::channel());
            let lines = BufReader::new(stdout.ok_or(io::ErrorKind::BrokenPipe)?).lines();
            let read =
                move || lines.map_while(io::Result::ok).try_for_each(|line| pass_on.send(line));
            std::thread::Builder::new().stack_size(128 << 10).spawn(read)?;
            let mut worker = Self { process, replies, errors, is_ready: true, executable: None };
            worker.send(setup.to_string());
            Ok(worker)
        };
        start().map_err(|error| needs_python(Error::input(format!("cannot start Python: {error}"))))
    }

    /// A worker that is gone shows by giving no reply.
    fn send(&mut self, request: String) {
        let _ = self.process.stdin.as_mut().map(|pipe| pipe.write_all((request + "\n").as_bytes()));
    }

    /// The next reply, with the calls that it took. `during` says what the worker is doing.
    fn receive(&mut self, during: &dyn Fn() -> String, budget: &Budget) -> Result<(Reply, u64)> {
        loop {
            self.process.pay_for_memory(budget)?;
            match self.replies.recv_timeout(TICK) {
                Ok(line) => match serde_json::from_str(&line) {
                    Ok((Reply::Python(path), _)) => self.executable = Some(path.into()),
                    Ok(reply) => return Ok(reply),
                    // Whatever the interpreter prints as it starts is no reply.
                    Err(_) => {}
                },
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(self.death(&during())),
            }
        }
    }

    fn death(&self, during: &str) -> Error {
        let status = self.process.wait(Duration::from_secs(1));
        let how = status.map_or("it closed its output".into(), |status| status.to_string());
        let error = Error::input(format!("Python ended during {during} ({how})"));
        match text_of(&self.errors, 0).lines().last() {
            Some(said) => needs_python(Error::input(format!("Python failed: {said}"))),
            // A signal most likely means that the stack or the memory ran out.
            None if status.is_some_and(|status| status.code().is_none()) => {
                error.past_limit().with_help("try a smaller input")
            }
            None => error.with_help("the function must return its answer, and not exit"),
        }
    }

    /// Loads the function, and gives its parameters.
    pub(crate) fn parameters(&mut self, outline: &Outline, budget: &Budget) -> Result<Vec<Formal>> {
        self.send("null".into());
        match self.receive(&|| "the file's top level".into(), budget)?.0 {
            Reply::Parameters(parameters) => Ok(parameters),
            other => answer(other, outline, &[], budget).and(Err(outline.missing())),
        }
    }

    /// Adds the answer of each call to `answers`, up to the first error. With `is_fresh`, each call
    /// is made on a new copy of the file, and leaves the usual one alone.
    pub(crate) fn call_each(
        &mut self,
        outline: &Outline,
        (inputs, is_fresh): (&[Vec<Datum>], bool),
        budget: &Budget,
        answers: &mut Vec<Returned>,
    ) -> Result<()> {
        let most_calls = budget.steps_left().map(|steps| (steps / STEPS_PER_CALL).max(MIN_CALLS));
        let mut request = format!("[{},{is_fresh},", json!(most_calls));
        write_list(inputs, &mut request, |arguments, text| write_list(arguments, text, write_json));
        self.is_ready = false;
        self.send(request + "]");
        for arguments in inputs {
            let began = Instant::now();
            let (reply, calls) = self.receive(&|| call_text(&outline.name, arguments), budget)?;
            budget.spend(match most_calls {
                Some(_) => STEPS_PER_REQUEST + calls * STEPS_PER_CALL,
                None => steps_in(began.elapsed()),
            });
            let answered = answer(reply, outline, arguments, budget);
            self.is_ready = answered.is_err();
            answers.push(answered?);
        }
        self.is_ready = true;
        Ok(())
    }
}

fn answer(
    reply: Reply,
    outline: &Outline,
    arguments: &[Datum],
    budget: &Budget,
) -> Result<Returned> {
    let call = || call_text(&outline.name, arguments);
    Ok(match reply {
        Reply::Truth(truth) => Returned::Truth(truth),
        Reply::Nothing => Returned::Nothing,
        Reply::Number(digits) => digits.parse().map_or(Returned::Other(digits), Returned::Number),
        Reply::Text(text) => Returned::Text(text),
        Reply::Other(described) => Returned::Other(described),
        Reply::Missing | Reply::Parameters(_) | Reply::Python(_) => return Err(outline.missing()),
        Reply::Stopped => {
            return Err(Error::new(ErrorKind::Time, format!("{} takes too long", call())));
        }
        Reply::Raised { name, cause, place, traceback, is_loading } => {
            let (subject, help) = match is_loading {
                true => (
                    "the file's top level".into(),
                    "put what only a script needs under `if __name__ == \"__main__\":`",
                ),
                false => {
                    (call(), "correct the function, or keep such inputs out with a problem file")
                }
            };
            let cause = format!("{subject} raised {cause}");
            // CPython calls it an overflow when a table such as `[0] * (1 << n)` passes 2^63 items.
            if name == "MemoryError" || name == "OverflowError" && cause.contains("index-sized") {
                return Err(budget.out_of_memory(budget.free_memory() as u128));
            }
            let error = match &*name {
                "RecursionError" => Error::new(ErrorKind::Recursion, cause)
                    .with_help("check that the recursion ends, or try a smaller input"),
                _ => Error::input(cause).with_help(help),
            };
            let Some((file, line)) = place else { return Err(error) };
            let error = error.at(format_args!("{file}:{line}"));
            return Err(error.with_excerpt(Excerpt { file, line, text: traceback }));
        }
    })
}

//! Z3, as a child process under the budget.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Error, Result};

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// What Z3 is told to print after each answer.
const END: &str = "end of answer";
/// How often the budget is looked at.
const TICK: Duration = Duration::from_millis(10);
/// The least and the most memory that it is given, in MiB.
const MEMORY: [usize; 2] = [64, 2048];

/// Names the program to run, in place of `z3` on the PATH. Only the first call counts.
pub fn use_z3_at(path: PathBuf) {
    PROGRAM.get_or_init(|| path);
}

/// A solver, which starts with its first question.
#[derive(Default)]
pub struct Z3(Option<Process>);

struct Process {
    child: Child,
    questions: Sender<String>,
    answers: Receiver<Vec<String>>,
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn unavailable(error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "`z3` is not on the PATH".into(),
        _ => format!("`z3` cannot be run ({error})"),
    };
    Error::input(format!("{cause}; `pip install z3-solver` brings it")).past_limit()
}

impl Process {
    fn start(budget: &Budget) -> io::Result<Self> {
        let memory = (budget.free_memory() >> 20).clamp(MEMORY[0], MEMORY[1]);
        let mut child = Command::new(PROGRAM.get().map_or("z3".as_ref(), PathBuf::as_path))
            .args(["-in", "-smt2", &format!("-memory:{memory}")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((questions, asked), (answered, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        let process = Self { child, questions, answers };
        // A pipe may block, and the budget must still be heeded. This ends with the process.
        std::thread::Builder::new().spawn(move || -> Option<()> {
            let mut lines = BufReader::new(output).lines();
            loop {
                input.write_all(asked.recv().ok()?.as_bytes()).ok()?;
                let mut answer = Vec::new();
                while let Some(line) = Some(lines.next()?.ok()?).filter(|line| !line.contains(END))
                {
                    answer.push(line);
                }
                answered.send(answer).ok()?;
            }
        })?;
        Ok(process)
    }
}

impl Z3 {
    /// Starts it, unless it is running. An error that is out of reach says how to install it.
    pub fn start(&mut self, budget: &Budget) -> Result<()> {
        if self.0.is_none() {
            self.0 = Some(Process::start(budget).map_err(|error| unavailable(&error))?);
        }
        Ok(())
    }

    /// Whether what a script asserts can hold. `None` is any answer but a plain yes or no within `time`.
    pub fn can_hold(
        &mut self,
        script: &str,
        time: Duration,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        self.start(budget)?;
        let (process, started) = (self.0.take().expect("it has started"), Instant::now());
        // Its own limit ends it even if this process is killed.
        let limit = time.min(budget.time_left().unwrap_or(time)).as_millis().min(1 << 30) + 1000;
        _ = process
            .questions
            .send(format!("(reset)\n(set-option :timeout {limit})\n{script}(echo \"{END}\")\n"));
        loop {
            match process.answers.recv_timeout(TICK) {
                Ok(lines) => {
                    self.0 = Some(process);
                    return Ok(match &lines[..] {
                        [only] if only == "unsat" => Some(false),
                        [only] if only == "sat" => Some(true),
                        _ => None,
                    });
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() < time => budget.check()?,
                Err(_) => return budget.check().map(|()| None),
            }
        }
    }
}

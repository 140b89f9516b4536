//! How a run ends badly: its message and its exit status.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use grundy_core::{Error, ErrorKind};
use serde_json::json;

use crate::output::{Output, printable};

const ERROR: Style = AnsiColor::Red.on_default().bold();
const HELP: Style = AnsiColor::Cyan.on_default().bold();

/// Why a run gives no answer, or no more of them.
#[derive(Debug)]
pub enum Failure {
    /// The command line is faulty, or asks for help.
    Usage(clap::Error),
    /// A question got no answer.
    Problem(Problem),
    /// Standard output takes no more.
    Output(io::Error),
    /// All was said already, and this status remains.
    Status(u8),
}

/// A place and a cause, and a way forward.
#[derive(Debug)]
pub struct Problem(Error);

impl Problem {
    pub fn status(&self) -> u8 {
        match self.0.kind() {
            ErrorKind::Input => 2,
            ErrorKind::Interrupted => 130,
            _ => 3,
        }
    }

    /// Adds a sentence to the way forward.
    pub fn with_note(self, note: String) -> Self {
        let help = self.0.help().into_iter().chain([&*note]).collect::<Vec<_>>().join("; ");
        Self(self.0.with_help(help))
    }

    /// The message on one line.
    pub fn headline(&self) -> String {
        self.0.headline()
    }

    pub fn json(&self) -> serde_json::Value {
        json!({"error": {"kind": self.0.kind(), "message": self.0.to_string(), "help": self.0.help()}})
    }

    /// Writes it to standard output as JSON. If that fails, the status and standard error remain.
    pub fn print_json(&self) {
        let mut out = Output::new();
        let _ = out.json(&self.json()).and_then(|()| out.flush());
    }

    /// Writes it to standard error. If that fails there is nowhere left to say so.
    pub fn print(&self) {
        let mut stderr = anstream::stderr();
        let _ = writeln!(stderr, "{ERROR}error:{ERROR:#} {}", printable(&self.0.to_string()));
        if let Some(help) = self.0.help() {
            let _ = writeln!(stderr, "{HELP}help:{HELP:#} {}", printable(help));
        }
    }
}

impl Failure {
    /// Bad input that the command line itself finds.
    pub fn input(message: impl Into<String>, help: &str) -> Self {
        Self::Problem(Problem(Error::input(message).with_help(help)))
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self, json: bool) -> u8 {
        let problem = match self {
            Self::Status(status) => return status,
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Output(error) => {
                let message = format!("cannot write the answer: {error}");
                return Self::input(message, "check where standard output goes").report(false);
            }
            Self::Usage(error) => {
                let printed = error.print().and_then(|()| io::stdout().flush());
                if !error.use_stderr() {
                    return printed.map_or_else(|error| Self::Output(error).report(false), |()| 0);
                }
                let text = error.to_string();
                let message = text.trim_start_matches("error: ").split("\n\n").next();
                Problem(Error::input(message.unwrap_or_default()))
            }
            Self::Problem(problem) => {
                problem.print();
                problem
            }
        };
        if json {
            problem.print_json();
        }
        problem.status()
    }
}

impl From<grundy::Error> for Problem {
    fn from(error: grundy::Error) -> Self {
        Self(grundy::internal::inner_error(error))
    }
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Self {
        Self::Problem(error.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Problem(Problem(error))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

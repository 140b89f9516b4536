//! The lines that a player types: edited on a terminal, and otherwise read as they come and echoed.

use std::io::{self, IsTerminal, Write};

use grundy_core::{Budget, Error, ErrorKind};
use grundy_formats::Lines;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::failure::Failure;
use crate::output::Output;

const PROMPT: &str = "> ";
/// What a piped line may take up while it is read.
const MAX_LINE_MEMORY: usize = 2 << 20;

pub enum Prompt {
    Terminal(Box<DefaultEditor>),
    Piped(Box<Lines<'static>>),
}

impl Prompt {
    pub fn new() -> Self {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        match is_terminal.then(DefaultEditor::new) {
            Some(Ok(editor)) => Self::Terminal(Box::new(editor)),
            _ => Self::Piped(Box::new(Lines::new(io::stdin()))),
        }
    }

    /// The next line, or `None` once the input has ended.
    pub fn read(&mut self, out: &mut Output) -> Result<Option<String>, Failure> {
        match self {
            Self::Terminal(editor) => {
                out.flush()?;
                match editor.readline(PROMPT) {
                    Ok(line) => {
                        // The history is in memory, and takes any line.
                        let _ = editor.add_history_entry(&line);
                        Ok(Some(line.trim().into()))
                    }
                    Err(ReadlineError::Eof) => Ok(None),
                    Err(ReadlineError::Interrupted) => {
                        Err(Error::new(ErrorKind::Interrupted, "interrupted").into())
                    }
                    Err(error) => Err(Failure::input(
                        format!("cannot read the move: {error}"),
                        "check the terminal",
                    )),
                }
            }
            Self::Piped(lines) => {
                write!(out, "{PROMPT}")?;
                out.flush()?;
                let line =
                    lines.read(&Budget::new(MAX_LINE_MEMORY)).map_err(|error| {
                        match error.kind() {
                            ErrorKind::Memory => Error::input("the line is too long to be a move")
                                .with_help("the limit is 1 MiB"),
                            _ => error.at("standard input"),
                        }
                    })?;
                let line = line.map(|line| line.trim().to_owned());
                if line.is_none() || !io::stdin().is_terminal() {
                    out.line(line.as_deref().unwrap_or_default())?;
                }
                Ok(line)
            }
        }
    }
}

//! Runs the binary, and holds what it did.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub const BINARY: &str = env!("CARGO_BIN_EXE_grundy");
/// The root of the repository, where the manual's commands are typed.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub fn piped(command: &mut Command) -> Child {
    let command = command.current_dir(ROOT).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Starts `grundy` with words that spaces separate.
pub fn start(words: &str) -> Child {
    piped(Command::new(BINARY).args(words.split_whitespace()))
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn grundy(words: &str) -> Ran {
    finish(start(words))
}

/// Runs `grundy` with words as a shell would pass them, which may be empty or hold spaces.
pub fn with_words(words: &[&str]) -> Ran {
    finish(piped(Command::new(BINARY).args(words)))
}

/// Runs a shell's script in a folder, with `grundy` as a command.
#[cfg(unix)]
pub fn in_shell(folder: &Path, script: &str) -> Ran {
    let script = format!("grundy() {{ \"$0\" \"$@\"; }}; cd \"$1\" || exit 99; {script}");
    finish(piped(Command::new("sh").args(["-c", &script, BINARY]).arg(folder)))
}

/// The files in a folder whose names end in `.extension`. There must be some.
pub fn files_in(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let found: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == extension)).collect();
    assert!(!found.is_empty());
    found
}

pub fn fed(words: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = start(words);
    // It may rightly stop reading at an error.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    finish(child)
}

impl Ran {
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.answer()).unwrap()
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn fails(&self, status: i32, message: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(message), "{self:?}");
    }
}

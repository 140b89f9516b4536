//! Keeps the files that a run writes apart from those that it reads, before any work.

use std::path::Path;

use grundy::internal::{Destination, FileKind, is_also_output};

use crate::args::GameArgs;
use crate::failure::Failure;

fn question<'a>(game: &'a GameArgs, words: &'a [String]) -> impl Iterator<Item = &'a str> {
    [&game.game].into_iter().chain(words).map(String::as_str)
}

/// Where a file of this kind goes, if one is asked for. `words` are those after the game.
pub fn destination(
    kind: FileKind,
    path: Option<&Path>,
    game: &GameArgs,
    words: &[String],
) -> Result<Option<Destination>, Failure> {
    let checked =
        |path| Destination::checked(kind, path, question(game, words), game.checkpoint.as_deref());
    Ok(path.map(checked).transpose()?)
}

/// Refuses a checkpoint that the run also has another use for.
pub fn check_checkpoint(game: &GameArgs, words: &[String]) -> Result<(), Failure> {
    let Some(path) = &game.checkpoint else { return Ok(()) };
    Ok(Destination::new(FileKind::Checkpoint, path)?.refuse_if_in_use(question(game, words))?)
}

/// Refuses to read line by line from the file that the answers go to, which would never end.
/// `-` is standard input.
pub fn refuse_feedback(input: &str) -> Result<(), Failure> {
    let path = (input != "-").then_some(Path::new(input));
    if !is_also_output(path) {
        return Ok(());
    }
    let name = if path.is_some() { input } else { "standard input" };
    let cause = format!("{name}: the input is also the file that the output goes to");
    // It is reported here, so that --json adds nothing to that file.
    Err(Failure::Status(Failure::input(cause, "send the output to another file").report(false)))
}

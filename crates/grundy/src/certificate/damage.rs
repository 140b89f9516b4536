//! The errors for a file that cannot be read as a certificate.

use grundy_core::Error;

/// The most characters that are shown of a message from the parser.
const LONGEST_MESSAGE: usize = 200;

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("this is no certificate, or a damaged one: {cause}"))
        .with_help("write one with `grundy law GAME --certificate FILE`")
}

/// The parser's message, which may quote any amount of the file, with its place kept.
pub(super) fn malformed(error: serde_json::Error) -> Error {
    let message = error.to_string();
    match message.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => damaged(format_args!(
            "{}... at line {} column {}",
            message[..end].rsplit_once(" at line ").map_or(&message[..end], |(cause, _)| cause),
            error.line(),
            error.column()
        )),
        None => damaged(message),
    }
}

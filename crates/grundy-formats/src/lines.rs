//! Bytes to lines of text.

use std::io::{self, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use grundy_core::wording::bytes;
use grundy_core::{Budget, Error, Reservation, Result};

/// The longest line, and the largest file that is read whole.
pub const MAX_BYTES: usize = 256 << 20;
const CHUNK_BYTES: usize = 1 << 14;
/// What `copy` on Windows leaves at the end of the files that it joins.
const END_OF_FILE_MARK: char = '\u{1a}';

const HAS_A_ZERO: &str =
    "this is not UTF-8 text: it may be a workbook, or UTF-16 without a byte-order mark";

/// The lines of a stream in UTF-8, or in UTF-16 with a byte-order mark. A line ends with LF, CRLF,
/// CR or the stream.
///
/// It waits for no more than the line asked for, so it can talk to a program through pipes.
pub struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    chunk: Vec<u8>,
    decoder: Decoder,
    state: State,
    /// What has been decoded. The lines before `start` have been handed out.
    text: String,
    start: usize,
    number: usize,
    follows_return: bool,
    held: Reservation,
}

/// What follows the text that has been decoded.
#[derive(Clone, Copy)]
enum State {
    More,
    End,
    Malformed,
}

impl<'a> Lines<'a> {
    /// The lines of `input`.
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            input: Box::new(input),
            chunk: vec![0; CHUNK_BYTES],
            decoder: UTF_8.new_decoder(),
            state: State::More,
            text: String::new(),
            start: 0,
            number: 0,
            follows_return: false,
            held: Reservation::default(),
        }
    }

    /// The number of the line that was last read or tried, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line, without its end.
    pub fn read(&mut self, budget: &Budget) -> Result<Option<&str>> {
        self.number += 1;
        let mut searched = 0;
        let line = loop {
            let rest = &self.text.as_bytes()[self.start..];
            if !rest.is_empty() && std::mem::take(&mut self.follows_return) && rest[0] == b'\n' {
                self.start += 1;
                continue;
            }
            let end = rest[searched..].iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            match (end.map(|end| searched + end), self.state) {
                (Some(end), _) if rest[end] == 0 => return Err(not_text(HAS_A_ZERO)),
                (Some(end), _) => {
                    self.follows_return = rest[end] == b'\r';
                    self.start += end + 1;
                    break &self.text[self.start - end - 1..self.start - 1];
                }
                (None, State::More) if rest.len() > MAX_BYTES => {
                    return Err(too_large("line", MAX_BYTES));
                }
                (None, State::More) => {
                    searched = rest.len();
                    self.decode_more(budget)?;
                }
                (None, State::End) if rest.is_empty() => return Ok(None),
                (None, State::End) => {
                    let start = std::mem::replace(&mut self.start, self.text.len());
                    break self.text[start..].trim_end_matches(END_OF_FILE_MARK);
                }
                (None, State::Malformed) => {
                    let encoding = self.decoder.encoding().name();
                    return Err(not_text(&format!("this line has bytes that are not {encoding}")));
                }
            }
        };
        // Where files were joined, each brings its own byte-order mark.
        Ok(Some(line.trim_start_matches('\u{feff}')))
    }

    fn decode_more(&mut self, budget: &Budget) -> Result<()> {
        budget.check()?;
        let length = match self.input.read(&mut self.chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            other => other.map_err(unreadable)?,
        };
        self.text.drain(..std::mem::take(&mut self.start));
        let room = self.decoder.max_utf8_buffer_length_without_replacement(length);
        // The decoder touches all of a string's spare room, so it gets a small one of its own.
        let mut decoded = String::with_capacity(room.unwrap_or(0));
        let (result, _) = self.decoder.decode_to_string_without_replacement(
            &self.chunk[..length],
            &mut decoded,
            length == 0,
        );
        self.held.resize(2 * (self.text.len() + decoded.len()), budget)?;
        self.text.push_str(&decoded);
        self.state = match result {
            DecoderResult::InputEmpty if length == 0 => State::End,
            DecoderResult::InputEmpty => State::More,
            _ => State::Malformed,
        };
        Ok(())
    }
}

fn not_text(cause: &str) -> Error {
    Error::input(cause).with_help(
        "save it as plain text in the encoding UTF-8; a spreadsheet calls that \"CSV UTF-8\"",
    )
}

/// The error for input that the system does not deliver.
pub fn unreadable(error: io::Error) -> Error {
    Error::input(format!("cannot read it: {error}")).with_help("check the path and its permissions")
}

/// The error for a line or a file of more than `limit` bytes.
pub fn too_large(what: &str, limit: usize) -> Error {
    Error::input(format!("the {what} is too large"))
        .with_help(format!("the limit is {}", bytes(limit as u128)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Delivers one byte at a time, as a slow pipe may.
    struct Drip<'a>(&'a [u8]);

    impl Read for Drip<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn lines(input: impl Read) -> std::result::Result<Vec<String>, String> {
        let (mut lines, budget, mut all) = (Lines::new(input), Budget::new(1 << 20), Vec::new());
        loop {
            match lines.read(&budget) {
                Ok(Some(line)) => all.push(line.to_owned()),
                Ok(None) => return Ok(all),
                Err(error) => return Err(format!("{}: {error}", lines.number())),
            }
        }
    }

    fn wide(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        for text in ["1 é\n\n2\n", "1 é\r\n\r\n2", "1 é\r\r2\r", "1 é\n\r\n\u{feff}2\u{1a}"] {
            let marked = format!("\u{feff}{text}");
            let (little, big) = (wide(&marked, u16::to_le_bytes), wide(&marked, u16::to_be_bytes));
            for input in [text.as_bytes(), marked.as_bytes(), &little, &big] {
                assert_eq!(lines(input).unwrap(), ["1 é", "", "2"], "{input:?}");
                assert_eq!(lines(Drip(input)).unwrap(), ["1 é", "", "2"], "{input:?}");
            }
        }
    }

    #[test]
    fn bytes_that_do_not_decode_are_refused_with_their_line() {
        let half_a_pair = [wide("\u{feff}a\n", u16::to_le_bytes), vec![0, 0xd8, b'b', 0]].concat();
        for (input, message) in [
            (&b"a\r\n# M\xfcller\nb\n"[..], "2: this line has bytes that are not UTF-8"),
            (b"a\nb\xc3", "2: this line has bytes that are not UTF-8"),
            (&half_a_pair, "2: this line has bytes that are not UTF-16LE"),
            (&wide("1\n2\n", u16::to_le_bytes), &format!("1: {HAS_A_ZERO}")),
            (b"PK\x03\x04\0\0", &format!("1: {HAS_A_ZERO}")),
        ] {
            assert_eq!(lines(input).unwrap_err(), message);
        }
    }

    #[test]
    fn an_endless_line_ends_with_the_memory() {
        let error = Lines::new(io::repeat(b'1')).read(&Budget::new(1 << 20)).unwrap_err();
        assert_eq!(error.kind(), grundy_core::ErrorKind::Memory);
    }
}

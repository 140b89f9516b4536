//! Standard output, buffered, and the pieces of layout that verbs share.
//!
//! All that is written to an [`Output`] is text: its control characters are escaped, so that no
//! input can steer a terminal. Colour comes only from [`Output::styled`].

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstyle::Style;
use grundy_core::wording::{escaped, is_control};
use serde::Serialize;

/// Text that is safe to show.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, &['\n', '\t'])
}

/// The same, for text that must not start another line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escaped(text, &['\t'])
}

/// Whether there is still a reader, given how a flush went.
pub fn has_reader(flushed: io::Result<()>) -> io::Result<bool> {
    match flushed {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        other => other.map(|()| true),
    }
}

/// Writing to a closed pipe succeeds, so that a verb still ends with its own status. Only `flush`
/// reports it, which is where a verb that streams its answers can stop.
pub struct Output {
    writer: BufWriter<Pipe>,
    has_colour: bool,
    is_terminal: bool,
}

impl Output {
    pub fn new() -> Self {
        let stdout = io::stdout();
        let has_colour = anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
        let is_terminal = stdout.is_terminal();
        let writer = BufWriter::with_capacity(1 << 16, Pipe { stdout, is_open: true });
        Self { writer, has_colour, is_terminal }
    }

    /// One object on one line.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut self.writer, Json))?;
        self.writer.write_all(b"\n")
    }

    /// Source code, which is exact unless it goes to a terminal.
    pub fn code(&mut self, code: &str) -> io::Result<()> {
        let code = if self.is_terminal { printable(code) } else { code.into() };
        self.writer.write_all(code.as_bytes())
    }

    /// A writer of CSV, which is exact unless it goes to a terminal.
    pub fn csv(&mut self) -> Csv<'_> {
        Csv { writer: csv::Writer::from_writer(&mut self.writer), is_terminal: self.is_terminal }
    }

    /// A line that stands out.
    pub fn heading(&mut self, text: impl Display) -> io::Result<()> {
        self.styled(Style::new().bold(), one_line(&text.to_string()))?;
        writeln!(self)
    }

    /// An indented line with its label in a column `width` wide.
    pub fn field(&mut self, label: &str, width: usize, text: impl Display) -> io::Result<()> {
        write!(self, "  ")?;
        self.styled(Style::new().dimmed(), format_args!("{label:width$}"))?;
        self.line(format_args!("  {text}"))
    }

    /// Text after a `gap`, at the right of a column that it widens if need be.
    #[inline]
    pub fn cell(&mut self, text: &str, width: &mut usize, gap: usize) -> io::Result<()> {
        // A table has millions of cells, and nearly all are numbers and plain words.
        let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        let text = if is_plain { text.into() } else { escaped(text, &[]) };
        let length = if is_plain { text.len() } else { text.chars().count() };
        *width = length.max(*width);
        (0..*width - length + gap).try_for_each(|_| self.writer.write_all(b" "))?;
        self.writer.write_all(text.as_bytes())
    }

    /// One line, whatever is in it.
    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.writer, "{}", one_line(&text.to_string()))
    }

    /// Text in a style, where there is colour.
    pub fn styled(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        if !self.has_colour {
            return write!(self, "{text}");
        }
        write!(self.writer, "{style}")?;
        write!(self, "{text}")?;
        write!(self.writer, "{style:#}")
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    /// `bytes` are whole characters.
    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            return self.writer.write_all(bytes);
        }
        self.writer.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub struct Csv<'a> {
    writer: csv::Writer<&'a mut BufWriter<Pipe>>,
    is_terminal: bool,
}

impl Csv<'_> {
    pub fn cell(&mut self, text: &str, is_last: bool) -> io::Result<()> {
        let text = if self.is_terminal { printable(text) } else { text.into() };
        self.writer.write_field(text.as_bytes())?;
        if is_last {
            self.writer.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Compact JSON that escapes every control character, and not only those below a space.
struct Json;

impl serde_json::ser::Formatter for Json {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, control)) = text.char_indices().find(|&(_, c)| is_control(c)) {
            write!(writer, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        writer.write_all(text.as_bytes())
    }
}

/// Standard output, which discards what it is given once its reader has left.
struct Pipe {
    stdout: Stdout,
    is_open: bool,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_open = self.is_open && has_reader(self.stdout.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_open { self.stdout.flush() } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }
}

//! Errors that point at a place in a rule file.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use grundy_core::{Error, ErrorKind, Excerpt, Source};

pub(crate) type Name = std::sync::Arc<str>;

/// A stretch of a file, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// The texts that spans point into.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) file: Source,
    /// A formula over the file, and the offset of its spans, which is past the file's end.
    pub(crate) formula: Option<(Source, u32)>,
}

impl Sources {
    /// The code in a span, up to the end of its first line.
    pub(crate) fn excerpt(&self, span: Span) -> &str {
        let (source, range) = self.find(span);
        source.text()[range].trim_end()
    }

    /// The text that a span is in, and the span's bytes there, up to the end of their first line.
    fn find(&self, span: Span) -> (&Source, std::ops::Range<usize>) {
        let is_past_file = span.start as usize > self.file.text().len();
        let (source, offset) = match &self.formula {
            Some((formula, offset)) if is_past_file => (formula, *offset),
            _ => (&self.file, 0),
        };
        let text = source.text();
        let [start, end] = [span.start, span.end]
            .map(|place| text.floor_char_boundary(place.saturating_sub(offset) as usize));
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        (source, start..end.clamp(start, line_end))
    }
}

/// A cause, its place and a way forward.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) kind: ErrorKind,
    pub(crate) cause: String,
    pub(crate) span: Span,
    /// What to write beside the place, such as the values at that moment.
    pub(crate) label: String,
    /// The calls that led there.
    pub(crate) callers: Vec<Span>,
    pub(crate) help: String,
}

impl Diagnostic {
    pub(crate) fn new(span: Span, cause: impl Into<String>, help: impl Into<String>) -> Box<Self> {
        let (cause, help, label) = (cause.into(), help.into(), String::new());
        Box::new(Self { kind: ErrorKind::Input, cause, span, label, callers: Vec::new(), help })
    }

    /// Python that a rule file may not use.
    pub(crate) fn outside(span: Span, what: &str, instead: impl Into<String>) -> Box<Self> {
        Self::new(span, format!("{what} outside the subset of Python that rule files use"), instead)
    }

    /// The error, with the lines that it is about.
    pub(crate) fn render(&self, sources: &Sources) -> Error {
        let label = (!self.label.is_empty()).then_some(self.label.as_str());
        let mark = |span, kind: AnnotationKind, label| {
            let (source, range) = sources.find(span);
            let origin = source.origin(range.start);
            let (text, start) = (&source.text()[origin.start..], range.start - origin.start);
            (origin, text, start, kind.span(start..start + range.len()).label(label))
        };
        let callers = self.callers.iter();
        let mut marks = vec![mark(self.span, AnnotationKind::Primary, label)];
        marks.extend(callers.map(|&span| mark(span, AnnotationKind::Context, Some("called here"))));
        let snippets = marks.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).map(|marks| {
            let (origin, text, ..) = &marks[0];
            let snippet = Snippet::source(*text).path(&origin.file).line_start(origin.line);
            snippet.annotations(marks.iter().map(|(.., mark)| mark.clone()))
        });
        let (origin, text, start, _) = &marks[0];
        let (file, line) =
            (origin.file.clone(), origin.line + text[..*start].matches('\n').count());
        let text = Renderer::plain().render(&[Group::with_level(Level::ERROR).elements(snippets)]);
        Error::new(self.kind, &self.cause)
            .with_excerpt(Excerpt { file, line, text })
            .with_help(&self.help)
    }
}

//! String literals, which must hold the same characters here as in CPython.

use ruff_python_ast as py;
use ruff_text_size::Ranged;

use super::{Converter, Result, outside, span};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{Expr, ExprKind};

/// How the names of the encodings that agree with ASCII start, without `-` and `_`.
const ASCII_SUPERSETS: &str = "ascii usascii latin iso8859 cp125 windows125 cp437 cp85 cp86 cp93 \
    cp94 cp950 koi8 gb big5 euc shiftjis sjis mac mbcs";

/// The encoding that a comment on one of the first two lines declares, unless that is UTF-8, or the
/// UTF-16 that a byte-order mark has already shown.
pub(super) fn other_encoding(text: &str) -> Result<Option<String>> {
    let mut start = 0;
    for line in text.split_inclusive('\n').take(2) {
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            break;
        }
        if let Some(name) = declared_in(line) {
            let plain = name.to_ascii_lowercase().replace(['-', '_'], "");
            if plain.starts_with("utf8") || plain.starts_with("utf16") {
                break;
            }
            if ASCII_SUPERSETS.split(' ').any(|family| plain.starts_with(family)) {
                return Ok(Some(name.into()));
            }
            let place = Span { start: start as u32, end: (start + line.len()) as u32 };
            return Err(Diagnostic::new(
                place,
                format!("this declares the encoding `{name}`, but rule files are read as UTF-8"),
                "delete the declaration",
            ));
        }
        start += line.len();
    }
    Ok(None)
}

fn declared_in(comment: &str) -> Option<&str> {
    comment.split("coding").skip(1).find_map(|after| {
        let name = after.strip_prefix([':', '='])?.trim_start_matches([' ', '\t']);
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        name.split(|c| !is_in_name(c)).next().filter(|name| !name.is_empty())
    })
}

/// Whether the spelling of a literal that is not raw has an escape from `\ud800` to `\udfff`.
fn has_surrogate(mut spelling: &str) -> bool {
    while let Some((_, escape)) = spelling.split_once('\\') {
        let digits = match escape.as_bytes() {
            [b'u', ..] => escape.get(1..5),
            [b'U', ..] => escape.get(1..9),
            _ => None,
        };
        if let Some(Ok(0xd800..=0xdfff)) = digits.map(|digits| u32::from_str_radix(digits, 16)) {
            return true;
        }
        spelling = escape.strip_prefix('\\').unwrap_or(escape);
    }
    false
}

impl Converter<'_> {
    pub(super) fn string(&self, literal: &py::ExprStringLiteral) -> Result<String> {
        for part in &literal.value {
            self.check_spelling(part, part.flags.prefix().is_raw())?;
        }
        Ok(literal.value.to_str().into())
    }

    /// The text and the fields of an f-string.
    pub(super) fn format(&mut self, literal: &py::ExprFString) -> Result<Vec<Expr>> {
        let mut pieces = Vec::new();
        for part in &literal.value {
            let elements = match part {
                py::FStringPart::Literal(plain) => {
                    self.check_spelling(plain, plain.flags.prefix().is_raw())?;
                    let kind = ExprKind::Str(plain.as_str().into());
                    pieces.push(Expr { span: span(literal), kind });
                    continue;
                }
                py::FStringPart::FString(part) => {
                    self.check_spelling(part, part.flags.prefix().is_raw())?;
                    &part.elements
                }
            };
            pieces.extend(self.elements(elements, span(literal))?);
        }
        Ok(pieces)
    }

    fn elements(&mut self, all: &py::InterpolatedStringElements, whole: Span) -> Result<Vec<Expr>> {
        let convert = |element: &py::InterpolatedStringElement| match element {
            py::InterpolatedStringElement::Literal(plain) => {
                Ok(Expr { span: whole, kind: ExprKind::Str(plain.value.to_string()) })
            }
            py::InterpolatedStringElement::Interpolation(field)
                if field.debug_text.is_none() && field.conversion == py::ConversionFlag::None =>
            {
                let value = self.expr(&field.expression)?;
                let Some(format) = &field.format_spec else { return Ok(value) };
                let at = span(&**format);
                let format =
                    Expr { span: at, kind: ExprKind::Format(self.elements(&format.elements, at)?) };
                Ok(Expr { span: span(field), kind: ExprKind::Formatted([value, format].into()) })
            }
            field => {
                let help = "put the value alone in the braces, as in `{k}`";
                outside(field, "`=` or `!` after a field of an f-string is", help)
            }
        };
        all.iter().map(convert).collect()
    }

    fn check_spelling(&self, part: &impl Ranged, is_raw: bool) -> Result<()> {
        let spelling = &self.text[part.range()];
        // The parser gives U+FFFD for each of these.
        if !is_raw && has_surrogate(spelling) {
            return outside(
                part,
                "a surrogate, from `\\ud800` to `\\udfff`, is",
                "write the character itself, or its code point, as in `\\U0001F600`",
            );
        }
        if let Some(name) = self.other_encoding.as_ref().filter(|_| !spelling.is_ascii()) {
            return Err(Diagnostic::new(
                span(part),
                format!("this text is in UTF-8, but the file declares the encoding `{name}`"),
                "delete the comment with `coding` at the top, or make it `# coding: utf-8`",
            ));
        }
        Ok(())
    }
}

//! What pasting brings into a file: typographic and invisible characters, markup, prompts and tabs.

use ruff_python_ast::token::{Token, TokenKind};
use ruff_text_size::Ranged;

use crate::diagnostic::{Diagnostic, Span};

/// Characters that show as nothing, and that some versions of Python allow in a name.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{115f}' | '\u{1160}' | '\u{200c}' | '\u{200d}' | '\u{3164}' | '\u{ffa0}' | '\u{fe00}'
            ..='\u{fe0f}'
    )
}

/// What Python writes for a typographic character.
fn plain_form(c: char) -> Option<String> {
    let plain = match c {
        '‘' | '’' | '‚' | '′' | '´' => "'",
        '“' | '”' | '„' | '″' | '«' | '»' => "\"",
        '‐'..='―' | '−' => "-",
        '×' | '·' | '⋅' | '∗' => "*",
        '÷' => "//",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '⊕' => "^",
        '²' => "** 2",
        '³' => "** 3",
        '…' => "...",
        '→' => "->",
        // The full-width forms are a copy of ASCII.
        '！'..='～' => return char::from_u32(u32::from(c) - 0xfee0).map(String::from),
        _ => return None,
    };
    Some(plain.into())
}

fn stretch(start: usize, length: usize) -> Span {
    Span { start: start as u32, end: (start + length) as u32 }
}

fn stray_character(place: usize, c: char) -> Box<Diagnostic> {
    let name = unicode_names2::name(c).map(|name| format!(" ({name})").to_lowercase());
    let cause = format!(
        "bad syntax: Python does not allow the character U+{:04X}{} here",
        u32::from(c),
        name.unwrap_or_default()
    );
    let help = match plain_form(c) {
        Some(plain) => format!("replace each one with `{plain}`"),
        None if c.is_whitespace() => {
            "replace each one with a plain space; text that is copied from a web page often has them"
                .into()
        }
        None => "delete it, even if your editor shows nothing there".into(),
    };
    Diagnostic::new(stretch(place, c.len_utf8()), cause, help)
}

/// The first character of a token that does not belong in code, and its place.
fn stray_in(token: &Token, text: &str) -> Option<(usize, char)> {
    let spelling = text.get(std::ops::Range::<usize>::from(token.range()))?;
    let is_open_string = || !spelling.ends_with(['\'', '"']);
    let is_stray = |c: char| match token.kind() {
        TokenKind::Name => is_invisible(c),
        TokenKind::String => {
            is_open_string() && matches!(plain_form(c).as_deref(), Some("'" | "\""))
        }
        // A longer token is a faulty string or number, which may hold any character.
        TokenKind::Unknown if spelling.len() == c.len_utf8() => {
            !c.is_ascii() || c.is_control() && !c.is_ascii_whitespace()
        }
        _ => false,
    };
    let (offset, c) = spelling.char_indices().find(|&(_, c)| is_stray(c))?;
    Some((token.start().to_usize() + offset, c))
}

/// Markup or a prompt that starts with this token.
fn markup_at(token: &Token, text: &str) -> Option<Box<Diagnostic>> {
    let (before, rest) = text.split_at_checked(token.start().to_usize())?;
    let opens_line = || before.chars().rev().take_while(|&c| c != '\n').all(char::is_whitespace);
    let (length, what, help) = match token.kind() {
        TokenKind::Unknown | TokenKind::Tilde
            if rest.starts_with("```") || rest.starts_with("~~~") && opens_line() =>
        {
            (3, "a Markdown fence", "delete both fences, and keep only the code between them")
        }
        TokenKind::Unknown if rest.starts_with('`') => {
            (1, "a backtick, as Markdown puts around code", "delete the backticks")
        }
        TokenKind::RightShift if rest.starts_with(">>>") && opens_line() => (
            3,
            "the prompt `>>>` of an interactive session",
            "delete `>>> ` and `... ` from the start of each line, and delete any output",
        ),
        TokenKind::Name if rest.starts_with("In [") && opens_line() => (
            rest.lines().next()?.find("]:")? + 2,
            "the prompt of an IPython session",
            "delete `In [1]: ` and `...: ` from the start of each line, and delete any output",
        ),
        TokenKind::Amper => (
            ["&lt;", "&gt;", "&amp;", "&quot;", "&nbsp;"]
                .iter()
                .find(|e| rest.starts_with(*e))?
                .len(),
            "an HTML entity",
            "write the character itself: `<` for `&lt;`, `>` for `&gt;` and `&` for `&amp;`",
        ),
        _ => return None,
    };
    let cause = format!("bad syntax: this is {what}, not Python");
    Some(Diagnostic::new(stretch(before.len(), length), cause, help))
}

/// The first indent whose meaning depends on the width of a tab. CPython's rule is that indents must
/// compare alike whether a tab takes 8 columns or 1, and Ruff's parser lets some of those pass.
fn mixed_indent(tokens: &[Token], text: &str) -> Option<Box<Diagnostic>> {
    use TokenKind as T;
    let (mut levels, mut opens_line) = (vec![(0, 0)], true);
    for token in tokens {
        match token.kind() {
            T::Newline => opens_line = true,
            T::Indent | T::Dedent | T::Comment | T::NonLogicalNewline | T::EndOfFile => {}
            _ if std::mem::take(&mut opens_line) => {
                let before = text.get(..token.start().to_usize())?;
                let line = &text[before.rfind(['\n', '\x0c']).map_or(0, |end| end + 1)..];
                let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
                let advance = |column, c| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 };
                let (wide, narrow) = (indent.chars().fold(0, advance), indent.len());
                let &(last_wide, last_narrow) = levels.last()?;
                if wide > last_wide && narrow > last_narrow {
                    levels.push((wide, narrow));
                } else if let Some(level) = levels.iter().position(|&each| each == (wide, narrow)) {
                    levels.truncate(level + 1);
                } else {
                    let has_tabs = wide != narrow || last_wide != last_narrow;
                    return has_tabs.then(|| {
                        Diagnostic::new(
                            Span { start: token.start().into(), end: token.end().into() },
                            "bad syntax: the indents mix tabs and spaces",
                            "indent every line with spaces alone, or with tabs alone",
                        )
                    });
                }
            }
            _ => {}
        }
    }
    None
}

/// The fault that pasting has caused, if there is one. Markup is looked for only in text that does
/// not parse, since `~~~n` is also Python.
pub(super) fn fault(tokens: &[Token], text: &str, is_parsed: bool) -> Option<Box<Diagnostic>> {
    let markup = || tokens.iter().find_map(|token| markup_at(token, text));
    let stray = || tokens.iter().find_map(|token| stray_in(token, text));
    (if is_parsed { None } else { markup() })
        .or_else(|| stray().map(|(place, c)| stray_character(place, c)))
        .or_else(|| mixed_indent(tokens, text))
}

//! From text to our own tree, through Ruff's parser. No other module sees Ruff's types.

mod context;
mod expressions;
mod items;
mod pasted;
mod statements;
mod strings;

use std::sync::Arc;

use ruff_python_ast as py;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, ParseOptions, lexer};
use ruff_text_size::Ranged;

use super::nesting::{self, Effect};
use super::{Def, ExprKind, Item, Name};
use crate::diagnostic::{Diagnostic, Span};

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// The parser may recurse, and its tree is dropped recursively, once for each byte of text.
const STACK_PER_BYTE: usize = 160;

/// What a text is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Prelude,
    /// A rule file or a formula, all of which must be in the subset.
    Rules,
    /// A user's own program, whose functions need be in the subset only if they are called.
    Script,
}

/// Parses a file, and refuses whatever is outside the subset.
pub(crate) fn parse(text: &str, dialect: Dialect) -> Result<Vec<Item>> {
    let help = "a rule file is ordinary Python; look at this line and the one before it";
    read(text, Mode::Module, dialect, help, |tree, converter| {
        let body = tree.as_module().map_or(&[][..], |module| &module.body);
        if dialect == Dialect::Script {
            context::check(body, text)?;
        }
        converter.items(body)
    })
}

/// Parses a text that starts with the head of a lambda, and must be no more than that lambda.
pub(crate) fn parse_lambda(text: &str) -> Result<Arc<Def>> {
    let help = "a formula is one Python expression, in quotes for the shell: 'n % 4 == 0'";
    read(text, Mode::ParenthesizedExpression, Dialect::Rules, help, |tree, converter| {
        let body = tree.as_expression().map(|tree| converter.expr(&tree.body)).transpose()?;
        match body.map(|body| (body.kind, body.span)) {
            Some((ExprKind::Lambda(lambda), _)) => Ok(lambda),
            other => {
                let span = other.map(|(_, span)| span).unwrap_or_default();
                Err(Diagnostic::new(span, "the formula is more than one expression", help))
            }
        }
    })
}

fn read<T>(
    text: &str,
    mode: Mode,
    dialect: Dialect,
    help: &str,
    convert: impl FnOnce(&py::Mod, &mut Converter<'_>) -> Result<T>,
) -> Result<T> {
    let is_prelude = dialect == Dialect::Prelude;
    let stack = (1 << 20) + if is_prelude { 0 } else { text.len() * STACK_PER_BYTE };
    stacker::maybe_grow(stack, stack, || {
        let cut = if is_prelude { None } else { too_deep_from(text, mode) };
        let text = &text[..cut.unwrap_or(text.len())];
        let options = ParseOptions::from(mode).with_target_version(context::OLDEST_PYTHON);
        let parsed = ruff_python_parser::parse_unchecked(text, options);
        nesting::check(parsed.tokens().iter().map(|token| (effect(token.kind()), span(token))))?;
        if let Some(end) = cut.map(|cut| cut as u32) {
            return Err(nesting::too_deep(Span { start: end, end }));
        }
        if let Some(fault) = pasted::fault(parsed.tokens(), text, parsed.errors().is_empty()) {
            return Err(fault);
        }
        // Whoever types it in a formula means what it does in C++.
        let slash = parsed.tokens().iter().find(|token| token.kind() == TokenKind::Slash);
        if let Some(slash) = slash.filter(|_| mode != Mode::Module) {
            let cause = "`/` gives a float, and a formula is about whole numbers";
            return Err(Diagnostic::new(span(slash), cause, "use `//`, which rounds down"));
        }
        if let Some(error) = parsed.errors().iter().min_by_key(|error| error.location.start()) {
            let mut cause = error.error.to_string();
            if let Some(first) = cause.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            let place = span(&error.location);
            let rest = &text[text.floor_char_boundary(place.start as usize)..];
            let before = &text[..text.len() - rest.len()];
            let is_doubled = |sign: char| rest.starts_with(sign) && before.ends_with(sign);
            let help = match rest.as_bytes() {
                _ if is_doubled('&') || is_doubled('|') => "Python writes `and` and `or`",
                [b'!', ..] => "Python writes `not`",
                [b'=', ..] if mode != Mode::Module => "compare with `==`",
                _ => help,
            };
            return Err(Diagnostic::new(place, format!("bad syntax: {cause}"), help));
        }
        if let (Dialect::Script, [error, ..]) = (dialect, parsed.unsupported_syntax_errors()) {
            return outside(error, "syntax that Python 3.11 lacks is", "use the older syntax");
        }
        let (function, other_encoding) = (Function::default(), strings::other_encoding(text)?);
        let variables = Vec::new();
        convert(
            parsed.syntax(),
            &mut Converter { text, other_encoding, dialect, function, variables, depth: 0 },
        )
    })
}

/// The length of a short start of the text that already nests too deeply, if the text does.
///
/// The parser takes kilobytes for each level, so it must not see the rest. The lexer alone tells
/// the kinds of the tokens but not their places, hence the bisection.
fn too_deep_from(text: &str, mode: Mode) -> Option<usize> {
    let is_too_deep = |length: usize| {
        let mut lexer = lexer::lex(&text[..text.floor_char_boundary(length)], mode);
        let kinds = std::iter::repeat_with(|| lexer.next_token());
        let kinds = kinds.take_while(|&kind| kind != TokenKind::EndOfFile);
        nesting::check(kinds.map(|kind| (effect(kind), Span::default()))).is_err()
    };
    let (mut shallow, mut deep) = (0, Some(text.len()).filter(|&all| is_too_deep(all))?);
    while deep - shallow > 1 {
        let middle = shallow.midpoint(deep);
        *(if is_too_deep(middle) { &mut deep } else { &mut shallow }) = middle;
    }
    // A few more bytes complete the token.
    Some(text.floor_char_boundary(deep + 8))
}

fn effect(kind: TokenKind) -> Effect {
    use TokenKind as T;
    match kind {
        T::Lpar | T::Lsqb | T::Lbrace | T::Indent => Effect::Opens,
        T::Rpar | T::Rsqb | T::Rbrace | T::Dedent => Effect::Closes,
        T::Comma | T::Newline | T::Semi => Effect::Separates,
        // A run of these is a flat list in the tree.
        T::And | T::Or | T::EqEqual | T::True | T::False => Effect::Nothing,
        _ if kind.is_operator() || kind.is_non_soft_keyword() => Effect::Deepens,
        _ => Effect::Nothing,
    }
}

fn span(node: &impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}

fn outside<T>(node: &impl Ranged, what: &str, instead: &str) -> Result<T> {
    Err(Diagnostic::outside(span(node), what, instead))
}

struct Converter<'a> {
    text: &'a str,
    /// The encoding that the file declares, if CPython would read other characters by it.
    other_encoding: Option<String>,
    dialect: Dialect,
    function: Function,
    /// See [`Item::Variable`].
    variables: Vec<Name>,
    depth: usize,
}

/// What is known so far of the function being read.
#[derive(Default)]
struct Function {
    bindings: Vec<Name>,
    loop_bindings: Vec<Name>,
    globals: Vec<Name>,
    nonlocals: Vec<(Name, Span)>,
    /// What the functions inside it declare `nonlocal`.
    shared: Vec<(Name, Span)>,
    /// False at the top level.
    is_open: bool,
    is_generator: bool,
    loops: usize,
}

//! Python's syntax tree, as Ruff's parser gives it, and ways to walk it.

use grundy_core::{Error, Result, Source};
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{self as py, AnyNodeRef as Node, ExprContext};
use ruff_text_size::Ranged;

/// The parser may recurse once for each sign or letter, and CPython gives up at about this depth.
const STACK_PER_BYTE: usize = 160;
const MAX_DEPTH: usize = 3000;
/// What a walk takes for each level.
const STACK_PER_LEVEL: usize = 8 << 10;

/// Does some work on the statements of a file, with stack enough to recurse over them.
pub(super) fn with_statements<T>(
    source: &Source,
    work: impl FnOnce(&[py::Stmt]) -> Result<T>,
) -> Result<T> {
    let deepening = source.text().bytes().filter(|byte| !b"0123456789, \n".contains(byte)).count();
    let stack = (1 << 20) + deepening * STACK_PER_BYTE;
    let refuse = |at: &dyn Ranged, cause: String| {
        let error = Error::input(cause).with_help("correct the file, so that Python can run it");
        Err(source.blame(line_of(at, source.text()), error))
    };
    stacker::maybe_grow(stack, stack, || match ruff_python_parser::parse_module(source.text()) {
        Err(error) => refuse(&error.location, format!("SyntaxError: {}", error.error)),
        Ok(parsed) => {
            let (mut level, mut depth) = (vec![Node::from(parsed.syntax())], 0);
            while let Some(node) = level.first() {
                if depth == MAX_DEPTH {
                    return refuse(node, "this is nested too deeply".into());
                }
                (level, depth) = (level.into_iter().flat_map(children).collect(), depth + 1);
            }
            let stack = (1 << 20) + depth * STACK_PER_LEVEL;
            stacker::maybe_grow(stack, stack, || work(&parsed.syntax().body))
        }
    })
}

pub(super) fn line_of(at: &dyn Ranged, text: &str) -> usize {
    1 + text.trim_end().bytes().take(at.start().into()).filter(|&byte| byte == b'\n').count()
}

/// The nodes directly inside one, in the order of the text.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    struct Gatherer<'a>(Vec<Node<'a>>);
    impl<'a> SourceOrderVisitor<'a> for Gatherer<'a> {
        fn enter_node(&mut self, node: Node<'a>) -> TraversalSignal {
            self.0.push(node);
            TraversalSignal::Skip
        }
    }
    let mut gatherer = Gatherer(Vec::new());
    node.visit_source_order(&mut gatherer);
    gatherer.0
}

/// A node and all within it, outermost first, apart from what is inside one that `enters` refuses.
pub(super) fn walk_into<'a>(
    node: impl Into<Node<'a>>,
    enters: impl Fn(Node<'a>) -> bool,
) -> impl Iterator<Item = Node<'a>> {
    let (mut found, mut done) = (vec![node.into()], 0);
    while let Some(&next) = found.get(done) {
        if done == 0 || enters(next) {
            found.extend(children(next));
        }
        done += 1;
    }
    found.into_iter()
}

pub(super) fn walk<'a>(node: impl Into<Node<'a>>) -> impl Iterator<Item = Node<'a>> {
    walk_into(node, |_| true)
}

/// `b` for `b` and for `a.b`, and otherwise nothing.
pub(super) fn last_name<'a>(node: impl Into<Node<'a>>) -> &'a str {
    match node.into() {
        Node::ExprName(name) => &name.id,
        Node::ExprAttribute(attribute) => &attribute.attr,
        _ => "",
    }
}

/// The variables that a node mentions.
pub(super) fn names_in<'a>(node: impl Into<Node<'a>>) -> impl Iterator<Item = &'a str> {
    walk(node).filter(|node| matches!(node, Node::ExprName(_))).map(last_name)
}

/// The variable that a node assigns to, if it is such a target.
pub(super) fn stored_name(node: Node<'_>) -> Option<&str> {
    match node {
        Node::ExprName(name) if name.ctx != ExprContext::Load => Some(&name.id),
        _ => None,
    }
}

/// The positional parameters of a function, apart from `self`.
pub(super) fn formals(function: &py::StmtFunctionDef) -> Vec<&py::ParameterWithDefault> {
    let every = function.parameters.posonlyargs.iter().chain(&function.parameters.args);
    let is_self = |place: usize, name: &str| place == 0 && ["self", "cls"].contains(&name);
    every
        .enumerate()
        .filter(|(place, each)| !is_self(*place, each.name()))
        .map(|(_, each)| each)
        .collect()
}

/// Whether a word is one of those in a text.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

//! A program, its functions and its entry points.

use grundy_core::{Convention, Parameter};

use super::sites::Site;
use super::statements::{Block, FunctionId, Operand, Var};
use super::types::Ty;
use crate::diagnostic::{Name, Span};

/// The most words that a function returns or yields at once.
pub(crate) const MAX_WORDS: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) functions: Vec<Function>,
    pub(crate) sites: Vec<Site>,
    /// Buffers that are known in advance. Each may refer to earlier ones.
    pub(crate) literals: Vec<Literal>,
    pub(crate) globals: Vec<Ty>,
    pub(crate) watch_slots: usize,
    /// Whether it is a function of a script, whose top level may change and lasts from run to run.
    pub(crate) is_script: bool,
    /// Whether only the wider reading as logic may use it. Its sets then have no bits.
    pub(crate) is_for_logic: bool,
    /// Whether a script's top level holds more than caches of numbers, so that a stop may spoil it.
    pub(crate) has_state: bool,
    /// The function behind each [`Entry`].
    pub(crate) entries: [FunctionId; 7],
}

/// What a program can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// Works out the file's constants. It runs once, before any other.
    Constants,
    /// Takes a position, and makes each of its moves.
    Moves,
    /// Takes the arguments, and makes one move: to the starting position.
    Start,
    /// Takes the arguments, and puts 1 if they are valid, or 0.
    Valid,
    /// Takes a position, and puts the verdict of `end`.
    End,
    /// Makes a move to the arguments of each sample.
    Samples,
    /// Takes the arguments, and puts the result of a formula, or for a script a [`Reply`] and a word.
    /// A program has this or the game.
    Formula,
}

/// What the function of a script has returned.
#[derive(Clone, Copy)]
pub(crate) enum Reply {
    Number,
    Truth,
    Nothing,
}

/// What the users of a program need to know about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interface {
    /// The parameters of `moves`.
    pub(crate) position: Vec<Parameter>,
    /// The parameters of `start`, or again those of `moves`.
    pub(crate) arguments: Vec<Parameter>,
    pub(crate) convention: Convention,
    pub(crate) has_start: bool,
    pub(crate) starts_with_sum: bool,
    pub(crate) has_end: bool,
    pub(crate) has_sums: bool,
    pub(crate) has_samples: bool,
    /// The numbers that `moves`, `end` and `start` spell out, rising.
    pub(crate) constants: Vec<u64>,
    pub(crate) alphabet: Vec<char>,
    /// The places of `moves`, and of `start` or again of `moves`.
    pub(crate) moves: Span,
    pub(crate) start: Span,
    /// The place of `valid`, if there is one.
    pub(crate) valid: Option<Span>,
    /// A call of `say` whose words no move takes.
    pub(crate) lost_words: Option<Span>,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) parameters: Vec<Var>,
    /// The name and the type of each parameter as it is written. The words after theirs are the boxes
    /// of the variables that it captures.
    pub(crate) formals: Vec<(Name, Ty)>,
    pub(crate) variables: Vec<Variable>,
    /// What it returns, yields, or as a formula puts.
    pub(crate) result: Ty,
    pub(crate) is_generator: bool,
    /// Whether it changes a collection that other code can see.
    pub(crate) changes_collections: bool,
    /// Its name, if it is a shared built-in.
    pub(crate) built_in: Option<Name>,
    pub(crate) body: Block,
    /// The body with its work on whole collections written out, for the readers that run it.
    pub(crate) expanded: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// The type of a value of one word.
    pub(crate) ty: Ty,
    /// Whether one statement sets it, on every path to each of its reads.
    pub(crate) is_temporary: bool,
    /// The code that it was made for, as in [`Site::span`].
    pub(crate) span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal {
    pub(crate) ty: Ty,
    pub(crate) length: usize,
    pub(crate) words: Vec<Operand>,
}

//! The ways in which an operation can be written. `grundy-codegen` does the writing.

/// How tightly an expression binds. One scale serves all three languages: where they differ, as on
/// `a ^ b == c`, it asks for brackets.
pub type Level = u8;

/// `a if b else c`
pub const CHOICE: Level = 0;
/// `a or b`
pub const OR: Level = 1;
/// `a and b`
pub const AND: Level = 2;
/// `not a`
pub const NOT: Level = 3;
/// `a < b`
pub const COMPARISON: Level = 4;
/// `a ^ b`
pub const BITS: Level = 5;
/// `a + b`
pub const SUM: Level = 6;
/// `a * b`
pub const PRODUCT: Level = 7;
/// `-a`
pub const SIGN: Level = 8;
/// A name or a call.
pub const ATOM: Level = 9;

/// How one language writes an operation.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Syntax {
    /// Text with gaps, and how tightly it binds. `{0}` is an operand, and `{0:5}` one that needs
    /// brackets if it binds less tightly than level 5. `{v}` and `{w}` are unused names.
    Template(&'static str, Level),
    /// A call of this function with all the operands.
    Call(&'static str),
    /// The same in Python, where a comprehension needs no brackets of its own.
    GeneratorCall(&'static str),
    /// Calls of this function on two operands at a time.
    Fold(&'static str),
    /// This word between truths.
    Connective(&'static str, Level),
    /// This sign between numbers.
    Bitwise(&'static str),
    /// A template that rounds towards 0, and the function to call if the dividend can be negative.
    Division { natural: &'static str, signed: &'static str },
    /// The operands as a row.
    Tuple,
    /// An item of a row, in C++ or Rust.
    Subscript,
    /// A case split, in C++ or Rust.
    Conditional,
    /// A test against a list of constants, in C++ or Rust.
    Membership { is_negated: bool },
    /// A slice with a step.
    Slice { skip: u8, step: i8 },
    /// A part of a comprehension, which writes it.
    Clause,
    /// An item that may be missing.
    ItemOrZero(i8),
}

/// How each language writes an operation. What Python writes must be in the subset of rule files.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Syntaxes {
    pub python: Syntax,
    pub cpp: Syntax,
    pub rust: Syntax,
}

/// A template that never needs brackets.
pub(crate) const fn atom(template: &'static str) -> Syntax {
    Syntax::Template(template, ATOM)
}

pub(crate) const fn everywhere(syntax: Syntax) -> Syntaxes {
    each(syntax, syntax, syntax)
}

/// One way for Python, and one for both C++ and Rust.
pub(crate) const fn python_and(python: Syntax, others: Syntax) -> Syntaxes {
    each(python, others, others)
}

pub(crate) const fn each(python: Syntax, cpp: Syntax, rust: Syntax) -> Syntaxes {
    Syntaxes { python, cpp, rust }
}

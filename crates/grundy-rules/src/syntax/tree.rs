//! The tree of the subset. Whatever is in this tree is allowed; the rest was refused on the way.
//!
//! A lambda is a [`Def`]. A generator expression is a call of a generator `Def` on its first
//! iterable, and a comprehension collects one, so later stages know functions and nothing else.

use std::sync::Arc;

use num_bigint::BigInt;

pub(crate) use crate::diagnostic::Name;
use crate::diagnostic::{Diagnostic, Span};

/// What stands at the top level of a file.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Import(Import),
    Def(Arc<Def>),
    Constant(Expr, Expr),
    Class(Class),
    /// The rest are only in scripts. This one is an annotation, which Python works out.
    Annotation(Expr),
    Statement(Stmt),
    /// A name that a loop, a branch or a function assigns to. These come first.
    Variable(Name),
}

/// `import module as alias`, or with a `member`, `from module import member as alias`.
#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub(crate) module: Name,
    pub(crate) member: Option<Name>,
    pub(crate) alias: Name,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Class {
    pub(crate) name: Name,
    pub(crate) span: Span,
    /// What it derives from, other than `object`.
    pub(crate) base: Option<Expr>,
    pub(crate) methods: Vec<Arc<Def>>,
    pub(crate) constants: Vec<(Name, Expr)>,
    /// The names that have an annotation and no value.
    pub(crate) fields: Vec<(Name, Expr)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Def {
    pub(crate) name: Name,
    /// The place of its name.
    pub(crate) span: Span,
    pub(crate) form: Form,
    pub(crate) is_prelude: bool,
    pub(crate) is_generator: bool,
    pub(crate) cache: Option<Cache>,
    /// A built-in that is compiled once for each choice of types, and not at each use.
    pub(crate) is_shared: bool,
    /// A method that takes no `self`.
    pub(crate) is_static: bool,
    /// It is defined in a loop, and its defaults or its cache may differ from one round to the next.
    pub(crate) has_varying_defaults: bool,
    pub(crate) parameters: Vec<Parameter>,
    /// The annotation of its result.
    pub(crate) returns: Option<Expr>,
    pub(crate) body: Vec<Stmt>,
    /// Each name that it binds, as often as it binds it.
    pub(crate) bindings: Vec<Name>,
    /// Those that a loop, a comprehension or an inner function binds.
    pub(crate) loop_bindings: Vec<Name>,
    /// The names that it declares `global`.
    pub(crate) globals: Vec<Name>,
}

impl Def {
    pub(crate) fn times_bound(&self, name: &str) -> usize {
        self.bindings.iter().filter(|bound| &***bound == name).count()
    }

    /// Whether each call gives the name a value at most once: at one place, which is in no loop.
    pub(crate) fn binds_once(&self, name: &Name) -> bool {
        self.times_bound(name) == 1 && !self.loop_bindings.contains(name)
    }
}

/// The decorator `cache` or `lru_cache`.
#[derive(Clone, Debug)]
pub(crate) struct Cache {
    /// The decorator without its arguments, and the name that it ends with.
    pub(crate) decorator: Expr,
    pub(crate) name: Name,
    /// Its `maxsize`.
    pub(crate) size: Expr,
    /// The hidden variable around the function that holds what it has remembered.
    pub(crate) table: Name,
}

/// Whether the compiler made up a name. No name in Python looks like these.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('(')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Def,
    Lambda,
    Comprehension,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) span: Span,
    pub(crate) passing: Passing,
    pub(crate) annotation: Option<Expr>,
    pub(crate) default: Option<Expr>,
    /// The hidden variable around the function that holds the value of the default, if one does.
    pub(crate) default_holder: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Positional,
    /// `*rest`
    Rest,
    KeywordOnly,
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub(crate) span: Span,
    pub(crate) kind: StmtKind,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Expr(Expr),
    /// Targets are names, indexed items, slices, and tuples of them with at most one star.
    Assign(Vec<Expr>, Expr),
    Augment(Expr, Operator, Expr),
    Delete(Expr),
    /// The tests and bodies of `if` and each `elif`, and the body of `else`.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    For {
        target: Expr,
        over: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
        assigned: Vec<Name>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Yield(Expr),
    YieldFrom(Expr),
    Assert(Expr, Option<String>),
    Def(Arc<Def>),
    Import(Vec<Import>),
    /// The body of a script's function that is outside the subset. That matters only if it is called.
    Refused(Box<Diagnostic>),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) span: Span,
    pub(crate) kind: ExprKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Int(BigInt),
    Float(f64),
    Bool(bool),
    Str(String),
    /// An f-string, as its text and its fields in order.
    Format(Vec<Expr>),
    /// A field of an f-string that has a format: the value, and the format.
    Formatted(Box<[Expr; 2]>),
    None,
    /// Only an annotation may hold it.
    Ellipsis,
    Name(Name),
    Attribute(Box<Expr>, Name),
    Display(Display, Vec<Expr>),
    /// A generator expression, and what collects it if it is a comprehension.
    Comprehension(Option<Display>, Arc<Def>, Box<Expr>),
    Starred(Box<Expr>),
    Unary(Sign, Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `and` if the flag is set, and otherwise `or`.
    Logic(bool, Vec<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The test, the value if it holds, and the value if not.
    Choice(Box<[Expr; 3]>),
    Walrus(Name, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// What is sliced, then the start, stop and step, each `None` where left out.
    Slice(Box<[Expr; 4]>),
    Call(Box<Expr>, Vec<Expr>, Vec<(Name, Expr)>),
    Lambda(Arc<Def>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Display {
    Tuple,
    List,
    Set,
    /// Each item is a tuple of a key and a value, or is starred for `**`.
    Dict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Plus,
    Minus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    /// `/`
    Ratio,
}

impl Operator {
    pub(crate) const ALL: [Self; 12] = [
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Modulo,
        Self::Power,
        Self::ShiftLeft,
        Self::ShiftRight,
        Self::And,
        Self::Or,
        Self::Xor,
        Self::Ratio,
    ];

    pub(crate) fn symbol(self) -> &'static str {
        ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^", "/"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Is,
    IsNot,
}

/// How many of the simple statements in a block pass the test, at any depth.
pub(crate) fn count_statements(block: &[Stmt], test: &impl Fn(&StmtKind) -> bool) -> usize {
    let count = |block| count_statements(block, test);
    let counts = block.iter().map(|statement| match &statement.kind {
        StmtKind::If(arms, otherwise) => {
            arms.iter().map(|(_, body)| count(body)).sum::<usize>() + count(otherwise)
        }
        StmtKind::For { body, otherwise, .. } | StmtKind::While { body, otherwise, .. } => {
            count(body) + count(otherwise)
        }
        kind => test(kind).into(),
    });
    counts.sum()
}

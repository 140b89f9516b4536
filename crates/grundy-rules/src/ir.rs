//! The one small typed form that every reader of a rule file works from.
//!
//! A variable holds an integer or refers to a *buffer*: a growable row of items that are each some
//! words wide, and one further word of bits. Tuples of fixed length are spread over variables;
//! every other collection is a buffer, and every built-in has become loops over them. Control is
//! structured, so loops, guards and moves stay visible.
//!
//! An entry point takes its position from a stream of integers, and puts its answers into one.

use std::sync::Arc;

use num_bigint::{BigInt, Sign};

use crate::diagnostic::Span;
use crate::syntax::Name;
use crate::words::Words;

/// The most words that a function returns or yields at once.
pub(crate) const MAX_WORDS: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) functions: Vec<Function>,
    pub(crate) sites: Vec<Site>,
    /// Buffers that are known in advance. Each may refer to earlier ones.
    pub(crate) literals: Vec<Literal>,
    pub(crate) globals: usize,
    pub(crate) watch_slots: usize,
    /// How many functions remember their results.
    pub(crate) caches: usize,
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
    /// Takes the arguments, and puts the result of a formula. A program has this or the game.
    Formula,
}

pub(crate) type FunctionId = usize;
pub(crate) type SiteId = u32;
pub(crate) type Label = u32;
pub(crate) type Block = Vec<Stmt>;

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) parameters: Vec<Var>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) is_generator: bool,
    /// Whether it changes a list or a set that other code can see.
    pub(crate) changes_collections: bool,
    /// Its name, if it is a shared built-in.
    pub(crate) built_in: Option<Name>,
    pub(crate) body: Block,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    /// Whether it refers to a buffer or a generator.
    pub(crate) is_reference: bool,
    /// Whether one statement sets it, on every path to each of its reads.
    pub(crate) is_temporary: bool,
    /// The code that it was made for, as in [`Site::span`].
    pub(crate) span: Option<Span>,
}

/// What a loop repeats.
#[derive(Debug)]
pub(crate) struct Cycle {
    pub(crate) body: Block,
    pub(crate) site: SiteId,
    /// Whether no variable carries a reference from one round to the next.
    pub(crate) is_self_contained: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Var(Var),
    Int(i64),
    Literal(u32),
    Global(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal {
    pub(crate) length: usize,
    pub(crate) words: Vec<Operand>,
}

#[derive(Debug)]
pub(crate) enum Stmt {
    Let(Var, Op),
    /// Runs the block, which never reaches its end, if the operand is not 0.
    Guard(Operand, Block),
    /// A block that `Break` can leave.
    Labelled(Label, Block),
    Break(Label),
    /// Repeats the body until something leaves it.
    Loop(Cycle),
    /// Python's `for counter in range(start, stop, step)`. The step is not 0.
    Count {
        counter: Var,
        range: [Operand; 3],
        cycle: Cycle,
    },
    Fail(SiteId, [Operand; 2]),

    Call {
        function: FunctionId,
        arguments: Vec<Operand>,
        results: Vec<Var>,
        site: SiteId,
    },
    Return(Vec<Operand>),
    /// Runs a generator to its next `Yield`, and sets `found` to whether there was one.
    Resume {
        generator: Operand,
        found: Var,
        results: Vec<Var>,
        site: SiteId,
    },
    Yield(Vec<Operand>),

    /// Reads an item. An index that is negative or past the end fails.
    Load {
        buffer: Operand,
        index: Operand,
        into: Vec<Var>,
        site: SiteId,
    },
    Store {
        buffer: Operand,
        index: Operand,
        from: Vec<Operand>,
        site: SiteId,
    },
    Push {
        buffer: Operand,
        from: Vec<Operand>,
        site: SiteId,
    },
    /// Keeps at most this many items.
    Truncate(Operand, Operand),
    /// A generator has a word of bits too.
    SetBits(Operand, Operand),
    SetGlobal(u32, Operand),

    /// Looks up a buffer of integers in a cache, and sets `found`.
    Recall {
        cache: u32,
        key: Operand,
        found: Var,
        results: Vec<Var>,
    },
    Remember {
        cache: u32,
        key: Operand,
        from: Vec<Operand>,
        site: SiteId,
    },
    /// Keeps a loop variable where a message can find it.
    Watch(u32, Operand),

    Put(Operand, SiteId),
    /// What the block puts is one part of the position that the next `Move` leads to.
    Part(Block, SiteId),
    /// Ends a move. The operand is the verdict of `end` there, or 0.
    Move(Operand, SiteId),
}

#[derive(Debug)]
pub(crate) enum Op {
    Copy(Operand),
    /// An integer beyond 64 bits.
    Big(BigInt, SiteId),
    /// Arithmetic that can overflow or divide by zero. It rounds as Python does.
    Checked(Checked, Operand, Operand, SiteId),
    Total(Total, Operand, Operand),
    /// `a * b % m` for `0 <= a, b < m`, which must not overflow on the way.
    MultiplyModulo([Operand; 3], SiteId),
    Unary(Unary, Operand),
    /// The second operand if the first is not 0, and otherwise the third.
    Select([Operand; 3]),
    /// An empty buffer with room for some items of `width` words.
    New {
        capacity: Operand,
        width: usize,
        site: SiteId,
    },
    /// A generator that has not yet run.
    Start {
        function: FunctionId,
        arguments: Vec<Operand>,
        site: SiteId,
    },
    /// The next integer of the input.
    Take,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checked {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    ShiftLeft,
    ShiftRight,
}

/// Operations that cannot fail. A comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Total {
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    /// Addition that is known to stay within 64 bits, such as of lengths.
    Add,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    /// Of the magnitude, like the next.
    BitLength,
    BitCount,
    /// See [`crate::characters::character_class`].
    CharacterClass,
    /// The number of items in a buffer.
    Length,
    Bits,
    /// Whether a buffer belongs to a constant of the file, and so may not change.
    IsConstant,
}

/// A place where a run can fail or stop, or make a move.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    /// `None` inside a shared built-in, where the caller's place serves.
    pub(crate) span: Option<Span>,
    /// The calls of the file's own functions that were inlined on the way here.
    pub(crate) callers: Arc<[Span]>,
    pub(crate) watches: Arc<[Watch]>,
    /// What `say` calls the move that is made here.
    pub(crate) words: Option<Arc<Words>>,
    pub(crate) role: Role,
    /// The function of the prelude that it is in, if any.
    pub(crate) built_in: Option<Name>,
    /// Whether it is in `min`, `max`, `[0]` or `[-1]` of the only argument of `valid`.
    pub(crate) needs_one_item: bool,
}

/// What happens at a site, and so what a failure there means.
#[derive(Clone, Debug)]
pub(crate) enum Role {
    Arithmetic(Checked),
    BigLiteral,
    /// The operands of a failure are the index and the length.
    Index,
    /// A cause and a way forward, in which `{0}` and `{1}` stand for the operands.
    Message(String, String),
    /// A position holds the first operand, which is negative.
    Negative,
    /// A loop, a call, an allocation or a move: only a budget stops it.
    Work,
}

/// A variable that a message or a move shows, whose words are in consecutive watch slots.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub(crate) name: Name,
    pub(crate) shape: Shape,
    pub(crate) slot: u32,
}

impl Watch {
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> + use<> {
        (self.slot..).take(self.shape.width())
    }
}

/// How to show the words of a value.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Int,
    Bool,
    Character,
    Record(Vec<Shape>),
    Str,
    /// A buffer of items, and the brackets that go around them.
    Row(Box<Shape>, [char; 2]),
    /// Likewise, with the small integers among them as bits.
    Set(Box<Shape>),
}

impl Shape {
    /// The items of a buffer that can be indexed.
    pub(crate) fn item(&self) -> Option<&Self> {
        match self {
            Self::Str => Some(&Self::Character),
            Self::Row(item, _) => Some(item),
            _ => None,
        }
    }

    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Record(fields) => fields.iter().map(Self::width).sum(),
            _ => 1,
        }
    }
}

impl Stmt {
    /// The block inside it, if it has one.
    pub(crate) fn block(&self) -> Option<&Block> {
        match self {
            Self::Guard(_, block)
            | Self::Labelled(_, block)
            | Self::Loop(Cycle { body: block, .. })
            | Self::Count { cycle: Cycle { body: block, .. }, .. }
            | Self::Part(block, _) => Some(block),
            _ => None,
        }
    }

    pub(crate) fn block_mut(&mut self) -> Option<&mut Block> {
        match self {
            Self::Guard(_, block)
            | Self::Labelled(_, block)
            | Self::Loop(Cycle { body: block, .. })
            | Self::Count { cycle: Cycle { body: block, .. }, .. }
            | Self::Part(block, _) => Some(block),
            _ => None,
        }
    }

    /// Whether it, or any statement inside it, passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.block().is_some_and(|block| block.iter().any(|inner| inner.any(test)))
    }

    /// The variables that it sets itself.
    pub(crate) fn writes(&self) -> impl Iterator<Item = Var> {
        let (one, more): (_, &[Var]) = match self {
            Self::Let(var, _) | Self::Count { counter: var, .. } => (Some(*var), &[]),
            Self::Call { results, .. } | Self::Load { into: results, .. } => (None, results),
            Self::Resume { found, results, .. } | Self::Recall { found, results, .. } => {
                (Some(*found), results)
            }
            _ => (None, &[]),
        };
        one.into_iter().chain(more.iter().copied())
    }

    /// The variables that it reads itself.
    pub(crate) fn reads(&self) -> impl Iterator<Item = Var> {
        let (few, more): ([Option<&Operand>; 2], &[Operand]) = match self {
            Self::Let(_, Op::Copy(a) | Op::Unary(_, a) | Op::New { capacity: a, .. })
            | Self::Guard(a, _)
            | Self::Resume { generator: a, .. }
            | Self::SetGlobal(_, a)
            | Self::Recall { key: a, .. }
            | Self::Watch(_, a)
            | Self::Put(a, _)
            | Self::Move(a, _) => ([Some(a), None], &[]),
            Self::Let(_, Op::Checked(_, a, b, _) | Op::Total(_, a, b))
            | Self::Fail(_, [a, b])
            | Self::Load { buffer: a, index: b, .. }
            | Self::Truncate(a, b)
            | Self::SetBits(a, b) => ([Some(a), Some(b)], &[]),
            Self::Let(_, Op::MultiplyModulo(three, _) | Op::Select(three))
            | Self::Count { range: three, .. } => ([None; 2], three),
            Self::Let(_, Op::Start { arguments: all, .. })
            | Self::Call { arguments: all, .. }
            | Self::Return(all)
            | Self::Yield(all) => ([None; 2], all),
            Self::Store { buffer, index, from, .. } => ([Some(buffer), Some(index)], from),
            Self::Push { buffer: a, from, .. } | Self::Remember { key: a, from, .. } => {
                ([Some(a), None], from)
            }
            Self::Let(_, Op::Big(..) | Op::Take)
            | Self::Labelled(..)
            | Self::Break(_)
            | Self::Loop(..)
            | Self::Part(..) => ([None; 2], &[]),
        };
        few.into_iter().flatten().chain(more).filter_map(|operand| match operand {
            Operand::Var(var) => Some(*var),
            _ => None,
        })
    }
}

impl Checked {
    /// Whether no result exists with this second operand, on integers of any size.
    pub(crate) fn is_undefined_for(self, b: &BigInt) -> bool {
        match self {
            Self::Divide | Self::Modulo => b.sign() == Sign::NoSign,
            Self::ShiftLeft | Self::ShiftRight => b.sign() == Sign::Minus,
            _ => false,
        }
    }

    /// The result, or `None` where it is undefined or needs more than 64 bits.
    pub(crate) fn on_words(self, a: i64, b: i64) -> Option<i64> {
        let floors = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => Some(a.checked_div(b)? - i64::from(floors(a % b))),
            Self::Modulo if b == 0 => None,
            Self::Modulo => Some(a.wrapping_rem(b) + if floors(a.wrapping_rem(b)) { b } else { 0 }),
            Self::ShiftLeft | Self::ShiftRight if b < 0 => None,
            Self::ShiftLeft if a == 0 => Some(0),
            Self::ShiftLeft => (b < 64 && (a << b) >> b == a).then(|| a << b),
            Self::ShiftRight => Some(a >> b.min(63)),
        }
    }
}

impl Total {
    pub(crate) fn on_words(self, a: i64, b: i64) -> i64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::LessOrEqual => (a <= b).into(),
            Self::Add => a.wrapping_add(b),
        }
    }
}

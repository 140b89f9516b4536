//! Statements, and what they read and write.

use num_bigint::BigInt;

use super::arithmetic::{Checked, Total, Unary};
use super::floats::OnFloats;
use super::types::Ty;

pub(crate) type FunctionId = usize;
pub(crate) type SiteId = u32;
pub(crate) type Label = u32;
pub(crate) type Block = Vec<Stmt>;

/// What a loop repeats.
#[derive(Clone, Debug)]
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

/// Python's `for item in over`, where that is a collection or a sum.
#[derive(Clone, Debug)]
pub(crate) struct Each {
    pub(crate) over: Operand,
    pub(crate) ty: Ty,
    pub(crate) item: Vec<Var>,
    pub(crate) cycle: Cycle,
    /// Whether it is in a script, and CPython may take the items in another order.
    pub(crate) is_unordered: bool,
}

/// A part of the key that is being spelt. Values that Python finds equal are spelt alike, however
/// they are held, and no key is the start of another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spelling {
    /// Starts a key. Nothing may be allocated or called from here to its [`Recall`].
    Start,
    Sign(Sign),
    Word(Operand),
    /// The items of a buffer, which are one word each, between two places within it.
    Run([Operand; 3]),
}

impl Spelling {
    /// A tuple that may have this many numbers must be spelt by [`Stmt::SpellTuple`].
    pub(crate) const MANY: usize = 5;
}

/// What a key holds besides words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sign {
    /// These four open what `End` closes.
    Tuple,
    Str,
    Set,
    Range,
    End,
    None,
    Object,
    /// These say what the next word is.
    Float,
    Function,
    Verdict,
    Keyword,
    /// Sets a value apart from an int that is equal to it.
    NoInt,
}

/// Looks up the key that has just been spelt.
///
/// A *table* is a buffer with no items of its own, which stands for a map from keys to values. Its
/// length is the number of keys that have a value.
#[derive(Clone, Debug)]
pub(crate) struct Recall {
    pub(crate) table: Operand,
    /// Whether the key has a value, its slot, and then the words of the value.
    pub(crate) results: Vec<Var>,
    /// Whether a key that is new gets a slot.
    pub(crate) reserves: bool,
    /// Whether all would go the same way if nothing were ever found.
    pub(crate) is_transparent: bool,
    pub(crate) site: SiteId,
}

/// Says that a script changes a collection, or with no collection, a variable of another function.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub(crate) of: Operand,
    /// For how many of the unordered loops around it, from the innermost, this is known to commute.
    pub(crate) commutes: usize,
    /// Whether it puts a value into a dict that is only ever looked up.
    pub(crate) may_be_memo: bool,
}

/// Maps each item of a collection to a value, filters the values, and combines those that remain.
///
/// The map is the body of `each`. Unless it fails, it has no effect outside its own round, and
/// nothing that it reads is changed by another round.
#[derive(Clone, Debug)]
pub(crate) struct Fold {
    pub(crate) each: Each,
    /// The map drops an item by a `Break` to one of these.
    pub(crate) filter: Vec<Label>,
    pub(crate) step: Operation,
}

/// An action on a collection or a running total, with the statements that carry it out.
#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub(crate) action: Action,
    pub(crate) target: Operand,
    /// The words of the value that the target takes in, if it takes one.
    pub(crate) value: Vec<Operand>,
    pub(crate) code: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// The target is a total, which these combine with the value. A count adds 1.
    Add,
    Multiply,
    And,
    Or,
    Xor,
    Min,
    Max,
    /// Sets the target and leaves the fold. `any` finds a 1 in this way, and `all` a 0.
    Find,
    /// Adds an item to a row, or a part to a sum.
    Append,
    /// Adds a member to a set.
    Include,
    /// The target is a list of at most one pair: the first item with the best key, and that key.
    KeepSmallest,
    KeepLargest,
    /// Hands on the value from a generator. It has no target.
    Yield,
    Sort,
    /// Makes a move to the parts of a sum.
    MoveToSum,
}

#[derive(Clone, Debug)]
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

    /// These three are only in a function's `body`, and never in its `expanded` form.
    Each(Box<Each>),
    Fold(Box<Fold>),
    Operation(Box<Operation>),

    Call {
        function: FunctionId,
        arguments: Vec<Operand>,
        results: Vec<Var>,
        site: SiteId,
    },
    Return(Vec<Operand>),
    /// Runs a generator to its next `Yield`, and sets `found` to whether there was one. It comes
    /// from expanding an `Each`.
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
    /// Drops the first item, which is there and is so many words wide.
    DropFirst(Operand, usize),
    /// A generator has a word of bits too.
    SetBits(Operand, Operand),
    SetGlobal(u32, Operand),

    Spell(Spelling, SiteId),
    /// Spells a tuple that may have many numbers, whose items the block spells.
    SpellTuple(Block, SiteId),
    Recall(Box<Recall>),
    /// Gives a value to a slot of a table. With a `limit`, it fails if the slot has one already,
    /// or if more keys than that then have one.
    Remember {
        table: Operand,
        slot: Operand,
        from: Vec<Operand>,
        limit: Option<i64>,
        site: SiteId,
    },
    /// Takes the value from a slot of a table that has one, or from all its slots.
    Forget(Operand, Option<Operand>),
    /// It does nothing, and is only in a function's `body`.
    Change(Change),
    /// Keeps a loop variable where a message can find it.
    Watch(u32, Operand),

    Put(Operand, SiteId),
    /// What the block puts is one part of the position that the next `Move` leads to.
    Part(Block, SiteId),
    /// Ends a move. The operand is the verdict of `end` there, or 0.
    Move(Operand, SiteId),
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Copy(Operand),
    /// An integer beyond 64 bits.
    Big(BigInt, SiteId),
    /// Arithmetic that can overflow or divide by zero. It rounds as Python does.
    Checked(Checked, Operand, Operand, SiteId),
    Total(Total, Operand, Operand),
    OnFloats(OnFloats, Operand, Operand, SiteId),
    /// `a * b % m` for `0 <= a, b < m`, which must not overflow on the way.
    MultiplyModulo([Operand; 3], SiteId),
    Unary(Unary, Operand),
    /// The second operand if the first is not 0, and otherwise the third.
    Select([Operand; 3]),
    /// An empty buffer with room for some items.
    New {
        capacity: Operand,
        site: SiteId,
    },
    /// A generator that has not yet run.
    Start {
        function: FunctionId,
        arguments: Vec<Operand>,
        site: SiteId,
    },
    /// The next value of the input. Once expanded, that is always an integer.
    Take(SiteId),
}

impl Stmt {
    /// The statements directly inside it.
    pub(crate) fn inner(&self) -> impl Iterator<Item = &Self> {
        let (block, more): (&[Self], &[Self]) = match self {
            Self::Guard(_, block)
            | Self::Labelled(_, block)
            | Self::Loop(Cycle { body: block, .. })
            | Self::Count { cycle: Cycle { body: block, .. }, .. }
            | Self::SpellTuple(block, _)
            | Self::Part(block, _) => (block, &[]),
            Self::Each(each) => (&each.cycle.body, &[]),
            Self::Fold(fold) => (&fold.each.cycle.body, &fold.step.code),
            Self::Operation(operation) => (&operation.code, &[]),
            _ => (&[], &[]),
        };
        block.iter().chain(more)
    }

    /// The block inside it, if it has one and is no fold.
    pub(crate) fn block_mut(&mut self) -> Option<&mut Block> {
        match self {
            Self::Guard(_, block)
            | Self::Labelled(_, block)
            | Self::Loop(Cycle { body: block, .. })
            | Self::Count { cycle: Cycle { body: block, .. }, .. }
            | Self::SpellTuple(block, _)
            | Self::Part(block, _) => Some(block),
            Self::Each(each) => Some(&mut each.cycle.body),
            Self::Operation(operation) => Some(&mut operation.code),
            _ => None,
        }
    }

    /// Visits it, and then each statement inside it, in order.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for inner in self.inner() {
            stacker::maybe_grow(64 << 10, 1 << 20, || inner.walk(visit));
        }
    }

    /// Whether it, or any statement inside it, passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.inner().any(|inner| inner.any(test))
    }

    /// The variables that it sets itself.
    pub(crate) fn writes(&self) -> impl Iterator<Item = Var> {
        let (one, more): (_, &[Var]) = match self {
            Self::Let(var, _) | Self::Count { counter: var, .. } => (Some(*var), &[]),
            Self::Call { results, .. } | Self::Load { into: results, .. } => (None, results),
            Self::Resume { found, results, .. } => (Some(*found), results),
            Self::Recall(recall) => (None, &recall.results),
            Self::Each(each) => (None, &each.item),
            Self::Fold(fold) => (None, &fold.each.item),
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
            | Self::Spell(Spelling::Word(a), _)
            | Self::DropFirst(a, _)
            | Self::Change(Change { of: a, .. })
            | Self::Watch(_, a)
            | Self::Put(a, _)
            | Self::Move(a, _) => ([Some(a), None], &[]),
            Self::Let(
                _,
                Op::Checked(_, a, b, _) | Op::Total(_, a, b) | Op::OnFloats(_, a, b, _),
            )
            | Self::Fail(_, [a, b])
            | Self::Load { buffer: a, index: b, .. }
            | Self::Truncate(a, b)
            | Self::SetBits(a, b) => ([Some(a), Some(b)], &[]),
            Self::Let(_, Op::MultiplyModulo(three, _) | Op::Select(three))
            | Self::Spell(Spelling::Run(three), _)
            | Self::Count { range: three, .. } => ([None; 2], three),
            Self::Let(_, Op::Start { arguments: all, .. })
            | Self::Call { arguments: all, .. }
            | Self::Return(all)
            | Self::Yield(all) => ([None; 2], all),
            Self::Store { buffer: a, index: b, from, .. }
            | Self::Remember { table: a, slot: b, from, .. } => ([Some(a), Some(b)], from),
            Self::Push { buffer, from, .. } => ([Some(buffer), None], from),
            Self::Recall(recall) => ([Some(&recall.table), None], &[]),
            Self::Forget(table, slot) => ([Some(table), slot.as_ref()], &[]),
            Self::Each(each) => ([Some(&each.over), None], &[]),
            Self::Fold(fold) => ([Some(&fold.each.over), None], &[]),
            Self::Operation(operation) => ([Some(&operation.target), None], &operation.value),
            Self::Let(_, Op::Big(..) | Op::Take(_))
            | Self::Spell(Spelling::Start | Spelling::Sign(_), _)
            | Self::SpellTuple(..)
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

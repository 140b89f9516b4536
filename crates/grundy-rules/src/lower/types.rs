//! Types, and the least type that holds two others.
//!
//! A list can be changed through any name for it, so the type of its items is kept in a *cell* that
//! all those names share. Cells only ever widen, and outlive a pass.

use std::rc::Rc;

use super::Key;
use crate::ir::Shape;

/// Types that nest deeper than this come from a value that is wrapped again and again.
const DEEPEST: usize = 12;
/// A tuple of copies of itself grows exponentially, even if its fields take no words.
const MAX_NODES: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    /// No value: the items of a collection that stays empty.
    Never,
    None,
    /// 0 for `None`, and 1, 2 and 3 for `WIN`, `LOSS` and `DRAW`.
    Verdict,
    Bool,
    Int,
    /// An int on some paths and a bool on others, which only `str` can tell apart.
    IntOrBool,
    /// Values of different types, of which only the truth is kept.
    Truth,
    /// A str of one character, as its code point.
    Character,
    /// Start, stop and step.
    Range,
    /// A tuple of fixed length, spread over words.
    Record(Rc<[Ty]>),
    /// A buffer that cannot change.
    Frozen(Flavour, Rc<Ty>),
    List(Cell),
    Set(Cell),
    /// A call of a generator that has not begun, as its arguments. A loop over it inlines it.
    Pending(Closure, Rc<[Ty]>),
    /// A generator with a frame of its own.
    Running(Cell),
    /// This many positions spread over words, or a buffer of them.
    Sum(Option<usize>),
    Function(Closure),
    Module(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Flavour {
    Tuple,
    Str,
    Frozenset,
    /// A list on some paths and a tuple or a range on others, so it may only be read.
    Sequence,
    /// Likewise a set or a frozenset.
    AnySet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell(usize);

/// A function, and the scope whose variables it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Closure {
    pub(super) def: usize,
    pub(super) scope: Option<Key>,
}

impl Ty {
    pub(super) fn str() -> Self {
        Self::frozen(Flavour::Str, Self::Character)
    }

    pub(super) fn frozen(flavour: Flavour, item: Self) -> Self {
        Self::Frozen(flavour, Rc::new(item))
    }

    pub(super) fn is_int(&self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::IntOrBool)
    }

    pub(super) fn is_str(&self) -> bool {
        matches!(self, Self::Character | Self::Frozen(Flavour::Str, _))
    }

    pub(super) fn is_set(&self) -> bool {
        matches!(self, Self::Set(_) | Self::Frozen(Flavour::Frozenset | Flavour::AnySet, _))
    }

    pub(super) fn is_tuple(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Frozen(Flavour::Tuple, _))
    }

    pub(super) fn is_sequence(&self) -> bool {
        self.is_str()
            || self.is_tuple()
            || matches!(self, Self::List(_) | Self::Frozen(Flavour::Sequence, _))
    }

    pub(super) fn is_buffer(&self) -> bool {
        matches!(self, Self::Frozen(..) | Self::List(_) | Self::Set(_))
    }

    pub(super) fn is_changeable(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_))
    }

    /// Whether it is, or may be, a list or a set.
    pub(super) fn is_unhashable(&self) -> bool {
        self.is_changeable() || matches!(self, Self::Frozen(Flavour::Sequence | Flavour::AnySet, _))
    }

    pub(super) fn is_generator(&self) -> bool {
        matches!(self, Self::Pending(..) | Self::Running(_))
    }

    /// The same type, with no knowledge of which of its numbers are bools.
    pub(super) fn blurred(&self) -> Self {
        match self {
            Self::Record(fields) => Self::Record(fields.iter().map(Self::blurred).collect()),
            Self::Frozen(flavour, item) => Self::frozen(*flavour, item.blurred()),
            _ if self.is_int() => Self::IntOrBool,
            _ => self.clone(),
        }
    }

    /// Whether Python could find values of the two types equal.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_list = |ty: &Self| matches!(ty, Self::List(_) | Self::Frozen(Flavour::Sequence, _));
        let is_tuple =
            |ty: &Self| ty.is_tuple() || matches!(ty, Self::Frozen(Flavour::Sequence, _));
        let is_verdict = |ty: &Self| matches!(ty, Self::None | Self::Verdict);
        let kinds: [fn(&Self) -> bool; 6] =
            [Self::is_int, Self::is_str, Self::is_set, is_list, is_tuple, is_verdict];
        kinds.iter().any(|is| is(self) && is(other))
            || std::mem::discriminant(self) == std::mem::discriminant(other) && !self.is_buffer()
    }
}

/// The cells, as a union-find forest in which the oldest cell of a tree is its root.
#[derive(Default)]
pub(super) struct Types {
    parents: Vec<Cell>,
    contents: Vec<Ty>,
    /// The type of a position, which is what a `Sum` holds.
    pub(super) position: Option<Ty>,
    /// Whether a cell has widened since this was last cleared.
    pub(super) has_changed: bool,
}

impl Types {
    pub(super) fn new_cell(&mut self) -> Cell {
        self.parents.push(Cell(self.parents.len()));
        self.contents.push(Ty::Never);
        Cell(self.parents.len() - 1)
    }

    fn root(&self, mut cell: Cell) -> Cell {
        while self.parents[cell.0] != cell {
            cell = self.parents[cell.0];
        }
        cell
    }

    pub(super) fn content(&self, cell: Cell) -> Ty {
        self.canonical(&self.contents[self.root(cell).0])
    }

    /// The same type with each cell replaced by its root, so that `==` can compare it.
    pub(super) fn canonical(&self, ty: &Ty) -> Ty {
        let all = |fields: &[Ty]| fields.iter().map(|field| self.canonical(field)).collect();
        match ty {
            Ty::Record(fields) => Ty::Record(all(fields)),
            Ty::Pending(closure, arguments) => Ty::Pending(*closure, all(arguments)),
            Ty::Frozen(flavour, item) if !item.is_int() => {
                Ty::frozen(*flavour, self.canonical(item))
            }
            Ty::List(cell) => Ty::List(self.root(*cell)),
            Ty::Set(cell) => Ty::Set(self.root(*cell)),
            Ty::Running(cell) => Ty::Running(self.root(*cell)),
            _ => ty.clone(),
        }
    }

    /// The type of the items of a buffer or a generator.
    pub(super) fn item(&self, ty: &Ty) -> Ty {
        match ty {
            Ty::Frozen(_, item) => (**item).clone(),
            Ty::List(cell) | Ty::Set(cell) | Ty::Running(cell) => self.content(*cell),
            Ty::Sum(_) => self.position.clone().unwrap_or(Ty::Never),
            _ => Ty::Never,
        }
    }

    /// Whether `ty` or any type inside it passes the test.
    pub(super) fn any(&self, ty: &Ty, test: &impl Fn(&Ty) -> bool) -> bool {
        test(ty)
            || match ty {
                Ty::Record(all) | Ty::Pending(_, all) => {
                    all.iter().any(|each| self.any(each, test))
                }
                Ty::Running(_) => self.any(&self.item(ty), test),
                _ => ty.is_buffer() && self.any(&self.item(ty), test),
            }
    }

    pub(super) fn is_too_large(&self, ty: &Ty) -> bool {
        !self.fits(ty, DEEPEST, &mut { MAX_NODES })
    }

    fn fits(&self, ty: &Ty, levels: usize, nodes: &mut usize) -> bool {
        let Some(left) = nodes.checked_sub(1) else { return false };
        *nodes = left;
        let mut inner = |ty: &Ty| levels > 0 && self.fits(ty, levels - 1, nodes);
        match ty {
            Ty::Record(fields) => fields.iter().all(inner),
            Ty::Frozen(..) | Ty::List(_) | Ty::Set(_) | Ty::Running(_) => inner(&self.item(ty)),
            _ => true,
        }
    }

    /// For each word of a value, whether it is a reference.
    pub(super) fn layout(&self, ty: &Ty) -> Vec<bool> {
        match ty {
            Ty::Never | Ty::None | Ty::Function(_) | Ty::Module(_) => Vec::new(),
            Ty::Range => vec![false; 3],
            Ty::Record(all) | Ty::Pending(_, all) => {
                all.iter().flat_map(|ty| self.layout(ty)).collect()
            }
            Ty::Sum(Some(parts)) => self.layout(&self.item(ty)).repeat(*parts),
            _ => vec![ty.is_buffer() || matches!(ty, Ty::Running(_) | Ty::Sum(None))],
        }
    }

    pub(super) fn width(&self, ty: &Ty) -> usize {
        if ty.is_int() { 1 } else { self.layout(ty).len() }
    }

    /// Lets a cell hold `ty` as well, if some type holds both.
    pub(super) fn widen(&mut self, cell: Cell, ty: &Ty) -> Option<Ty> {
        self.atomically(|this| this.widen_inner(cell, ty))
    }

    /// The least type that holds both, if there is one. Lists that it joins come to share a cell.
    pub(super) fn join(&mut self, a: &Ty, b: &Ty) -> Option<Ty> {
        self.atomically(|this| this.join_inner(a, b))
    }

    pub(super) fn join_all<'a>(&mut self, all: impl IntoIterator<Item = &'a Ty>) -> Option<Ty> {
        self.atomically(|this| all.into_iter().try_fold(Ty::Never, |a, b| this.join_inner(&a, b)))
    }

    fn atomically(&mut self, work: impl FnOnce(&mut Trial<'_>) -> Option<Ty>) -> Option<Ty> {
        let mut trial = Trial { types: self, undo: Vec::new() };
        let result = work(&mut trial).filter(|ty| !trial.types.is_too_large(ty));
        let undo = trial.undo;
        if result.is_some() {
            self.has_changed |= !undo.is_empty();
        } else {
            for (cell, content) in undo.into_iter().rev() {
                (self.parents[cell.0], self.contents[cell.0]) = (cell, content);
            }
        }
        result.map(|ty| self.canonical(&ty))
    }

    /// The type as a noun with its article: `a list[int]`.
    pub(super) fn describe(&self, ty: &Ty) -> String {
        match ty {
            Ty::None => "None".into(),
            Ty::Verdict => "a verdict (WIN, LOSS or DRAW)".into(),
            Ty::Truth => "a value whose type varies".into(),
            _ if ty.is_int() && *ty != Ty::Bool => "an int".into(),
            _ => format!("a {}", self.name(ty)),
        }
    }

    fn name(&self, ty: &Ty) -> String {
        let of = |container: &str, suffix: &str| match self.item(ty) {
            Ty::Never => container.into(),
            item => format!("{container}[{}{suffix}]", self.name(&item)),
        };
        match ty {
            Ty::Never | Ty::None => "None".into(),
            Ty::Verdict => "verdict".into(),
            Ty::Bool | Ty::Truth => "bool".into(),
            Ty::Int | Ty::IntOrBool => "int".into(),
            Ty::Character | Ty::Frozen(Flavour::Str, _) => "str".into(),
            Ty::Range => "range".into(),
            Ty::Record(fields) if fields.is_empty() => "tuple".into(),
            Ty::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|field| self.name(field)).collect();
                format!("tuple[{}]", fields.join(", "))
            }
            Ty::Frozen(Flavour::Tuple, _) => of("tuple", ", ..."),
            Ty::Frozen(Flavour::Frozenset, _) => of("frozenset", ""),
            Ty::Frozen(Flavour::Sequence, _) => "sequence that may be a list or a tuple".into(),
            Ty::Frozen(Flavour::AnySet, _) => "set that may be frozen".into(),
            Ty::List(_) => of("list", ""),
            Ty::Set(_) => of("set", ""),
            Ty::Pending(..) | Ty::Running(_) => "generator".into(),
            Ty::Sum(_) => "Sum".into(),
            Ty::Function(_) => "function".into(),
            Ty::Module(_) => "module".into(),
        }
    }

    /// How a message shows a value of this type, if it can.
    pub(super) fn shape(&self, ty: &Ty) -> Option<Shape> {
        let item = || self.shape(&self.item(ty)).map(Box::new);
        Some(match ty {
            Ty::Bool => Shape::Bool,
            Ty::Int | Ty::IntOrBool | Ty::Never => Shape::Int,
            Ty::Character => Shape::Character,
            Ty::Record(all) => {
                Shape::Record(all.iter().map(|ty| self.shape(ty)).collect::<Option<_>>()?)
            }
            _ if ty.is_str() => Shape::Str,
            _ if ty.is_set() => Shape::Set(item()?),
            Ty::List(_) => Shape::Row(item()?, ['[', ']']),
            Ty::Frozen(..) => Shape::Row(item()?, ['(', ')']),
            _ => return None,
        })
    }
}

/// A join in progress, which can be undone if it fails part-way.
struct Trial<'a> {
    types: &'a mut Types,
    /// Roots, and what they held before.
    undo: Vec<(Cell, Ty)>,
}

impl Trial<'_> {
    fn mentions(&self, ty: &Ty, root: Cell) -> bool {
        self.types.any(ty, &|inner| {
            matches!(inner, Ty::List(cell) | Ty::Set(cell) | Ty::Running(cell)
                if self.types.root(*cell) == root)
        })
    }

    fn widen_inner(&mut self, cell: Cell, ty: &Ty) -> Option<Ty> {
        // A list that held itself would have no finite type.
        if self.mentions(ty, self.types.root(cell)) {
            return None;
        }
        let joined = self.join_inner(&self.types.content(cell), ty)?;
        let (root, joined) = (self.types.root(cell), self.types.canonical(&joined));
        if joined != self.types.content(root) {
            if self.mentions(&joined, root) {
                return None;
            }
            self.undo
                .push((root, std::mem::replace(&mut self.types.contents[root.0], joined.clone())));
        }
        Some(joined)
    }

    fn unify(&mut self, a: Cell, b: Cell) -> Option<Cell> {
        let (a, b) = (self.types.root(a), self.types.root(b));
        let (old, young) = (a.min(b), a.max(b));
        if old != young {
            self.widen_inner(old, &self.types.content(young))?;
            if self.mentions(&self.types.content(old), young) {
                return None;
            }
            self.undo.push((young, self.types.contents[young.0].clone()));
            self.types.parents[young.0] = old;
        }
        Some(old)
    }

    /// The one type for all the items of a sequence or a set.
    fn common_item(&mut self, ty: &Ty) -> Option<Ty> {
        match ty {
            Ty::Record(fields) => fields.iter().try_fold(Ty::Never, |a, b| self.join_inner(&a, b)),
            Ty::Range => Some(Ty::Int),
            _ => Some(self.types.item(ty)),
        }
    }

    fn join_inner(&mut self, a: &Ty, b: &Ty) -> Option<Ty> {
        let is_truth = |ty: &Ty| ty.is_int() || matches!(ty, Ty::Truth | Ty::None);
        let is_part = |ty: &Ty| ty.is_int() || ty.is_sequence() || ty.is_set();
        Some(match (a, b) {
            _ if a == b => a.clone(),
            (Ty::Never, other) | (other, Ty::Never) => other.clone(),
            _ if a.is_int() && b.is_int() => Ty::IntOrBool,
            (Ty::None, Ty::Verdict) | (Ty::Verdict, Ty::None) => Ty::Verdict,
            (Ty::None, Ty::Bool) | (Ty::Bool, Ty::None) => Ty::Truth,
            (Ty::Truth, other) | (other, Ty::Truth) if is_truth(other) => Ty::Truth,
            _ if a.is_str() && b.is_str() => Ty::str(),
            (Ty::Sum(_), Ty::Sum(_)) => Ty::Sum(None),
            (Ty::Sum(_), other) | (other, Ty::Sum(_)) if is_part(other) => Ty::Sum(None),
            (Ty::List(a), Ty::List(b)) => Ty::List(self.unify(*a, *b)?),
            (Ty::Set(a), Ty::Set(b)) => Ty::Set(self.unify(*a, *b)?),
            (Ty::Running(a), Ty::Running(b)) => Ty::Running(self.unify(*a, *b)?),
            (Ty::Record(a), Ty::Record(b)) if a.len() == b.len() => {
                let fields = a.iter().zip(b.iter()).map(|(a, b)| self.join_inner(a, b));
                Ty::Record(fields.collect::<Option<_>>()?)
            }
            _ => {
                let is_row = |ty: &Ty| ty.is_sequence() && !ty.is_str() || *ty == Ty::Range;
                let is_frozenset = |ty: &Ty| matches!(ty, Ty::Frozen(Flavour::Frozenset, _));
                let flavour = match () {
                    () if a.is_tuple() && b.is_tuple() => Flavour::Tuple,
                    () if is_row(a) && is_row(b) => Flavour::Sequence,
                    () if is_frozenset(a) && is_frozenset(b) => Flavour::Frozenset,
                    () if a.is_set() && b.is_set() => Flavour::AnySet,
                    () => return None,
                };
                let (a, b) = (self.common_item(a)?, self.common_item(b)?);
                Ty::frozen(flavour, self.join_inner(&a, &b)?)
            }
        })
    }
}

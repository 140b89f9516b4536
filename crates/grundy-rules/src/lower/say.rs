//! `say(words, position)`, which is the position, and names the move that yields it.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::operators::as_checked;
use super::{Dead, Flow, Lowerer, Val};
use crate::diagnostic::Span;
use crate::ir::{Checked, Piece, Ty, Watch, Words};
use crate::syntax::{Expr, ExprKind, Name, Sign};

/// The variables that some words mention, each with its value.
type Mentioned = Vec<(Name, Ty, Val)>;

/// The words of a call of `say`, until a `yield` takes them.
pub(super) struct Said {
    call: Span,
    pieces: Vec<Piece>,
    mentioned: Mentioned,
}

impl Lowerer<'_> {
    pub(super) fn is_say(&self, function: &Val) -> bool {
        self.built_in_name(function).as_deref() == Some("say")
    }

    pub(super) fn refuse_call_of_say(&mut self) -> Dead {
        self.refuse(
            "`say` must be called with two plain arguments: the words, and the position",
            "write `say(f\"take {k}\", n - k)`, or for several parameters `say(f\"take {k}\", (a - k, b))`",
        )
    }

    pub(super) fn say(&mut self, arguments: &[Expr], keywords: &[(Name, Expr)]) -> Flow<Val> {
        let is_starred = |each: &Expr| matches!(each.kind, ExprKind::Starred(_));
        let ([words, position], [], false) =
            (arguments, keywords, arguments.iter().any(is_starred))
        else {
            return Err(self.refuse_call_of_say());
        };
        let mut mentioned = Vec::new();
        let pieces = match &words.kind {
            ExprKind::Format(pieces) => pieces
                .iter()
                .map(|each| Ok(self.piece(each, &mut mentioned)?.0))
                .collect::<Flow<_>>()?,
            _ => match self.piece(words, &mut mentioned)? {
                (text, ty) if ty.is_str() => vec![text],
                _ => {
                    self.place.at = words.span;
                    return Err(self.refuse(
                        "the words of a move must be a str",
                        "put the words first, as in `say(f\"take {k}\", n - k)`",
                    ));
                }
            },
        };
        let position = self.expr(position)?;
        let call = self.place.node;
        self.module.sayings.entry(call.start).or_insert(Some(call));
        self.said = Some(Said { call, pieces, mentioned });
        Ok(position)
    }

    /// If `value` is the call of `say` that was just lowered, keeps its variables for the move.
    pub(super) fn watch_words_of(&mut self, value: &Expr) {
        let Some(said) = self.said.take().filter(|said| said.call == value.span) else { return };
        let mut watched = self.place.watched.to_vec();
        let watch = |(name, ty, val): (Name, Ty, Val)| {
            let holds_it = |old: &&Watch| {
                (old.slot..).zip(val.words.iter().copied()).all(|word| watched.contains(&word))
            };
            let old = self.place.watches.iter().filter(|old| old.name == name).find(holds_it);
            let slot = old.map(|old| old.slot);
            Watch { name, ty, slot: slot.unwrap_or_else(|| self.watch(val, &mut watched)) }
        };
        let variables = said.mentioned.into_iter().map(watch).collect();
        self.place.watched = watched.into();
        self.place.words =
            Some(Arc::new(Words { span: said.call, pieces: said.pieces, variables }));
    }

    /// It emits no work, and adds nothing to the numbers and the characters that laws draw on.
    fn piece(&mut self, expr: &Expr, mentioned: &mut Mentioned) -> Flow<(Piece, Ty)> {
        self.at_node(expr.span, |this| match &expr.kind {
            ExprKind::Str(text) => Ok((Piece::Text(text.clone()), Ty::str())),
            ExprKind::Int(number) => Ok((Piece::Int(number.clone()), Ty::Int)),
            ExprKind::Name(name) => {
                let val = this.read_name(name)?;
                let Some(ty) = this.hints.types.showable(&val.ty) else {
                    let cause = format!("the words of a move cannot show {}", this.describe(&val));
                    return Err(this.refuse(cause, "show a number, a str, or a collection of them"));
                };
                mentioned.push((name.clone(), ty.clone(), val));
                Ok((Piece::Variable(mentioned.len() - 1), ty))
            }
            ExprKind::Formatted(_) => Err(this.refuse(
                "the words of a move cannot have a format",
                "put the value alone in the braces, as in `{k}`",
            )),
            ExprKind::Unary(Sign::Minus, operand) => {
                let negated = match this.int_piece(operand, mentioned)? {
                    Piece::Int(number) => Piece::Int(-number),
                    other => {
                        Piece::Arithmetic(Checked::Subtract, [Piece::Int(0.into()), other].into())
                    }
                };
                Ok((negated, Ty::Int))
            }
            ExprKind::Binary(operator, a, b) if let Some(op) = as_checked(*operator) => {
                let both = [this.int_piece(a, mentioned)?, this.int_piece(b, mentioned)?];
                Ok((Piece::Arithmetic(op, both.into()), Ty::Int))
            }
            ExprKind::Index(row, index) => {
                let (row, ty) = this.piece(row, mentioned)?;
                if ty.is_dict_or_view() {
                    let cause = "the words of a move cannot look up a key of a dict";
                    return Err(this.refuse(cause, "put the value in a variable first"));
                }
                let index = this.int_piece(index, mentioned)?;
                let item = match (&row, &ty, &index) {
                    (Piece::Text(_), ..) => return Err(this.refuse_piece()),
                    (_, Ty::Record(fields), Piece::Int(index)) => {
                        let (index, length) = (index.to_isize(), fields.len() as isize);
                        let index = index.map(|i| if i < 0 { i + length } else { i });
                        index.and_then(|index| fields.get(index.to_usize()?))
                    }
                    (_, Ty::Record(fields), _) => fields.first(),
                    _ => ty.item().filter(|_| !ty.is_set()),
                };
                let Some(item) = item.cloned() else {
                    return Err(this.refuse(
                        "there is no such item",
                        "index a tuple, a list or a str, within its length",
                    ));
                };
                Ok((Piece::Index([row, index].into()), item))
            }
            _ => Err(this.refuse_piece()),
        })
    }

    fn int_piece(&mut self, expr: &Expr, mentioned: &mut Mentioned) -> Flow<Piece> {
        match self.piece(expr, mentioned)? {
            (piece, ty) if ty.is_int() || ty == Ty::Never => Ok(piece),
            _ => Err(self.refuse_piece()),
        }
    }

    fn refuse_piece(&mut self) -> Dead {
        self.refuse(
            "the words of a move can show only variables, their items, and arithmetic on ints",
            "write one f-string, as in `f\"take {n - left} from heap {i + 1}\"`; put anything else in a variable first",
        )
    }
}

//! The annotations of a position's parameters, as kinds.

use grundy_core::{Kind, Parameter};

use super::{Flow, Lowerer};
use crate::syntax::{Def, Display, Expr, ExprKind, Passing};

/// The most parameters, or fields of a record, that a position may have.
const MAX_FIELDS: usize = 32;
/// How deep an annotation may nest, which also ends a circle of aliases.
const DEEPEST: usize = 8;
const KINDS: &str = "use int, bool, Signed, str, Bag, tuple[T, ...], tuple[T, U] or frozenset[T]";

impl Lowerer<'_> {
    /// The parameters of `moves` or `start`.
    pub(super) fn parameters_of(&mut self, def: &Def) -> Flow<Vec<Parameter>> {
        if !(1..=MAX_FIELDS).contains(&def.parameters.len())
            && (def.name != "start".into() || !def.parameters.is_empty())
        {
            let cause = format!("`{}` must have from 1 to {MAX_FIELDS} parameters", def.name);
            return Err(self.blaming(def, |this| {
                this.refuse(cause, "its parameters are the position, as in `def moves(n):`")
            }));
        }
        let read = |each: &crate::syntax::Parameter| {
            let kind = self.at_node(each.span, |this| match &each.annotation {
                _ if each.passing != Passing::Positional => Err(this.refuse(
                    "a position has a fixed list of plain parameters",
                    "for any number of heaps, write `heaps: Bag` or `heaps: tuple[int, ...]`",
                )),
                Some(annotation) => this.kind_of(annotation, 0),
                None => Ok(Kind::Natural),
            })?;
            Ok(Parameter::new(&each.name, &format!("`{}`", each.name), kind))
        };
        def.parameters.iter().map(read).collect()
    }

    /// The name that an expression has in Python or in `grundy`, if it is just a name.
    fn plain_name<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        match &expr.kind {
            ExprKind::Name(name) if self.module.imports.contains_key(name) => {
                Some(&self.module.imports[name])
            }
            ExprKind::Name(name)
                if !self.module.defines(name) && !matches!(&**name, "Bag" | "Signed") =>
            {
                Some(name)
            }
            ExprKind::Attribute(module, name) if self.plain_name(module) == Some("") => Some(name),
            _ => None,
        }
    }

    /// Whether the value of a top-level assignment is a type.
    pub(super) fn is_annotation(&self, value: &Expr) -> bool {
        matches!(&value.kind, ExprKind::Index(name, _)
            if matches!(self.plain_name(name), Some("tuple" | "frozenset" | "list" | "set" | "dict")))
    }

    fn kind_of(&mut self, annotation: &Expr, depth: usize) -> Flow<Kind> {
        self.at_node(annotation.span, |this| {
            if depth > DEEPEST {
                return Err(this.refuse(
                    "this annotation is nested too deeply",
                    format!("the limit is {DEEPEST} levels"),
                ));
            }
            let (head, inner) = match &annotation.kind {
                ExprKind::Name(name)
                    if let Some(aliased) = this.module.aliases.get(name).cloned() =>
                {
                    return this.kind_of(&aliased, depth + 1);
                }
                ExprKind::Index(head, inner) => match &inner.kind {
                    ExprKind::Display(Display::Tuple, items) => (&**head, &items[..]),
                    _ => (&**head, std::slice::from_ref(&**inner)),
                },
                _ => (annotation, &[][..]),
            };
            let name = this.plain_name(head).map(str::to_owned);
            let mut kind_of = |inner| this.kind_of(inner, depth + 1);
            let help = match (name.as_deref(), inner) {
                (Some("int"), []) => return Ok(Kind::Natural),
                (Some("Signed"), []) => return Ok(Kind::Signed),
                (Some("bool"), []) => return Ok(Kind::Bool),
                (Some("str"), []) => return Ok(Kind::Str),
                (Some("Bag"), []) => return Ok(Kind::Bag),
                (Some("frozenset"), [item]) => return Ok(Kind::Set(Box::new(kind_of(item)?))),
                (Some("tuple"), [item, Expr { kind: ExprKind::Ellipsis, .. }]) => {
                    return Ok(Kind::Row(Box::new(kind_of(item)?)));
                }
                (Some("tuple"), [_, ..]) if inner.len() <= MAX_FIELDS => {
                    return inner.iter().map(kind_of).collect::<Flow<_>>().map(Kind::Record);
                }
                (Some("tuple" | "list"), _) => {
                    "write `tuple[int, ...]`; a list that `moves` yields is converted"
                }
                (Some("frozenset" | "set"), _) => {
                    "write `frozenset[int]`; a set that `moves` yields is converted"
                }
                (Some("dict"), _) => {
                    "write `frozenset[tuple[int, int]]`, yield `d.items()`, and read it with `dict(...)`"
                }
                (None, _) if matches!(head.kind, ExprKind::Name(_)) => {
                    this.expr(head).map(|_| KINDS)?
                }
                _ => KINDS,
            };
            Err(this.refuse("a position cannot have this type", help))
        })
    }
}

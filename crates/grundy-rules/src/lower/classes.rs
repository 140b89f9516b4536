//! Classes that have no state, and named tuples.

use foldhash::HashMap;
use grundy_core::wording::listed;

use super::expressions::Item;
use super::{Flow, Lowerer, Val};
use crate::diagnostic::Diagnostic;
use crate::ir::{Fields, Names, Ty};
use crate::syntax::{Class, Expr, ExprKind, Name};

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return try \
    while with yield";

pub(super) type Members = HashMap<Name, Val>;

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

fn text_of(expr: &Expr) -> Option<&str> {
    if let ExprKind::Str(text) = &expr.kind { Some(text) } else { None }
}

impl Lowerer<'_> {
    /// What a `class` statement gives its name.
    pub(super) fn class(&mut self, class: &Class) -> Flow<Val> {
        class.fields.iter().try_for_each(|(_, annotation)| self.check_annotation(annotation))?;
        if let Some(base) = &class.base {
            let is_tuple =
                self.reference(&base.kind)?.ty == Ty::Foreign("typing.NamedTuple".into());
            if !is_tuple || !class.methods.is_empty() || !class.constants.is_empty() {
                let help = "only a `NamedTuple` may have a base, and it must have fields alone";
                return Err(self.report(Diagnostic::outside(
                    class.span,
                    "this kind of class is",
                    help,
                )));
            }
            return self.shape(class.fields.iter().map(|(name, _)| &**name).collect());
        }
        let mut members = Members::default();
        for (name, value) in &class.constants {
            let val = self.expr(value)?;
            members.insert(name.clone(), self.lasting(val)?);
        }
        for def in &class.methods {
            let method = self.at_node(def.span, |this| this.defined(def))?;
            if members.insert(def.name.clone(), method).is_some() {
                let cause = format!("`{}` is defined twice", def.name);
                return Err(self.blaming(def, |this| this.refuse(cause, "keep one")));
            }
        }
        if let Some(special) = members.keys().filter(|name| name.starts_with("__")).min() {
            let what = format!("a class with `{special}` is");
            return match self.program.is_script {
                true => Ok(Val::of(Ty::Foreign(class.name.clone()))),
                false => Err(self.report(Diagnostic::outside(
                    class.span,
                    &what,
                    "keep the fields in a tuple",
                ))),
            };
        }
        self.module.classes.push(members);
        Ok(Val::of(Ty::Class(self.module.classes.len() - 1)))
    }

    pub(super) fn class_member(&mut self, owner: Val, name: &str) -> Flow<Val> {
        let (Ty::Class(class) | Ty::Object(class)) = owner.ty else {
            unreachable!("it has a class")
        };
        let Some(member) = self.module.classes[class].get(name).cloned() else {
            let cause = format!("this class has no method or constant `{name}`");
            return Err(
                self.refuse(cause, "an object holds nothing here; pass the value as an argument")
            );
        };
        self.note_global(&member.ty);
        Ok(match (&member.ty, &owner.ty) {
            (&Ty::Function(closure), Ty::Object(_))
                if !self.def(closure).is_static && !self.def(closure).is_prelude =>
            {
                Val::bound(closure, [owner])
            }
            _ => member,
        })
    }

    /// `namedtuple(name, fields)`.
    pub(super) fn named_tuple(
        &mut self,
        arguments: &[Expr],
        keywords: &[(Name, Expr)],
    ) -> Flow<Val> {
        let names = match (arguments, keywords) {
            ([class, fields], []) if text_of(class).is_some_and(is_identifier) => {
                match &fields.kind {
                    ExprKind::Str(all) => {
                        Some(all.split([',', ' ']).filter(|name| !name.is_empty()).collect())
                    }
                    ExprKind::Display(
                        crate::syntax::Display::Tuple | crate::syntax::Display::List,
                        all,
                    ) => all.iter().map(text_of).collect(),
                    _ => None,
                }
            }
            _ => None,
        };
        let Some(names) = names else {
            let cause = "`namedtuple` takes a name and the fields, written out, and no more";
            return Err(self.refuse(cause, "write `namedtuple(\"Point\", \"x y\")`"));
        };
        self.shape(names)
    }

    fn shape(&mut self, names: Vec<&str>) -> Flow<Val> {
        let is_bad =
            |&(place, name): &(usize, &&str)| !is_identifier(name) || names[..place].contains(name);
        if let Some((_, name)) = names.iter().enumerate().find(is_bad) {
            let cause = format!("a field cannot be called `{name}`");
            return Err(
                self.refuse(cause, "give each a name of its own, which starts with a letter")
            );
        }
        Ok(Val::of(Ty::Shape(names.into_iter().map(Name::from).collect())))
    }

    /// A call of the class of a named tuple.
    pub(super) fn construct(
        &mut self,
        names: &Names,
        items: Vec<Item>,
        keywords: Vec<(Name, Val)>,
    ) -> Flow<Val> {
        let row = self.display(crate::syntax::Display::Tuple, items)?;
        let first = self.split(row, names.len().saturating_sub(keywords.len()), None)?;
        let mut fields: Vec<_> = first.into_iter().map(Some).collect();
        let known = fields.len();
        fields.resize(names.len(), None);
        self.with_fields(names, fields, known, keywords)
    }

    /// `tuple._replace(field=value)`.
    pub(super) fn replaced(
        &mut self,
        tuple: &Val,
        names: &Names,
        keywords: Vec<(Name, Val)>,
    ) -> Flow<Val> {
        let fields = self.fields(tuple).into_iter().map(Some).collect();
        self.with_fields(names, fields, 0, keywords)
    }

    /// A named tuple, in which keywords set fields other than the first `known`.
    fn with_fields(
        &mut self,
        names: &Names,
        mut fields: Vec<Option<Val>>,
        known: usize,
        keywords: Vec<(Name, Val)>,
    ) -> Flow<Val> {
        let mut is_exact = true;
        for (keyword, val) in keywords {
            match names.iter().position(|name| *name == keyword).filter(|&place| place >= known) {
                Some(place) => fields[place] = Some(self.settle(val)?),
                None => is_exact = false,
            }
        }
        let Some(fields) = fields.into_iter().collect::<Option<Vec<_>>>().filter(|_| is_exact)
        else {
            let help = format!("give each of {} once", listed(names.iter(), "and"));
            return Err(self.refuse("these are not the fields of the named tuple", help));
        };
        let Val { ty, words } = self.tuple(fields)?;
        match ty {
            Ty::Record(types) => {
                Ok(Val { ty: Ty::Record(Fields::named(types, Some(names.clone()))), words })
            }
            _ => Err(self.refuse("this named tuple has too many fields", "use a plain tuple")),
        }
    }
}

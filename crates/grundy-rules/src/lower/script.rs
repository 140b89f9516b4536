//! The entry point of a script's function.

use grundy_core::{Kind, Parameter};

use super::entries::record_of;
use super::{Flow, Lowerer, Mark, Place, Val};
use crate::diagnostic::Span;
use crate::ir::{Entry, Flavour, Interface, Operand, Reply, Ty};
use crate::syntax::{Display, Expr, Passing};

impl Lowerer<'_> {
    pub(super) fn script_function(&mut self, name: &str, kinds: &[Kind]) -> Flow<Interface> {
        let (mut arguments, mut start) = (Vec::new(), Span::default());
        // One that never returns is no error in itself: it may fail on every path.
        let _ = self.entry(Entry::Formula, Span::default(), |this| {
            let function = this.named_function(name)?;
            let def = function.closure().map(|closure| this.def(closure));
            let Some(def) = def.filter(|def| !def.is_prelude) else {
                let cause = format!("`{name}` is not a function of this file");
                return Err(this.refuse(cause, "name one that a `def` defines"));
            };
            (this.place.at, start) = (def.span, def.span);
            let named = def.parameters.iter().filter(|each| each.passing == Passing::Positional);
            let mut named = named.skip(this.fields(&function).len());
            let mut annotations = Vec::new();
            for kind in kinds {
                let parameter = named.next();
                let name = parameter.map_or("the argument", |each| &each.name);
                arguments.push(Parameter::new(name, &format!("`{name}`"), kind.clone()));
                annotations.push(parameter.and_then(|each| each.annotation.as_ref()));
            }
            let given = this.take(&record_of(&arguments));
            let given = this.fields(&given).into_iter().zip(annotations);
            let given = given.map(|(val, annotation)| this.as_annotated(val, annotation));
            let given = given.collect::<Flow<_>>()?;
            let result = this.call_with(&function, given)?;
            this.reply(&result)
        });
        self.program.has_state |= self.is_file_marked(Mark::ChangingGlobals);
        let mut constants = self.module.constants.clone();
        constants.sort_unstable();
        constants.dedup();
        let alphabet = self.module.alphabet.iter().copied().collect();
        Ok(Interface { arguments, start, constants, alphabet, ..Interface::default() })
    }

    fn named_function(&mut self, name: &str) -> Flow<Val> {
        let Some((class, method)) = name.split_once('.') else {
            return self.read_global(&name.into());
        };
        let class = self.read_global(&class.into())?;
        let class = self.usable(class)?;
        let object = self.call_with(&class, Vec::new())?;
        self.attribute(object, method)
    }

    /// An argument, with a list in place of each tuple for which the annotation has one.
    fn as_annotated(&mut self, val: Val, annotation: Option<&Expr>) -> Flow<Val> {
        let Some(annotation) = annotation.filter(|_| val.ty.is_tuple()) else { return Ok(val) };
        let (is_list, inner) = self.at_node(annotation.span, |this| this.listing(annotation))?;
        let of_field = |place: usize| inner.get(if inner.len() == 1 { 0 } else { place });
        let place =
            Place { context: self.key("argument", 0), node: annotation.span, ..self.place.clone() };
        self.visiting(place, |this| match &val.ty {
            _ if inner.is_empty() && !is_list => Ok(val),
            Ty::Record(_) => {
                let mut fields = Vec::new();
                for (place, field) in this.fields(&val).into_iter().enumerate() {
                    let within = Place { context: this.key("field", place), ..this.place.clone() };
                    let field =
                        this.visiting(within, |this| this.as_annotated(field, of_field(place)));
                    fields.push((field?, false));
                }
                this.display(if is_list { Display::List } else { Display::Tuple }, fields)
            }
            _ => {
                let key = this.key("row", 0);
                let (ty, length) = (Ty::Open(Flavour::List, this.cell(key)), this.length(&val));
                let list = this.new_buffer(ty, length);
                this.for_each_item(&val, |this, item| {
                    let item = this.as_annotated(item, of_field(0))?;
                    let item = this.admit(&list, item)?;
                    this.push(list.first(), item);
                    Ok(())
                })?;
                Ok(if is_list { list } else { this.view(&list, Flavour::Tuple) })
            }
        })
    }

    fn reply(&mut self, result: &Val) -> Flow<()> {
        let (is_present, held) = result.unwrapped();
        if !held.ty.is_number() && held.ty != Ty::None || held.ty == Ty::Float {
            let cause = format!("the function returns {}", self.describe(result));
            return Err(self.refuse(cause, "return an int, a bool or `None`"));
        }
        let [number, truth, nothing] =
            [Reply::Number, Reply::Truth, Reply::Nothing].map(|reply| Operand::Int(reply as i64));
        let is_bool = self.holds_bool(&held)?;
        let kind = self.select(is_bool, truth, number);
        let (kind, word) = (self.select(is_present, kind, nothing), self.narrowed(held)?.first());
        self.put_word(kind);
        self.put_word(word);
        Ok(())
    }
}

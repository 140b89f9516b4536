//! Loops over each kind of iterable. A generator is inlined around the body of its loop.

use super::statements::{Body, Exits, Yields};
use super::{Flow, Lowerer, Mark, Place, Val};
use crate::ir::{Closure, Flavour, Operand, Role, Stmt, Ty, Unary};
use crate::syntax::{self, StmtKind, count_statements};

/// The most copies of a loop's body that unrolling and inlining may make.
const MAX_COPIES: usize = 24;

impl Lowerer<'_> {
    pub(super) fn iterate(&mut self, over: Val, body: Body<'_>) -> Flow<()> {
        let over = self.present(over)?;
        match &over.ty {
            Ty::Range => {
                let range = [over.words[0], over.words[1], over.words[2]];
                self.count(range, |this, counter| body(this, Val::word(Ty::Int, counter)))
            }
            Ty::Character => body(self, over),
            Ty::Record(types) => {
                let is_short = self.copies * types.len() <= MAX_COPIES;
                let is_mixed = types.iter().any(|ty| !ty.is_like(&types[0]) || matches!(ty, Ty::Function(_) | Ty::Bound(..)));
                if !is_short && !is_mixed && !types.iter().any(Ty::is_generator) && !self.place.is_prelude {
                    let row = self.row(over)?;
                    return self.for_each_item(&row, body);
                }
                self.copying(types.len(), |this| {
                    this.fields(&over).into_iter().enumerate().try_for_each(|(i, field)| {
                        let place = Place { context: this.key("item", i), ..this.place.clone() };
                        this.visiting(place, |this| body(this, field))
                    })
                })
            }
            ty if ty.is_dict_or_view() || ty.is(&[Flavour::Deque]) => {
                let iterator = self.call_prelude("_iterator", vec![over])?;
                self.iterate(iterator, body)
            }
            Ty::Collection(..) | Ty::Open(..) => self.loop_over(&over, false, body),
            Ty::Pending(closure, _) => {
                let def = self.def(*closure);
                let yields = if def.is_prelude { 1 } else { count_yields(&def.body) };
                if self.is_recursive(*closure) || yields > 1 && self.copies * yields > MAX_COPIES {
                    let running = self.settle(over)?;
                    return self.iterate(running, body);
                }
                self.copying(yields, |this| this.inline_generator(*closure, this.fields(&over), body))
            }
            _ => Err(self.refuse(
                format!("{} cannot be looped over", self.describe(&over)),
                match over.ty.is_int() {
                    true => "count with `range(n)`; for a parameter that is a row, write `row: tuple[int, ...]`",
                    false => "loop over a range, a sequence, a set, a dict or a generator",
                },
            )),
        }
    }

    /// Lowers a `yield from` of the user's. If the generator that it is in is dropped meanwhile, CPython
    /// closes the other one too. So that one has its bits set until it ends, and no other loop may read it.
    pub(super) fn delegate(&mut self, over: Val, body: Body<'_>) -> Flow<()> {
        if self.place.is_prelude || !matches!(over.ty, Ty::Open(Flavour::Generator, _)) {
            return self.iterate(over, body);
        }
        self.mark_file(Mark::Delegates);
        self.fail_if_delegated(over.first())?;
        self.emit(Stmt::SetBits(over.first(), Operand::Int(1)));
        self.loop_over(&over, true, body)?;
        self.emit(Stmt::SetBits(over.first(), Operand::Int(0)));
        Ok(())
    }

    fn fail_if_delegated(&mut self, generator: Operand) -> Flow<()> {
        let cause = "this generator was left in a `yield from`, which may have closed it";
        let help = "write a `for` loop with `yield` in place of the `yield from`";
        let is_delegated = self.unary(Unary::Bits, generator);
        self.fail_if(is_delegated, Role::Message(cause.into(), help.into()), [Operand::Int(0); 2])
    }

    /// Loops over a collection, or a generator that has a frame of its own.
    fn loop_over(&mut self, over: &Val, is_delegating: bool, body: Body<'_>) -> Flow<()> {
        // The code that made the collection may have a loop at the same node.
        let place = Place { context: self.key("each", 0), ..self.place.clone() };
        if !over.ty.is_generator() {
            return self.visiting(place, |this| this.for_each_item(over, body));
        }
        let may_be_closed = !is_delegating && self.is_file_marked(Mark::Delegates);
        let check = |this: &mut Self| match may_be_closed {
            true => this.fail_if_delegated(over.first()),
            false => Ok(()),
        };
        check(self)?;
        self.visiting(place, |this| {
            this.for_each_item(over, |this, item| {
                this.restore_watches();
                body(this, item).and_then(|()| check(this))
            })
        })?;
        self.restore_watches();
        Ok(())
    }

    fn copying<T>(&mut self, times: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.copies;
        self.copies = before.saturating_mul(times.max(1)).min(1 << 20);
        let result = work(self);
        self.copies = before;
        result
    }

    /// Lowers a generator's own body, with the body of the loop over it in place of each `yield`.
    /// A plain function is taken to yield from what it returns.
    pub(super) fn inline_generator(
        &mut self,
        closure: Closure,
        arguments: Vec<Val>,
        body: Body<'_>,
    ) -> Flow<()> {
        let (def, looper) = (self.def(closure), self.place.clone());
        let place = self.inlined_place(closure, &arguments);
        let on_yield = |this: &mut Lowerer<'_>, val| {
            let place = Place { context: this.key("yield", 0), ..looper.clone() };
            this.visiting(place, |this| body(this, val))
        };
        if !def.is_generator {
            let body = |this: &mut Self| this.listing_body(&def, &on_yield);
            return self.in_scope(&def, closure.scope, place, arguments, body);
        }
        self.labelled("finished", |this, finished| {
            this.in_scope(&def, closure.scope, place, arguments, |this| {
                this.statements(&def.body, Exits::generator(Yields { to: &on_yield, finished }))
            })
        })
    }
}

fn count_yields(block: &[syntax::Stmt]) -> usize {
    count_statements(block, &|kind| matches!(kind, StmtKind::Yield(_) | StmtKind::YieldFrom(_)))
}

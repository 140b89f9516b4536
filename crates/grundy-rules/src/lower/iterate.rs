//! Loops over each kind of iterable. A generator is inlined around the body of its loop.

use super::statements::{Exits, Yields};
use super::types::{Closure, Flavour, Ty};
use super::{Flow, Lowerer, Mark, Place, Val};
use crate::ir::{Operand, Role, Stmt, Unary};
use crate::syntax::{self, StmtKind};

/// The most copies of a loop's body that unrolling and inlining may make.
const MAX_COPIES: usize = 24;

/// The body of a loop. It is lowered once for each place that supplies items.
pub(super) type Body<'a> = &'a dyn Fn(&mut Lowerer<'_>, Val) -> Flow<()>;

impl Lowerer<'_> {
    pub(super) fn iterate(&mut self, over: Val, body: Body<'_>) -> Flow<()> {
        match &over.ty {
            Ty::Range => {
                let range = [over.words[0], over.words[1], over.words[2]];
                self.count(range, |this, counter| body(this, Val::word(Ty::Int, counter)))
            }
            Ty::Character => body(self, over),
            Ty::Record(types) => {
                let is_short = self.copies * types.len() <= MAX_COPIES;
                let is_mixed = types.iter().any(|ty| !ty.is_like(&types[0]) || matches!(ty, Ty::Function(_)));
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
            Ty::List(_) | Ty::Frozen(Flavour::Sequence, _) => self.iterate_with("_list_items", over, body),
            ty if ty.is_set() => self.iterate_with("_members", over, body),
            Ty::Frozen(..) => self.for_each_item(&over, body),
            Ty::Pending(closure, _) => {
                let def = self.def(*closure);
                let yields = if def.is_prelude { 1 } else { count_yields(&def.body) };
                if self.is_recursive(*closure) || yields > 1 && self.copies * yields > MAX_COPIES {
                    let running = self.settle(over)?;
                    return self.iterate(running, body);
                }
                self.copying(yields, |this| this.inline_generator(*closure, this.fields(&over), body))
            }
            Ty::Running(_) => self.resume_all(&over, false, body),
            _ => Err(self.refuse(
                format!("{} cannot be looped over", self.describe(&over)),
                match over.ty.is_int() {
                    true => "count with `range(n)`; for a parameter that is a row, write `row: tuple[int, ...]`",
                    false => "loop over a range, a sequence, a set or a generator",
                },
            )),
        }
    }

    /// Lowers a `yield from` of the user's. If the generator that it is in is dropped meanwhile, CPython
    /// closes the other one too. So that one has its bits set until it ends, and no other loop may read it.
    pub(super) fn delegate(&mut self, over: Val, body: Body<'_>) -> Flow<()> {
        if self.place.is_prelude || !matches!(over.ty, Ty::Running(_)) {
            return self.iterate(over, body);
        }
        self.mark_file(Mark::Delegates);
        self.fail_if_delegated(over.first())?;
        self.emit(Stmt::SetBits(over.first(), Operand::Int(1)));
        self.resume_all(&over, true, body)?;
        self.emit(Stmt::SetBits(over.first(), Operand::Int(0)));
        Ok(())
    }

    fn fail_if_delegated(&mut self, generator: Operand) -> Flow<()> {
        let cause = "this generator was left in a `yield from`, which may have closed it";
        let help = "write a `for` loop with `yield` in place of the `yield from`";
        let is_delegated = self.unary(Unary::Bits, generator);
        self.fail_if(is_delegated, Role::Message(cause.into(), help.into()), [Operand::Int(0); 2])
    }

    /// Loops over a generator that has a frame of its own.
    fn resume_all(&mut self, over: &Val, is_delegating: bool, body: Body<'_>) -> Flow<()> {
        self.labelled("exhausted", |this, exhausted| {
            Err(this.repeat(|this, _| {
                if !is_delegating && this.is_file_marked(Mark::Delegates) {
                    this.fail_if_delegated(over.first())?;
                }
                let item = this.hints.types.item(&over.ty);
                let ((results, val), found) = (this.vars(&item), this.var(false));
                let site = this.site(Role::Work);
                this.emit(Stmt::Resume { generator: over.first(), found, results, site });
                this.restore_watches();
                let is_over = match item {
                    Ty::Never => Operand::Int(1),
                    _ => this.is_zero(Operand::Var(found)),
                };
                this.guard(is_over, |this| this.jump(exhausted))?;
                body(this, val)
            }))
        })
    }

    fn iterate_with(&mut self, generator: &str, over: Val, body: Body<'_>) -> Flow<()> {
        let items = self.call_prelude(generator, vec![over])?;
        self.iterate(items, body)
    }

    fn copying<T>(&mut self, times: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.copies;
        self.copies = before.saturating_mul(times.max(1)).min(1 << 20);
        let result = work(self);
        self.copies = before;
        result
    }

    /// Loops over the items of a buffer that does not change meanwhile.
    pub(super) fn for_each_item(
        &mut self,
        buffer: &Val,
        body: impl FnOnce(&mut Self, Val) -> Flow<()>,
    ) -> Flow<()> {
        if self.hints.types.item(&buffer.ty) == Ty::Never {
            return Ok(());
        }
        let length = self.unary(Unary::Length, buffer.first());
        self.count([Operand::Int(0), length, Operand::Int(1)], |this, index| {
            let item = this.load(buffer, index)?;
            body(this, item)
        })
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

pub(super) fn count_statements(block: &[syntax::Stmt], test: &impl Fn(&StmtKind) -> bool) -> usize {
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

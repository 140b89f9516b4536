//! Statements.

use grundy_core::Kind;

use super::flow::Exit;
use super::watches::collect_assigned;
use super::{Dead, Flow, Lowerer, Place, Val};
use crate::ir::{Label, Operand, Role, Ty};
use crate::syntax::{
    Def, Display, Expr, ExprKind, Name, Stmt, StmtKind, collect_names, count_statements,
};

/// The body of a loop. It is lowered once for each place that supplies items.
pub(super) type Body<'a> = &'a dyn Fn(&mut Lowerer<'_>, Val) -> Flow<()>;

/// Where the statements that leave a block go.
#[derive(Clone, Copy)]
pub(super) struct Exits<'a> {
    results: Results<'a>,
    /// The labels of `break` and of `continue`.
    innermost_loop: Option<(Label, Label)>,
}

#[derive(Clone, Copy)]
enum Results<'a> {
    /// At the top level of a script.
    Nowhere,
    Returned(Exit),
    Yielded(Yields<'a>),
    /// Each `return` is looped over where it stands.
    Listed(Yields<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Yields<'a> {
    pub(super) to: Body<'a>,
    pub(super) finished: Label,
}

impl<'a> Exits<'a> {
    pub(super) fn top_level() -> Self {
        Self { results: Results::Nowhere, innermost_loop: None }
    }

    pub(super) fn generator(yields: Yields<'a>) -> Self {
        Self { results: Results::Yielded(yields), innermost_loop: None }
    }
}

impl Lowerer<'_> {
    /// Lowers the body of a function that is no generator, in its scope, and gives its result.
    pub(super) fn function_body(&mut self, def: &Def) -> Flow<Val> {
        let result = self.with_exit("return", |this, exit| {
            let exits = Exits { results: Results::Returned(exit), innermost_loop: None };
            match this.statements(&def.body, exits) {
                Ok(()) => this.blaming(def, |this| this.give_back(exit, Val::of(Ty::None))),
                Err(dead) => dead,
            }
        })?;
        result.map_err(|clash| self.blaming(def, |this| this.clash("the result", clash)))
    }

    /// Lowers the body of a function that returns a collection, and loops over that at each
    /// `return`, so that the collections need have no common type.
    pub(super) fn listing_body(&mut self, def: &Def, to: Body<'_>) -> Flow<()> {
        self.labelled("finished", |this, finished| {
            let results = Results::Listed(Yields { to, finished });
            this.statements(&def.body, Exits { results, innermost_loop: None })
        })
    }

    /// A list comprehension of moves as a generator, if its items are numbers, which nothing that
    /// runs later can change.
    pub(super) fn as_stream(&self, list: &Expr) -> Option<Expr> {
        let ExprKind::Comprehension(Some(Display::List), def, source) = &list.kind else {
            return None;
        };
        let position = &self.module.position;
        let is_made_of_numbers = |kind: &StmtKind| match kind {
            StmtKind::Yield(item) => {
                position.len() == 1 || matches!(item.kind, ExprKind::Display(Display::Tuple, _))
            }
            _ => false,
        };
        let is_safe = position.iter().all(|kind| *kind == Kind::Natural)
            && count_statements(&def.body, &is_made_of_numbers) == 1;
        is_safe.then(|| Expr {
            span: list.span,
            kind: ExprKind::Comprehension(None, def.clone(), source.clone()),
        })
    }

    /// Has errors point at the name of a function of the user's.
    pub(super) fn blaming<T>(&mut self, def: &Def, work: impl FnOnce(&mut Self) -> T) -> T {
        let at = if def.is_prelude { self.place.at } else { def.span };
        self.visiting(Place { at, ..self.place.clone() }, work)
    }

    fn give_back(&mut self, exit: Exit, val: Val) -> Dead {
        let val = if self.place.is_prelude { Ok(val) } else { self.settle(val) };
        val.map_or(Dead, |val| self.leave(exit, val))
    }

    pub(super) fn statements(&mut self, block: &[Stmt], exits: Exits<'_>) -> Flow<()> {
        let (outer, mut changed) = (self.place.clone(), Vec::new());
        let is_watched = |name: &Name| outer.watches.iter().any(|watch| watch.name == *name);
        let result = block.iter().enumerate().try_for_each(|(i, each)| {
            // Messages give a loop variable as it is now, so follow the statements that change one.
            if i > 0 && exits.innermost_loop.is_some() && !outer.is_prelude {
                let mut names = Vec::new();
                collect_assigned(&block[i - 1], &mut names);
                names.retain(is_watched);
                if !names.is_empty() {
                    changed.append(&mut names);
                    changed.sort_unstable();
                    changed.dedup();
                    self.place = outer.clone();
                    self.place = self.watching(&changed);
                }
            }
            self.at_node(each.span, |this| this.statement(each, exits))
        });
        self.place = outer;
        result
    }

    fn statement(&mut self, statement: &Stmt, exits: Exits<'_>) -> Flow<()> {
        match (&statement.kind, exits.results) {
            (StmtKind::Expr(expr), _) => self.expr(expr).map(drop),
            (StmtKind::Assign(targets, value), _) => {
                let val = self.expr(value)?;
                let val = self.settle(val)?;
                targets.iter().try_for_each(|target| self.assign(target, val.clone()))
            }
            (StmtKind::Augment(target, operator, value), _) => {
                self.augment(target, *operator, value)
            }
            (StmtKind::Delete(target), _) => self.delete(target),
            (StmtKind::If(arms, otherwise), _) => self.labelled("end if", |this, done| {
                for (test, body) in arms {
                    this.at_node(test.span, |this| {
                        this.labelled("else", |this, next| {
                            this.require(test, true, next)?;
                            this.statements(body, exits)?;
                            Err(this.jump(done))
                        })
                    })?;
                }
                this.statements(otherwise, exits)
            }),
            (StmtKind::For { target, over, body, otherwise }, _) => {
                self.for_loop(target, over, [body, otherwise], exits)
            }
            (StmtKind::While { test, body, otherwise, assigned }, _) => {
                self.while_loop(test, assigned, [body, otherwise], exits)
            }
            (StmtKind::Break, _) => Err(self.jump(exits.innermost_loop.ok_or(Dead)?.0)),
            (StmtKind::Continue, _) => Err(self.jump(exits.innermost_loop.ok_or(Dead)?.1)),
            (StmtKind::Return(value), Results::Returned(exit)) => {
                let val = value.as_ref().map_or(Ok(Val::of(Ty::None)), |value| self.expr(value))?;
                Err(self.give_back(exit, val))
            }
            (StmtKind::Return(_) | StmtKind::Def(_) | StmtKind::Import(_), Results::Nowhere) => {
                Err(self.outside("in a loop or a branch at the top level, this is", "move it out"))
            }
            (StmtKind::Return(None), Results::Listed(yields)) => Err(self.jump(yields.finished)),
            (StmtKind::Return(Some(values)), Results::Listed(yields)) => {
                let over = self.expr(self.as_stream(values).as_ref().unwrap_or(values))?;
                self.yielding(values, |this| this.iterate_moves(over, yields.to))?;
                Err(self.jump(yields.finished))
            }
            (StmtKind::Return(Some(value)), _) if !matches!(value.kind, ExprKind::None) => {
                Err(self.refuse(
                    "this function yields, so Python would ignore the value that it returns here",
                    "`yield` the value, or `yield from` a collection, and then `return` alone",
                ))
            }
            (StmtKind::Return(_), Results::Yielded(yields)) => Err(self.jump(yields.finished)),
            (StmtKind::Yield(value), Results::Yielded(yields)) => {
                let val = self.expr(value)?;
                let val = if self.place.is_prelude { val } else { self.settle(val)? };
                self.visiting(Place { words: None, ..self.place.clone() }, |this| {
                    this.watch_words_of(value);
                    this.yielding(value, |this| (yields.to)(this, val))
                })
            }
            (StmtKind::YieldFrom(values), Results::Yielded(yields)) => {
                let over = self.expr(values)?;
                self.yielding(values, |this| this.delegate(over, yields.to))
            }
            (StmtKind::Yield(_) | StmtKind::YieldFrom(_), _) => Err(Dead),
            (StmtKind::Assert(claim, message), _) => self.labelled("holds", |this, holds| {
                this.require(claim, false, holds)?;
                let detail = message.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
                let cause = format!("an assertion failed{}", detail.replace('\n', " "));
                let help = "correct the rules that lead here, or the assertion";
                Err(this.fail(Role::Message(cause, help.into()), [Operand::Int(0); 2]))
            }),
            (StmtKind::Def(def), _) => {
                let function = self.defined(def)?;
                self.bind(&def.name, function)
            }
            (StmtKind::Import(all), _) => all.iter().try_for_each(|import| self.import(import)),
            (StmtKind::Refused(refusal), _) => Err(self.report(refusal.clone())),
        }
    }

    /// Has a move that `work` makes point at a `yield` of the user's.
    fn yielding(&mut self, value: &Expr, work: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        if self.place.is_prelude {
            return work(self);
        }
        let place = Place { at: value.span, ..self.place.clone() };
        let outer = self.origin.replace(place.clone());
        let result = self.visiting(place, work);
        self.origin = outer;
        result
    }

    fn for_loop(
        &mut self,
        target: &Expr,
        over: &Expr,
        [body, otherwise]: [&[Stmt]; 2],
        exits: Exits<'_>,
    ) -> Flow<()> {
        let items = self.expr(over)?;
        let mut names = Vec::new();
        collect_names(target, &mut names);
        let order = self.before_rounds(target, over, body)?;
        self.labelled("break", |this, broken| {
            this.at_node(over.span, |this| {
                this.iterate(items, &|this, item| {
                    this.begin_round(&order)?;
                    this.assign(target, item)?;
                    let place = this.watching(&names);
                    this.visiting(place, |this| this.loop_body(body, broken, exits))
                })
            })?;
            this.spoil_scratch(&order)?;
            this.statements(otherwise, exits)
        })?;
        self.spoil_scratch(&order)
    }

    fn while_loop(
        &mut self,
        test: &Expr,
        assigned: &[Name],
        [body, otherwise]: [&[Stmt]; 2],
        exits: Exits<'_>,
    ) -> Flow<()> {
        let at = self.place.at;
        self.labelled("break", |this, broken| {
            this.labelled("ended", |this, ended| {
                Err(this.repeat(|this, site| {
                    let place = this.watching(assigned);
                    this.visiting(place, |this| {
                        *site = this.site(Role::Work);
                        this.require(test, true, ended)?;
                        this.loop_body(body, broken, exits)
                    })
                }))
            })
            .inspect_err(|_| {
                let (cause, help) =
                    ("this loop never ends", "give it a condition, a `break` or a `return`");
                this.module.dead_end = Some((at, cause.into(), help.into()));
            })?;
            this.statements(otherwise, exits)
        })
    }

    fn loop_body(&mut self, body: &[Stmt], broken: Label, exits: Exits<'_>) -> Flow<()> {
        self.labelled("continue", |this, next| {
            this.statements(body, Exits { innermost_loop: Some((broken, next)), ..exits })
        })
    }
}

//! Truth, comparison, and the expressions that branch.

use super::{Dead, Flow, Lowerer, Mark, Val, prelude};
use crate::ir::{Label, Operand, Total, Ty};
use crate::syntax::{Comparison, Expr, ExprKind};

impl Lowerer<'_> {
    /// Goes on if the truth of `test` is `wanted`, and otherwise jumps.
    pub(super) fn require(&mut self, test: &Expr, wanted: bool, otherwise: Label) -> Flow<()> {
        self.at_node(test.span, |this| match &test.kind {
            ExprKind::Not(inner) => this.require(inner, !wanted, otherwise),
            ExprKind::Logic(is_and, all) if *is_and == wanted => {
                all.iter().try_for_each(|each| this.require(each, wanted, otherwise))
            }
            ExprKind::Logic(_, all) => this.labelled("decided", |this, decided| {
                all.iter().try_for_each(|each| this.require(each, !wanted, decided))?;
                Err(this.jump(otherwise))
            }),
            _ => {
                let val = this.expr(test)?;
                let truth = this.truth(val)?;
                let leaves = if wanted { this.is_zero(truth) } else { truth };
                this.guard(leaves, |this| this.jump(otherwise))
            }
        })
    }

    /// A word that is 0 exactly when Python finds the value false.
    pub(super) fn truth(&mut self, val: Val) -> Flow<Operand> {
        Ok(match &val.ty {
            Ty::None | Ty::Verdict | Ty::Truth | Ty::Bool | Ty::Int | Ty::IntOrBool => val.first(),
            Ty::Float | Ty::Number { .. } => self.truth_of_number(&val),
            Ty::Optional(_) => {
                let truth = |this: &mut Self, held| Ok(Val::word(Ty::Int, this.truth(held)?));
                self.if_present(&val, &Ty::Int, truth)?[0]
            }
            Ty::Function(_) | Ty::Bound(..) => {
                return Err(self.refuse(
                    "a function is always true",
                    "call it: add its arguments in brackets",
                ));
            }
            Ty::Sum(None, _) => return Err(self.refuse_sum("tested")),
            ty if ty.is_sized() => self.call_prelude("len", vec![val])?.first(),
            _ => Operand::Int(1),
        })
    }

    /// The truth of a value as 0 or 1.
    pub(super) fn truth_as_bit(&mut self, val: Val) -> Flow<Operand> {
        let truth = self.truth(val)?;
        Ok(self.total(Total::NotEqual, truth, Operand::Int(0)))
    }

    /// A position that meets a `Sum` on another path becomes one, and is then no longer itself.
    fn refuse_sum(&mut self, how: &str) -> Dead {
        self.refuse(
            format!("what may be a `Sum` cannot be {how}"),
            "look at the parts before they go into it",
        )
    }

    pub(super) fn choice(&mut self, [test, yes, no]: &[Expr; 3]) -> Flow<Val> {
        let chosen = self.with_exit("choice", |this, exit| {
            let take = |this: &mut Self, branch| {
                let val = this.expr(branch)?;
                let val = if this.place.is_prelude { val } else { this.settle(val)? };
                Err::<(), _>(this.leave(exit, val))
            };
            let _ = this
                .labelled("else", |this, next| {
                    this.require(test, true, next).and_then(|()| take(this, yes))
                })
                .and_then(|()| take(this, no));
            Dead
        })?;
        chosen.map_err(|clash| self.clash("this", clash))
    }

    /// `and` or `or` as a value: the first operand that decides it, or the last.
    pub(super) fn logic(&mut self, is_and: bool, operands: &[Expr]) -> Flow<Val> {
        let key = self.key("logic", 0);
        let is_truth_only = self.is_marked(key, Mark::TruthOnly);
        let result = self.with_exit("logic", |this, exit| {
            let _ = operands.iter().enumerate().try_for_each(|(i, operand)| {
                let val = this.expr(operand)?;
                let val = this.settle(val)?;
                let is_last = i + 1 == operands.len();
                if is_last && !is_truth_only {
                    return Err(this.leave(exit, val));
                }
                let truth = this.at_node(operand.span, |this| this.truth(val.clone()))?;
                let val = if is_truth_only { Val::word(Ty::Truth, truth) } else { val };
                let decides = match () {
                    () if is_last => Operand::Int(1),
                    () if is_and => this.is_zero(truth),
                    () => truth,
                };
                this.guard(decides, |this| this.leave(exit, val))
            });
            Dead
        })?;
        result.map_err(|_| {
            self.mark(key, Mark::TruthOnly);
            Dead
        })
    }

    /// A chain such as `a < b <= c`, which stops at the first link that fails.
    pub(super) fn chain(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Flow<Val> {
        let mut left = self.expr(first)?;
        if let [(comparison, only)] = links {
            let right = self.expr(only)?;
            return Ok(Val::word(Ty::Bool, self.compare(*comparison, left, right)?));
        }
        let result = self.with_exit("chain", |this, exit| {
            let holds = links.iter().try_for_each(|(comparison, next)| {
                let right = this.expr(next)?;
                let left = std::mem::replace(&mut left, right.clone());
                let holds = this.compare(*comparison, left, right)?;
                let fails = this.is_zero(holds);
                this.guard(fails, |this| this.leave(exit, Val::bool(false)))
            });
            holds.map_or(Dead, |()| this.leave(exit, Val::bool(true)))
        })?;
        result.map_err(|_| Dead)
    }

    /// 1 if the comparison holds, or 0.
    fn compare(&mut self, comparison: Comparison, a: Val, b: Val) -> Flow<Operand> {
        use Comparison as C;
        let is_word = |ty: &Ty| ty.is_int() || *ty == Ty::Character;
        let are_words = is_word(&a.ty) && is_word(&b.ty) && a.ty.is_like(&b.ty);
        let opposite = |this: &mut Self, comparison, a, b| {
            let holds = this.compare(comparison, a, b)?;
            Ok(this.is_zero(holds))
        };
        if let Some(vague) = [&a, &b].into_iter().find(|val| val.ty == Ty::Truth) {
            let cause = format!("{} can be tested but not compared", self.describe(vague));
            return Err(self.refuse(cause, prelude::TRUTH_ONLY));
        }
        let holds_sum = |val: &Val| self.hints.types.any(&val.ty, &|ty| matches!(ty, Ty::Sum(..)));
        if !matches!(comparison, C::Is | C::IsNot) && (holds_sum(&a) || holds_sum(&b)) {
            return Err(self.refuse_sum("compared"));
        }
        let result = match comparison {
            C::Greater => return self.compare(C::Less, b, a),
            C::GreaterOrEqual => return self.compare(C::LessOrEqual, b, a),
            C::Equal if are_words => return Ok(self.total(Total::Equal, a.first(), b.first())),
            C::NotEqual if are_words => {
                return Ok(self.total(Total::NotEqual, a.first(), b.first()));
            }
            C::Less if are_words => return Ok(self.total(Total::Less, a.first(), b.first())),
            C::LessOrEqual if are_words => {
                return Ok(self.total(Total::LessOrEqual, a.first(), b.first()));
            }
            C::NotEqual => return opposite(self, C::Equal, a, b),
            C::NotIn => return opposite(self, C::In, a, b),
            C::IsNot => return opposite(self, C::Is, a, b),
            C::Is => return self.identity(a, b),
            C::Equal => self.call_prelude("_equal", vec![a, b])?,
            C::In => {
                let container = self.present(b)?;
                self.call_prelude("_contains", vec![container, a])?
            }
            C::Less | C::LessOrEqual => {
                let (a, b) = (self.present(a)?, self.present(b)?);
                self.call_prelude("_less", vec![a, b, Val::bool(comparison == C::LessOrEqual)])?
            }
        };
        Ok(result.first())
    }

    /// 1 if `a is b`, or 0.
    fn identity(&mut self, a: Val, b: Val) -> Flow<Operand> {
        let is_verdict = |val: &Val| matches!(val.ty, Ty::None | Ty::Verdict);
        if is_verdict(&a) && is_verdict(&b) {
            return Ok(self.total(Total::Equal, a.first(), b.first()));
        }
        let (a, b) = if is_verdict(&a) || a.ty == Ty::Bool { (b, a) } else { (a, b) };
        let (is_present, held) = a.unwrapped();
        match b.ty {
            Ty::None | Ty::Verdict => {
                let either = self.total(Total::Or, is_present, b.first());
                Ok(self.is_zero(either))
            }
            Ty::Bool if !held.ty.is_number() => Ok(Operand::Int(0)),
            Ty::Bool => {
                let is_bool = self.holds_bool(&held)?;
                let is_bool = self.total(Total::And, is_present, is_bool);
                let is_equal = self.total(Total::Equal, held.first(), b.first());
                Ok(self.total(Total::And, is_bool, is_equal))
            }
            _ => Err(self
                .refuse("`is` serves only for `None`, `True`, `False` and verdicts", "use `==`")),
        }
    }
}

//! Finds the loops that are folds. It goes by what a loop does, so a built-in such as `sum`, a
//! comprehension and a loop that is written out all become the same node.

use foldhash::HashMap;

use crate::ir::{
    Action, Block, Checked, Each, Fold, Function, Label, Op, Operand, Operation, Stmt, Total, Ty,
    Var, Variable,
};

pub(super) fn find_folds(function: &mut Function) {
    let uses = count_uses(&function.body);
    Finder { variables: &function.variables, uses }.block(&mut function.body);
}

/// How often each variable is read, and how often set.
type Uses = HashMap<Var, [u32; 2]>;

fn count_uses<'a>(statements: impl IntoIterator<Item = &'a Stmt>) -> Uses {
    let mut uses = Uses::default();
    for statement in statements {
        statement.walk(&mut |each| {
            each.reads().for_each(|var| uses.entry(var).or_default()[0] += 1);
            each.writes().for_each(|var| uses.entry(var).or_default()[1] += 1);
        });
    }
    uses
}

/// The step of a fold, as yet without its code, and the places of that code in the loop's body.
type Step = (Operation, Vec<usize>);

struct Finder<'a> {
    variables: &'a [Variable],
    uses: Uses,
}

impl Finder<'_> {
    fn block(&self, block: &mut Block) {
        // All the names of a buffer that has just been made.
        let mut fresh = Vec::new();
        for mut statement in std::mem::take(block) {
            let step = self.step_of(&statement, &fresh);
            match statement {
                Stmt::Let(var, Op::New { .. }) => fresh = vec![var],
                Stmt::Let(var, Op::Copy(Operand::Var(of))) if fresh.contains(&of) => {
                    fresh.push(var)
                }
                Stmt::Let(var, _)
                    if statement.reads().chain([var]).all(|it| !fresh.contains(&it)) => {}
                _ => fresh.clear(),
            }
            if let Some(inner) = statement.block_mut() {
                stacker::maybe_grow(64 << 10, 1 << 20, || self.block(inner));
            }
            block.push(match (statement, step) {
                (Stmt::Each(each), Some(step)) => Stmt::Fold(Box::new(split(*each, step))),
                (other, _) => other,
            });
        }
    }

    /// The step, if the statement is a loop that is a fold.
    fn step_of(&self, whole: &Stmt, fresh: &[Var]) -> Option<Step> {
        let Stmt::Each(each) = whole else { return None };
        // A jump to the end of a labelled block that ends the round goes on to the next item.
        let (mut body, mut labels): (Vec<&Stmt>, Vec<Label>) = Default::default();
        body.extend(&each.cycle.body);
        while let Some(Stmt::Labelled(label, inner)) = body.last() {
            labels.push(*label);
            body.splice(body.len() - 1.., inner);
        }
        let (mut step, mut places) = last_step(&body, &labels)?;
        // A collection in a variable is reached through a copy of that.
        if places
            .first()
            .is_some_and(|&i| matches!(body[i], Stmt::Push { .. } | Stmt::Operation(_)))
            && let Some((place, variable)) = copy_in(&body, step.target)
        {
            step.target = variable;
            places.push(place);
        }
        let map = || (0..body.len()).filter(|i| !places.contains(i)).map(|i| body[i]);
        let (in_loop, in_map) = (count_uses([whole]), count_uses(map()));
        let is_outer = |var: &Var| in_loop[var][1] == 0;
        let is_target = |var: &Var| step.target == Operand::Var(*var);
        let sets_only_its_own = in_loop
            .iter()
            .all(|(var, uses)| is_outer(var) || is_target(var) || *uses == self.uses[var]);
        // The map sees neither the target nor the copy of it that the step works on.
        let sees_step = |var: &Var| {
            is_target(var) || places.iter().any(|&i| body[i].writes().any(|own| own == *var))
        };
        let sees_step = in_map.keys().chain(&each.item).any(sees_step);

        let (mut stays, mut changes_buffers) = (true, false);
        for statement in map() {
            statement.walk(&mut |inner| match inner {
                Stmt::Labelled(label, _) => labels.push(*label),
                Stmt::Break(label) => stays &= labels.contains(label),
                Stmt::Store { buffer, .. }
                | Stmt::Push { buffer, .. }
                | Stmt::Truncate(buffer, _)
                | Stmt::DropFirst(buffer, _)
                | Stmt::SetBits(buffer, _) => {
                    stays &= matches!(buffer, Operand::Var(var) if !is_outer(var));
                    changes_buffers = true;
                }
                Stmt::Call { .. } => changes_buffers = true,
                Stmt::Each(inner) => changes_buffers |= inner.ty.is_generator(),
                Stmt::Return(_)
                | Stmt::Yield(_)
                | Stmt::Put(..)
                | Stmt::Move(..)
                | Stmt::SetGlobal(..) => stays = false,
                _ => {}
            });
        }
        // Any list or set from outside may be the one that is changed, under another name.
        let can_change = |var: &Var| {
            let ty = &self.variables[var.0 as usize].ty;
            ty.any(&|ty: &Ty| ty.is_unhashable() || ty.is_generator())
        };
        let is_unshared = fresh.iter().any(is_target)
            && fresh.iter().all(|var| !in_map.contains_key(var) && each.over != Operand::Var(*var));
        let fills_shared = matches!(step.action, Action::Append | Action::Include)
            && matches!(step.target, Operand::Var(var) if can_change(&var) && !is_unshared);
        let mut inputs = in_map.keys().filter(|var| is_outer(var)).chain(&each.item);
        let may_interfere = (changes_buffers || fills_shared) && inputs.any(can_change)
            || fills_shared && each.ty.is_unhashable();
        (sets_only_its_own && stays && !sees_step && !may_interfere).then_some((step, places))
    }
}

/// What the last statements of a round do with a value.
fn last_step(body: &[&Stmt], labels: &[Label]) -> Option<Step> {
    use Operand::Var as V;
    let end = body.iter().rposition(|each| !matches!(each, Stmt::Watch(..)))? + 1;
    let step = |action, target, value: &[Operand], length: usize| {
        let places: Vec<usize> = (end - length..body.len()).collect();
        (Operation { action, target, value: value.to_vec(), code: Vec::new() }, places)
    };
    let (action, total, [a, b], length) = match body[..end] {
        [.., Stmt::Push { buffer, from, .. }] => {
            return Some(step(Action::Append, *buffer, from, 1));
        }
        [.., Stmt::Yield(value)] => return Some(step(Action::Yield, Operand::Int(0), value, 1)),
        [.., Stmt::Operation(last)] if !last.value.is_empty() => {
            return Some(step(last.action, last.target, &last.value, 1));
        }
        [.., Stmt::Let(found, Op::Copy(value)), Stmt::Break(label)] if !labels.contains(label) => {
            return Some(step(Action::Find, V(*found), &[*value], 2));
        }
        [
            ..,
            &Stmt::Let(less, Op::Total(Total::Less, a, b)),
            &Stmt::Let(new, Op::Select(choice)),
            &Stmt::Let(total, Op::Copy(copied)),
        ] if copied == V(new) => match choice {
            _ if choice == [V(less), a, b] => (Action::Min, total, [a, b], 3),
            _ if choice == [V(less), b, a] => (Action::Max, total, [a, b], 3),
            _ => return None,
        },
        [.., Stmt::Let(new, op), &Stmt::Let(total, Op::Copy(copied))] if copied == V(*new) => {
            match *op {
                Op::Checked(Checked::Add, a, b, _) => (Action::Add, total, [a, b], 2),
                Op::Checked(Checked::Multiply, a, b, _) => (Action::Multiply, total, [a, b], 2),
                Op::Total(Total::And, a, b) => (Action::And, total, [a, b], 2),
                Op::Total(Total::Or, a, b) => (Action::Or, total, [a, b], 2),
                Op::Total(Total::Xor, a, b) => (Action::Xor, total, [a, b], 2),
                _ => return None,
            }
        }
        _ => return None,
    };
    // One operand is a copy of the total, which may have been taken before the map.
    let (place, value) = [(a, b), (b, a)].into_iter().find_map(|(old, value)| {
        let (place, variable) = copy_in(&body[..end - length], old)?;
        (variable == V(total) && a != b).then_some((place, value))
    })?;
    let (step, mut places) = step(action, V(total), &[value], length);
    places.push(place);
    Some((step, places))
}

/// Where an operand is set to a copy of a variable, and that variable.
fn copy_in(body: &[&Stmt], operand: Operand) -> Option<(usize, Operand)> {
    body.iter().enumerate().find_map(|(place, each)| match **each {
        Stmt::Let(var, Op::Copy(of @ Operand::Var(_))) if Operand::Var(var) == operand => {
            Some((place, of))
        }
        _ => None,
    })
}

fn split(mut each: Each, (mut step, places): Step) -> Fold {
    let (mut body, mut filter) = (std::mem::take(&mut each.cycle.body), Vec::new());
    while let Some(Stmt::Labelled(label, inner)) =
        body.pop_if(|it| matches!(it, Stmt::Labelled(..)))
    {
        filter.push(label);
        body.extend(inner);
    }
    for (i, statement) in body.into_iter().enumerate() {
        if places.contains(&i) { &mut step.code } else { &mut each.cycle.body }.push(statement);
    }
    Fold { each, filter, step }
}

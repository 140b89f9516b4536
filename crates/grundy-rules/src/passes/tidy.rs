//! Removes what inlining leaves behind: labels that nothing needs, and values that nothing reads.

use foldhash::HashSet;

use crate::ir::{Block, Function, Label, Op, Stmt};

pub(super) fn tidy(function: &mut Function) {
    flatten(&mut function.body, &[], &mut HashSet::default());
    let mut reads = vec![0u32; function.variables.len()];
    for statement in &function.body {
        statement.walk(&mut |each| each.reads().for_each(|var| reads[var.0 as usize] += 1));
    }
    drop_unread(&mut function.body, &mut reads);
}

/// Drops a jump to where flow would go anyway, which is the end of each label in `next`, and then
/// the labels that no jump is left for.
fn flatten(block: &mut Block, next: &[Label], used: &mut HashSet<Label>) {
    if matches!(block.last(), Some(Stmt::Break(label)) if next.contains(label)) {
        block.pop();
    }
    let statements = std::mem::take(block);
    let last = statements.len().wrapping_sub(1);
    for (i, mut statement) in statements.into_iter().enumerate() {
        match statement {
            Stmt::Labelled(label, mut inner) => {
                let next = [if i == last { next } else { &[] }, &[label]].concat();
                stacker::maybe_grow(64 << 10, 1 << 20, || flatten(&mut inner, &next, used));
                if !used.contains(&label) {
                    block.append(&mut inner);
                    continue;
                }
                statement = Stmt::Labelled(label, inner);
            }
            Stmt::Break(label) => drop(used.insert(label)),
            _ => statement.block_mut().into_iter().for_each(|inner| flatten(inner, &[], used)),
        }
        block.push(statement);
    }
}

/// Goes backwards, so that a chain of unread values goes in one sweep.
fn drop_unread(block: &mut Block, reads: &mut [u32]) {
    for mut statement in std::mem::take(block).into_iter().rev() {
        if let Stmt::Let(var, Op::Copy(_) | Op::Total(..) | Op::Unary(..) | Op::Select(_)) =
            statement
            && reads[var.0 as usize] == 0
        {
            statement.reads().for_each(|var| reads[var.0 as usize] -= 1);
            continue;
        }
        statement.block_mut().into_iter().for_each(|inner| drop_unread(inner, reads));
        block.push(statement);
    }
    block.reverse();
}

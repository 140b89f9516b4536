//! The loop variables that a message shows, which are copied to slots as the program runs.

use super::{Lowerer, Place, Val};
use crate::ir::{self};
use crate::syntax::{Name, Stmt, StmtKind, collect_names, is_hidden};

impl Lowerer<'_> {
    /// Keeps the present values of some loop variables for messages, within the place it gives.
    pub(super) fn watching(&mut self, names: &[Name]) -> Place {
        let mut place = self.place.clone();
        // A script that fails is left to CPython, which explains it.
        if place.is_prelude || self.program.is_script {
            return place;
        }
        let (mut watches, mut watched) = (place.watches.to_vec(), place.watched.to_vec());
        for (i, name) in names.iter().enumerate().take(8) {
            let is_new = &**name != "_" && !is_hidden(name) && !names[..i].contains(name);
            let Some(val) = is_new.then(|| self.peek_name(name)).flatten() else { continue };
            let Some(ty) = self.hints.types.showable(&val.ty) else { continue };
            let slot = self.watch(val, &mut watched);
            let watch = ir::Watch { name: name.clone(), ty, slot };
            match watches.iter_mut().find(|old| old.name == *name) {
                Some(old) => *old = watch,
                None => watches.push(watch),
            }
        }
        (place.watches, place.watched) = (watches.into(), watched.into());
        place
    }

    /// Copies a value to new slots, adds them to `watched`, and gives the first.
    pub(super) fn watch(&mut self, val: Val, watched: &mut Vec<(u32, ir::Operand)>) -> u32 {
        let first = self.program.watch_slots as u32;
        self.program.watch_slots += val.words.len();
        for (slot, word) in (first..).zip(val.words) {
            self.emit(ir::Stmt::Watch(slot, word));
            watched.push((slot, word));
        }
        first
    }

    /// Writes the loop variables again, since a recursive call may have used the same slots.
    pub(super) fn restore_watches(&mut self) {
        for &(slot, word) in self.place.watched.clone().iter() {
            self.emit(ir::Stmt::Watch(slot, word));
        }
    }
}

/// The names that a statement assigns to, or that those within it do.
pub(super) fn collect_assigned(statement: &Stmt, names: &mut Vec<Name>) {
    match &statement.kind {
        StmtKind::Assign(targets, _) => targets.iter().for_each(|each| collect_names(each, names)),
        StmtKind::Augment(target, ..) => collect_names(target, names),
        StmtKind::If(arms, otherwise) => {
            let within = arms.iter().flat_map(|(_, body)| body).chain(otherwise);
            within.for_each(|each| collect_assigned(each, names));
        }
        StmtKind::For { target, body, otherwise, .. } => {
            collect_names(target, names);
            body.iter().chain(otherwise).for_each(|each| collect_assigned(each, names));
        }
        StmtKind::While { assigned, otherwise, .. } => {
            names.extend_from_slice(assigned);
            otherwise.iter().for_each(|each| collect_assigned(each, names));
        }
        _ => {}
    }
}

//! The graphs that positions name: `@FILE`, or a member of a family.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, Result};
use grundy_formats::FileName;
use grundy_search::Files;

use super::families;
use super::graph::Graph;

/// As many files as a sum can name. Each is read once, since it may be a pipe.
const MAX_FILES: usize = 1_000;

#[derive(Default)]
pub(super) struct GraphCache {
    /// The one that was named last comes last.
    files: Vec<(String, Arc<Graph>)>,
    /// The others can be built again.
    last_family: Option<(String, Arc<Graph>)>,
}

impl GraphCache {
    /// Reads the file that `name` names, if it does.
    pub(super) fn load(&mut self, name: &str, files: &Files<'_>, budget: &Budget) -> Result<()> {
        let Some(file) = FileName::parse(name) else { return Ok(()) };
        let entry = match self.files.iter().position(|(kept, _)| kept == name) {
            Some(place) => self.files.remove(place),
            None => (name.into(), Arc::new(super::files::read(file, files, budget)?)),
        };
        self.files.drain(..usize::from(self.files.len() == MAX_FILES));
        self.files.push(entry);
        Ok(())
    }

    pub(super) fn get(&mut self, name: &str, budget: &Budget) -> Result<Arc<Graph>> {
        let mut kept = self.last_family.iter().chain(self.files.iter().rev());
        if let Some((_, graph)) = kept.find(|(kept, _)| kept == name) {
            return Ok(Arc::clone(graph));
        } else if FileName::parse(name).is_some() {
            return Err(Error::input("the file is no longer open").at(name).with_help("ask again"));
        }
        self.last_family = None;
        let graph = Arc::new(families::build(name, budget)?);
        self.last_family = Some((name.into(), Arc::clone(&graph)));
        Ok(graph)
    }
}

/// What a game has worked out about one graph, kept until it is asked about another.
pub(super) struct About<T> {
    pub(super) convention: Convention,
    kept: Option<(Arc<Graph>, T)>,
}

impl<T> About<T> {
    pub(super) fn new(convention: Convention) -> Self {
        Self { convention, kept: None }
    }

    pub(super) fn of(
        &mut self,
        graph: &Arc<Graph>,
        make: impl FnOnce(Convention) -> Result<T>,
    ) -> Result<&mut T> {
        let kept = match self.kept.take().filter(|(own, _)| Arc::ptr_eq(own, graph)) {
            Some(kept) => kept,
            None => (Arc::clone(graph), make(self.convention)?),
        };
        Ok(&mut self.kept.insert(kept).1)
    }
}

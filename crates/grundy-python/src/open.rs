//! What an open game and a game in progress share.

use std::sync::{Arc, Mutex, PoisonError};

use grundy::internal::public_budget;
use grundy_core::Error;
use pyo3::prelude::*;

use crate::answers::Show;
use crate::budget::Budget;
use crate::callbacks::Functions;
use crate::failure::Answer;

/// A solver, or what holds one, with what it needs to be called from Python.
pub struct Open<S> {
    /// `None` once it is closed. The lock is only there to make it `Sync`.
    pub inner: Mutex<Option<S>>,
    pub functions: Option<Arc<Functions>>,
    /// Every question draws on this budget's memory, so it tells what the solver holds.
    pub account: grundy_core::Budget,
}

impl<S: Send> Open<S> {
    pub fn inner(&mut self) -> &mut Option<S> {
        self.inner.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn work<T: Send>(
        &mut self,
        py: Python<'_>,
        has_pauses: bool,
        budget: &Budget,
        work: impl FnOnce(&mut S, &grundy::Budget) -> Answer<T> + Send,
    ) -> Answer<T> {
        self.work_or_close(py, has_pauses, budget, |inner, budget| {
            work(inner.as_mut().ok_or_else(closed)?, budget)
        })
    }

    pub fn work_or_close<T: Send>(
        &mut self,
        py: Python<'_>,
        has_pauses: bool,
        budget: &Budget,
        work: impl FnOnce(&mut Option<S>, &grundy::Budget) -> Answer<T> + Send,
    ) -> Answer<T> {
        let calls_back = self.functions.is_some();
        let own = budget.inner.clone().with_memory_of(&self.account);
        // No other thread may wait for the GIL while this one holds it.
        let own = public_budget(if calls_back { own.with_threads(1) } else { own });
        let inner = self.inner();
        // Steady callbacks let other threads run anyway, and to take the GIL anew for each would mean
        // a wait of milliseconds beside a busy thread.
        let answer = match calls_back && !has_pauses {
            true => work(inner, &own),
            false => py.detach(|| work(inner, &own)),
        };
        self.functions.as_ref().map_or(Ok(()), |functions| functions.reraise())?;
        budget.refuse_if_interrupted().and(answer)
    }

    pub fn show(&self) -> Show<'_> {
        self.functions.as_ref().map(|functions| &functions.rules)
    }
}

pub fn closed() -> Error {
    Error::input("this game is closed")
}

//! What has been proved of the last few rule files, since each request opens its game afresh.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use grundy::internal::Theories;

const MAX_GAMES: usize = 8;

/// The game that was asked about last comes last.
static RECENT: Mutex<VecDeque<(String, bool, Theories)>> = Mutex::new(VecDeque::new());

pub(crate) fn of(rules: &str, misere: bool) -> Theories {
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let place = recent.iter().position(|known| known.0 == rules && known.1 == misere);
    let entry = place.and_then(|place| recent.remove(place));
    let entry = entry.unwrap_or_else(|| (rules.into(), misere, Theories::default()));
    if recent.len() == MAX_GAMES {
        recent.pop_front();
    }
    let theories = entry.2.clone();
    recent.push_back(entry);
    theories
}

//! Cuts a sum of games at its `+` signs: `3 5 + coins.py TAKES=2,5 100`.
//!
//! Only a game's parameters tell a `+` that joins from one that is text, so a sum is read one game
//! at a time.

use grundy_core::words::{as_override, unquoted};
use grundy_core::{Budget, Error, Kind, Reservation, Result, Signature, Ticker};
use grundy_formats::{is_bracket, separates};

use super::given::{Given, Piece};
use super::tree;

/// What follows a `+`.
pub(crate) struct Heading<'a> {
    /// A built-in name or a path. It is empty if data stands in its place.
    pub(crate) game: &'a str,
    pub(crate) constants: Vec<(&'a str, &'a str)>,
    /// The position, and any further games.
    pub(crate) rest: Given<'a>,
}

/// The position that `given` starts with, and all that follows the `+` after it, if there is one.
pub(crate) fn cut_at_plus<'a>(
    given: Given<'a>,
    signature: &Signature,
    budget: &Budget,
) -> Result<(Given<'a>, Option<Given<'a>>)> {
    let typed = (1..).zip(given.pieces).filter_map(|(after, piece)| match piece {
        Piece::Typed(text) => Some((after, &**text)),
        _ => None,
    });
    for (after, text) in [(0, given.head)].into_iter().chain(typed) {
        let mut rest = if text.contains('+') { text.trim_start() } else { "" };
        while !rest.is_empty() {
            let tail = &text[..text.len() - rest.len()];
            let before = match after {
                0 => tail.into(),
                _ => Given { pieces: &given.pieces[..after - 1], tail, ..given },
            };
            let (word, next) = first_word(rest, budget)?;
            if word == "+" && !is_text_due(before, signature, budget)? {
                let others = Given { head: &rest[1..], pieces: &given.pieces[after..], ..given };
                return Ok((before, Some(others)));
            }
            rest = next;
        }
    }
    Ok((given, None))
}

/// Reads the game and its overrides from what follows a `+`.
pub(crate) fn heading<'a>(given: Given<'a>, budget: &Budget) -> Result<Heading<'a>> {
    let next = |given: Given<'a>| {
        let given = given.trimmed();
        first_word(given.head, budget).map(|(word, head)| (word, Given { head, ..given }))
    };
    let (game, mut rest) = next(given)?;
    if game.is_empty() && rest.pieces.is_empty() || game == "+" {
        return Err(Error::input("a `+` has no game after it")
            .with_help("name a game and its position, as in `+ subtraction:1,4 9`"));
    }
    let mut constants = Vec::new();
    loop {
        let (word, after) = next(rest)?;
        let Some((name, value)) = as_override(word) else { break };
        constants.push((name, unquoted(value)));
        rest = after;
    }
    Ok(Heading { game: unquoted(game), constants, rest })
}

/// Cuts `text` at the first blank outside brackets and quotes, and drops the blanks there.
fn first_word<'a>(text: &'a str, budget: &Budget) -> Result<(&'a str, &'a str)> {
    let (mut depth, mut quote, mut starts_item) = (0usize, None, true);
    let (mut may_be_name, mut ticker) = (true, Ticker::default());
    budget.check()?;
    for (at, c) in text.char_indices() {
        ticker.tick(1, budget)?;
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (_, '\'' | '"') if starts_item => quote = Some(c),
            (_, '[' | '(' | '{') => depth += 1,
            (_, ']' | ')' | '}') => depth = depth.saturating_sub(1),
            _ if depth == 0 && c.is_whitespace() => {
                return Ok((&text[..at], text[at..].trim_start()));
            }
            _ => {}
        }
        let opens_value =
            c == '=' && std::mem::take(&mut may_be_name) && as_override(&text[..=at]).is_some();
        starts_item = separates(c) || is_bracket(c) || opens_value;
    }
    Ok((text, ""))
}

/// Whether the position that starts with `before` is incomplete, and goes on with a `str`.
fn is_text_due(before: Given<'_>, signature: &Signature, budget: &Budget) -> Result<bool> {
    let kinds: Vec<&Kind> = match &signature.parameters[..] {
        [only] if let Kind::Record(fields) = &only.kind => fields.iter().collect(),
        [only] => vec![only.kind.item().unwrap_or(&only.kind)],
        all => all.iter().map(|each| &each.kind).collect(),
    };
    if signature.has_notation || !kinds.contains(&&Kind::Str) {
        return Ok(false);
    }
    let items = tree::items(before, &mut Reservation::default(), budget)?.len();
    // A list without brackets, such as `2,3,5`, is several items and one argument.
    let places = [items, before.words().count()];
    if !places.iter().any(|&place| kinds.get(place) == Some(&&Kind::Str)) {
        return Ok(false);
    }
    let is_complete = super::arguments::by_types(before, signature, budget).is_ok();
    budget.check()?;
    Ok(!is_complete)
}

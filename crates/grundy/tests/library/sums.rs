//! Sums with `+` agree with a plain analysis of the combined game, whose rules are written out here.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use grundy::{BigUint, Budget, Datum, ErrorKind, Move, Outcome, SolveOptions, Solver};
use tempfile::TempDir;

const FILES: [(&str, &str); 4] = [
    ("kayles.py", include_str!("../../../../examples/kayles.py")),
    ("coins.py", include_str!("../../../../examples/coins.py")),
    (
        "race.py",
        "from grundy import DRAW, LOSS, WIN
def end(n):
    if n == 0: return LOSS
    if n == 1: return WIN
    if n == 4: return DRAW
    return None
def moves(n):
    yield n - 1
    yield n - 2
",
    ),
    (
        "ladder.py",
        "def moves(n):
    if n % 3 == 2: yield n + 1
    if n > 0: yield n - 1
    if n > 2: yield n - 3
",
    ),
];

/// A position of one game. Heaps whose order is irrelevant are sorted, and none is empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Subtraction(Vec<u64>),
    Stones(Vec<u64>),
    Kayles(Vec<u64>),
    Coins(u64),
    CanIWin(Vec<u64>, u64),
    Race(u64),
    Ladder(u64),
}

fn tidy(mut heaps: Vec<u64>) -> Vec<u64> {
    heaps.retain(|&heap| heap > 0);
    heaps.sort_unstable();
    heaps
}

fn numbers_in(datum: &Datum) -> Vec<u64> {
    match datum {
        Datum::List(items) | Datum::Sum(items) => items.iter().flat_map(numbers_in).collect(),
        number => vec![number.as_u64().unwrap()],
    }
}

/// What is left when one heap becomes any of the lists that `change` gives for it.
fn changing_one(heaps: &[u64], change: impl Fn(u64) -> Vec<Vec<u64>>) -> Vec<Vec<u64>> {
    let at = |i: usize| {
        let lists = change(heaps[i]).into_iter();
        lists.map(move |new| tidy([&heaps[..i], &new, &heaps[i + 1..]].concat()))
    };
    (0..heaps.len()).flat_map(at).collect()
}

fn less(n: u64, takes: &[u64]) -> impl Iterator<Item = u64> {
    takes.iter().filter_map(move |&take| n.checked_sub(take))
}

impl Part {
    fn random(kinds: u32, rng: &mut fastrand::Rng) -> Self {
        let heaps = |most, rng: &mut fastrand::Rng| {
            tidy((0..rng.usize(1..=2)).map(|_| rng.u64(1..=most)).collect())
        };
        match rng.u32(..kinds) {
            0 => Self::Subtraction(heaps(7, rng)),
            1 => Self::Stones(heaps(3, rng)),
            2 => Self::Kayles(vec![rng.u64(1..=5)]),
            3 => Self::Coins(rng.u64(..12)),
            4 => Self::Ladder(rng.u64(..8)),
            5 => Self::CanIWin((1..=rng.u64(1..=4)).collect(), rng.u64(1..=11)),
            _ => Self::Race(rng.u64(..10)),
        }
    }

    fn typed(&self, folder: &TempDir) -> String {
        let file = |name| format!("'{}'", folder.path().join(name).display());
        match self {
            Self::Subtraction(heaps) => format!("subtraction:1,4 {heaps:?}"),
            Self::Stones(heaps) => format!("stone-game {heaps:?}"),
            Self::Kayles(rows) => format!("{} {}", file("kayles.py"), rows[0]),
            Self::Coins(n) => format!("{} TAKES=2,3 {n}", file("coins.py")),
            Self::CanIWin(pool, target) => format!("can-i-win {pool:?} {target}"),
            Self::Race(n) => format!("{} {n}", file("race.py")),
            Self::Ladder(n) => format!("{} {n}", file("ladder.py")),
        }
    }

    /// The position of the same game that a move's `to` shows.
    fn read(&self, to: &Datum) -> Self {
        let mut numbers = numbers_in(to);
        match self {
            Self::Subtraction(_) => Self::Subtraction(tidy(numbers)),
            Self::Stones(_) => Self::Stones(tidy(numbers)),
            Self::Kayles(_) => Self::Kayles(tidy(numbers)),
            Self::Coins(_) => Self::Coins(numbers[0]),
            Self::CanIWin(..) => {
                let missing = numbers.pop().unwrap();
                Self::CanIWin(numbers, missing)
            }
            Self::Race(_) => Self::Race(numbers[0]),
            Self::Ladder(_) => Self::Ladder(numbers[0]),
        }
    }

    fn end(&self, misere: bool) -> Option<Outcome> {
        match self {
            Self::CanIWin(_, 0) => Some(Outcome::loss_if(!misere)),
            Self::CanIWin(pool, _) if pool.is_empty() => Some(Outcome::Draw),
            Self::Race(0) => Some(Outcome::Loss),
            Self::Race(1) => Some(Outcome::Win),
            Self::Race(4) => Some(Outcome::Draw),
            _ => None,
        }
    }

    fn options(&self) -> Vec<Self> {
        match self {
            Self::Subtraction(heaps) => {
                let left = changing_one(heaps, |n| less(n, &[1, 4]).map(|n| vec![n]).collect());
                left.into_iter().map(Self::Subtraction).collect()
            }
            Self::Stones(heaps) => {
                let from = |own: u64, other: u64| {
                    let gifts = move |kept| 0..if other > 0 { own - kept } else { 1 };
                    (0..own).flat_map(move |kept| gifts(kept).map(move |g| vec![kept, other + g]))
                };
                let [a, b] = [0, 1].map(|i| heaps.get(i).copied().unwrap_or(0));
                from(a, b).chain(from(b, a)).map(tidy).map(Self::Stones).collect()
            }
            Self::Kayles(rows) => {
                let splits = |rest: u64| (0..=rest).map(move |left| vec![left, rest - left]);
                let left = changing_one(rows, |n| less(n, &[1, 2]).flat_map(splits).collect());
                left.into_iter().map(Self::Kayles).collect()
            }
            Self::Coins(n) => less(*n, &[2, 3]).map(Self::Coins).collect(),
            Self::CanIWin(pool, missing) => {
                let rest = |used| pool.iter().copied().filter(|&other| other != used).collect();
                pool.iter().map(|&n| Self::CanIWin(rest(n), missing.saturating_sub(n))).collect()
            }
            Self::Race(n) => less(*n, &[1, 2]).map(Self::Race).collect(),
            Self::Ladder(n) => {
                less(*n, &[1, 3]).chain((n % 3 == 2).then_some(n + 1)).map(Self::Ladder).collect()
            }
        }
    }
}

type Whole = Vec<Part>;

fn with(whole: &Whole, place: usize, part: Part) -> Whole {
    [&whole[..place], &[part], &whole[place + 1..]].concat()
}

fn after(whole: &Whole, played: &Move) -> Whole {
    let place = played.part.unwrap();
    with(whole, place, whole[place].read(&played.to))
}

/// Every position that play reaches, with its options, and unless it is drawn, its outcome and the
/// length of best play.
struct Analysis {
    options: HashMap<Whole, BTreeSet<Whole>>,
    settled: HashMap<Whole, (Outcome, u32)>,
}

impl Analysis {
    fn of(start: &Whole, misere: bool) -> Self {
        let (mut options, mut settled) = (HashMap::new(), HashMap::new());
        let mut waiting = vec![start.clone()];
        while let Some(whole) = waiting.pop() {
            if options.contains_key(&whole) {
                continue;
            }
            let (end, mut own) = (whole.iter().find_map(|part| part.end(misere)), BTreeSet::new());
            for (place, part) in whole.iter().enumerate().filter(|_| end.is_none()) {
                own.extend(part.options().into_iter().map(|new| with(&whole, place, new)));
            }
            if own.is_empty() {
                settled.insert(whole.clone(), (end.unwrap_or(Outcome::loss_if(!misere)), 0));
            }
            waiting.extend(own.iter().cloned());
            options.insert(whole, own);
        }
        let mut analysis = Self { options, settled };
        for length in 1.. {
            let open = analysis.options.keys().filter(|at| !analysis.settled.contains_key(*at));
            let found: Vec<_> =
                open.filter_map(|at| Some((at.clone(), (analysis.ruling(at)?, length)))).collect();
            if found.is_empty() {
                break;
            }
            analysis.settled.extend(found);
        }
        analysis
    }

    fn ruling(&self, at: &Whole) -> Option<Outcome> {
        let mut theirs = self.options[at].iter().map(|to| self.outcome(to));
        if theirs.clone().any(|outcome| outcome == Outcome::Loss) {
            return Some(Outcome::Win);
        }
        theirs.all(|outcome| outcome == Outcome::Win).then_some(Outcome::Loss)
    }

    fn outcome(&self, at: &Whole) -> Outcome {
        self.settled.get(at).map_or(Outcome::Draw, |&(outcome, _)| outcome)
    }

    fn value(&self, at: &Whole, known: &mut HashMap<Whole, u32>) -> u32 {
        if !known.contains_key(at) {
            let seen: Vec<u32> = self.options[at].iter().map(|to| self.value(to, known)).collect();
            known.insert(at.clone(), (0..=u32::MAX).find(|value| !seen.contains(value)).unwrap());
        }
        known[at]
    }
}

fn folder() -> TempDir {
    let folder = tempfile::Builder::new().prefix("with blanks ").tempdir().unwrap();
    for (name, text) in FILES {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn ample() -> Budget {
    Budget::new().time(Duration::from_secs(600)).memory(1 << 29)
}

/// Compares random sums of the first `kinds` of games.
fn compare(kinds: u32, misere: bool, seed: u64) {
    let (folder, budget, mut rng) = (folder(), ample(), fastrand::Rng::with_seed(seed));
    let mut solver = Solver::builder("subtraction:1,4").misere(misere).build().unwrap();
    for _ in 0..150 {
        let first = rng.u64(..6);
        let mut whole = vec![Part::Subtraction(tidy(vec![first]))];
        whole.extend((0..rng.usize(1..=2)).map(|_| Part::random(kinds, &mut rng)));
        let others = whole[1..].iter().map(|part| format!(" + {}", part.typed(&folder)));
        let text = first.to_string() + &others.collect::<String>();
        let plain = Analysis::of(&whole, misere);
        let winning = plain.options[&whole].iter().filter(|to| plain.outcome(to) == Outcome::Loss);
        let winning: BTreeSet<Whole> = winning.cloned().collect();

        let one = solver.solve(&text, SolveOptions::new(), &budget).unwrap();
        assert_eq!(one.outcome, plain.outcome(&whole), "{text}");
        assert_eq!(one.moves.len(), winning.len().min(1), "{text}");
        let can_cycle = whole.iter().any(|part| matches!(part, Part::Ladder(2..)));
        for to in one.moves.iter().map(|played| after(&whole, played)) {
            assert!(winning.contains(&to), "{text}");
            assert!(!can_cycle || plain.settled[&to].1 < plain.settled[&whole].1, "{text}");
        }
        let has_end = whole.iter().any(|part| matches!(part, Part::CanIWin(..) | Part::Race(_)));
        let value = (!misere && !can_cycle && !has_end)
            .then(|| BigUint::from(plain.value(&whole, &mut HashMap::new())));
        assert_eq!(one.value, value, "{text}");

        let full = solver.solve(&text, SolveOptions::new().all(true).explain(true), &budget);
        let (moves, explanation) =
            full.map(|full| (full.moves, full.explanation.unwrap())).unwrap();
        let listed: BTreeSet<Whole> = moves.iter().map(|played| after(&whole, played)).collect();
        assert_eq!(listed, winning, "{text}");
        for refutation in &explanation.refutations {
            let to = after(&whole, &refutation.r#move);
            assert_eq!(refutation.outcome, plain.outcome(&to).opposite(), "{text}");
            if let Some(reply) = &refutation.reply {
                assert_eq!(plain.outcome(&after(&to, reply)), refutation.outcome, "{text}");
            }
        }
        let mut at = whole.clone();
        for played in &explanation.line {
            let to = after(&at, played);
            assert!(plain.options[&at].contains(&to), "{text}");
            assert_eq!(plain.outcome(&to), plain.outcome(&at).opposite(), "{text}");
            at = to;
        }
        assert!(one.outcome == Outcome::Draw || plain.options[&at].is_empty(), "{text}");
    }
}

#[test]
fn sums_of_values_agree_with_the_combined_game() {
    compare(4, false, 1);
}

#[test]
fn sums_with_ends_and_cycles_agree_with_the_combined_game() {
    compare(7, false, 2);
}

#[test]
fn misere_sums_agree_with_the_combined_game() {
    compare(7, true, 3);
}

#[test]
fn a_part_too_large_to_search_takes_its_value_and_its_move_from_a_proof() {
    let rules = "def moves(n):\n    yield from range(max(n - 6, 0), n)\n";
    let mut solver = Solver::builder("six.py").rules(rules).build().unwrap();
    let heap = BigUint::from(10u32).pow(30) * 7u32 + 6u32;
    for other in 0..6u32 {
        let text = format!("{heap} + stone-game {other}");
        let solution = solver.solve(&text, SolveOptions::new(), &ample()).unwrap();
        assert_eq!((solution.method, solution.value), ("proved-law", Some((6 ^ other).into())));
        let to = Datum::from_iter([&heap - 6u32 + other]);
        assert_eq!((solution.moves[0].part, &solution.moves[0].to), (Some(0), &to));
    }
}

#[test]
fn a_search_that_outgrows_its_budget_says_so_and_leaves_the_solver_good() {
    let mut solver = Solver::builder("subtraction:1,4").misere(true).build().unwrap();
    let budgets = [
        (Budget::new().memory(4 << 20), ErrorKind::Memory),
        (ample().time(Duration::from_millis(50)), ErrorKind::Time),
    ];
    for (budget, kind) in budgets {
        for text in ["10^18 + stone-game 2", "2 + stone-game 10^18 5"] {
            let error = solver.solve(text, SolveOptions::new(), &budget).unwrap_err();
            assert_eq!(error.kind(), kind, "{text}");
        }
    }
    let solution = solver.solve("1 + stone-game 1", SolveOptions::new(), &ample()).unwrap();
    assert_eq!(solution.outcome, Outcome::Win);
}

#[test]
fn a_game_stays_open_for_later_questions() {
    let (folder, mut solver) = (folder(), Solver::new("stone-game").unwrap());
    let text = format!("1 + {}", Part::Coins(9).typed(&folder));
    let before = solver.solve(&text, SolveOptions::new(), &ample()).unwrap();
    folder.close().unwrap();
    assert_eq!(solver.solve(&text, SolveOptions::new(), &ample()), Ok(before));
}

//! A setter's tests, as files.

mod pool;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use grundy_core::wording::counted;
use grundy_core::{Answer, Budget, Error, Outcome, Result};
use serde::Serialize;

use self::pool::Pool;
pub use self::pool::TestsOptions;
use crate::file::Problem;
use crate::inputs::{CLASSES, Solved, Weight};
use crate::jury::Jury;

/// How many tests of one case there are of each kind, if there are cases enough.
const SMALL: usize = 6;
const EDGE: usize = 6;
const LARGE: usize = 12;
/// The most items of a case that shares its input with others.
const MAX_PACKED_ITEMS: usize = 40;

/// The tests that were written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tests {
    /// The path of each input. Its answer is beside it, in a file that ends in `.ans`.
    pub inputs: Vec<String>,
    /// Those of them whose answer comes from a law that is checked and not proved.
    pub conjectured: Vec<String>,
    /// How many cases they have in all.
    pub cases: u64,
    /// How many of those the first player wins. It is 0 where the answer is a number.
    pub winning: u64,
    /// How many the first player loses.
    pub losing: u64,
    /// How many are drawn.
    pub drawn: u64,
    /// How large the tests get, and why, in a phrase for people.
    pub why: String,
}

/// Writes `01.in`, `01.ans` and so on. It makes the folder, and refuses one that has tests already.
pub fn write_tests(
    problem: &Problem,
    jury: &mut dyn Jury,
    folder: &Path,
    options: TestsOptions,
    budget: &Budget,
) -> Result<Tests> {
    refuse_if_used(folder)?;
    let pool = Pool::gather(&problem.layout, jury, options, budget)?;
    let (tests, mut inputs, mut conjectured) = (choose(problem, &pool), Vec::new(), Vec::new());
    let mut files = Vec::new();
    for (number, cases) in (1..).zip(&tests) {
        let input = folder.join(format!("{number:02}.in"));
        let answers = cases.iter().map(|each| problem.output.line(&each.answer)).collect();
        inputs.push(input.display().to_string());
        conjectured.extend(
            cases.iter().any(|each| each.is_conjectured).then(|| input.display().to_string()),
        );
        files.push((input.with_extension("ans"), answers));
        files.push((input, problem.input(cases.iter().map(|each| &each.case))));
    }
    write_all(folder, &files)?;
    let all = || tests.iter().flatten();
    let count =
        |outcome| all().filter(|each| each.answer == Answer::Outcome(outcome)).count() as u64;
    let longest = all().map(|each| Weight::of(&each.case).items).max().unwrap_or(0);
    Ok(Tests {
        inputs,
        conjectured,
        cases: all().count() as u64,
        winning: count(Outcome::Win),
        losing: count(Outcome::Loss),
        drawn: count(Outcome::Draw),
        why: format!("the longest case has {}; {}", counted(longest, "item"), pool.reach),
    })
}

/// The cases of each test: the smallest, some at the edges, and the largest.
fn choose<'p>(problem: &Problem, pool: &'p Pool) -> Vec<Vec<&'p Solved>> {
    let mut left: Vec<&Solved> = pool.solved.iter().collect();
    left.sort_by_cached_key(|each| Weight::of(&each.case));
    let mut tests = Vec::new();
    let small = take(&mut left, SMALL, |_| true);
    left.reverse();
    let mut large = take(&mut left, LARGE / 2, |_| true);
    // Cases with few items and large numbers are as telling as long ones.
    left.sort_by_cached_key(|each| {
        let Weight { items, total } = Weight::of(&each.case);
        std::cmp::Reverse(total / items.max(1))
    });
    large.extend(take(&mut left, LARGE / 2, |_| true));
    let edge = take(&mut left, EDGE, |each| each.is_edge);
    // A kind of answer that was short of edge cases gets other ones.
    let count = |class: usize| edge.iter().filter(|each| each.class() == class).count();
    for class in 0..CLASSES {
        let lacking = (0..CLASSES).map(count).max().unwrap_or(0) - count(class);
        large.extend(left.extract_if(.., |each| each.class() == class).take(lacking));
    }
    tests.extend(small.into_iter().map(|each| vec![each]));
    if let Some(most) = problem.most_cases {
        let is_short = |each: &Solved| Weight::of(&each.case).items <= MAX_PACKED_ITEMS;
        let mut rng = fastrand::Rng::with_seed(0);
        left.reverse();
        for pack in 0..4 {
            let mut cases =
                take(&mut left, most, |each| is_short(each) && (pack != 1 || each.is_edge));
            rng.shuffle(&mut cases);
            rng.shuffle(&mut left);
            tests.extend(Some(cases).filter(|cases| !cases.is_empty()));
        }
    }
    tests.extend(edge.into_iter().chain(large.into_iter().rev()).map(|each| vec![each]));
    tests
}

/// Takes up to `most` cases from the front, as many of one kind of answer as of another. A kind that
/// has run out holds the others back only to a few.
fn take<'p>(
    cases: &mut Vec<&'p Solved>,
    most: usize,
    is_wanted: impl Fn(&Solved) -> bool,
) -> Vec<&'p Solved> {
    const FEW: usize = 3;
    let mut counts = [0; CLASSES];
    cases.iter().filter(|each| is_wanted(each)).for_each(|each| counts[each.class()] += 1);
    let present = || counts.into_iter().filter(|&count| count > 0);
    let quota = (most / present().count().max(2)).max(1).min(present().min().unwrap_or(0).max(FEW));
    let mut left = [if present().count() > 1 { quota } else { quota.min(FEW) }; CLASSES];
    let mut is_taken = |each: &mut &Solved| {
        let is_taken = left[each.class()] > 0 && is_wanted(each);
        left[each.class()] -= usize::from(is_taken);
        is_taken
    };
    cases.extract_if(.., &mut is_taken).take(most).collect()
}

fn refuse_if_used(folder: &Path) -> Result<()> {
    let names = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other.map_err(|error| unwritable(folder, &error))?,
    };
    let is_test = |name: &String| {
        name.split_once('.').is_some_and(|(stem, end)| {
            stem.parse::<u32>().is_ok() && ["in", "ans"].contains(&&*end.to_lowercase())
        })
    };
    let Some(name) = names
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into())
        .filter(is_test)
        .min()
    else {
        return Ok(());
    };
    Err(Error::input(format!("it has tests already, such as {name}"))
        .at(folder.display())
        .with_help("name another folder, or delete those; nothing is overwritten"))
}

/// Writes all the files or none. It replaces nothing.
fn write_all(folder: &Path, files: &[(PathBuf, String)]) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    let mut made = Vec::new();
    for (path, text) in files {
        let file = File::create_new(path).inspect(|_| made.push(path));
        if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
            made.into_iter().for_each(|path| _ = fs::remove_file(path));
            return Err(unwritable(path, &error));
        }
    }
    Ok(())
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write tests there: {error}"))
        .at(path.display())
        .with_help("name a folder that can be written")
}

//! Made-up cases are held to a reader that shares no code with the walk.

use grundy_core::{Budget, Datum, Source};

use crate::inputs::{Edit, Random, Scale, Smallest, Weight};
use crate::{Case, Cases, Problem};

fn budget() -> Budget {
    Budget::new(1 << 30)
}

fn parse(text: &str) -> grundy_core::Result<Problem> {
    Problem::parse(&Source::file("p.toml", format!("answers = \"nim\"\n{text}\n")), &budget())
}

/// A layout, and whether the tokens of an input keep its constraints.
type Kept = (&'static str, fn(&[&str]) -> bool);

fn numbers(tokens: &[&str]) -> Vec<i64> {
    tokens.iter().map(|token| token.parse().unwrap()).collect()
}

const LAYOUTS: [Kept; 6] = [
    (
        "input = \"n k\\na[2*n]\"\nwhere = \"k != 2\"\n[ranges]\nn = \"1..50\"\nk = \"1..n\"\na = \"-5..10^9\"",
        |tokens| {
            let all = numbers(tokens);
            let (n, k, a) = (all[0], all[1], &all[2..]);
            (1..=50).contains(&n)
                && (1..=n).contains(&k)
                && k != 2
                && a.len() as i64 == 2 * n
                && a.iter().all(|x| (-5..=1_000_000_000).contains(x))
        },
    ),
    (
        "input = \"n\\na[n]\\nb[n]\"\n[ranges]\nn = \"2..30\"\na = \"1..n distinct\"\nb = \"0..40 increasing\"",
        |tokens| {
            let all = numbers(tokens);
            let (mut a, b) = (all[1..=all[0] as usize].to_vec(), &all[all[0] as usize + 1..]);
            a.sort_unstable();
            a.into_iter().eq(1..=all[0])
                && b.len() as i64 == all[0]
                && b.is_sorted_by(|x, y| x < y)
                && b[0] >= 0
                && b[b.len() - 1] <= 40
        },
    ),
    (
        "input = \"n at\\nedges[n-1] = u v w\"\n[ranges]\nn = \"2..40\"\nat = \"1..n\"\nedges = \"tree\"\nu = \"1..n\"\nv = \"1..n\"\nw = \"3..4\"",
        |tokens| {
            let all = numbers(tokens);
            let mut colours = Vec::from_iter(0..=all[0]);
            for edge in all[2..].chunks(3) {
                let (old, new) = (colours[edge[0] as usize], colours[edge[1] as usize]);
                colours
                    .iter_mut()
                    .filter(|colour| **colour == old)
                    .for_each(|colour| *colour = new);
            }
            all.len() as i64 == 3 * all[0] - 1
                && (1..=all[0]).contains(&all[1])
                && colours[1..].iter().all(|&colour| colour == colours[1] && colour > 0)
                && all[2..].chunks(3).all(|edge| edge[2] == 3 || edge[2] == 4)
        },
    ),
    (
        "input = \"h w\\ngrid[h] = row\"\n[ranges]\nh = \"1..9\"\nw = \"2..9\"\nrow = \"w:+-\"",
        |tokens| {
            let sides = numbers(&tokens[..2]);
            let is_row = |row: &&str| {
                row.len() as i64 == sides[1] && row.chars().all(|c| c == '+' || c == '-')
            };
            tokens.len() as i64 == 2 + sides[0] && sides[1] >= 2 && tokens[2..].iter().all(is_row)
        },
    ),
    (
        "input = \"n\\nstacks[n] = k cards[k]\"\n[ranges]\nn = \"1..5\"\nk = \"0..4\"\ncards = \"1..9 sorted\"",
        |tokens| {
            let all = numbers(tokens);
            let rest = (0..all[0]).try_fold(&all[1..], |rest, _| {
                let (cards, rest) = rest[1..].split_at(rest[0] as usize);
                (cards.len() <= 4
                    && cards.is_sorted()
                    && cards.iter().all(|card| (1..=9).contains(card)))
                .then_some(rest)
            });
            rest == Some(&[])
        },
    ),
    ("input = \"s big\"\n[ranges]\ns = \"3..60:a-c_\"\nbig = \"2^64..2^70\"", |tokens| {
        let is_word =
            (3..=60).contains(&tokens[0].len()) && tokens[0].chars().all(|c| "abc_".contains(c));
        is_word && (1 << 64..=1 << 70).contains(&tokens[1].parse::<u128>().unwrap())
    }),
];

fn read(problem: &Problem, text: &str) -> grundy_core::Result<Option<Case>> {
    Cases::new(problem, text.as_bytes(), "input", &budget()).read()
}

#[test]
fn every_case_that_is_made_up_keeps_the_constraints_and_reads_back() {
    for (text, is_kept) in LAYOUTS {
        let (problem, budget) = (parse(text).unwrap(), &budget());
        let (layout, mut smallest, mut random) = (&problem.layout, Smallest::new(), Random::new(1));
        let mut cases =
            Vec::from_iter((0..300).filter_map(|_| smallest.next(layout, budget).unwrap()));
        for length in 0..100 {
            let scale = if length % 4 == 0 {
                Scale::LARGEST
            } else {
                Scale { length, number: length as f64 }
            };
            let case = random.case(layout, scale, budget).unwrap().unwrap();
            let mut edits = Edit::shrinking(layout, &case);
            random.rng.shuffle(&mut edits);
            edits.truncate(12);
            edits.extend(
                [Edit::growing, Edit::nudging].map(|edit| edit(layout, &case, &mut random.rng)),
            );
            cases
                .extend(edits.iter().filter_map(|edit| edit.apply(layout, &case, budget).unwrap()));
            cases.push(case);
        }
        assert!(cases.len() > 700, "{text}: {}", cases.len());
        let binding = layout.bind(&layout.essentials()).unwrap();
        for case in cases {
            let input = problem.input([&case].into_iter());
            assert!(is_kept(&Vec::from_iter(input.split_whitespace())), "{text}\n{input}");
            assert_eq!(read(&problem, &input).unwrap().as_ref(), Some(&case));
            assert_eq!(layout.case_of(&binding, &binding.arguments(&case), budget).unwrap(), case);
        }
    }
}

#[test]
fn the_smallest_cases_are_all_that_there_are_in_order() {
    let problem = parse("input = \"n\\na[n]\"\n[ranges]\nn = \"1..3\"\na = \"-1..2\"").unwrap();
    let (mut smallest, mut cases) = (Smallest::new(), Vec::new());
    while !smallest.is_exhausted() {
        cases.extend(smallest.next(&problem.layout, &budget()).unwrap());
    }
    assert_eq!(cases[0], [1.into(), Datum::from_iter([0])]);
    assert!(Weight::of(&cases[3]) < Weight::of(&cases[60]));
    cases.sort();
    cases.dedup();
    assert_eq!(cases.len(), 4 + 16 + 64);
}

#[test]
fn a_bad_file_gets_its_line_and_its_cause() {
    for (text, message) in [
        ("input = n", "p.toml:2: this is not TOML"),
        ("inputs = \"n\"", "p.toml:2: there is no key `inputs`"),
        ("many = true", "p.toml: the key `input` is missing"),
        (
            "input = \"n\"\n[ranges]\nn = \"1..2\"\nmany = true",
            "p.toml:5: `many` is not a name in `input`",
        ),
        ("input = \"\"\"\nn\n\na[n]\n\"\"\"\n[ranges]\nn = \"1..2\"", "p.toml:5: `a` has no range"),
        (
            "input = \"a[n] n\"\n[ranges]\nn = \"1..2\"\na = \"1..2\"",
            "p.toml:2: `n` is not read yet",
        ),
        (
            "input = \"n a[n - 1]\"\n[ranges]\nn = \"1..2\"\na = \"1..2\"",
            "p.toml:2: `a[n` is not an item",
        ),
        ("input = \"n n\"\n[ranges]\nn = \"1..2\"", "p.toml:2: `n` is read twice"),
        ("input = \"n\"\n[ranges]\nn = \"9..1\"", "p.toml:4: nothing lies in `9..1`"),
        ("input = \"n\"\n[ranges]\nn = \"1 <= n <= 5\"", "p.toml:4: `1 <= n <= 5` is not a range"),
        ("input = \"n\"\n[ranges]\nn = \"1..m\"", "p.toml:4: `m` is not a name of the input"),
        ("input = \"n\"\n[ranges]\nn = [1, 5]", "p.toml:4: the range of `n` is not text"),
        ("input = \"n\"\n[ranges]\nn = \"1..5 distinct\"", "p.toml:4: `n` is not a row of numbers"),
        ("input = \"n\"\n[ranges]\nn = \"tree\"", "p.toml:4: `n` is not a list of edges"),
        ("input = \"s\"\n[ranges]\ns = \"1..5:z-a\"", "p.toml:4: the letters `z-a` run backwards"),
        ("input = \"n\"\nwhere = \"n >\"\n[ranges]\nn = 1", "p.toml:3: "),
        (
            "input = \"n\"\noutput = [\"A\", \"A\"]\n[ranges]\nn = 1",
            "p.toml:3: `output` is not two or three",
        ),
        ("input = \"n\"\nmany = \"yes\"\n[ranges]\nn = 1", "p.toml:3: `many` is neither"),
        ("version = 2", "p.toml:2: this release reads version 1"),
    ] {
        let error = parse(text).err().unwrap();
        assert!(
            error.to_string().starts_with(message) && error.help().is_some(),
            "{text}\n{error}"
        );
    }
}

#[test]
fn a_bad_input_gets_its_line_and_its_cause() {
    for (layout, input, message) in [
        (0, "2 1\n1 2\n3\n", "line 3: the input ends before an item of `a`"),
        (0, "2 3\n", "line 1: `k` is 3, but its range is 1..n, which here is 1..2"),
        (0, "2 2\n1 2 3 4\n", "line 1: `k != 2` is false"),
        (0, "1 1\n\n1 x\n", "line 3: `x` is not a whole number"),
        (0, "1 1\n1 1\n7\n", "line 3: `7` follows the input's 1 case"),
        (1, "2\n2 2\n1 2\n", "line 2: `a` has 2 twice"),
        (1, "2\n2 1\n2 1\n", "line 3: `b` falls from 2 to 1"),
        (
            2,
            "3 1\n1 2 3\n2 1 3\n",
            "line 3: `edges` is not a tree: the edge [2,1,3] closes a cycle",
        ),
        (3, "1 2\n+-+\n", "line 2: `row` has 3 letters, but its range is w, which here is 2"),
        (3, "1 2\n+x\n", "line 2: `row` has the letter 'x'"),
    ] {
        let error = read(&parse(LAYOUTS[layout].0).unwrap(), input).unwrap_err();
        assert!(error.to_string().starts_with(&format!("input, {message}")), "{input}\n{error}");
    }
}

#[test]
fn an_input_reads_alike_however_it_was_saved() {
    let problem = parse(LAYOUTS[3].0).unwrap();
    let clean = read(&problem, "2 2\n+-\n--\n").unwrap();
    for saved in ["\u{feff}2 2\r\n+-\r\n--\r\n", "2\t2 +- --", "\n 2\u{a0}2 \r+-\r\r--\n\n"] {
        assert_eq!(read(&problem, saved).unwrap(), clean, "{saved:?}");
    }
}
